"""Each airing's lift, and joint draws of the errors in them.

A draw moves the curve, the expected sizes, the baseline and each airing together. The spread of
any total is then the spread of its summed draws, at a cost that does not depend on how many totals
there are.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtr, ndtri

from afterspot.lift import curve
from afterspot.lift.arrays import Flags, Floats, ratio
from afterspot.lift.model import Model

DRAWS = 256
DRAWS_AT_ONCE = 32
# With no response to learn from, the curve is a guess, which makes lift unsure by this share.
UNKNOWN_CURVE_SD = 0.3


@dataclass(frozen=True)
class Lifts:
    lift: Floats
    sd: Floats
    errors: Floats  # airings by draws
    zero_probability: Floats  # that the airing's brand or station causes nothing
    dud_probability: Floats  # that the airing itself caused nothing
    curve_draws: Floats  # draws by knots

    def only(self, keep: Flags) -> "Lifts":
        by_airing = (self.lift, self.sd, self.errors, self.zero_probability, self.dud_probability)
        lift, sd, errors, zero, dud = (values[keep] for values in by_airing)
        return Lifts(lift, sd, errors, zero, dud, self.curve_draws)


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
    if has_response:
        model.learn_curve()
        model.solve()
        zero = model.size_model.dead_probability(model.score, model.system.size_information())
        columns, information, evidence = model.curve_evidence()
        weights = _draw_curves(rng, model, information, evidence)
        moved = (weights - model.shares).T
        absorbed = model.system.fit(columns)[model.system.airings]
        shared: Floats = (model.expected[:, None] - absorbed).astype(np.float32) @ moved.astype(
            np.float32
        )
        curves = weights / weights.sum(axis=1, keepdims=True)
        if_live = model.expected
        model.expected = if_live * (1 - zero)
        if zero.max() > 0.2:
            model.allowance *= 1 - zero
            model.build()
    else:
        model.learn_scale()
        guess = model.size_model.expected()
        zero = np.full(len(guess), ndtr(-model.expected.sum() / guess.sum() / model.scale_sd))
        model.expected = np.maximum(model.expected, 0)
        absorbed = model.system.fit(model.tv(guess))[model.system.airings]
        shared = np.outer((guess - absorbed) * model.scale_sd, _standard(rng, 1))
        shared += np.outer(model.expected * UNKNOWN_CURVE_SD, _standard(rng, 1))
        curves, if_live = np.zeros((0, len(model.shares))), model.plausible()
    model.solve()

    scatter = model.scatter()
    # The linear fit's total is unbiased whatever the shape of the scatter.
    total = max(model.sizes.sum(), 0) if model.expected.any() else 0.0
    lift = scatter.mean * total / max(scatter.mean.sum(), 1e-12)

    prior_errors = np.expm1(np.clip(model.size_model.draw_log_errors(rng, DRAWS), -3, 1.5))
    if has_response:
        is_live = rng.random((model.airings.station.max() + 1, DRAWS))[model.airings.station]
        prior_errors = (1 + prior_errors) * (is_live >= zero[:, None])
    prior_errors -= prior_errors.mean(axis=1, keepdims=True)
    prior_errors *= if_live[:, None]
    if not has_response:
        prior_errors -= np.outer(if_live / if_live.sum(), prior_errors.sum(axis=0))
    own, passed_on = _draw_through_system(rng, model, prior_errors)
    _, error = model.measurements()
    passed_on *= (error / (error + model.baseline.dispersion * model.weighed_sizes))[:, None]
    shared = shared.astype(np.float32) + passed_on
    own *= np.sqrt(scatter.variance / model.system.variance(model.system.airings))[:, None]
    sd = np.sqrt(scatter.variance + (shared**2).mean(axis=1))
    errors = own + shared
    errors *= ratio(sd, errors.std(axis=1))[:, None]
    return Lifts(lift, sd, errors, zero, np.maximum(zero, scatter.dud_probability), curves)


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
