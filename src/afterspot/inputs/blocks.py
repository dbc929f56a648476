"""Finds the tables in a sheet: each header row, and the rows under it."""

import re
from dataclasses import dataclass

import numpy as np

from afterspot.errors import InputError
from afterspot.inputs import limits
from afterspot.inputs.aliases import Aliases, header_key
from afterspot.inputs.cells import Grid
from afterspot.inputs.layout import Layout, resolve
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.sheets import HEAD_ROWS

_A_VALUE = r"^[-+$€£(:\s]*\d[\d\s.,:/+TZ-]*([AaPp][Mm]?)?$"
_A_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|[$€£%#]|'?000s?|usd|eur|s|secs?|seconds|units?|[hmsdy:/.-]{5,}|-|"
)


class NoTableError(InputError):
    """No row of the sheet is a header that the input can use."""


@dataclass
class Block:
    """The header is at position `header`, and the rows are at `start` up to `stop`."""

    layout: Layout
    labels: list[str]
    header: int
    start: int
    stop: int


def _labels(grid: Grid, position: int, aliases: Aliases) -> tuple[list[str], int]:
    """Return a header with its group names and units joined on, and where its rows start."""
    labels = grid.row(position)
    above = grid.row(position - 1) if position else []
    keys = [header_key(label) for label in labels]
    group = ""
    for index, word in enumerate(above):
        group = word or group
        is_repeated = keys.count(keys[index]) > 1
        if not labels[index] and sum(map(bool, above)) > 2 and aliases.match(word):
            labels[index] = word
            continue
        if labels[index] and (is_repeated or (word and sum(map(bool, above)) > 1)):
            joined = f"{group} {labels[index]}".strip()
            if len(group.split()) <= 2 and aliases.match(joined):
                labels[index] = joined
    below = grid.row(position + 1) if position + 1 < len(grid) else []
    is_units = any(below) and all(_A_UNIT.fullmatch(text) for text in below)
    if is_units and not any(text.lower() == "(other)" for text in below):
        scales = (text if "000" in text else "" for text in below)
        return [f"{a} {b}".strip() for a, b in zip(labels, scales, strict=True)], position + 2
    return labels, position + 1


def _block(grid: Grid, position: int, stop: int, aliases: Aliases, options: FileSettings) -> Block:
    labels, start = _labels(grid, position, aliases)
    sample = grid.between(start, min(stop, start + HEAD_ROWS))
    return Block(resolve(labels, sample, aliases, options), labels, position, start, stop)


def _known_count(row: list[str], aliases: Aliases, options: FileSettings) -> int:
    wanted = [[v] if isinstance(v, str) else v or [] for v in options.columns.values()]
    mapped = {header_key(header) for headers in wanted for header in headers}
    return sum(
        bool(
            text and not text.endswith(":") and (aliases.match(text) or header_key(text) in mapped)
        )
        for text in row
    )


def _first_block(grid: Grid, aliases: Aliases, options: FileSettings) -> Block:
    top = grid.between(0, limits.HEADER_ROWS)
    has_values = sum((column.matches(_A_VALUE) for column in top.columns), np.zeros(len(top)))
    merits = {}
    for position in np.flatnonzero(top.filled_counts).tolist():
        width = int(top.filled_counts[position])
        first = top.columns[0][position]
        if first.startswith(("# ", "sep=", "```")) and (width == 1 or ":" in first):
            continue
        if aliases.spec.name == "population" and 2 * has_values[position] < width:
            # Nothing names a population's columns, so its header is the first full row.
            merits[position] = (0, min(width, int(top.filled_counts.max()) - 1), width > 1)
        elif has_values[position] == 0 or (
            aliases.spec.key and not aliases.spec.times and position < 10
        ):
            known = _known_count(top.row(position), aliases, options)
            merits[position] = (known, width, True)
    for position, (known, *_) in list(merits.items()):
        # Of a header on two rows, the lower row is the one that the rows follow.
        below = merits.get(position + 1, (0,))[0]
        if aliases.spec.times and below >= 2 and top.row(position) != top.row(position + 1):
            merits[position + 1] = (max(known, below), *merits[position + 1][1:])
            del merits[position]
    if not merits:
        raise NoTableError(f"it has no header in its first {limits.HEADER_ROWS} rows. Add one")
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    errors: list[str] = []
    for position in ranked[:4]:
        if errors and merits[position][0] < 2:
            break
        try:
            return _block(grid, position, len(grid), aliases, options)
        except InputError as error:
            errors.append(f"in the header at row {grid.row_numbers[position]}, {error}")
    raise NoTableError(errors[0])


def find_blocks(grid: Grid, aliases: Aliases, options: FileSettings) -> list[Block]:
    """Return the sheet's tables. A header that only repeats starts no new one."""
    best = _first_block(grid, aliases, options)
    if not aliases.spec.times:
        return [best]
    wordy = grid.filled_counts > 1
    for column in grid.columns:
        wordy &= ~column.matches(_A_VALUE)
    blocks: list[Block] = []
    current: list[str] = []
    for position in sorted({best.header, *np.flatnonzero(wordy)[:10_000].tolist()}):
        row = grid.row(position)
        if row == current:
            continue
        block = best
        if position != best.header:
            if abs(position - best.header) == 1 or _known_count(row, aliases, options) < 2:
                continue
            try:
                block = _block(grid, position, len(grid), aliases, options)
            except InputError:
                continue
        current = row
        blocks.append(block)
    if len(blocks) == 1:
        return blocks
    stops = [block.header for block in blocks[1:]] + [len(grid)]
    return [
        _block(grid, block.header, stop, aliases, options)
        for block, stop in zip(blocks, stops, strict=True)
    ]


def looks_like_data(grid: Grid) -> bool:
    """Say whether a sheet with no usable header has rows of times, so is more than a note."""

    def rows_with(pattern: str) -> np.ndarray:
        return np.any([np.zeros(len(grid)), *(c.matches(pattern) for c in grid.columns)], axis=0)

    timed = rows_with(r"(^|\d[ T])([1-9]\d?:\d\d:\d\d|\d\d?:\d\d(:\d\d)? ?[AaPp])")
    # Other clock times could be lengths, or the midnight of a bare date, unless beside a date.
    timed |= rows_with(r"^\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b") & rows_with(
        r"(^|\d[ T])(0?[1-9]|[12]\d)[:h]\d\d"
    )
    return bool((timed & (grid.filled_counts > 2)).any())
