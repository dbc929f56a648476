from typing import Any

import pyarrow as pa

from afterspot.attribution.tables import attribute
from afterspot.bridge import read_settings


def model(dbt: Any, session: Any) -> pa.Table:
    return attribute(
        dbt.ref("int_response_windows"),
        dbt.ref("int_response_candidates"),
        dbt.ref("int_customer_demographics"),
        read_settings(dbt.ref("settings")),
    )
