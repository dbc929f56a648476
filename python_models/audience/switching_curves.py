from typing import Any

import pyarrow as pa

from afterspot.audience.curve_table import fit_curve_table


def model(dbt: Any, session: Any) -> pa.Table:
    break_types = dbt.ref("int_pods").select("break_type").distinct().fetchall()
    return fit_curve_table(dbt.ref("int_curve_minutes").df(), [name for (name,) in break_types])
