"""Tells totals, notes and repeated headers from rows of data that cannot be read."""

import math
import re

import numpy as np
import pyarrow as pa

from afterspot.inputs.aliases import header_key
from afterspot.inputs.cells import Grid
from afterspot.inputs.reading import Reading
from afterspot.inputs.words import TOTAL_ALONE, TOTAL_WORD, phrase

TOTAL, NOTE, REPEATED_HEADER = "a total", "a title or note", "a repeated header"
OTHER_ROW = "GA4's (other) row, whose sessions have no time"
# So many unreadable rows are not furniture, and need not be looked at one by one.
_MOST_EXAMINED = 50_000
_AMOUNT = re.compile(r"[-+$€£₺(\s]*[\d.,'\s]*\d[\s)%€]*(TL|EUR|USD)?|\d*:\d\d(:\d\d)?")
# A row in one cell, by an open quote, another separator or a paste: a time, then another field.
_UNSPLIT_ROW = re.compile(
    r"(?i)\d[-/. ]\w+[-/. ]\d.*\d:\d\d(:\d\d)?( ?[apx]m?)?([;|\t,]\S|\s+[$€£]\d)"
    r"|\S[;|\t,]\d+[-/.]\d+[-/.]\d+[;|\t, T]\d\d?:\d\d"
)


def suspects(grid: Grid, is_faulty: np.ndarray, reading: Reading) -> np.ndarray:
    """Return the positions of the rows that may not be data."""
    spec, places = reading.spec, reading.layout.columns
    if spec.times:
        return np.flatnonzero(is_faulty)[:_MOST_EXAMINED]
    # With no time to fail on, furniture would pass for a customer or an area.
    is_suspect = is_faulty | (grid.filled_counts == 1)
    for index in {0, *(places[c.name] for c in spec.columns if c.required and c.name in places)}:
        header = re.escape(reading.layout.headers[index])
        is_suspect |= grid.column(index).matches(f"(?i)total|sum|gesamt|toplam|^{header}$")
    return np.flatnonzero(is_suspect & (grid.filled_counts > 0))


def kind_of(row: list[str], labels: list[str], is_faulty: bool, reading: Reading) -> str | None:
    """Return why a row is not data, or None if it looks like data."""
    spec, places = reading.spec, reading.layout.columns
    texts = [text for text in row if text]
    pairs = [(text, label) for text, label in zip(row, labels, strict=False) if text]
    if pairs and all(header_key(label).endswith(header_key(text) or "?") for text, label in pairs):
        return REPEATED_HEADER
    is_comment = texts[0].startswith(("# ", "```", "*")) or texts[0] == "#"
    if not spec.times:
        key = next(
            (row[places[c.name]] for c in spec.columns if c.required and c.name in places), row[0]
        )
        if TOTAL_ALONE.fullmatch(phrase(key)) or (
            is_faulty and any(TOTAL_ALONE.fullmatch(phrase(text)) for text in texts)
        ):
            return TOTAL
        is_prose = ": " in texts[0] or len(texts[0].split()) > 4
        return NOTE if len(texts) == 1 and (is_comment or is_prose) else None
    if len(texts) == 1 and not texts[0].startswith("#") and _UNSPLIT_ROW.search(texts[0][:2000]):
        return None
    timing = [name for name in places if name.startswith(spec.times[0].name) or name == "hour"]
    when = [row[places[name]] for name in timing]
    if any(text.lower() == "(other)" for text in when):
        return OTHER_ROW
    has_digits = [bool(re.search(r"\d", t)) and not TOTAL_WORD.search(phrase(t)) for t in when]
    if any(TOTAL_ALONE.fullmatch(phrase(text)) for text in texts) and not all(has_digits):
        return TOTAL
    if any(TOTAL_WORD.search(phrase(text)) for text in texts) and not any(has_digits):
        return TOTAL
    width = sum(map(bool, labels))
    is_lone_text = len(texts) == 1 and width > 1 and not _AMOUNT.fullmatch(texts[0])
    if is_lone_text and width < 4 and len(texts[0].split()) < 3 and ":" not in texts[0]:
        # In a narrow table, this is a row whose time is missing.
        others = [places.get(column.name) for column in spec.columns if column not in spec.times]
        is_lone_text = row.index(texts[0]) not in others
    is_prose = spec.name == "spots" and 2 < len(texts) < width
    if is_prose and not any(re.search(r"\d", text) for text in texts):
        return NOTE
    if is_lone_text and not re.match(r"\d+[-/.]\d|\d+$", texts[0]):
        return NOTE
    is_labelled = re.match(r"[^\d:]+:(\s|$)", texts[0]) and len(texts) <= max(2, width // 2)
    # An asterisk also marks a row that has a footnote.
    is_comment = is_comment and not any(re.match(r"\d", text) for text in when)
    if is_comment or is_labelled or not any(re.search(r"\w", text) for text in texts):
        return NOTE
    return None


def is_unlabelled_total(
    position: int, grid: Grid, amounts: np.ndarray, is_data: np.ndarray, reading: Reading
) -> bool:
    """A row with no time is a total if its amount sums the others, or it has only amounts."""
    places, row = reading.layout.columns, grid.row(position)
    name = reading.spec.times[0].name if reading.spec.times else ""
    if not name or any(
        row[n] for key, n in places.items() if key.startswith(name) or key == "year"
    ):
        return False
    is_bare = all(_AMOUNT.fullmatch(text) for text in row if text)
    if is_bare and reading.spec.name == "spots":
        return True
    counted = np.where(is_data, np.nan_to_num(amounts), 0)
    above = np.cumsum(counted[:position][::-1])
    run_length = int(np.argmin(np.append(is_data[:position][::-1], False)))
    sums = [
        counted.sum(),
        *above[-1:],
        *(above[run_length - 1 : run_length] if run_length > 1 else []),
    ]
    return is_data.sum() > 1 and any(
        total and math.isclose(amounts[position], total, abs_tol=0.011) for total in sums
    )


def stated_total(totals: list[float]) -> float | None:
    """Return the grand total among a file's totals, or their sum if they are all subtotals."""
    if not totals:
        return None
    largest, others = max(totals), sum(totals) - max(totals)
    levels = round(others / largest) if largest else 0
    is_grand = levels > 0 and math.isclose(others, levels * largest, abs_tol=0.05)
    return largest if is_grand else sum(totals)


def as_floats(values: pa.Array | None, length: int) -> np.ndarray:
    return np.full(length, np.nan) if values is None else values.to_numpy(zero_copy_only=False)
