"""Sums every demographic over each cell of customers. All profiles are built from these sums."""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

# One query over hundreds of columns would hold gigabytes of partial sums.
COLUMNS_PER_QUERY = 40


def demographic_count(customer_demographics: DuckDBPyRelation) -> int:
    return sum(name.startswith("z_") for name in customer_demographics.columns)


def sum_cells(
    connection: DuckDBPyConnection,
    members: DuckDBPyRelation,
    customer_demographics: DuckDBPyRelation,
) -> pa.Table:
    """Return each cell with the sum and the count of its known z-scores, by demographic."""
    cells = connection.sql(
        "select * exclude (customer_row), count(*) as customers"
        f" from ({members.sql_query()}) group by all order by cell"
    ).to_arrow_table()
    size = demographic_count(customer_demographics)
    sums = np.zeros((cells.num_rows, size), np.float32)
    counts = np.zeros((cells.num_rows, size), np.int32)
    for start in range(0, size, COLUMNS_PER_QUERY):
        positions = range(start, min(start + COLUMNS_PER_QUERY, size))
        totals = ", ".join(
            f"coalesce(sum(z_{p}), 0) as sum_{p}, count(z_{p}) as count_{p}" for p in positions
        )
        found = connection.sql(
            f"select cell, {totals} from ({customer_demographics.sql_query()})"
            f" inner join ({members.sql_query()}) using (customer_row) group by cell"
        ).fetchnumpy()
        block = np.ix_(found["cell"], positions)
        sums[block] = np.column_stack([found[f"sum_{p}"] for p in positions])
        counts[block] = np.column_stack([found[f"count_{p}"] for p in positions])
    return cells.append_column("sums", as_lists(sums)).append_column("counts", as_lists(counts))


def as_lists(matrix: np.ndarray) -> pa.ListArray:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.ravel())


def as_matrix(lists: pa.ChunkedArray, width: int) -> np.ndarray:
    """Turn a column of equally long lists into a matrix, with NaN for null."""
    values = lists.combine_chunks().flatten().to_numpy(zero_copy_only=False)
    return values.reshape(len(lists), width)
