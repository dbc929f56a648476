from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal, read_settings
from afterspot.geo.tables import fit_tests


def model(dbt: Any, session: Any) -> pa.Table:
    return or_refusal(
        fit_tests,
        dbt.ref("stg_geo_tests").to_arrow_table(),
        dbt.ref("int_market_days").to_arrow_table(),
        dbt.ref("stg_markets").to_arrow_table(),
        read_settings(dbt.ref("settings")),
    )
