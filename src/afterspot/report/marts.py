"""Reads the published marts."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]


@dataclass(frozen=True)
class Marts:
    """A query may name `$brand`. Casting an instant to `timestamp` gives its local time."""

    connection: duckdb.DuckDBPyConnection
    run: Row
    brands: list[str]
    brand: str | None = None

    def of(self, brand: str) -> "Marts":
        return replace(self, brand=brand)

    def execute(self, query: str, **values: Any) -> duckdb.DuckDBPyConnection:
        if "$brand" in query:
            values["brand"] = self.brand
        return self.connection.execute(query, values)

    def rows(self, query: str, **values: Any) -> list[Row]:
        result = self.execute(query, **values)
        names = [column[0] for column in result.description]
        return [dict(zip(names, map(_finite, row), strict=True)) for row in result.fetchall()]

    def row(self, query: str, **values: Any) -> Row:
        """The first row, or an empty one."""
        return next(iter(self.rows(query, **values)), {})


@contextmanager
def open_marts(folder: Path) -> Iterator[Marts]:
    with duckdb.connect(folder / "afterspot.duckdb", read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        marts = Marts(connection, run={}, brands=[])
        run = marts.row("select version, timezone, interval_level, is_simulated from dim_run")
        connection.execute(f"set timezone = {duckdb.ConstantExpression(run['timezone'])}")
        brands = marts.rows("""
            select brand from dim_airings
            union select brand from fct_daily_responses
            union select brand from fct_geo_test_lift
            union select brand from fct_buy_list
            union select brand from fct_traffic_gaps
            order by brand
        """)
        yield Marts(connection, run, [row["brand"] for row in brands])


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
