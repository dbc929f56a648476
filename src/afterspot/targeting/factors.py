"""The few directions in which stations' audiences differ most.

Stations differ a great deal in some ways, such as age, and hardly at all in others. A small
station's sample is believed in the first and discounted in the second.
"""

from dataclasses import dataclass

import numpy as np

from afterspot.targeting.pooling import Pool, Pooled
from afterspot.targeting.taste import Spread

MAX_FACTORS = 12
# A station of this many buyers has half the say of a large one in finding the directions.
HALF_WEIGHT_SIZE = 50


@dataclass(frozen=True)
class Factors:
    """A profile times `filters` gives its factors, which `loadings` turn back into a profile."""

    filters: np.ndarray
    loadings: np.ndarray
    variances: list[tuple[float, float]]

    @classmethod
    def find(cls, pool: Pool, means: np.ndarray, sizes: np.ndarray, spread: Spread) -> "Factors":
        covariance = spread.covariance
        root = np.linalg.cholesky(
            covariance + np.diag(covariance.diagonal() * (1 / spread.known_share - 1))
        )
        weights = sizes / (sizes + HALF_WEIGHT_SIZE)
        axes = np.zeros((len(root), 0))
        if np.count_nonzero(sizes) > 2:
            _, stations = Pooled(pool, 1.0, 0.0).effects(means)
            stations -= np.average(stations, axis=0, weights=weights**2)
            whitened = np.linalg.solve(root, (stations * weights[:, None]).T)
            axes, strengths, _ = np.linalg.svd(whitened, full_matrices=False)
            station_count = (weights**2).sum() ** 2 / (weights**4).sum()
            axes = axes[:, : _count_above_chance(strengths**2, len(root), station_count)]
        filters = np.linalg.solve(root.T, axes)
        fits = [Pooled.fit(pool, factor) for factor in (means @ filters).T]
        return cls(filters, (root @ axes).T, [(f.station_variance, f.quirk_variance) for f in fits])


def _count_above_chance(variances: np.ndarray, width: int, station_count: float) -> int:
    """Count the leading variances that exceed the largest that equal ones would show by chance."""
    most = min(MAX_FACTORS, width - 1, int(station_count / 3))
    count = 0
    while count < most:
        edge = (1 + np.sqrt((width - count) / (station_count - count))) ** 2
        if variances[count] <= edge * variances[count:].sum() / (width - count):
            break
        count += 1
    return count
