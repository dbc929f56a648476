from typing import Any

import pyarrow as pa

from afterspot.targeting.sums import sum_cells


def model(dbt: Any, session: Any) -> pa.Table:
    return sum_cells(
        session.cursor(), dbt.ref("int_cell_members"), dbt.ref("int_customer_demographics")
    )
