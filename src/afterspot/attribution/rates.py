"""Separates a stream of responses into a background rate and a lag curve after airings.

The stream is a Poisson process whose rate is the sum of the two. EM creeps along the ridge
between a long tail and a higher background, so both are fitted at once by Newton's method,
whose curvature also gives the intervals.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from afterspot.attribution.arrays import Flags, Floats, Ints, sum_by
from afterspot.attribution.ridge import Block, Priors, invert, weighted_square

TINY = 1e-200
LONGEST_STEP = 2.0
# A late rise in the curve is far more often a swell in the background, so it must earn its place.
LATE_RISE_SD = 0.3
# Leverage changes slowly from cell to cell, so most cells are interpolated.
LEVERAGE_STRIDE = 11


@dataclass(frozen=True)
class Evidence:
    """What the rates are fitted to, with the airings' sizes and the markets' shares held fixed."""

    pull: Floats  # response by knot: the candidates' sizes, at their lags
    exposure: Floats  # by knot: the same, integrated over time
    background_odds: Floats  # by response: how much its market and person suggest background
    weight: Floats  # by response: the part not given to an unknown source


class Rates:
    def __init__(
        self,
        cell: Ints,
        cell_s: int,
        is_open: Flags,
        background: tuple[sparse.csr_array, list[Block]] | None,
        curve: tuple[Floats, list[Block]] | None,
        first_guess: Floats,
        late_steps: Floats,
    ) -> None:
        self.cell, self.cell_s, self.first_guess = cell, cell_s, first_guess
        self.has_background, self.has_tv = background is not None, curve is not None
        no_terms = sparse.csr_array((len(is_open), 0))
        self.cell_terms, cell_blocks = background or (no_terms, [])
        self.curve_terms, curve_blocks = curve or (np.zeros((len(first_guess), 0)), [])
        self.late_steps = late_steps / LATE_RISE_SD
        self.priors = Priors(cell_blocks + curve_blocks)
        self.split = self.cell_terms.shape[1]
        self.coefficients = np.zeros(len(self.priors.block))
        self.covariance = np.diag(1 / self.priors.precision)
        self.cell_count = self.cell_terms.shape[0]
        self.usual_rate = is_open * len(cell) / (is_open.sum() * cell_s) / (1 + self.has_tv)
        self.in_cell = sparse.csr_array(
            (np.ones(len(cell)), (cell, np.arange(len(cell)))), shape=(self.cell_count, len(cell))
        )

    @property
    def background(self) -> Floats:
        """Responses a second in each cell."""
        return self._rates(self.coefficients)[0]

    @property
    def lasting_background(self) -> Floats:
        """The same, less the terms that a burst could have raised to hide itself."""
        return self._rates(self.coefficients * ~self.priors.is_fleeting)[0]

    @property
    def curve(self) -> Floats:
        """Responses a second at each knot, after an airing of size one."""
        return self._rates(self.coefficients)[1]

    def _rates(self, coefficients: Floats) -> tuple[Floats, Floats]:
        log_background = self.cell_terms @ coefficients[: self.split]
        log_curve = self.first_guess + self.curve_terms @ coefficients[self.split :]
        return (
            np.exp(log_background) * self.usual_rate * self.has_background,
            np.exp(log_curve.clip(-100, 100)) * self.has_tv,
        )

    def _late_rises(self, coefficients: Floats) -> Floats:
        log_curve = self.first_guess + self.curve_terms @ coefficients[self.split :]
        return np.asarray(self.late_steps @ log_curve).clip(0)

    def _objective(self, evidence: Evidence, coefficients: Floats) -> float:
        background, curve = self._rates(coefficients)
        rate = background[self.cell] * evidence.background_odds + evidence.pull @ curve
        expected = background.sum() * self.cell_s + evidence.exposure @ curve
        penalty = self.priors.precision @ coefficients**2 / 2
        penalty += np.sum(self._late_rises(coefficients) ** 2) / 2
        return float(evidence.weight @ np.log(rate + TINY) - expected - penalty)

    def log_evidence(self, evidence: Evidence) -> float:
        """Return the log likelihood averaged over the priors, by Laplace's approximation."""
        volume = np.linalg.slogdet(self.covariance * self.fitted_precision)[1] / 2
        shift = (self.priors.precision - self.fitted_precision) @ self.coefficients**2 / 2
        return float(self._objective(evidence, self.coefficients) + shift + volume)

    def _shares(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Return each response's share from the background, and from each knot."""
        usual = self.background[self.cell] * evidence.background_odds
        rate = usual + evidence.pull @ self.curve + TINY
        from_knots = evidence.pull * self.curve
        from_knots /= rate[:, None]
        return usual / rate, from_knots

    def improve(self, evidence: Evidence) -> None:
        """Take one Newton step, then one step on the priors' spreads."""
        usual, from_knots = self._shares(evidence)
        weighted = evidence.weight * usual
        cell_excess = self.in_cell @ weighted - self.background * self.cell_s
        knot_excess = evidence.weight @ from_knots - evidence.exposure * self.curve
        rises = self._late_rises(self.coefficients)
        knot_slope = knot_excess - rises @ self.late_steps
        gradient = np.r_[cell_excess @ self.cell_terms, knot_slope @ self.curve_terms]
        gradient -= self.priors.precision * self.coefficients

        cell_square = self.in_cell @ (weighted * usual)
        cross = (self.in_cell @ sparse.diags_array(weighted)) @ from_knots
        cross = self.cell_terms.T @ cross @ self.curve_terms
        from_knots *= np.sqrt(evidence.weight)[:, None]
        rising = self.late_steps[rises > 0]
        knot_square = from_knots.T @ from_knots + rising.T @ rising

        def covariance(cell_curvature: Floats, knot_curvature: Floats) -> Floats:
            cells = weighted_square(self.cell_terms, cell_square + cell_curvature)
            knots = self.curve_terms.T @ (knot_square + np.diag(knot_curvature)) @ self.curve_terms
            information = np.block([[cells, cross], [cross.T, knots]])
            return invert(information + np.diag(self.priors.precision))

        try:
            self.covariance = covariance(-cell_excess, (-knot_excess).clip(0))
        except linalg.LinAlgError:
            # Far from the peak the likelihood need not be concave.
            self.covariance = covariance((-cell_excess).clip(0), (-knot_excess).clip(0))
        self._climb(evidence, self.covariance @ gradient)
        self.fitted_precision = self.priors.precision
        self.priors.learn(self.coefficients, self.covariance, inertia=0.3)

    def _climb(self, evidence: Evidence, step: Floats) -> None:
        step *= LONGEST_STEP / np.abs(step).max(initial=LONGEST_STEP)
        height = self._objective(evidence, self.coefficients)
        for _ in range(12):
            if self._objective(evidence, self.coefficients + step) >= height:
                self.coefficients = self.coefficients + step
                return
            step /= 2

    def leverage(self) -> Floats:
        """Return how far one background response raises the log background in its own cell."""
        if not self.has_background:
            return np.zeros(self.cell_count)
        cells, curve = slice(self.split), slice(self.split, None)
        cross = self.covariance[cells, curve]
        explained = cross @ np.linalg.solve(self.covariance[curve, curve], cross.T)
        given_curve = self.covariance[cells, cells] - explained
        sampled = np.arange(0, self.cell_count, LEVERAGE_STRIDE)
        terms = self.cell_terms[sampled]
        at_sampled = terms.multiply(terms @ given_curve).sum(axis=1)
        return np.asarray(np.interp(np.arange(self.cell_count), sampled, at_sampled))

    def tv_total(self, evidence: Evidence) -> tuple[float, float]:
        """Return the responses due to TV, and the variance that the fitted rates add to that."""
        usual, from_knots = self._shares(evidence)
        weighted = evidence.weight * usual
        by_cell = sum_by(self.cell, weighted * (1 - usual), self.cell_count)
        slope = np.r_[-by_cell @ self.cell_terms, weighted @ from_knots @ self.curve_terms]
        return float((evidence.weight @ from_knots).sum()), float(slope @ self.covariance @ slope)
