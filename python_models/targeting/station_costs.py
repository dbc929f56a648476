from typing import Any

import pyarrow as pa

from afterspot.bridge import read_settings
from afterspot.targeting.yields import expected_costs


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    return expected_costs(dbt.ref("int_buy_evidence").to_arrow_table(), settings.interval_level)
