"""The likelihood of minute counts, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import xlogy

from afterspot.audience.curves import Floats, Ints

# The standard deviations tried for a pod's own strength and level, as shares of the usual.
POD_SPREADS = (0.0, 0.07, 0.15, 0.3, 0.6)


@dataclass(frozen=True)
class Counts:
    """Minutes around breaks, in effective panellists, sorted by `pod` (0, 1, ...).

    Departures are binomial among `at_risk`. Arrivals have none at risk: they are multinomial over
    the minutes of their pod, so that the size of its audience drops out.

    Some breaks move more viewers than others, so a pod's minutes err together. With `shared` as V,
    the inverse covariance of a pod's standardised residuals is I - VV'.
    """

    pod: Ints
    minute_start: Floats
    length: Floats
    observed: Floats
    at_risk: Floats | None
    shared: Floats | None = None

    @cached_property
    def _first_rows(self) -> Ints:
        return np.flatnonzero(np.diff(self.pod, prepend=-1))

    @cached_property
    def edges(self) -> tuple[Floats, Floats, Ints]:
        """The distinct times and lengths at which minutes start or end, and each minute's two."""
        starts = self.minute_start + 1j * self.length
        distinct, numbers = np.unique(np.r_[starts, starts + 60], return_inverse=True)
        return distinct.real.copy(), distinct.imag.copy(), numbers.reshape(2, -1)

    def _by_pod(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._first_rows)

    def unshared(self, values: Floats) -> Floats:
        """Take from standardised residuals, or columns of slopes, what their pod explains."""
        if self.shared is None:
            return values
        directions = self.shared.T if values.ndim == 1 else self.shared.T[:, :, None]
        return values - sum(way * self._by_pod(way * values)[self.pod] for way in directions)

    def with_pod_effects(self, total: Floats, excess: Floats) -> tuple["Counts", float]:
        """Let each pod scale its `excess` over the usual rate, and its whole rate.

        Return also the spread of the first, found by marginal likelihood.
        """
        if not len(total):
            return self, 0.0
        residuals, design = self.standardised(total, np.column_stack([excess, total]))
        gram = self._by_pod(design[:, :, None] * design[:, None, :])
        scores = self._by_pod(design * residuals[:, None])
        dispersion = self.dispersion(total)
        for _ in range(2):
            spreads = min(
                (np.array(pair) for pair in product(POD_SPREADS, repeat=2)),
                key=lambda pair: _pod_effect_cost(gram, scores, pair, dispersion),
            )
            scale = spreads / np.sqrt(dispersion)
            roots = np.linalg.cholesky(np.linalg.inv(np.eye(2) + gram * np.outer(scale, scale)))
            counts = replace(self, shared=np.einsum("ij,ijk->ik", design * scale, roots[self.pod]))
            dispersion = counts.dispersion(total)
        return counts, float(spreads[0])

    def moments(self, total: Floats) -> tuple[Floats, Floats]:
        """Return each count's mean and variance, given the curve's total over its minute."""
        if self.at_risk is None:
            scale = np.bincount(self.pod, self.observed) / np.bincount(self.pod, total)
            mean = np.maximum(total * scale[self.pod], 1e-12)
            return mean, mean
        leaving = np.clip(-np.expm1(-total), 1e-12, 1 - 1e-9)
        return self.at_risk * leaving, self.at_risk * leaving * (1 - leaving)

    def deviance(self, total: Floats) -> float:
        mean, _ = self.moments(total)
        terms = xlogy(self.observed, self.observed / mean)
        if self.at_risk is not None:
            stayed = np.maximum(self.at_risk - self.observed, 0)
            terms += xlogy(stayed, stayed / (self.at_risk - mean))
        else:
            terms += mean - self.observed
        residuals = np.sign(self.observed - mean) * np.sqrt(2 * np.maximum(terms, 0))
        return float(residuals @ self.unshared(residuals))

    def standardised(self, total: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """Return the residuals and the slopes of the means, both in standard deviations."""
        mean, variance = self.moments(total)
        if self.at_risk is None:
            pod_slopes = self._by_pod(slopes) / self._by_pod(total)[:, None]
            slopes = mean[:, None] * (slopes / total[:, None] - pod_slopes[self.pod])
        else:
            slopes = (self.at_risk - mean)[:, None] * slopes
        deviation = np.sqrt(variance)
        return (self.observed - mean) / deviation, slopes / deviation[:, None]

    def surprises(self, total: Floats) -> tuple[Floats, Floats]:
        """Return what neither curve nor pod explains of each count, and its variance by chance."""
        mean, variance = self.moments(total)
        deviation = np.sqrt(variance)
        left = np.ones_like(mean) if self.shared is None else 1 - (self.shared**2).sum(axis=1)
        if self.at_risk is None:
            left = np.maximum(left - mean / self._by_pod(mean)[self.pod], 0)
        return deviation * self.unshared((self.observed - mean) / deviation), variance * left

    def dispersion(self, total: Floats, rows: Ints | slice = slice(None)) -> float:
        """Return how many times more the counts vary than chance allows, and at least 1."""
        surprise, variance = self.surprises(total)
        # The added terms hold the ratio near 1 when there are few events.
        return max(1.0, float(((surprise[rows] ** 2).sum() + 20) / (variance[rows].sum() + 20)))


def _pod_effect_cost(gram: Floats, scores: Floats, spreads: Floats, dispersion: float) -> float:
    precision = np.eye(2) + gram * np.outer(spreads, spreads) / dispersion
    pull = (scores * spreads / dispersion)[:, :, None]
    explained = (pull * np.linalg.solve(precision, pull)).sum()
    return float(np.linalg.slogdet(precision)[1].sum() - explained)


@dataclass(frozen=True)
class Maximum:
    """`cost` is minus twice the log evidence (by Laplace): misfit, plus a price for freedom."""

    point: Floats
    total: Floats
    deviance: float
    cost: float
    free_parameters: float


def maximise(
    counts: Counts,
    totals: Callable[[Floats], Floats],
    slopes: Callable[[Floats, Floats], Floats],
    prior: tuple[Floats, Floats],
    start: Floats,
    dispersion: float,
) -> Maximum:
    """Fisher scoring, under a normal `prior` given as its mean and precision."""
    centre, precision = prior

    def evaluate(point: Floats) -> tuple[Floats, float]:
        total = np.maximum(totals(point), 1e-10)
        distance = point - centre
        return total, counts.deviance(total) / dispersion + float(distance @ precision @ distance)

    point = start
    total, cost = evaluate(point)
    for _ in range(40):
        residuals, design = counts.standardised(total, slopes(point, total))
        weighted = counts.unshared(design).T / dispersion
        information = weighted @ design
        gradient = weighted @ residuals - precision @ (point - centre)
        step = np.linalg.solve(information + precision, gradient)
        step /= max(1.0, np.abs(step).max(initial=0))
        gain = 0.0
        for fraction in 0.5 ** np.arange(8):
            new_total, new_cost = evaluate(point + fraction * step)
            if new_cost < cost:
                gain = cost - new_cost
                point, total, cost = point + fraction * step, new_total, new_cost
                break
        if gain < 0.02:
            break
    price = np.linalg.slogdet(information + precision)[1] - np.linalg.slogdet(precision)[1]
    free = np.trace(np.linalg.solve(information + precision, information))
    return Maximum(point, total, counts.deviance(total), cost + float(price), float(free))
