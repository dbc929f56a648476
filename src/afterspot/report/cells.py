"""A table's cells as the page shows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from afterspot.report import words
from afterspot.report.marts import Row
from afterspot.report.parts import DAY, TIME, Column

LONGEST_TEXT = 400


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
    # Prices are spaced by ratio, so that one very dear station does not flatten every other bar.
    is_by_ratio: bool

    def place(self, value: float) -> int:
        """In percent of the cell's width, with a margin on each side."""
        least, at, most = (
            math.log(end) if self.is_by_ratio else end
            for end in (self.least, max(value, self.least), self.most)
        )
        return round(5 + 90 * (at - least) / (most - least or 1))


def bar_scales(columns: Sequence[Column], rows: list[Row]) -> dict[str, Scale]:
    scales = {}
    for column in columns:
        if (reference := column.bar_reference) is None:
            continue
        keys = [column.key, f"{column.key}_lower", f"{column.key}_upper"]
        ends = [reference, *(row[key] for row in rows for key in keys if row[key] is not None)]
        if reference > 0:
            # At least half to double, so that small differences look small.
            ends = [reference / 2, reference * 2, *(end for end in ends if end > 0)]
        scales[column.key] = Scale(min(ends), max(ends), is_by_ratio=reference > 0)
    return scales


def cell(column: Column, row: Row, scale: Scale | None) -> Cell:
    value = row[column.key]
    if value is None:
        return Cell("\N{EN DASH}", "")
    text = column.kind.show(value)
    if len(text) > LONGEST_TEXT:
        text = f"{text[:LONGEST_TEXT]}\N{HORIZONTAL ELLIPSIS}"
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
