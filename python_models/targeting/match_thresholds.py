from typing import Any

import pyarrow as pa

from afterspot.targeting.thresholds import threshold_tables


def model(dbt: Any, session: Any) -> pa.Table:
    return threshold_tables(dbt.ref("fct_match_backtest").to_arrow_table())
