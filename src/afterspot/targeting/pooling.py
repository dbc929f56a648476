"""Separates what a station's audience is like from the brands that were sold on it, and from noise.

    a cohort's mean = the effects of its brands + its station's effect + a quirk + sampling noise

Station effects and quirks are normal, with variances found by restricted maximum likelihood.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from afterspot.targeting.cells import add_up

# Variances are sought between these multiples of one customer's.
LOG_BOUNDS = (np.log(1e-6), np.log(100.0))


@dataclass(frozen=True)
class Pool:
    """A row per cohort. `noise` is its sampling variance, as a share of one customer's."""

    station: np.ndarray
    design: np.ndarray
    noise: np.ndarray
    station_count: int

    @property
    def is_seen(self) -> np.ndarray:
        return np.isin(np.arange(self.station_count), self.station)


class Pooled:
    """The model at given variances, as a linear smoother that applies to any cohort means."""

    def __init__(self, pool: Pool, station_variance: float, quirk_variance: float) -> None:
        self.pool = pool
        self.station_variance, self.quirk_variance = station_variance, quirk_variance
        self.weights = 1 / (pool.noise + quirk_variance)
        self.weighted = pool.design * self.weights[:, None]
        self.variances = 1 / (self._by_station(self.weights) + 1 / station_variance)
        self.mixes = self._by_station(self.weighted) * self.variances[:, None]
        self.information = self.weighted.T @ pool.design
        self.information -= self.mixes.T @ (self.mixes / self.variances[:, None])
        # Brands that always occur together cannot be told apart, and need not be.
        self.information += 1e-9 * (1 + self.information.trace()) * np.eye(len(self.information))

    @classmethod
    def fit(cls, pool: Pool, scores: np.ndarray) -> "Pooled":
        """`scores` are cohort means, in units of one customer's standard deviation."""
        # The last term keeps a handful of stations from being declared exactly alike.
        fitted = minimize(
            lambda logs: cls(pool, *np.exp(logs))._deviance(scores) - logs[0],
            np.log([0.1, 0.003]),
            method="Nelder-Mead",
            bounds=[LOG_BOUNDS] * 2,
            options={
                "xatol": 0.02,
                "fatol": 0.02,
                "initial_simplex": [[-2, -6], [-4, -6], [-2, -8]],
            },
        )
        return cls(pool, *np.exp(fitted.x))

    def _by_station(self, values: np.ndarray) -> np.ndarray:
        return add_up(values, self.pool.station, self.pool.station_count)

    def effects(self, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the brands' and the stations' effects, for each column of cohort means."""
        totals = self._by_station(means * self.weights[:, None])
        brands = np.linalg.solve(self.information, self.weighted.T @ means - self.mixes.T @ totals)
        return brands, totals * self.variances[:, None] - self.mixes @ brands

    def station_variances(self) -> np.ndarray:
        """The variance of each station's effect, less the mean effect of those with any cohort."""
        is_seen = self.pool.is_seen
        mixes = self.mixes - self.mixes[is_seen].mean(axis=0)
        through_brands = np.einsum("ij,ji->i", mixes, np.linalg.solve(self.information, mixes.T))
        count = is_seen.sum()
        own = self.variances * (1 - 2 / count) + self.variances[is_seen].sum() / count**2
        return np.maximum(own, 0) + through_brands

    def _deviance(self, scores: np.ndarray) -> float:
        brands, stations = self.effects(scores[:, None])
        # The zero at the end is the effect of station `NONE`.
        residuals = (
            scores - self.pool.design @ brands[:, 0] - np.append(stations, 0)[self.pool.station]
        )
        return float(
            self.weights @ residuals**2
            + (stations**2).sum() / self.station_variance
            - np.log(self.weights).sum()
            - np.log(self.variances / self.station_variance).sum()
            + np.linalg.slogdet(self.information)[1]
        )
