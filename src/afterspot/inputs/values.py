"""Reads the columns that are not times: amounts, labels and demographics."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from afterspot.errors import InputError
from afterspot.inputs import numbers
from afterspot.inputs.account import at_rows
from afterspot.inputs.cells import Cells, Fault, Grid
from afterspot.inputs.reading import Reading
from afterspot.inputs.schema import Column
from afterspot.inputs.words import (
    name_key,
    phrase,
    read_id,
    read_label,
    spelling_rank,
)

CHOICES = {
    "treated": "treated treatment test exposed tv",
    "control": "control holdout baseline kontrolle kontrol",
    "in_show": "in_show inshow inprogram within internal centre center",
    "between_shows": "between_shows betweenshows between betweenprograms end endbreak",
}
_FRACTIONAL = ("grp", "weight")


def scale_of(header: str) -> float:
    """Return the unit that a header such as `Imp (000)` states."""
    text = phrase(header)
    if re.search(r"\b(mio|mm|millions?|milyon)\b|000 ?000", text):
        return 1e6
    return 1e3 if re.search(r"(?<![2-9])000s?\b|\b(k|thousands?|tsd|tausend|bin)\b", text) else 1


def file_decimal_mark(grid: Grid, reading: Reading) -> str | None:
    """Return the decimal mark that the setting gives, or that the table's amounts prove."""
    spec, layout = reading.spec, reading.layout
    amounts = [c.name for c in spec.columns if c.kind in ("number", "money")]
    places = [layout.columns[name] for name in amounts if name in layout.columns]
    places += layout.others if spec.others == "demographics" else []
    texts = (text for index in places for text in grid.column(index).distinct[:2000])
    return reading.options.decimal_mark or numbers.decimal_mark_of(texts)


def decimal_mark(cells: Cells, reading: Reading, can_be_small: bool) -> str | None:
    """Settle values such as `1.234` by their column, their file, and then by custom."""
    if reading.options.decimal_mark:
        return reading.options.decimal_mark
    unsure = list(filter(re.compile(r"[.,]\d{3}(?!\d)").search, cells.distinct))
    marks = set(map(numbers.ambiguous_mark, unsure)) - {None}
    if not marks:
        return reading.decimal_mark
    if proven := numbers.decimal_mark_of(cells.distinct) or reading.decimal_mark:
        return proven
    if len(marks) == 2:
        return None
    currency = numbers.currency_of(unsure[0])
    is_continental = getattr(reading.sheet, "delimiter", "") == ";"
    if currency or (marks == {","} and not is_continental and not can_be_small):
        # Prices have no third decimal.
        reading.account.note(f"In values such as {unsure[0]!r}, the mark separates thousands.")
        return "." if marks == {","} else ","
    return "." if marks == {"."} and can_be_small and not is_continental else None


def _read_choice(text: str, choices: tuple[str, ...]) -> str | None:
    for choice in choices:
        if phrase(text).replace(" ", "") in CHOICES[choice].split():
            return choice
    if read_label(text) is None:
        return None
    raise ValueError(f"is not {' or '.join(choices)}. Write one of these")


def _reader(column: Column, cells: Cells, header: str, reading: Reading) -> Callable[[str], Any]:
    if column.kind == "duration":
        in_minutes = re.search(r"\b(mins?|minutes?|minuten)\b", phrase(header))
        return partial(numbers.read_length_s, unit_s=60 if in_minutes else 1)
    if column.kind == "choice":
        return partial(_read_choice, choices=column.choices)
    if column.sql_type != "DOUBLE":
        return read_id
    mark = decimal_mark(cells, reading, column.name in _FRACTIONAL or scale_of(header) > 1)
    read = numbers.read_money if column.kind == "money" else numbers.read_number
    return partial(read, decimal_mark=mark)


def read_column(column: Column, grid: Grid, reading: Reading) -> tuple[pa.Array, list[Fault]]:
    cells = grid.column(reading.layout.columns[column.name])
    header = reading.layout.header(column.name)
    values, faults = cells.parse(_reader(column, cells, header, reading), header)
    if column.kind in ("number", "money") and (scale := scale_of(header)) > 1:
        values = [value and round(value * scale, 6) for value in values]
        reading.account.note(f"`{header}` is in units of {scale:,.0f}.")
    if column.name == "cost":
        cause = "is a percentage. Name the cost with `columns: {cost: YOUR_COLUMN}`, or null"
        faults.append(Fault(cells.matches("%"), header, cells, cause))
    if column.kind == "id" and column.name != "spot_id":
        cause = "was rounded by a spreadsheet. Export the file again, unopened"
        faults.append(Fault(cells.matches(r"^\d[.,]\d{1,6}E\+\d\d$"), header, cells, cause))
    if column.name == "impressions":
        # Logs write 0 where the audience was not measured.
        values = [value or None for value in values]
    if column.name in ("impressions", "grp", "weight", "audience_size"):
        is_negative = cells.spread([(value or 0) < 0 for value in values], bool)
        faults.append(Fault(is_negative, header, cells, "is negative. Correct it"))
    # A blank among counts or weights is a lost value, which the default of 1 would hide.
    is_needed = column.required or (column.default == 1 and any(v is not None for v in values))
    if is_needed and not getattr(reading.options, column.name, None):
        is_missing = cells.spread([value is None for value in values], bool)
        faults.append(Fault(is_missing, header, cells, "is missing. Fill it in"))
    kind = pa.float64() if column.sql_type == "DOUBLE" else pa.string()
    return pa.array(values, kind).take(cells.codes), faults


def read_demographic(cells: Cells, header: str, grid: Grid, reading: Reading) -> pa.Array:
    """Return numbers if every value is one, else text. No note quotes a value."""
    mark = decimal_mark(cells, reading, can_be_small=False)
    values, faults = cells.parse(partial(numbers.read_number, decimal_mark=mark), header)
    if [fault.cause for fault in faults] == [numbers.AMBIGUOUS]:
        rows = at_rows(grid.row_numbers[faults[0].rows])
        raise InputError(f"`{header}` in {rows} {numbers.AMBIGUOUS}")
    is_coded = cells.matches(r"^0\d+$").any()
    if not faults and not is_coded:
        return pa.array(values, pa.float64()).take(cells.codes)
    is_text = np.any([np.zeros(len(cells)), *(fault.rows for fault in faults)], axis=0)
    if 0 < is_text.sum() < 0.5 * cells.filled.sum():
        reading.account.note(
            f"`{header}` is read as text, for want of a number in "
            f"{at_rows(grid.row_numbers[is_text])}."
        )
    spellings: dict[str, str | None] = {}
    counts = np.bincount(cells.codes, minlength=len(cells.distinct))
    for *_, text in sorted(map(spelling_rank, cells.distinct, counts)):
        spellings.setdefault(name_key(text), read_label(text))
    labels = [spellings[name_key(text)] for text in cells.distinct]
    return pa.array(labels, pa.string()).take(cells.codes)
