from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal, read_settings
from afterspot.lift.tables import fit_brands


def model(dbt: Any, session: Any) -> pa.Table:
    return or_refusal(
        fit_brands,
        dbt.ref("int_lift_airings"),
        dbt.ref("int_airing_dimensions"),
        dbt.ref("int_traffic"),
        dbt.ref("int_session_bins"),
        read_settings(dbt.ref("settings")),
    )
