"""What the treated markets would have done, from the controls.

With every series divided by its pre-period mean:

    treated = pooled controls + sum of shift x (control - pooled) + offset + wander + daily noise

Given the kind of wander, the size of the shifts and how noise grows with volume, this is Gaussian.
Each combination on a small grid is solved exactly, and the results are averaged by their evidence,
so the interval carries the doubt about all three.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import brentq
from scipy.special import softmax, stdtr, stdtrit

from afterspot.geo.panel import Floats, Ints

DAY_TO_DAY_CORRELATIONS = (0.5, 0.8, 0.95)
WANDER_SIZES = (0.1, 0.5, 2.5, 12.5)  # variance, as a multiple of the daily noise's
SHIFT_SIZES = (0.0, 0.03, 0.3, 3.0)
NOISE_POWERS = (1.0, 2.0)  # variance grows as volume for counts, and as its square for shocks
WANDER_UNIT_DAYS = 28
LEARNING_TEST_DAYS = 56
QUIETEST_DAY = 0.2
TINY = 1e-18


def _wander_grid() -> Floats:
    """Return a row per candidate, with the size of each kind of wander. The first has none."""
    kinds = np.eye(len(DAY_TO_DAY_CORRELATIONS) + 2)
    return np.vstack([kinds[:1] * 0, *(kinds * size for size in WANDER_SIZES)])


WANDERS = _wander_grid()


@dataclass(frozen=True)
class Counterfactual:
    """`daily` covers every day given; the bounds are for its total over the test days."""

    daily: Floats
    total_lower: float
    total_upper: float
    weights: Floats


def fit_counterfactual(
    days: Ints, pre_count: int, treated: Floats, controls: Floats, untreated: Floats, level: float
) -> Counterfactual:
    """Fit on the first `pre_count` days. The matrices have a row per day and a column per market.

    `untreated` markets, controls or not, show how far markets wander apart over these same days.
    """
    pre, test = slice(pre_count), slice(pre_count, None)
    treated_sizes = treated[pre].mean(axis=0)
    baseline = treated_sizes.sum()
    sizes = controls[pre].mean(axis=0)
    shares = sizes / sizes.sum()
    pooled = controls.sum(axis=1) / sizes.sum()
    gap = treated[pre].sum(axis=1) / baseline - pooled[pre]
    departures = controls / sizes - pooled[:, None]
    shift_loadings = departures * shares / (np.mean(gap**2) + TINY)
    volume = _volume(days, pre_count, untreated)

    kernels = np.concatenate(
        [
            _wander_kernels(days - days[pre_count], volume),
            [shift_loadings @ departures.T],
            [np.diag(volume**power) for power in NOISE_POWERS],
        ]
    )
    grid, prior = _grid(
        _learn_wander(days, pre_count, untreated, (treated_sizes**2).sum() / baseline)
    )
    covariance = np.tensordot(grid, kernels[:, pre, pre], 1)
    with_total = grid @ kernels[:, test, pre].sum(axis=1)
    sides = np.stack(np.broadcast_arrays(volume[pre], gap, with_total), axis=2)
    solved = np.linalg.solve(covariance, sides)

    information = solved[:, :, 0] @ volume[pre]
    offset = solved[:, :, 0] @ gap / information
    pull = solved[:, :, 1] - offset[:, None] * solved[:, :, 0]
    misfit = np.maximum((pull * (gap - np.outer(offset, volume[pre]))).sum(axis=1), TINY)
    freedom = pre_count - 1
    evidence = _log_evidence(np.linalg.slogdet(covariance)[1], information, misfit, freedom)
    posterior = softmax(evidence + np.log(prior))

    totals = pooled[test].sum() + offset * volume[test].sum() + (with_total * pull).sum(axis=1)
    unexplained = (
        grid @ kernels[:, test, test].sum(axis=(1, 2))
        - (with_total * solved[:, :, 2]).sum(axis=1)
        + (volume[test].sum() - solved[:, :, 2] @ volume[pre]) ** 2 / information
    )
    spreads = np.sqrt(np.maximum(unexplained * misfit / freedom, TINY))
    lower, upper = (
        _mixture_quantile(share, posterior, totals, spreads, freedom)
        for share in ((1 - level) / 2, (1 + level) / 2)
    )

    pulls = (grid * posterior[:, None]).T @ pull
    shifts = pulls[WANDERS.shape[1]] @ shift_loadings[pre]
    daily = pooled + departures @ shifts + posterior @ offset * volume
    wander = slice(WANDERS.shape[1])
    daily[test] += np.einsum("ktp,kp->t", kernels[wander, test, pre], pulls[wander])
    weights = shares + shifts - shares * shifts.sum()
    total = daily[test].sum()
    return Counterfactual(
        daily * baseline, min(lower, total) * baseline, max(upper, total) * baseline, weights
    )


def _volume(days: Ints, pre_count: int, markets: Floats) -> Floats:
    """Return how busy each day is expected to be, from its period and its day of the week.

    The day's own total would carry the controls' noise into the fit, and bias the lift upwards.
    """
    total = markets.sum(axis=1) / markets[:pre_count].sum(axis=1).mean()
    period = np.ones(len(days))
    period[pre_count:] = max(total[pre_count:].mean(), QUIETEST_DAY)
    weekday = days % 7
    pattern = np.bincount(weekday, total / period)[weekday] / np.bincount(weekday)[weekday]
    return period * np.maximum(pattern, QUIETEST_DAY)


def _wander_kernels(days: Ints, volume: Floats) -> Floats:
    """Return the covariance of wanders that fade, of a random walk, and of a steady trend."""
    apart = np.abs(days[:, None] - days)
    age = (days - days[0]) / WANDER_UNIT_DAYS
    fading = [
        (correlation ** np.arange(apart.max() + 1))[apart]
        for correlation in DAY_TO_DAY_CORRELATIONS
    ]
    kernels = np.stack([*fading, np.minimum.outer(age, age), np.outer(age, age)])
    return kernels * np.outer(volume, volume)


def _grid(wander_prior: Floats) -> tuple[Floats, Floats]:
    """Return each combination's multiple of each kernel, and its prior weight."""
    wander, shift, power = np.indices((len(WANDERS), len(SHIFT_SIZES), len(NOISE_POWERS))).reshape(
        3, -1
    )
    grid = np.column_stack(
        [WANDERS[wander], np.array(SHIFT_SIZES)[shift], np.eye(len(NOISE_POWERS))[power]]
    )
    return grid, wander_prior[wander]


def _log_evidence(
    log_determinant: Floats, information: Floats, misfit: Floats, freedom: int
) -> Floats:
    """Return the likelihood with the offset and the noise variance integrated out."""
    return -0.5 * (log_determinant + np.log(information) + freedom * np.log(misfit))


def _learn_wander(days: Ints, pre_count: int, untreated: Floats, treated_size: float) -> Floats:
    """Return how common each wander is among untreated markets of about the treated ones' size.

    A few weeks of one series cannot rule a slow wander in or out, and it decides the interval.
    """
    even = np.full(len(WANDERS), 1 / len(WANDERS))
    if untreated.shape[1] < 2:
        return even
    kept = slice(pre_count + LEARNING_TEST_DAYS)
    days, untreated = days[kept], untreated[kept]
    sizes = untreated[:pre_count].mean(axis=0)
    others = (untreated.sum(axis=1)[:, None] - untreated) / (sizes.sum() - sizes)
    gaps = untreated / sizes - others
    volume = _volume(days, pre_count, untreated)
    kernels = _wander_kernels(days, volume)
    noise = np.diag(volume ** np.mean(NOISE_POWERS))
    evidence = np.empty((len(sizes), len(WANDERS)))
    for index, wander in enumerate(WANDERS):
        factor = np.linalg.cholesky(noise + np.tensordot(wander, kernels, 1))
        whitened = solve_triangular(factor, np.column_stack([volume, gaps]), lower=True)
        level, rest = whitened[:, 0], whitened[:, 1:]
        misfit = (rest**2).sum(axis=0) - (level @ rest) ** 2 / (level @ level)
        evidence[:, index] = _log_evidence(
            2 * np.log(factor.diagonal()).sum(),
            level @ level,
            np.maximum(misfit, TINY),
            len(days) - 1,
        )
    likelihood = softmax(evidence, axis=1)
    relevance = softmax(-0.5 * np.log(sizes / treated_size) ** 2)
    relevance /= relevance.max()
    prior = even
    for _ in range(50):
        # Expectation-maximisation, with one imaginary market that keeps every wander possible.
        counts = prior * (relevance / (likelihood @ prior) @ likelihood) + even
        prior = counts / counts.sum()
    return prior


def _mixture_quantile(
    share: float, weights: Floats, centres: Floats, spreads: Floats, freedom: int
) -> float:
    each = centres + spreads * stdtrit(freedom, share)
    return float(
        brentq(
            lambda value: weights @ stdtr(freedom, (value - centres) / spreads) - share,
            (each - spreads).min(),
            (each + spreads).max(),
        )
    )
