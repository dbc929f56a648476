"""Traffic without TV: a daily profile times a wandering level, and the noise around it.

Everything here is learnt from what a fit leaves over, and relearnt after each fit.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.optimize import nnls

from afterspot.lift.arrays import Flags, Floats, ratio, window_sum
from afterspot.lift.rhythm import Rhythm
from afterspot.lift.system import System
from afterspot.lift.timeline import Timeline

RESTART_VOLATILITY = 0.06**2
LEAST_DISPERSION = 0.05
OUTLIER_SDS = 4.0
JUMP_SDS = 4.0
# The level's volatility varies by the half day and by the hour. Each window's own evidence is
# weighed against this many degrees of freedom for "no different from the wider one".
VOLATILITY_WINDOWS = ((43_200, 8.0), (3_600, 4.0))


class Baseline:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._seen = timeline.observed.astype(float)
        self._rhythm = Rhythm(timeline, timeline.sessions)
        self.profile = self._rhythm.profile()
        self._follow(timeline.sessions)
        # Noise variance is dispersion x sessions + jitter x baseline^2 + misfit x TV^2.
        self.dispersion, self._jitter, self._misfit = 1.0, 0.0, 0.02
        self._local_noise = np.ones(len(timeline))
        self._outlier_variance = np.zeros(len(timeline))
        self._volatility = 0.015**2
        self._local_volatility = np.ones(len(self._level) - 1)
        self._jump_variance = np.zeros(len(self._level) - 1)
        # Surges that met an airing, whose bins say little about either.
        self.surges: Floats = np.zeros(len(timeline))

    def _follow(self, sessions: Floats) -> None:
        """Start from the level over two hours, which scales the variances until there is a fit."""
        top, bottom = (
            window_sum(self.timeline.by_knot(values * self._seen), self.timeline.knots_in(7200))
            for values in (sessions, self.profile)
        )
        self._set_level((top + 3) / (bottom + 3))

    def _set_level(self, level: Floats) -> None:
        width = self.timeline.knots_in(3600)
        floor = window_sum(np.maximum(level, 0), width) / window_sum(np.ones(len(level)), width)
        self._level = np.maximum(level, np.maximum(floor / 3, 0.01))
        self.usual = self.profile * np.repeat(self._level, self.timeline.knot_bins)

    def _plain_variance(self, tv: Floats) -> Floats:
        own = (self.dispersion + self._jitter * self.usual) * self.usual * self._local_noise
        return own + (self.dispersion + self._misfit * tv) * tv

    def weights(self, tv: Floats) -> Floats:
        """The precision of each bin, given the sessions that TV is expected to add to it."""
        unusual = self._outlier_variance + self.surges**2
        return self._seen / (self._plain_variance(np.maximum(tv, 0)) + unusual)

    def plain_weights(self, tv: Floats) -> Floats:
        """Precisions that discount no bin for being high, beyond the noise of a higher count."""
        return self._seen / self._plain_variance(np.maximum(tv + self.surges, 0))

    def _step_scale(self) -> Floats:
        return self._level[:-1] * self._level[1:] * self.timeline.knot_gaps[:-1]

    def step_variance(self) -> Floats:
        """The prior variance of the level's step from each knot to the next."""
        usual = self._volatility * self._local_volatility * self._step_scale()
        return usual + self._jump_variance

    def system(self, weights: Floats) -> System:
        """The model with no airing in it."""
        return System(self.timeline, self.profile, weights, self.step_variance())

    def stiff(self) -> System:
        """The learnt profile with the starting variances, under which the level moves slowly."""
        fresh = Baseline(self.timeline)
        fresh.profile = self.profile
        fresh._follow(self.timeline.sessions)
        return fresh.system(fresh.weights(np.zeros(len(self.timeline))))

    def learn_variances(
        self, system: System, unknowns: Floats, residuals: Floats, tv: Floats, rival: Floats | None
    ) -> None:
        """Update the level, its volatility and the noise.

        `rival` is, at each knot, how surprising an airing there was. A jump in the level has to
        explain the traffic better than that. With None, no jumps or outliers are allowed for.
        """
        level, prior = unknowns[system.knots], self.step_variance()
        learnt = np.clip(1 - system.step_uncertainty() / prior, 1e-9, 1)
        fitted_terms = learnt.sum() + system.size_precision() @ system.size_variance
        fitted_terms += (1 - system.variance(system.mistimings)).sum()
        self._learn_volatility(np.diff(level), prior, learnt, rival)
        self._set_level(level)
        left = max(1 - fitted_terms / self._seen.sum(), 0.2)
        self._learn_noise(residuals * self._seen / np.sqrt(left), np.maximum(tv, 0), rival is None)

    def _learn_volatility(
        self, steps: Floats, prior: Floats, learnt: Floats, rival: Floats | None
    ) -> None:
        """MacKay's update: the squared steps over the degrees of freedom that they used."""
        smooth_prior = prior - self._jump_variance
        if rival is not None:
            measured, error = steps / learnt, prior * (1 - learnt) / learnt
            surprise = measured**2 / (error + smooth_prior)
            is_jump = (surprise > JUMP_SDS**2) & (surprise > rival[:-1])
            is_jump &= (surprise >= maximum_filter1d(surprise, 5)) | (self._jump_variance > 0)
            self._jump_variance = np.where(is_jump, measured**2, 0)
        counted = smooth_prior / prior * (self.timeline.knot_gaps[:-1] < 1000)
        energy, freedom = counted * steps**2 / prior, counted * learnt
        change = float(np.clip((energy.sum() + 1) / (freedom.sum() + 1), 0.1, 10))
        # The plain update creeps, since smaller steps also use fewer degrees of freedom.
        self._volatility = float(np.clip(self._volatility * change**1.4, 1e-7, 1.0))
        energy *= self._local_volatility / change
        local = np.ones(len(steps))
        for seconds, doubt in VOLATILITY_WINDOWS:
            width = self.timeline.knots_in(seconds)
            top, bottom = window_sum(energy / local, width), window_sum(freedom, width)
            local *= (np.maximum(top, 0) + doubt) / (bottom + doubt)
        typical = np.exp(np.log(local).mean())
        self._local_volatility = local / typical

    def _learn_noise(self, residuals: Floats, tv: Floats, is_plain: bool) -> None:
        timeline, usual = self.timeline, self.usual
        variance = self._plain_variance(tv)
        # The added counts allow for the skew of small ones.
        limit = OUTLIER_SDS * np.sqrt(variance + (tv / 4) ** 2) + 3 * self.dispersion
        squares = np.minimum(residuals**2, limit**2)
        scale = self._seen / (variance + 0.1 * self.dispersion)
        terms = np.stack([usual + tv, usual**2, tv**2]) * scale
        gram, evidence = terms @ terms.T, terms @ (squares * scale)
        # A few made-up observations hold the two quadratic terms where the data cannot.
        gram += np.diag([1e-6, 1.0, 200.0])
        evidence[2] += 200.0 * 0.02
        root = np.linalg.cholesky(gram + np.diag(np.diag(gram)) * 1e-9)
        fitted = nnls(root.T, np.linalg.solve(root, evidence))[0]
        self.dispersion = max(fitted[0], LEAST_DISPERSION)
        self._jitter, self._misfit = fitted[1:]

        self._local_noise = np.ones(len(timeline))
        expected = self._plain_variance(tv)
        # Bins count by how well they show the baseline's own noise.
        clear = self._seen * usual / (usual + tv) * expected / (expected + self.dispersion / 2)
        excess = timeline.by_knot((squares / expected - 1) * clear)
        width = max(timeline.knots_in(5400), 15)
        count = window_sum(timeline.by_knot(clear), width)
        local = ratio(window_sum(excess, width), count)
        chance = ratio(window_sum(excess**2, width), count**2)
        real = max(np.average(local**2 - chance, weights=count + 1e-9), 0)
        local *= real * count / (real * count + 2)
        self._local_noise = np.repeat(np.maximum(1 + local, 0.3), timeline.knot_bins)
        if not is_plain:
            beyond = np.maximum(np.abs(residuals) / limit, 1)
            self._outlier_variance = variance * (np.square(beyond * beyond) - 1)

    def learn_profile(
        self, without_tv: Floats, residuals: Floats, weights: Floats, is_quiet: Flags
    ) -> None:
        """Update the profile, leaving the baseline where it is."""
        before = self.timeline.by_knot(self.profile)
        self._rhythm.learn(without_tv, residuals, weights, self.usual, is_quiet)
        self.profile = self._rhythm.profile()
        width = self.timeline.knots_in(1200)
        after = self.timeline.by_knot(self.profile)
        self._set_level(self._level * window_sum(before, width) / window_sum(after, width))

    def restart(self, tv: Floats) -> None:
        """Forget the roughness that was only the response, once the airings are in the model."""
        self._volatility = min(self._volatility, RESTART_VOLATILITY)
        self._local_volatility = np.minimum(
            self._local_volatility, RESTART_VOLATILITY / self._volatility
        )
        self._jitter = min(self._jitter, 0.05)
        self._follow(np.maximum(self.timeline.sessions - tv, self.timeline.sessions / 4))
