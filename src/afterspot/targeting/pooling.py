"""Separates what a station's audience is like from the brands that were sold on it, and from noise.

    a cohort's mean = the effects of its brands + its station's effect + a quirk + sampling noise

Station effects and quirks are normal, with variances found by restricted maximum likelihood. Brands
choose their stations, so the stations with the same mix of brands also share part of their effect.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from afterspot.targeting.cells import adder

# Variances are sought between these multiples of one customer's.
LOG_BOUNDS = (np.log(1e-6), np.log(100.0))
# The variance of the effect that a brand's stations share, as a multiple of a station's own.
SHARED_VARIANCE = 0.3
# The prior mean of the quirks' variance, likewise. It decides where stations have one cohort each.
USUAL_QUIRK = 0.1


@dataclass(frozen=True)
class Pool:
    """A row per cohort. `noise` is its sampling variance, as a share of one customer's."""

    station: np.ndarray
    sources: np.ndarray
    brands: np.ndarray
    noise: np.ndarray
    station_count: int

    def by_station(self, values: np.ndarray) -> np.ndarray:
        return self._adder @ values

    @cached_property
    def _adder(self) -> sparse.csr_array:
        return adder(self.station, self.station_count, float)

    @cached_property
    def is_seen(self) -> np.ndarray:
        return self.by_station(self.noise) > 0

    @cached_property
    def design(self) -> np.ndarray:
        return np.column_stack([self.brands, self.sources, self.of_station(self.brand_mixes)])

    @cached_property
    def brand_mixes(self) -> np.ndarray:
        """Each brand's share of each station's buyers, less its usual share."""
        buyers = self.by_station(self.brands / self.noise[:, None])
        is_sold = buyers.sum(axis=1) > 0
        shares = buyers[is_sold] / buyers[is_sold].sum(axis=1, keepdims=True)
        buyers[is_sold] = shares - shares.sum(axis=0) / max(len(shares), 1)
        return buyers

    def of_station(self, values: np.ndarray) -> np.ndarray:
        """Each cohort's station's row of `values`, or zeros if it has no station."""
        return self._adder.T @ values


class Pooled:
    """The model at given variances, as a linear smoother that applies to any cohort means."""

    def __init__(self, pool: Pool, station_variance: float, quirk_variance: float) -> None:
        self.pool = pool
        self.station_variance, self.quirk_variance = station_variance, quirk_variance
        self.brand_count = pool.brands.shape[1]
        self.shared = slice(pool.design.shape[1] - self.brand_count, None)
        self.weights = 1 / (pool.noise + quirk_variance)
        self.weighted = pool.design * self.weights[:, None]
        self.variances = 1 / (pool.by_station(self.weights) + 1 / station_variance)
        self.mixes = pool.by_station(self.weighted) * self.variances[:, None]
        information = self.weighted.T @ pool.design
        information -= self.mixes.T @ (self.mixes / self.variances[:, None])
        # The first penalty only chooses among effects that cannot be told apart, and need not be.
        self.penalties = np.full(len(information), 1e-5)
        self.penalties[self.shared] = 1 / (SHARED_VARIANCE * station_variance)
        self.information = information + np.diag(self.penalties)

    @classmethod
    def fit(cls, pool: Pool, scores: np.ndarray) -> "Pooled":
        """`scores` are cohort means, in units of one customer's standard deviation."""
        start = [[-2, -6], [-4, -6], [-2, -8]]
        fitted = minimize(
            lambda logs: cls(pool, *np.exp(logs))._deviance(scores),
            start[0],
            method="Nelder-Mead",
            bounds=[LOG_BOUNDS] * 2,
            options={"xatol": 0.05, "fatol": 0.05, "initial_simplex": start},
        )
        return cls(pool, *np.exp(fitted.x))

    def _solve(self, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = self.pool.by_station(means * self.weights[:, None])
        fixed = np.linalg.solve(self.information, self.weighted.T @ means - self.mixes.T @ totals)
        return fixed, totals * self.variances[:, None] - self.mixes @ fixed

    def effects(self, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the brands' and the stations' effects, for each column of cohort means."""
        fixed, own = self._solve(means)
        return fixed[: self.brand_count], own + self.pool.brand_mixes @ fixed[self.shared]

    def station_variances(self) -> np.ndarray:
        """The variance of each station's effect, less the mean effect of those with any cohort."""
        is_seen = self.pool.is_seen
        mixes = self.mixes.copy()
        mixes[:, self.shared] -= self.pool.brand_mixes
        mixes -= mixes[is_seen].mean(axis=0)
        through_brands = np.einsum("ij,ji->i", mixes, np.linalg.solve(self.information, mixes.T))
        count = is_seen.sum()
        own = self.variances * (1 - 2 / count) + self.variances[is_seen].sum() / count**2
        return np.maximum(own, 0) + through_brands

    def _deviance(self, scores: np.ndarray) -> float:
        fixed, own = (values[:, 0] for values in self._solve(scores[:, None]))
        residuals = scores - self.pool.design @ fixed - self.pool.of_station(own)
        return float(
            self.weights @ residuals**2
            + own @ own / self.station_variance
            + self.penalties @ fixed**2
            - np.log(self.weights).sum()
            - np.log(self.penalties).sum()
            - np.log(self.variances / self.station_variance).sum()
            + np.linalg.slogdet(self.information)[1]
            # The priors. The first keeps a handful of stations from being declared exactly alike.
            - np.log(self.station_variance)
            + 2 * self.quirk_variance / self.station_variance / USUAL_QUIRK
        )
