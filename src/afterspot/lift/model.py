"""Fits one brand's timeline by turns: baseline, clocks, curve, expected sizes and their scatter.

    sessions = profile x level + controls + sum over airings of size x curve + noise

The curve and the expected sizes solve estimating equations that are linear in the sessions, so
noise pushes them neither up nor down.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d

from afterspot.lift import clocks, curve
from afterspot.lift.arrays import Floats, Ints
from afterspot.lift.baseline import Baseline
from afterspot.lift.controls import Controls
from afterspot.lift.inputs import Airings, Traffic
from afterspot.lift.responses import Responses, Shapes, mistimings
from afterspot.lift.scatter import Scatter, weigh_sizes
from afterspot.lift.screening import Screening, screen
from afterspot.lift.sizes import SizeModel
from afterspot.lift.surges import find_surges, placements
from afterspot.lift.system import NO_AIRINGS, System
from afterspot.lift.timeline import lay_out

BASELINE_ROUNDS = 4
ROUNDS = 8
# The dearer steps settle early, and are left out of some rounds.
CLOCK_ROUNDS, CURVE_ROUNDS, SURGE_ROUNDS = (2, 5), (0, 1, 2, 3, 5), (2, 3, 5, 7)
DEFAULT_MEDIAN_S = 110
# Departures from the expected size are fitted on this much of the curve, which narrows the band.
FITTED_SHARE = 0.97
SETTLING_ROUNDS = 2
SUSPECT_SDS, SURPRISE_SDS = 2.7, 3.5


class Model:
    """The state of a fit. `run` leaves `system` and the fields below it at the solution."""

    def __init__(self, traffic: Traffic, airings: Airings) -> None:
        self.airings = airings
        self.timeline = timeline = lay_out(traffic, airings)
        self.baseline = Baseline(timeline)
        self.size_model = SizeModel(airings)
        self.first_guess = self.size_model.expected()
        self.shares = self.centre = curve.starting_shares(DEFAULT_MEDIAN_S)
        unmoved = np.zeros(airings.station.max() + 1)
        self.clocks = clocks.Clocks(unmoved, unmoved)
        self.relative_variance = 1.0
        self.expected: Floats = np.zeros(len(airings))
        self.sizes: Floats = np.zeros(len(airings))
        self.allowance: Floats = np.zeros(len(airings))  # extra variance for surprising airings
        self.scale_sd = 0.0  # set when no response shows: the error of the mean size
        self.controls = Controls(timeline, traffic.control)
        self.from_elsewhere: Floats = np.zeros(len(timeline))
        self.overfit = 0.0  # the share by which fitting noise would raise the expected sizes
        self._in_surges: Ints = np.zeros(0, int)
        self._place()

    def shapes(self, density: Floats, with_clock_doubt: bool = True, order: int = 0) -> Shapes:
        doubt_s = self.clocks.sd_s[self.airings.station] * with_clock_doubt
        blur_s = np.sqrt(self.airings.precision_s**2 + 12 * doubt_s**2)
        return Shapes(density, blur_s, self.timeline.bin_s, order)

    @property
    def shift_s(self) -> Floats:
        return self.clocks.shift_s[self.airings.station]

    def _place(self) -> None:
        shapes = self.shapes(curve.density(self.shares))
        self.responses = shapes.at(self.timeline.position_s + self.shift_s)
        self.whole_responses = shapes.at(self.timeline.whole_position_s + self.shift_s)

    def tv(self, sizes: Floats) -> Floats:
        return self.responses.series(sizes, len(self.timeline))

    def _cross_series(self) -> Floats:
        """Local airings' sessions in the whole traffic, and national airings' in each market."""
        timeline, whole = self.timeline, self.whole_responses
        national = whole.series(self.sizes * ~timeline.is_local, timeline.whole_bins)
        series = national[timeline.whole_bin] * timeline.share
        series[: timeline.whole_bins] = whole.series(self.sizes * timeline.is_local, len(national))
        return series

    @property
    def target(self) -> Floats:
        """The sessions that the baseline and each series' own airings have to explain."""
        return self.timeline.sessions - self.controls.sessions - self.from_elsewhere

    def screen(self) -> Screening:
        """Fit the baseline as if there were no TV, and look for a response in what is left."""
        nothing = np.zeros(len(self.timeline))
        for _ in range(BASELINE_ROUNDS):
            system = self.baseline.system(self.baseline.weights(nothing))
            self.controls.learn(system, self.target)
            unknowns = system.fit(self.target)
            residuals = self.target - system.design.T @ unknowns
            self.baseline.learn_variances(system, unknowns, residuals, nothing, None)
            self._learn_profile(system, residuals, nothing)
        self.system = self.baseline.system(self.baseline.weights(nothing))
        station, guess = self.airings.station, self.first_guess
        return screen(self.timeline, self.system, self.baseline.stiff, self.target, station, guess)

    def run(self, screening: Screening) -> None:
        if screening.has_response:
            self._start(screening.median_s)
        for turn in range(ROUNDS if screening.has_response else 3):
            if screening.has_response and turn in CLOCK_ROUNDS:
                self._learn_clocks(is_fitted=True)
            self.build()
            if not screening.has_response:
                self.learn_scale()
            elif turn in CURVE_ROUNDS:
                self.learn_curve()
            self.solve()
            self._learn_variances(turn, screening.has_response)
            if screening.has_response:
                self.size_model.learn(
                    self.score, self.system.size_information(), 3 if turn < 2 else 1
                )
                self.expected = self.size_model.expected()

    def _start(self, median_s: float) -> None:
        """Find the clocks with a sharp trial curve. One learnt first would be blurred by them."""
        self.shares = curve.starting_shares(median_s)
        self._place()
        guess = self.size_model.expected()
        scale, sd = self._measure_scale(guess)
        self.expected = guess * max(scale, 3 * sd)
        self._learn_clocks(is_fitted=False)
        scale, sd = self._measure_scale(guess)
        self.size_model.rescale(max(scale, sd))
        self.sizes = self.expected = self.size_model.expected()
        self.baseline.restart(self.tv(self.expected))

    def _measure_scale(self, sizes: Floats) -> tuple[float, float]:
        information = self.system.information(np.column_stack([self.tv(sizes), self.target]))
        precision = max(information[0, 0], 1e-12)
        return information[0, 1] / precision, precision**-0.5

    def learn_scale(self) -> None:
        guess = self.size_model.expected()
        scale, self.scale_sd = self._measure_scale(guess)
        self.expected = guess * scale

    def plausible(self) -> Floats:
        """Expected sizes, kept above zero where they are not known to differ from it."""
        if not self.scale_sd:
            return np.maximum(self.expected, 1e-3)
        return np.hypot(np.maximum(self.expected, 0), self.scale_sd * self.size_model.expected())

    def build(self) -> None:
        """Factorise the model at the present variances."""
        if self.timeline.is_local.any():
            self.from_elsewhere = self._cross_series()
        # Weights that followed each airing's own noise would bias the fit, so only a clear excess
        # over the expected size raises the variance.
        self.weighed_sizes = np.maximum(np.maximum(self.expected, self.sizes / 2), 0)
        weights = self.baseline.weights(self.tv(self.weighed_sizes) + self.from_elsewhere)
        self.usual_variance = self.relative_variance * self.plausible() ** 2 + 1e-3
        self.system = System(
            self.timeline,
            self.baseline.profile,
            weights,
            self.baseline.step_variance(),
            self.responses.trimmed(FITTED_SHARE),
            self.usual_variance + self.allowance,
            self._mistimings(weights),
        )

    def _mistimings(self, weights: Floats) -> Responses:
        """A late start moves sessions between bins and keeps their sum, unlike noise."""
        is_rough = self.airings.precision_s > 1
        if not is_rough.any():
            return NO_AIRINGS
        density, position_s = curve.density(self.shares), self.timeline.position_s + self.shift_s
        by_order = [self.shapes(density, order=order).at(position_s) for order in (1, 2, 3)]
        size_rms = np.sqrt((1 + self.relative_variance) * self.plausible() ** 2 + self.allowance)
        return mistimings(by_order, size_rms * is_rough, weights)

    def _allowing_for_mistiming(self, weights: Floats) -> Floats:
        """A late start within the logged minute is neither a surge nor an error of the clock."""
        squares = self._mistimings(weights).squared()
        return weights / (1 + weights * squares.series(np.ones(len(squares.pattern)), len(weights)))

    def solve(self) -> None:
        """Fit the level and each airing's departure from its expected size."""
        system = self.system
        series = self.target - self.tv(self.expected)
        self.unknowns = system.fit(series)
        self.residuals = series - system.design.T @ self.unknowns
        self.sizes = self.expected + self.unknowns[system.airings]
        self.score = self.unknowns[system.airings] / system.size_variance

    def measurements(self) -> tuple[Floats, Floats]:
        """Each airing's sessions as the traffic alone shows them, and the variance of that."""
        precision = self.system.size_precision()
        error = np.maximum(1 / precision - self.system.size_variance, 1e-6)
        # The chance in how many sessions an airing causes is part of its lift, not of the error.
        error = np.maximum(error - self.baseline.dispersion * self.weighed_sizes, error / 20)
        return self.expected + self.score / precision, error

    def scatter(self) -> Scatter:
        return weigh_sizes(*self.measurements(), self.plausible(), self.baseline.dispersion)

    def _learn_variances(self, turn: int, has_response: bool) -> None:
        # Until the curve has settled, its misfit would be taken for surges.
        is_settled = turn >= SETTLING_ROUNDS or not has_response
        tv = self.tv(np.maximum(self.sizes, 0)) + self.from_elsewhere
        rival = np.zeros(len(self.system.knots))
        if has_response:
            rival = self._learn_surprises(turn, tv)
        self.baseline.learn_variances(
            self.system, self.unknowns, self.residuals, tv, rival if is_settled else None
        )
        self._learn_profile(self.system, self.residuals, tv)
        if turn % 3 == 2:
            self.controls.learn(self.system, self.target - self.tv(self.expected))

    def _learn_surprises(self, turn: int, tv: Floats) -> Floats:
        """Make room for airings far above their expected size. Return their surprise by knot."""
        timeline, position_s = self.timeline, self.timeline.position_s + self.shift_s
        measured, error = self.measurements()
        chance = self.baseline.dispersion * self.weighed_sizes
        excess = np.maximum(measured - self.expected, 0)
        surprise = excess**2 / (error + chance + self.usual_variance)
        scatter = self.scatter()
        self.relative_variance = scatter.relative_variance
        claimed = np.maximum(scatter.mean - self.expected, 0)
        wanted = claimed**2 * np.clip(surprise / SURPRISE_SDS**2 - 1, 0, 1)
        self.allowance = wanted if turn == 0 else (wanted + self.allowance) / 2
        if turn in SURGE_ROUNDS:
            density = curve.density(self.shares)
            self._in_surges, self.baseline.surges = find_surges(
                timeline,
                placements(self.shapes(density), density, position_s, self.airings, timeline.bin_s),
                position_s,
                np.union1d(np.flatnonzero(surprise > SUSPECT_SDS**2), self._in_surges),
                self.sizes - self.expected,
                self.target - self.tv(self.sizes),
                self._allowing_for_mistiming(self.baseline.plain_weights(tv)),
            )
        self.allowance[self._in_surges] = wanted[self._in_surges] = 0
        self.sizes[self._in_surges] = self.expected[self._in_surges]
        rival = np.zeros(len(self.system.knots))
        knot = (position_s + 120) // (timeline.bin_s * timeline.knot_bins)
        np.maximum.at(rival, knot.astype(int), surprise * (wanted > 0))
        return maximum_filter1d(rival, 2 * timeline.knots_in(240) + 1)

    def _learn_profile(self, system: System, residuals: Floats, tv: Floats) -> None:
        on_air = self.responses.trimmed(0.8).series(np.ones(len(self.airings)), len(tv))
        without_tv = self.timeline.sessions - self.controls.sessions - tv
        self.baseline.learn_profile(without_tv, residuals, system.weights, on_air <= 0)

    def curve_responses(self) -> Responses:
        """The responses of each of the curve's knots."""
        return self.shapes(curve.basis()).at(self.timeline.position_s + self.shift_s)

    def curve_evidence(self) -> tuple[Floats, Floats, Floats]:
        """The regressors of the curve's knots, their information and their evidence."""
        columns = self.curve_responses().series(self.expected, len(self.timeline))
        evidence = columns.T @ self.system.unexplained(self.target)
        information = self.system.information(columns)
        # The expected sizes have followed the noise a little, which would pass for response.
        along = information @ self.shares
        strength = max(float(along @ self.shares), 1e-9)
        self.overfit = min(self.size_model.fitted_terms / strength, 0.5)
        evidence -= along * self.overfit
        return columns, information, evidence

    def learn_curve(self) -> None:
        _, information, evidence = self.curve_evidence()
        still = np.zeros((1, curve.prior_terms()))
        [weights] = curve.fit_shares(information, evidence[None], self.shares, self.centre, still)
        self.shares = weights / weights.sum()
        self.size_model.rescale(float(np.clip(weights.sum(), 0.1, 10)))
        self.expected = self.size_model.expected()
        self._place()

    def _learn_clocks(self, is_fitted: bool) -> None:
        fitted = np.maximum(self.sizes, 0) * is_fitted
        tv = self.tv(fitted)
        weights = self._allowing_for_mistiming(self.baseline.weights(tv + self.from_elsewhere))
        likelihood = clocks.shift_likelihood(
            self.baseline.system(weights),
            self.target - tv,
            self.shapes(curve.density(self.shares), with_clock_doubt=False),
            self.timeline.position_s,
            self.airings.station,
            self.responses,
            self.expected,
            fitted,
        )
        self.clocks = clocks.weigh_clocks(
            likelihood, curve.lag_reaching(self.shares, 0.02), is_fitted, self.clocks
        )
        # If the curve lagged the clocks for even a round, large responses would become outliers.
        if is_fitted and abs(self.clocks.curve_delay_s) > clocks.STEP_S:
            self.shares = curve.delayed(self.shares, self.clocks.curve_delay_s)
        self._place()
