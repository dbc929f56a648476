"""Customers summed into cells, and the ways of adding cells together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import DTypeLike
from scipy import sparse

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.sums import as_matrix

NONE = -1


@dataclass(frozen=True)
class Cells:
    """Each array has a row per cell. Labels are indexes into the sorted names, or `NONE`."""

    brand_names: list[str]
    station_names: list[str]
    program_names: list[str]
    daypart_names: list[str]
    bought: np.ndarray
    station: np.ndarray
    program: np.ndarray
    daypart: np.ndarray
    is_first: np.ndarray
    is_early: np.ndarray
    customers: np.ndarray
    sums: np.ndarray
    counts: np.ndarray

    @cached_property
    def kind(self) -> np.ndarray:
        """Numbers the distinct sets of brands that customers bought."""
        packed = np.packbits(self.bought, axis=1)
        return (
            np.unique(packed, axis=0, return_inverse=True)[1]
            if packed.size
            else np.zeros_like(self.station)
        )

    def by_station(self, brand: int, values: np.ndarray) -> np.ndarray:
        """Sum `values` over the brand's buyers on each station."""
        station = np.where(self.bought[:, brand], self.station, NONE)
        return add_up(values, station, len(self.station_names))


def read_cells(table: pa.Table, width: int, other_stations: list[str]) -> Cells:
    table = table.take(np.argsort(table["cell"].to_numpy())) if _is_shuffled(table) else table
    brand_lists = table["brands"].to_pylist()
    brands = sorted({brand for listed in brand_lists for brand in listed})
    column_of = {brand: column for column, brand in enumerate(brands)}
    bought = np.zeros((table.num_rows, len(brands)), bool)
    for row, listed in enumerate(brand_lists):
        bought[row, [column_of[brand] for brand in listed]] = True
    names, codes = [], []
    for label, extra in (("station", other_stations), ("program", []), ("daypart", [])):
        values = table[label].to_pylist()
        names.append(sorted({*values, *extra} - {None}))
        codes.append(pd.Index(names[-1], dtype=object).get_indexer(pd.Index(values, dtype=object)))
    return Cells(
        brands,
        names[0],
        names[1],
        names[2],
        bought,
        codes[0],
        codes[1],
        codes[2],
        table["is_first"].to_numpy(),
        table["is_early"].to_numpy(),
        table["customers"].to_numpy(),
        as_matrix(table["sums"], width),
        as_matrix(table["counts"], width),
    )


def _is_shuffled(table: pa.Table) -> bool:
    return bool((np.diff(table["cell"].to_numpy()) < 0).any())


def add_up(values: np.ndarray, group: np.ndarray, group_count: int) -> np.ndarray:
    """Sum the rows of `values` by group, leaving out those in group `NONE`."""
    return adder(group, group_count, values.dtype) @ values


def adder(group: np.ndarray, group_count: int, dtype: DTypeLike) -> sparse.csr_array:
    rows = np.flatnonzero(group != NONE)
    ones = np.ones(rows.size, dtype)
    return sparse.csr_array((ones, (group[rows], rows)), (group_count, len(group)))


def group_by(*labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's group, and each group's labels. A row with any label `NONE` has none."""
    keys = np.column_stack(labels)
    is_labelled = (keys != NONE).all(axis=1)
    group = np.full(len(keys), NONE)
    distinct, group[is_labelled] = np.unique(keys[is_labelled], axis=0, return_inverse=True)
    return group, distinct


def means(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A profile: the mean of each demographic that is known for enough customers, else NaN."""
    return np.where(counts >= MIN_CUSTOMERS, sums / np.maximum(counts, 1), np.nan)


def mean_of_known(values: np.ndarray, axis: int) -> np.ndarray:
    """Like `np.nanmean`, without its warning where nothing is known."""
    known = np.isfinite(values).sum(axis=axis)
    return np.where(known > 0, np.nansum(values, axis=axis) / np.maximum(known, 1), np.nan)
