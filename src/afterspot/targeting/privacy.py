"""Chooses whose values enter the published profiles, so that no few can be worked out from them.

Hiding small groups is not enough: a station of 12 less a program of 10 describes two people. So
each demographic's customers are divided into blocks of at least five, and every station, program
and daypart profile is a union of whole blocks. Brands cut across blocks, and are checked by
leverage. If some combination of the profiles involved only k customers, their leverages would sum
to at least one; so while every customer's is under 1/4, no combination isolates four or fewer.
"""

from dataclasses import dataclass

import numpy as np

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.cells import NONE, Cells, add_up, group_by

MAX_LEVERAGE = 1 / (MIN_CUSTOMERS - 1) - 1e-6
# The finest profile that a cell's values may enter. Each level includes those before it.
NOWHERE, BRAND, STATION, DAYPART, PROGRAM = range(5)


@dataclass(frozen=True)
class _Layout:
    """Each cell's block at each level, numbered in one series, and each block's station."""

    blocks: np.ndarray
    station_of_block: np.ndarray
    bought: np.ndarray

    @property
    def block_count(self) -> int:
        return len(self.station_of_block)


def publishable_levels(cells: Cells) -> np.ndarray:
    """Return the level of each cell for each demographic."""
    layout = _lay_out(cells)
    counts = np.ascontiguousarray(cells.counts.T) * cells.is_first
    levels = np.empty(counts.shape, np.int8)
    solved: dict[bytes, int] = {}
    for position, known in enumerate(counts):
        # Demographics that are missing for the same customers have the same answer.
        twin = solved.setdefault(known.tobytes(), position)
        levels[position] = levels[twin] if twin < position else _safe_levels(layout, known)
    return levels.T


def _lay_out(cells: Cells) -> _Layout:
    blocks = np.zeros((PROGRAM + 1, len(cells.station)), int)
    stations = [NONE]
    for level, labels in (
        (STATION, [cells.station]),
        (DAYPART, [cells.station, cells.daypart]),
        (PROGRAM, [cells.station, cells.daypart - NONE, cells.program]),
    ):
        group, keys = group_by(*labels)
        blocks[level] = np.where(group == NONE, 0, group + len(stations))
        stations += keys[:, 0].tolist()
    return _Layout(blocks, np.array(stations), cells.bought.astype(float))


def _safe_levels(layout: _Layout, known: np.ndarray) -> np.ndarray:
    known = known.astype(float)
    while True:
        level = _finest_levels(layout, known)
        block = layout.blocks[level, np.arange(len(level))]
        is_exposed = (known > 0) & (_leverage(layout, block, known) >= MAX_LEVERAGE)
        if not is_exposed.any():
            return np.where(known > 0, level, NOWHERE)
        known[is_exposed] = 0


def _finest_levels(layout: _Layout, known: np.ndarray) -> np.ndarray:
    level = np.full(len(known), BRAND)
    for finer in (PROGRAM, DAYPART):
        block = layout.blocks[finer]
        is_free = (level == BRAND) & (block > 0)
        sizes = np.bincount(block, known * is_free, layout.block_count)
        level[is_free & (sizes[block] >= MIN_CUSTOMERS)] = finer
    station = layout.blocks[STATION]
    station_sizes = np.bincount(station, known, layout.block_count)
    level[(level == BRAND) & (station > 0) & (station_sizes[station] >= MIN_CUSTOMERS)] = STATION

    # Where a station's slots leave only a few customers over, its smallest slot joins them.
    block = layout.blocks[level, np.arange(len(level))]
    sizes = np.bincount(block, known, layout.block_count)
    is_short = (level == STATION) & (sizes[block] > 0) & (sizes[block] < MIN_CUSTOMERS)
    is_needy = np.bincount(station, is_short, layout.block_count)[station] > 0
    donors = np.unique(block[is_needy & (level > STATION)])
    donors = donors[np.argsort(sizes[donors], kind="stable")]
    _, smallest = np.unique(layout.station_of_block[donors], return_index=True)
    level[np.isin(block, donors[smallest])] = STATION
    return level


def _leverage(layout: _Layout, block: np.ndarray, known: np.ndarray) -> np.ndarray:
    sizes = np.maximum(np.bincount(block, known, layout.block_count), 1)
    shares = add_up(layout.bought * known[:, None], block, layout.block_count) / sizes[:, None]
    unexplained = layout.bought - shares[block]
    variances, axes = np.linalg.eigh((unexplained * known[:, None]).T @ unexplained)
    scaled = unexplained @ (axes[:, variances > 1e-6] / np.sqrt(variances[variances > 1e-6]))
    return 1 / sizes[block] + np.einsum("ij,ij->i", scaled, scaled)
