"""What became of every row of a file."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from afterspot.inputs.cells import Fault
from afterspot.inputs.words import shown

Disposition = Literal["loaded", "duplicate", "skipped", "rejected"]
DISPOSITIONS: tuple[Disposition, ...] = ("loaded", "duplicate", "skipped", "rejected")
# Beyond these, rows are still counted but no longer spelled out.
MOST_RANGES = 1_000
MOST_QUOTED_VALUES = 200

_ROWS = pa.struct(
    {
        "disposition": pa.string(),
        "reason": pa.string(),
        "row_count": pa.int64(),
        "row_numbers": pa.string(),
    }
)
_FILE = pa.struct(
    {
        "source_file": pa.string(),
        "row_count": pa.int64(),
        "spend": pa.float64(),
        "stated_spend": pa.float64(),
        "notes": pa.list_(pa.string()),
        "outcomes": pa.list_(_ROWS),
    }
)
ACCOUNT_SCHEMA = pa.schema({"input": pa.string(), "is_given": pa.bool_(), "files": pa.list_(_FILE)})


def as_ranges(row_numbers: Any, limit: int = MOST_RANGES) -> str:
    """Write row numbers as `2-5, 9`."""
    rows = np.sort(np.asarray(row_numbers, np.int64))
    gaps = np.flatnonzero(np.diff(rows) > 1)
    if not len(rows):
        return ""
    return _written(rows[np.r_[0, gaps + 1]], rows[np.r_[gaps, -1]], limit)


def _written(firsts: np.ndarray, lasts: np.ndarray, limit: int) -> str:
    pairs = zip(firsts[:limit], lasts[:limit], strict=True)
    text = ", ".join(f"{first}" if first == last else f"{first}-{last}" for first, last in pairs)
    return text + (", ..." if len(firsts) > limit else "")


def at_rows(row_numbers: Any) -> str:
    return f"row{'s' if len(row_numbers) > 1 else ''} {as_ranges(row_numbers, limit=8)}"


@dataclass
class Account:
    """One file, sheet or table. `row_count` counts every row, with titles and blank ones."""

    source_file: str
    row_count: int = 0
    loaded_count: int = 0
    spend: float | None = None
    stated_spend: float | None = None
    notes: list[str] = field(default_factory=list)
    left_out: dict[tuple[Disposition, str], list[np.ndarray]] = field(default_factory=dict)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def leave_out(self, row_numbers: Any, disposition: Disposition, reason: str) -> None:
        if len(row_numbers):
            rows = np.asarray(row_numbers, np.int64)
            self.left_out.setdefault((disposition, reason), []).append(rows)

    def reject(self, fault: Fault, positions: np.ndarray, row_numbers: np.ndarray) -> None:
        quoted = max(0, MOST_QUOTED_VALUES - self.count("rejected"))
        for position in positions[:quoted]:
            value = f" value {shown(text)}" if (text := fault.cells[position]) else ""
            reason = f"`{fault.header}`{value} {fault.cause}"
            self.leave_out(row_numbers[[position]], "rejected", reason)
        reason = f"`{fault.header}` {fault.cause}"
        self.leave_out(row_numbers[positions[quoted:]], "rejected", reason)

    def count(self, disposition: Disposition) -> int:
        if disposition == "loaded":
            return self.loaded_count
        return sum(len(rows) for _, rows in self.groups(disposition))

    def groups(self, disposition: Disposition) -> list[tuple[str, np.ndarray]]:
        """Return each reason with its rows, in the order of the file."""
        groups = [
            (reason, np.concatenate(parts))
            for (kind, reason), parts in self.left_out.items()
            if kind == disposition
        ]
        return sorted(groups, key=lambda group: group[1].min())

    def _loaded_rows(self) -> str:
        others = [rows for parts in self.left_out.values() for rows in parts]
        fences = np.sort(np.concatenate([[0], *others, [self.row_count + 1]]))
        runs = np.flatnonzero(np.diff(fences) > 1)
        return _written(fences[runs] + 1, fences[runs + 1] - 1, MOST_RANGES)

    def as_record(self) -> dict[str, Any]:
        rows = [
            (disposition, reason, len(numbers), as_ranges(numbers))
            for disposition in DISPOSITIONS
            for reason, numbers in self.groups(disposition)
        ]
        if self.loaded_count:
            rows.insert(0, ("loaded", "read", self.loaded_count, self._loaded_rows()))
        return {name: getattr(self, name) for name in _FILE.names[:-1]} | {"outcomes": rows}
