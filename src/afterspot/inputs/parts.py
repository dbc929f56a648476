"""The rows of each sheet, held in the database until they are joined into an input."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from afterspot.inputs.account import Account, Disposition
from afterspot.inputs.reading import Reading
from afterspot.inputs.schema import RAW_SCHEMA
from afterspot.inputs.words import sql_name


class Store:
    """Working tables. A large input is a view over them, so they share its schema."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self.tables: list[str] = []

    def keep(self, rows: str | pa.Table) -> str:
        table = f"{RAW_SCHEMA}._part_{len(self.tables):05}"
        self.tables.append(table)
        if isinstance(rows, str):
            self.connection.execute(f"create table {table} as {rows}")
        else:
            self.connection.from_arrow(rows).create(table)
        return table

    def rows(self, query: str) -> list[Any]:
        return self.connection.execute(query).fetchall()

    def value(self, query: str) -> Any:
        return self.rows(query)[0][0]

    def row_numbers(self, query: str) -> np.ndarray:
        return self.connection.sql(query).to_arrow_table()[0].to_numpy()

    def types(self, query: str) -> dict[str, str]:
        relation = self.connection.sql(query)
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def union(self, queries: list[str]) -> str:
        """Stack queries by column name. A column that is text in one of them is text in all."""
        if len(queries) == 1:
            return queries[0]
        types = [self.types(query) for query in queries]
        texts = {name.lower() for own in types for name, kind in own.items() if kind == "VARCHAR"}
        selects = []
        for query, own in zip(queries, types, strict=True):
            mixed = [
                sql_name(n) for n, kind in own.items() if kind == "DOUBLE" and n.lower() in texts
            ]
            casts = ", ".join(rf"regexp_replace({n}::varchar, '\.0$', '') as {n}" for n in mixed)
            selects.append(
                f"(select * replace ({casts}) from ({query}))" if mixed else f"({query})"
            )
        return " union all by name ".join(selects)


@dataclass
class Part:
    """One sheet's rows. `census` has their count and time span for each combination of names."""

    reading: Reading
    query: str
    census: list[dict[str, Any]] = field(default_factory=list)

    @property
    def account(self) -> Account:
        return self.reading.account

    @property
    def name(self) -> str:
        return self.account.source_file

    def take_census(self, store: Store) -> None:
        spec = self.reading.spec
        columns = [column.name for column in spec.names] + ["count(*) as row_count"]
        if spec.times:
            first, last = (sql_name(column.name) for column in (spec.times[0], spec.times[-1]))
            columns += [f"epoch(min({first})) as first_s", f"epoch(max({last})) as last_s"]
        if spec.name == "sessions":
            columns += ["min(sessions) as least", "max(sessions) as most"]
        found = store.connection.sql(
            f"select {', '.join(columns)} from ({self.query}) group by all"
        )
        self.census = [group for group in found.to_arrow_table().to_pylist() if group["row_count"]]
        self.account.loaded_count = sum(group["row_count"] for group in self.census)

    def span_s(self) -> tuple[float, float]:
        return min(g["first_s"] for g in self.census), max(g["last_s"] for g in self.census)

    def where(self, condition: str) -> str:
        return f"select source_row from ({self.query}) where {condition}"

    def drop(self, store: Store, rows: Any, disposition: Disposition, reason: str) -> None:
        if len(rows):
            self.account.leave_out(rows, disposition, reason)
            dropped = store.keep(pa.table({"source_row": rows}))
            self.query = f"select * from ({self.query}) anti join {dropped} using (source_row)"
            self.take_census(store)
