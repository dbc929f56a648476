"""How many responses each airing draws, relative to the others.

A log-linear model of audience, cost, length, station and so on gives the expected size. Each
airing then has a gamma factor of its own, so that its neighbours in time are not credited with
its good or bad luck.
"""

import numpy as np
from scipy import sparse

from afterspot.attribution.arrays import NONE, Airings, Floats, Ints
from afterspot.attribution.ridge import Block, Priors, indicators, invert, weighted_square

# Rarer labels than these share one effect, which bounds the dense algebra.
MOST_LABELS = 400
STEADINESS_RANGE = (0.5, 50.0)


class Sizes:
    def __init__(self, airings: Airings) -> None:
        logs = np.log(np.where(airings.measures > 0, airings.measures, np.nan))
        is_known = np.isfinite(logs)
        centred = np.nan_to_num(logs - np.nansum(logs, axis=0) / is_known.sum(axis=0).clip(1))
        # Start from the first measure of reach that each airing has.
        self.offset = 0.7 * centred[np.arange(len(logs)), is_known[:, :3].argmax(axis=1)]
        labels = [_common(codes) for codes in airings.traits.T if np.ptp(codes)]
        numbers = np.c_[centred, self.offset, is_known - is_known.mean(axis=0)]
        self.terms = sparse.hstack(
            [sparse.csr_array(np.c_[np.ones(len(logs)), numbers]), *labels], format="csr"
        )
        self.priors = Priors(
            [Block(1, 10.0), Block(numbers.shape[1], 0.4)]
            + [Block(label.shape[1], 0.4, 0.03, 2.0) for label in labels]
        )
        self.coefficients = np.zeros(self.terms.shape[1])
        self.expected = self._expected()
        self.steadiness = 8.0  # the gamma factor's shape: one over its variance
        self.own = np.ones(len(logs))
        self.own_pull = np.zeros(len(logs))

    @property
    def size(self) -> Floats:
        return self.expected * self.own

    def _expected(self) -> Floats:
        expected = np.exp(self.offset + self.terms @ self.coefficients)
        return np.asarray(expected / expected.mean())

    def improve(self, credit: Floats, credit_square: Floats, reach: Floats, purity: float) -> None:
        """Learn from the credited responses.

        `reach` is what an airing of size one would draw, and `purity` the mean TV share of the
        credited responses.
        """
        due = self.expected * reach
        if credit.sum() < 1e-6 or not due.any():
            return
        due *= credit.sum() / (self.own @ due)
        total = self.expected @ reach
        shape = self.steadiness
        excess = shape * (credit - due) / (shape + due)
        # Neighbours compete for the same responses, which makes the true curvature at most this.
        curvature = purity * due * shape / (shape + due)
        precision = np.diag(self.priors.precision)
        gradient = excess @ self.terms - self.priors.precision * self.coefficients
        step = np.linalg.solve(weighted_square(self.terms, curvature) + precision, gradient)
        self.coefficients += step / np.abs(step).max(initial=1.0)
        self.coefficients[0] = 0

        information = credit_square * shape / (shape + credit_square)
        covariance = invert(weighted_square(self.terms, information) + precision)
        self.priors.learn(self.coefficients, covariance, inertia=0.8)

        expected = self._expected()
        expected *= total / (expected @ reach)
        due *= expected / self.expected
        self.expected = expected
        own = (shape + credit) / (shape + due)
        learnt = (information.sum() / shape + 1) / (np.sum((own - 1) ** 2) + 1 / 8)
        self.steadiness = float(np.clip(learnt, *STEADINESS_RANGE))
        self.own = (self.steadiness + credit) / (self.steadiness + due)
        # A response raises its airing's size, which wins the airing more credit, and so on.
        # The full ratio is that loop's gain for a small change; a whole response meets less.
        feedback = np.sqrt((self.steadiness + credit) / (self.steadiness + credit_square))
        self.own_pull = feedback * self.expected / (self.steadiness + due)

    def enlarge(self, airing: int, factor: float) -> None:
        """Raise the expected size of an airing that drew far more than its like."""
        self.offset[airing] += np.log(factor * self.own[airing])
        self.expected[airing] *= factor * self.own[airing]
        self.own[airing] = 1


def _common(codes: Ints) -> sparse.csr_array:
    _, label, counts = np.unique(codes, return_inverse=True, return_counts=True)
    common = np.argsort(-counts, kind="stable")[:MOST_LABELS]
    return indicators(np.where(np.isin(label, common), label, NONE))
