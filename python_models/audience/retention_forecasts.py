from typing import Any

import pyarrow as pa

from afterspot.audience.forecast import forecast_retention
from afterspot.bridge import read_settings


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    return forecast_retention(dbt.ref("int_pod_positions").df(), settings.interval_level)
