"""The likelihood of minute counts, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from afterspot.audience.curves import Floats, Ints


@dataclass(frozen=True)
class Counts:
    """Minutes around breaks, in effective panellists, sorted by `pod` (0, 1, ...).

    Departures are binomial among `at_risk`. Arrivals have none at risk: they are multinomial over
    the minutes of their pod, so that the size of its audience drops out.
    """

    pod: Ints
    minute_start: Floats
    length: Floats
    observed: Floats
    at_risk: Floats | None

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
        return 2 * float(terms.sum())

    def standardised(self, total: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """Return the residuals and the slopes of the means, both in standard deviations."""
        mean, variance = self.moments(total)
        if self.at_risk is None:
            firsts = np.flatnonzero(np.diff(self.pod, prepend=-1))
            pod_slopes = np.add.reduceat(slopes, firsts) / np.bincount(self.pod, total)[:, None]
            slopes = mean[:, None] * (slopes / total[:, None] - pod_slopes[self.pod])
        else:
            slopes = (self.at_risk - mean)[:, None] * slopes
        deviation = np.sqrt(variance)
        return (self.observed - mean) / deviation, slopes / deviation[:, None]

    def dispersion(self, total: Floats, rows: Ints | slice = slice(None)) -> float:
        """Return how many times more the counts vary than chance allows, and at least 1."""
        mean, variance = self.moments(total)
        if self.at_risk is None:
            pod_total = np.bincount(self.pod, mean)[self.pod]
            variance = variance * (1 - mean / pod_total)
        # The added terms hold the ratio near 1 when there are few events.
        squares = ((self.observed - mean)[rows] ** 2).sum()
        return max(1.0, float((squares + 20) / (variance[rows].sum() + 20)))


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
        information = design.T @ design / dispersion
        gradient = design.T @ residuals / dispersion - precision @ (point - centre)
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
