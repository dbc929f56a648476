"""A table's cells as the page shows them."""

from collections.abc import Sequence
from dataclasses import dataclass

from afterspot.report import words
from afterspot.report.marts import Row
from afterspot.report.parts import DAY, TIME, Column

LONGEST_TEXT = 200
# One very dear station must not flatten every other bar.
MOST_TIMES_REFERENCE = 3


@dataclass(frozen=True)
class Cell:
    text: str
    sort_key: str
    interval: str = ""
    # Where the interval starts, the estimate lies and the interval ends, in percent.
    bar: tuple[int, int, int] | None = None


@dataclass(frozen=True)
class Scale:
    least: float
    most: float

    def place(self, value: float) -> int:
        """In percent of the cell's width, with a margin on each side."""
        return round(5 + 90 * min(max((value - self.least) / (self.most - self.least or 1), 0), 1))


def bar_scales(columns: Sequence[Column], rows: list[Row]) -> dict[str, Scale]:
    scales = {}
    for column in columns:
        if (reference := column.bar_reference) is None:
            continue
        keys = [column.key, f"{column.key}_lower", f"{column.key}_upper"]
        ends = [0, reference, *(row[key] for row in rows for key in keys if row[key] is not None)]
        most = min(max(ends), MOST_TIMES_REFERENCE * reference) if reference else max(ends)
        scales[column.key] = Scale(min(ends), most)
    return scales


def cell(column: Column, row: Row, scale: Scale | None) -> Cell:
    value = row[column.key]
    if value is None:
        return Cell("\N{EN DASH}", "")
    text = column.kind.show(value)[:LONGEST_TEXT]
    if not column.kind.sheet_format:
        return Cell(text, "")
    if column.kind in (DAY, TIME):
        return Cell(text, "".join(filter(str.isdigit, str(value)[:19])))
    if not column.has_interval:
        return Cell(text, f"{value:.9g}")
    lower, upper = row[f"{column.key}_lower"], row[f"{column.key}_upper"]
    bar = None
    if scale:
        bar = (
            0 if lower is None else scale.place(lower),
            scale.place(value),
            100 if upper is None else scale.place(upper),
        )
    return Cell(text, f"{value:.9g}", words.interval(row, column.key, column.kind.show), bar)
