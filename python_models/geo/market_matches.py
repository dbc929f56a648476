from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal, read_settings
from afterspot.geo.tables import match_markets


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    return or_refusal(
        match_markets,
        dbt.ref("int_market_days").to_arrow_table(),
        dbt.ref("stg_markets").to_arrow_table(),
        settings.geo_control_count,
    )
