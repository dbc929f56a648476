"""A brand's taste: the weights that best tell its buyers from the reference.

The log odds of buying are taken as linear in the z-scores. The weights are then the covariance's
inverse times the buyers' gap from the reference, which is what logistic regression estimates, in a
closed form that needs only sums and so can leave any station out.
"""

from dataclasses import dataclass

import numpy as np

# Stations differ by about this share of the variance that people do.
STATION_VARIANCE = 0.1
PRIOR_VARIANCES = np.geomspace(1e-7, 1, 57)


@dataclass(frozen=True)
class Spread:
    """How customers vary. `noise` is the covariance that a mean of n of them has, times n."""

    variances: np.ndarray
    axes: np.ndarray
    noise: np.ndarray
    known_share: np.ndarray

    @property
    def covariance(self) -> np.ndarray:
        return (self.axes * self.variances) @ self.axes.T

    @classmethod
    def of(cls, sample: np.ndarray) -> "Spread":
        is_known = np.isfinite(sample)
        known_share = np.maximum(is_known.sum(axis=0), 1) / len(sample)
        centre = np.nansum(sample, axis=0, dtype=float) / known_share / len(sample)
        centred = np.where(is_known, sample - centre, 0)
        products = centred.T @ centred
        pairs = is_known.T.astype(np.float32) @ is_known.astype(np.float32)
        # Few customers for so many demographics make chance correlations: pull those to zero.
        covariance = products / (pairs + sample.shape[1])
        np.fill_diagonal(covariance, products.diagonal() / np.maximum(pairs.diagonal(), 1))
        variances, axes = np.linalg.eigh(covariance)
        noise = products / len(sample) / np.outer(known_share, known_share)
        return cls(np.maximum(variances, 0.01), axes, noise, known_share)


@dataclass(frozen=True)
class Taste:
    """`evidence` is the log likelihood ratio against buyers who are just like the reference."""

    axes: np.ndarray
    gains: np.ndarray
    doubts: np.ndarray
    evidence: float

    @classmethod
    def fit(
        cls, spread: Spread, gap: np.ndarray, sampling_share: float, concentration: float
    ) -> "Taste":
        """`sampling_share` is the gap's sampling variance as a share of one customer's.

        `concentration` is the sum of the stations' squared shares of the buyers. Buyers who come
        from a few stations may only reflect who watches those, which adds to the doubt.
        """
        along = gap @ spread.axes
        noise = sampling_share * np.einsum("ij,ij->j", spread.axes, spread.noise @ spread.axes)
        noise = np.maximum(noise, sampling_share * spread.variances)
        totals = PRIOR_VARIANCES[:, None] * spread.variances**2 + noise
        likelihoods = -0.5 * (np.log(totals) + along**2 / totals).sum(axis=1)
        chances = np.exp(likelihoods - likelihoods.max())
        prior_variance = chances @ PRIOR_VARIANCES / chances.sum()
        total = prior_variance * spread.variances**2 + noise
        unrelated = -0.5 * (np.log(noise) + along**2 / noise).sum()
        gains = prior_variance * spread.variances / total
        doubts = prior_variance * noise / total
        doubts += gains**2 * concentration * STATION_VARIANCE * spread.variances
        return cls(spread.axes, gains, doubts, likelihoods.max() - unrelated)

    def weights(self, gap: np.ndarray) -> np.ndarray:
        return (gap @ self.axes * self.gains) @ self.axes.T

    def variance(self, profiles: np.ndarray) -> np.ndarray:
        """The variance that doubt about the weights adds to each profile's score."""
        return (profiles @ self.axes) ** 2 @ self.doubts
