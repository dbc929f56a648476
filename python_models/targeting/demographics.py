from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal
from afterspot.targeting.catalogue import list_demographics


def model(dbt: Any, session: Any) -> pa.Table:
    return or_refusal(
        list_demographics,
        session.cursor(),
        dbt.ref("stg_customers"),
        dbt.ref("int_customers"),
        dbt.ref("stg_areas"),
        dbt.ref("stg_population"),
        dbt.ref("stg_station_profiles"),
    )
