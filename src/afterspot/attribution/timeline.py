"""The stretches of time that a brand's responses cover, and the shapes a background can take."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from afterspot.attribution.arrays import CELL_S, DAY_S, HOUR_S, Flags, Floats, Ints
from afterspot.attribution.ridge import Block, indicators

# Dense algebra on the background's terms must stay quick however long the history.
MOST_KNOTS = 400
# A silence of a day in which this many responses were due is a hole in the export.
DUE_IN_A_HOLE = 50
WEEK_S = 7 * DAY_S
# Two silences a week apart are one routine if their ends agree this closely.
ROUTINE_SLACK_S = 6 * HOUR_S


@dataclass(frozen=True)
class Timeline:
    """Covered spans, cut into cells. `local_s` is each cell's start on the local clock."""

    starts_s: Ints
    ends_s: Ints
    cell_s: int
    cells_s: Ints
    local_s: Ints

    def cell_of(self, seconds: Ints) -> Ints:
        return np.searchsorted(self.cells_s, seconds, side="right") - 1

    def span_after(self, seconds: Ints) -> tuple[Ints, Ints]:
        """Return the span that holds or follows each moment, or else the last."""
        span = np.searchsorted(self.ends_s, seconds, side="right").clip(max=len(self.ends_s) - 1)
        return self.starts_s[span], self.ends_s[span]

    def open_cells(self, cell: Ints, shortest_s: int) -> Flags:
        """Flag the cells outside the closures of a channel whose responses fall in `cell`.

        A closure is a run of hours with no response though many were due: once, as before the
        channel's export begins, or in every week or day, as outside a call centre's hours.
        """
        hour = self.local_s // HOUR_S
        is_open = np.ones(len(hour), dtype=bool)
        for slot in (hour - hour.min(), hour % 168, hour % 24):
            is_silent = ~np.isin(slot, slot[cell])
            repeats = np.bincount(slot)[slot] * self.cell_s / HOUR_S
            run = np.cumsum(~is_silent)
            due = np.bincount(run, is_silent * repeats) * len(cell) / len(hour)
            length_s = np.bincount(run, is_silent) * self.cell_s
            is_open &= ~(is_silent & ((due >= DUE_IN_A_HOLE) & (length_s >= shortest_s))[run])
        return is_open

    def only(self, is_kept: Flags) -> Self:
        cells_s = self.cells_s[is_kept]
        breaks = np.flatnonzero(np.diff(cells_s) > self.cell_s)
        return replace(
            self,
            starts_s=cells_s[np.r_[0, breaks + 1]],
            ends_s=cells_s[np.r_[breaks, -1]] + self.cell_s,
            cells_s=cells_s,
            local_s=self.local_s[is_kept],
        )


def cover(latest_s: Ints, grain_s: int, timezone: str) -> Timeline:
    """Span the sorted response times, in whole hours, leaving out holes."""
    gaps = np.diff(latest_s)
    usual_gap = np.mean(gaps[gaps <= 30 * DAY_S]) if (gaps <= 30 * DAY_S).any() else 0
    holes = np.flatnonzero(gaps > max(DAY_S, DUE_IN_A_HOLE * usual_gap))
    holes = holes[~_is_weekly(np.c_[latest_s[holes], latest_s[holes + 1]])]
    starts_s = latest_s[np.r_[0, holes + 1]] // HOUR_S * HOUR_S
    ends_s = (latest_s[np.r_[holes, -1]] // HOUR_S + 1) * HOUR_S
    cell_s = max(CELL_S, grain_s)
    cells_s = np.concatenate(
        [np.arange(start, end, cell_s) for start, end in zip(starts_s, ends_s, strict=True)]
    )
    instants = pd.DatetimeIndex(cells_s.astype("datetime64[s]"), tz="UTC")
    local_s = instants.tz_convert(timezone).tz_localize(None).as_unit("s").to_numpy()
    return Timeline(starts_s, ends_s, cell_s, cells_s, local_s.astype(np.int64))


def _is_weekly(silences_s: Ints) -> Flags:
    """Flag each start and end that recurs a week away, as a closed weekend's do."""
    is_next = (np.abs(silences_s[:, None] - silences_s - WEEK_S) < ROUTINE_SLACK_S).all(axis=2)
    return np.asarray(is_next.any(axis=0) | is_next.any(axis=1))


def background_terms(timeline: Timeline) -> tuple[sparse.csr_array, list[Block]]:
    """Return the terms of the log background rate in each cell. Each set's spread is learnt."""
    local_s = timeline.local_s
    hours = local_s % DAY_S / HOUR_S
    day = local_s // DAY_S
    is_weekend = (day + 3) % 7 >= 5
    elapsed_s = np.arange(len(local_s)) * float(timeline.cell_s)
    day_number = np.unique(day, return_inverse=True)[1]
    lasting = [
        (_tents(hours / 4, period=6), 0.7),
        (_tents(hours, period=24), 0.2),
        (indicators(hours.astype(np.int64)), 0.2),
        (indicators(local_s % DAY_S // 900), 0.05),
        (indicators(local_s % HOUR_S // CELL_S), 0.05),
        (sparse.diags_array(is_weekend * 1.0) @ _tents(hours / 3, period=8), 0.2),
        (indicators(day % 7), 0.2),
        (_tents(elapsed_s / max(WEEK_S, elapsed_s[-1] / MOST_KNOTS)), 0.2),
        (indicators(day_number // (day_number.max() // (2 * MOST_KNOTS) + 1)), 0.2),
    ]
    fleeting = [
        indicators(local_s // HOUR_S % 168),
        _tents(elapsed_s / max(4 * HOUR_S, elapsed_s[-1] / MOST_KNOTS)),
    ]
    blocks = [Block(1, 10.0), *(Block(term.shape[1], sd, 0.01, 3.0) for term, sd in lasting)]
    blocks += [Block(term.shape[1], 0.1, 0.01, 3.0, is_fleeting=True) for term in fleeting]
    intercept = sparse.csr_array(np.ones((len(local_s), 1)))
    columns = [intercept, *(term for term, _ in lasting), *fleeting]
    return sparse.hstack(columns, format="csr"), blocks


def _tents(position: Floats, period: int | None = None) -> sparse.csr_array:
    """Interpolate between knots at the whole numbers."""
    below = position.astype(np.int64)
    count = period or int(below.max()) + 2
    rows = np.tile(np.arange(len(position)), 2)
    weights = np.r_[1 - (position - below), position - below]
    return sparse.csr_array(
        (weights, (rows, np.r_[below, below + 1] % count)), shape=(len(position), count)
    )
