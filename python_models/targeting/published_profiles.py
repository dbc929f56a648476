from typing import Any

import pyarrow as pa

from afterspot.targeting.profiles import publish_profiles


def model(dbt: Any, session: Any) -> pa.Table:
    return publish_profiles(
        dbt.ref("demographics"), dbt.ref("cell_sums"), dbt.ref("stg_station_profiles")
    )
