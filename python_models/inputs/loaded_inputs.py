from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal, read_settings
from afterspot.inputs.load import load_inputs


def model(dbt: Any, session: Any) -> pa.Table:
    return or_refusal(load_inputs, session.cursor(), read_settings(dbt.ref("settings")))
