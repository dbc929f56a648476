"""One brand's airings and responses, as the estimator sees them."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

NONE = -1
CELL_S = 300
HOUR_S = 3600
DAY_S = 86_400


@dataclass(frozen=True)
class Options:
    min_lag_s: int
    max_lag_s: int
    vigilance: float
    timezone: str


@dataclass(frozen=True)
class Airings:
    """In time order. Labels are codes from 0, or `NONE`."""

    aired_s: Ints
    long_form_s: Ints  # 0 for a short spot
    key: Ints
    market: Ints
    station: Ints
    groupings: Ints  # a column for each dimension of the summary, the total first
    traits: Ints  # a column for each label that may predict an airing's size
    measures: Floats  # audience, rating points, cost and length; NaN when unknown


@dataclass(frozen=True)
class Responses:
    """In time order. Candidates are the airings from `first` up to, and without, `stop`."""

    latest_s: Ints
    grain_s: Ints
    first: Ints
    stop: Ints
    key: Ints  # `NONE` unless some airing shows it
    is_on_air: Flags
    market: Ints
    channel: Ints
    customer: Ints
    revenue: Floats
    demographics: Floats  # standardised; NaN when unknown

    def __len__(self) -> int:
        return len(self.latest_s)

    def take(self, rows: Ints) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[rows] for f in fields(self)})


def sum_by(group: Ints, values: Floats, count: int) -> Floats:
    return np.bincount(group, values, count).astype(np.float64)
