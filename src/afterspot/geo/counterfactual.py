"""What the treated markets would have done, from the controls.

With every series divided by its pre-period mean:

    treated = pooled controls + sum of shift x (control - pooled) + offset + wander + daily noise

Given the kind of wander, the size of the shifts and the kind of noise, this is Gaussian.
Each combination on a small grid is solved exactly, and the results are averaged by their evidence,
so the interval carries the doubt about all three.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import brentq
from scipy.special import softmax, stdtr, stdtrit

from afterspot.geo.panel import Flags, Floats, Ints

DAY_TO_DAY_CORRELATIONS = (0.5, 0.8, 0.95)
WANDER_SIZES = (0.1, 0.5, 2.5, 12.5)  # variance, as a multiple of the daily noise's
SHIFT_SIZES = (0.0, 0.03, 0.3, 3.0)
# Variance that grows as volume (counts), as its square (shocks), and that repeats each week.
NOISES = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, 4]])
WANDER_UNIT_DAYS = 28
LEARNING_TEST_DAYS = 56
EVEN_COUNT = 0.3
QUIETEST_DAY = 0.2
TINY = 1e-18


def _wander_grid() -> Floats:
    """Return a row per candidate, with the size of each kind of wander. The first has none."""
    kinds = np.eye(len(DAY_TO_DAY_CORRELATIONS) + 2)
    # A slow wander can hide under a quick one, so the walk and the trend also come in pairs.
    pairs = kinds[:2] + 0.5 * kinds[-2:]
    shapes = np.vstack([kinds, pairs])
    return np.vstack([kinds[:1] * 0, *(shapes * size for size in WANDER_SIZES)])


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
    volume = _volume(days, pre_count, treated, untreated)

    kernels = np.concatenate(
        [
            _wander_kernels(days - days[pre_count], volume),
            [shift_loadings @ departures.T],
            [np.diag(volume), np.diag(volume**2), _same_weekday(days) * np.outer(volume, volume)],
        ]
    )
    typical_size = (treated_sizes**2).sum() / baseline
    grid, prior = _grid(_learn_wander(days, pre_count, untreated, volume, typical_size))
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


def _volume(days: Ints, pre_count: int, treated: Floats, untreated: Floats) -> Floats:
    """Return how busy each day is expected to be, from its period and its day of the week.

    It weights the days, so it must not follow the controls' noise, which would bias the lift.
    """
    total = untreated.sum(axis=1)
    period = np.ones(len(days))
    period[pre_count:] = max(total[pre_count:].mean() / total[:pre_count].mean(), QUIETEST_DAY)
    everyone = (total + treated.sum(axis=1))[:pre_count]
    same_weekday = _same_weekday(days)[:, :pre_count]
    # One average day is added to each weekday, for those that the pre-period lacks.
    pattern = (same_weekday @ everyone / everyone.mean() + 1) / (same_weekday.sum(axis=1) + 1)
    return period * np.maximum(pattern, QUIETEST_DAY)


def _same_weekday(days: Ints) -> Flags:
    return days[:, None] % 7 == days % 7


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
    wander, shift, noise = np.indices((len(WANDERS), len(SHIFT_SIZES), len(NOISES))).reshape(3, -1)
    grid = np.column_stack([WANDERS[wander], np.array(SHIFT_SIZES)[shift], NOISES[noise]])
    return grid, wander_prior[wander]


def _log_evidence(
    log_determinant: Floats, information: Floats, misfit: Floats, freedom: int
) -> Floats:
    """Return the likelihood with the offset and the noise variance integrated out."""
    return -0.5 * (log_determinant + np.log(information) + freedom * np.log(misfit))


def _learn_wander(
    days: Ints, pre_count: int, untreated: Floats, volume: Floats, treated_size: float
) -> Floats:
    """Return how common each wander is among untreated markets of about the treated ones' size.

    A few weeks of one series cannot rule a slow wander in or out, and it decides the interval.
    """
    even = np.full(len(WANDERS), 1 / len(WANDERS))
    if untreated.shape[1] < 2:
        return even
    kept = slice(pre_count + LEARNING_TEST_DAYS)
    days, untreated, volume = days[kept], untreated[kept], volume[kept]
    sizes = untreated[:pre_count].mean(axis=0)
    others = (untreated.sum(axis=1)[:, None] - untreated) / (sizes.sum() - sizes)
    gaps = untreated / sizes - others
    weekdays = (days[:, None] % 7 == np.unique(days % 7)) * volume[:, None]
    kernels = _wander_kernels(days, volume)
    noise = np.diag(volume + volume**2) / 2
    evidence = np.empty((len(sizes), len(WANDERS)))
    for index, wander in enumerate(WANDERS):
        factor = np.linalg.cholesky(noise + np.tensordot(wander, kernels, 1))
        # Each market's own weekly pattern is taken out, or it would pass for daily noise.
        basis, triangle = np.linalg.qr(solve_triangular(factor, weekdays, lower=True))
        whitened = solve_triangular(factor, gaps, lower=True)
        misfit = ((whitened - basis @ (basis.T @ whitened)) ** 2).sum(axis=0)
        evidence[:, index] = _log_evidence(
            2 * np.log(factor.diagonal()).sum(),
            np.prod(triangle.diagonal() ** 2),
            np.maximum(misfit, TINY),
            len(days) - basis.shape[1],
        )
    likelihood = softmax(evidence, axis=1)
    relevance = softmax(-0.5 * np.log(sizes / treated_size) ** 2)
    relevance /= relevance.max()
    prior = even
    for _ in range(50):
        # Expectation-maximisation, with a small even count that keeps every wander possible.
        counts = prior * (relevance / (likelihood @ prior) @ likelihood) + EVEN_COUNT * even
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
