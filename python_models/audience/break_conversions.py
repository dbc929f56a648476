from typing import Any

import pyarrow as pa

from afterspot.audience.tables import convert_breaks
from afterspot.bridge import read_settings


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    minutes = dbt.ref("int_break_minutes").filter("is_in_break")
    switchers = dbt.ref("int_break_switchers").filter("not is_surely_reached")
    return convert_breaks(
        minutes.order("panel_break, minute_s").to_arrow_table(),
        switchers.order("panel_break, first_pattern, last_pattern").to_arrow_table(),
        dbt.ref("int_pods").order("pod").df(),
        dbt.ref("switching_curves").to_arrow_table(),
        settings.interval_level,
    )
