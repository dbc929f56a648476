"""The parts that a report is made of. The page and the workbook each draw the same tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from afterspot.report import words
from afterspot.report.marts import Marts, Row

# The workbook's share of a long table, for all brands together. The marts have the rest.
MOST_ROWS = 20_000

# Every table is in the workbook. On the page it may be open, or closed until clicked.
Place = Literal["open", "closed", "workbook"]


@dataclass(frozen=True)
class Kind:
    show: Callable[[Any], str]
    # Empty for text.
    sheet_format: str = ""


TEXT = Kind(str)
CODE = Kind(words.code)
VERDICT = Kind(lambda verdict: words.code(verdict).capitalize())
WHOLE = Kind(words.count, "#,##0")
COUNT = Kind(words.count, "#,##0.0")
MONEY = Kind(words.money, "[<0.1]#,##0.00##;#,##0.00")
SCORE = Kind(words.score, "0.00")
PERCENT = Kind(words.percent, "0.0%")
DAY = Kind(words.day, "yyyy-mm-dd")
TIME = Kind(words.moment, "yyyy-mm-dd hh:mm:ss")


@dataclass(frozen=True)
class Column:
    label: str
    key: str
    kind: Kind = TEXT
    # Whether the rows also hold `<key>_lower` and `<key>_upper`.
    has_interval: bool = False
    # The page draws the interval as a bar, around a line at this value.
    bar_reference: float | None = None


@dataclass(frozen=True)
class Table:
    title: str
    mart: str
    columns: Sequence[Column]
    rows: list[Row]
    note: str = ""
    is_cut: bool = False
    place: Place = "open"
    warning: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    figure: dict[str, Any]
    note: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    lead: Sequence[str]
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    has_timeline: bool = False


def query_table(
    marts: Marts, title: str, mart: str, query: str, columns: Sequence[Column], note: str = ""
) -> list[Table]:
    """The table for an ordered query, or none if it has no rows. Empty columns are dropped."""
    most = row_limit(marts)
    rows = marts.rows(f"{query} limit {most + 1}")
    return rows_table(title, mart, rows[:most], columns, note, is_cut=len(rows) > most)


def row_limit(marts: Marts) -> int:
    return MOST_ROWS if marts.brand is None else max(MOST_ROWS // len(marts.brands), 20)


def rows_table(
    title: str,
    mart: str,
    rows: list[Row],
    columns: Sequence[Column],
    note: str = "",
    is_cut: bool = False,
) -> list[Table]:
    filled = [column for column in columns if any(row[column.key] is not None for row in rows)]
    return [Table(title, mart, filled, rows, note, is_cut)] if rows else []
