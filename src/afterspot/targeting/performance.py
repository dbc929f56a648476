"""A brand's taste, learnt from how its stations performed.

A lone brand with no population sample has nobody to contrast its buyers with. It still has
stations that brought many buyers for their airtime and stations that brought few. This is a ridge
regression of that yield, in logs, on the stations' profiles.
"""

from dataclasses import dataclass

import numpy as np

from afterspot.targeting.taste import PRIOR_VARIANCES

MIN_STATIONS = 8
# What demographics may leave unexplained in a station's log yield.
RESIDUAL_SDS = np.geomspace(0.05, 3, 12)


@dataclass(frozen=True)
class Performance:
    """`held_out` has a row per station: the weights as fitted without that station."""

    weights: np.ndarray
    held_out: np.ndarray
    covariance: np.ndarray
    evidence: float

    @classmethod
    def fit(
        cls, profiles: np.ndarray, buyers: np.ndarray, airtime: np.ndarray
    ) -> "Performance | None":
        rows = np.flatnonzero((buyers > 0) & (airtime > 0) & np.isfinite(profiles).all(axis=1))
        if rows.size < MIN_STATIONS:
            return None
        known, yields = profiles[rows], np.log(buyers[rows] / airtime[rows])
        precisions = 1 / (1 / buyers[rows] + RESIDUAL_SDS[:, None] ** 2)
        likelihoods = np.array([_likelihoods(known, yields, each) for each in precisions])
        best, prior = np.unravel_index(likelihoods.argmax(), likelihoods.shape)

        design, precision = np.column_stack([np.ones(rows.size), known]), precisions[best]
        penalty = np.diag(np.r_[0, np.full(known.shape[1], 1 / PRIOR_VARIANCES[prior])])
        covariance = np.linalg.inv((design.T * precision) @ design + penalty)
        influence = (design * precision[:, None]) @ covariance
        weights = yields @ influence
        surprises = (yields - design @ weights) / (1 - (influence * design).sum(axis=1))
        held_out = np.tile(weights, (len(profiles), 1))
        held_out[rows] -= influence * surprises[:, None]
        evidence = likelihoods.max() - likelihoods[:, 0].max()
        return cls(weights[1:], held_out[:, 1:], covariance[1:, 1:], evidence)

    def variance(self, profiles: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", profiles @ self.covariance, profiles)


def _likelihoods(profiles: np.ndarray, yields: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The log likelihood of the yields under each prior variance of the weights."""
    both = np.column_stack([yields, profiles])
    both = (both - np.average(both, axis=0, weights=precision)) * np.sqrt(precision)[:, None]
    strengths, axes = np.linalg.eigh(both[:, 1:].T @ both[:, 1:])
    along = both[:, 0] @ both[:, 1:] @ axes
    priors = PRIOR_VARIANCES[:, None]
    gain = (along**2 / (strengths + 1 / priors) - np.log1p(priors * strengths)).sum(axis=1)
    return (gain + np.log(precision).sum() - np.log(precision.sum()) - both[:, 0] @ both[:, 0]) / 2
