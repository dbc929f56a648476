from typing import Any

import pyarrow as pa

from afterspot.audience.forecast import forecast_retention
from afterspot.bridge import read_settings


def model(dbt: Any, session: Any) -> pa.Table:
    level = read_settings(dbt.ref("settings")).interval_level
    return forecast_retention(dbt.ref("int_pod_positions").df(), level)
