"""Each airing's lift, and joint draws of the errors in them.

A draw moves the curve, the expected sizes, the baseline and each airing together. The spread of
any total is then the spread of its summed draws, at a cost that does not depend on how many totals
there are.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv, ndtr, ndtri

from afterspot.lift import curve
from afterspot.lift.arrays import Flags, Floats, ratio
from afterspot.lift.model import Model

DRAWS = 256
DRAWS_AT_ONCE = 32
# The draws take the noise, the baseline's volatility and the clocks as known, though they too were
# estimated. The tail of the curve, and so the total, leans on them most.
AIRING_WIDENING, CURVE_WIDENING = 1.04, 1.15
# With no response to learn from, the curve is a guess, which makes lift unsure by this share.
UNKNOWN_CURVE_SD = 0.3
# Ads are then as likely to do nothing as to do anything up to about this many standard errors.
PLAUSIBLE_SDS = 10


@dataclass(frozen=True)
class Lifts:
    lift: Floats
    sd: Floats
    errors: Floats  # airings by draws
    zero_probability: Floats  # that the airing's brand or station causes nothing
    dud_probability: Floats  # that the airing itself caused nothing
    chance: Floats  # the variance that the airing's own luck adds to its lift
    curve_draws: Floats  # draws by knots

    def only(self, keep: Flags) -> "Lifts":
        by_airing = (self.lift, self.sd, self.errors, self.zero_probability, self.dud_probability)
        lift, sd, errors, zero, dud = (values[keep] for values in by_airing)
        return Lifts(lift, sd, errors, zero, dud, self.chance[keep], self.curve_draws)


def interval(
    estimate: Floats, sd: Floats, zero_probability: Floats, level: float
) -> tuple[Floats, Floats]:
    """Bounds from the gamma distribution with these moments, reaching zero where that is likely."""
    tail = (1 - level) / 2
    shape = np.clip(ratio(estimate**2, sd**2, 1e12), 1e-3, 1e12)
    lower, upper = (gammaincinv(shape, share) * estimate / shape for share in (tail, 1 - tail))
    upper = np.maximum(upper, estimate - ndtri(tail) * sd)
    # Sessions are whole, so a bound under half of one is none.
    may_be_zero = (zero_probability > tail) | (lower < 0.5)
    return np.where(may_be_zero, 0, np.minimum(lower, estimate)), upper


def estimate_lifts(model: Model, has_response: bool) -> Lifts:
    """Finish a fitted model."""
    rng = np.random.default_rng(0)
    model.build()
    finish = _finish_with_response if has_response else _finish_without_response
    zero, scale_errors, prior_errors, curves = finish(rng, model)
    model.solve()
    system, scatter = model.system, model.scatter()

    # The linear fit's total is unbiased whatever the shape of the scatter.
    # But noise that raised an expected size also raised the trust in that airing's own traffic.
    trust = system.size_variance * system.size_precision()
    excess = 2 * model.overfit * (trust * (1 - trust)) @ model.expected
    total = max(model.sizes.sum() - excess, 0) if model.expected.any() else 0.0
    # Only an airing that the fit has checked against surges may go far beyond it.
    chance = system.size_variance + model.baseline.dispersion * model.plausible()
    lift = np.minimum(scatter.mean, np.maximum(model.sizes, 0) + 6 * np.sqrt(chance))
    lift *= total / max(lift.sum(), 1e-12)

    own, passed_on = _draw_through_system(rng, model, prior_errors)
    # An error in an expected size matters less to the sessions that the airing did cause.
    _, error = model.measurements()
    passed_on *= (error / (error + model.baseline.dispersion * model.weighed_sizes))[:, None]
    shared = scale_errors + passed_on
    own *= np.sqrt(scatter.variance / system.variance(system.airings))[:, None]
    sd = AIRING_WIDENING * np.sqrt(scatter.variance + (shared**2).mean(axis=1))
    errors = (own + shared).astype(np.float32)
    errors *= ratio(sd, errors.std(axis=1))[:, None]
    # Luck gets into an estimate only as far as the airing's own traffic is trusted.
    dud = np.maximum(zero, scatter.dud_probability)
    return Lifts(lift, sd, errors, zero, dud, trust * chance, curves)


class _Finish(NamedTuple):
    zero_probability: Floats
    scale_errors: Floats  # draws of what the curve and overall scale do to each lift
    prior_errors: Floats  # draws of the errors in the expected sizes
    curves: Floats


def _finish_with_response(rng: np.random.Generator, model: Model) -> _Finish:
    model.learn_curve()
    model.solve()
    system, if_live = model.system, model.expected
    zero = model.size_model.dead_probability(model.score, system.size_information())
    columns, information, evidence = model.curve_evidence()
    weights = _draw_curves(rng, model, information, evidence)
    effects = if_live[:, None] - system.fit(columns)[system.airings]
    moved = CURVE_WIDENING * (weights - model.shares).T

    is_live = rng.random((model.airings.station.max() + 1, DRAWS)).astype(np.float32)
    multiples = _draw_multiples(rng, model) * (is_live[model.airings.station] >= zero[:, None])
    multiples -= multiples.mean(axis=1, keepdims=True)
    multiples *= if_live[:, None]
    model.expected = if_live * (1 - zero)
    if zero.max() > 0.2:
        model.allowance *= 1 - zero
        model.build()
    scale_errors = effects.astype(np.float32) @ moved.astype(np.float32)
    return _Finish(zero, scale_errors, multiples, weights / weights.sum(axis=1, keepdims=True))


def _finish_without_response(rng: np.random.Generator, model: Model) -> _Finish:
    model.learn_scale()
    guess = model.size_model.expected()
    z_score = max(model.expected.sum() / guess.sum() / model.scale_sd, 0)
    odds_live = np.exp(min(z_score**2 / 2, 50)) * ndtr(z_score) * 2 / PLAUSIBLE_SDS
    zero = 1 / (1 + odds_live)
    model.expected = guess * z_score * model.scale_sd * (1 - zero)
    # The upper bound stays about where the traffic alone puts it.
    model.scale_sd *= 1 + z_score * zero / 2

    effect = guess - model.system.fit(model.tv(guess))[model.system.airings]
    effects = np.column_stack([effect * model.scale_sd, model.expected * UNKNOWN_CURVE_SD])
    sizes, multiples = model.plausible(), _draw_multiples(rng, model)
    # How the total divides among the airings is unknown, but that leaves the total as it is.
    multiples = multiples / (sizes @ multiples / sizes.sum()) - 1
    return _Finish(
        np.full(len(guess), zero),
        effects @ _standard(rng, 2),
        multiples * sizes[:, None],
        np.zeros((0, len(model.shares))),
    )


def _draw_multiples(rng: np.random.Generator, model: Model) -> Floats:
    """Draws of each airing's true expected size, over the fitted one."""
    return np.exp(np.clip(model.size_model.draw_log_errors(rng, DRAWS), -3, 1.5))


def _standard(rng: np.random.Generator, rows: int) -> Floats:
    """Standard normal draws whose sample covariance is exactly the identity."""
    draws = rng.standard_normal((DRAWS, rows))
    return np.linalg.qr(draws - draws.mean(axis=0))[0].T * np.sqrt(DRAWS)


def _draw_curves(
    rng: np.random.Generator, model: Model, information: Floats, evidence: Floats
) -> Floats:
    """Refit the curve to perturbed evidence and a perturbed prior, which keeps its tail's skew."""
    values, vectors = np.linalg.eigh(information)
    noise = _standard(rng, len(values) + curve.prior_terms()).T
    evidence = evidence + noise[:, : len(values)] @ (vectors * np.sqrt(np.maximum(values, 0))).T
    return curve.fit_shares(
        information, evidence, model.shares, model.centre, noise[:, len(values) :]
    )


def _draw_through_system(
    rng: np.random.Generator, model: Model, prior_errors: Floats
) -> tuple[Floats, Floats]:
    """Errors in the sizes given their expected values, and those that errors in these pass on."""
    system = model.system
    own, passed_on = np.empty((2, *prior_errors.shape), np.float32)
    shape = (system.design.shape[0], DRAWS_AT_ONCE)
    for start in range(0, DRAWS, DRAWS_AT_ONCE):
        batch = slice(start, start + DRAWS_AT_ONCE)
        # Random signs have the right covariance, and cost a fraction of normal draws.
        signs = rng.integers(0, 2, shape, dtype=np.int8) * 2.0 - 1
        own[:, batch] = system.half_solve(signs, False)[system.airings]
        sides = np.zeros(shape)
        sides[system.airings] = prior_errors[:, batch] / system.size_variance[:, None]
        passed_on[:, batch] = system.half_solve(system.half_solve(sides, True), False)[
            system.airings
        ]
    return own, passed_on
