from typing import Any

import pyarrow as pa

from afterspot.bridge import read_settings
from afterspot.impact.forest import ForestOptions, predict_grouped_airings


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    options = ForestOptions(settings.forest_trees, settings.forest_depth)
    return predict_grouped_airings(dbt.ref("int_forest_examples").to_arrow_table(), options)
