"""One standardised window's posterior, as a mixture of normals."""

import math
from typing import NamedTuple

import numpy as np

from afterspot.impact.exact.compiled import Floats, kernel
from afterspot.impact.exact.sets import (
    EXPECTED_SET_SIZE,
    Regression,
    add_weights,
    factor_set,
    score_sets,
)

# tfp-causalimpact's priors. Pairs are an inverse gamma's shape and scale.
STEP_VARIANCE_PRIOR = (16.0, 16 * 0.01**2)
NOISE_PRIOR_WITH_CONTROLS = (25.0, 5.0)
NOISE_PRIOR_WITHOUT_CONTROLS = (0.005, 0.005)
PRIOR_OBSERVATIONS = 0.01

# Up to this length a pre-period says next to nothing about the size of the level's steps.
SHORT_PRE_BINS = 32
SHRINKAGE_TOLERANCE = 0.005  # A second pass is made if the level would move by this share.
# In log probability below the best: parts of the mixture that are dropped, and where the sum over
# step sizes ends. tfp-causalimpact's sampler does not cross so deep a valley either.
NEGLIGIBLE = math.log(1e5)

# The fields of one normal in the mixture. The weights' means and packed covariance follow.
PROBABILITY, NOISE_VARIANCE, STEP_VARIANCE, WEIGHTS = range(4)


class PrePeriod(NamedTuple):
    """What all windows with the same length of pre-period share."""

    waves: Floats  # Orthonormal cosines, in which a random walk's terms are independent.
    wave_variances: Floats  # Of a walk with unit steps; zero for the constant wave.


@kernel
def _prior_precision(series: Floats) -> Floats:
    """Take the weights' prior from all rows, post-period included, as tfp-causalimpact does."""
    controls, rows = len(series) - 1, series.shape[1]
    optional = controls + 1 if controls else 0
    precision = np.zeros((optional + 2, optional + 2), np.float64)
    for first in range(controls):
        for second in range(first + 1):
            product = 0.0
            for row in range(rows):
                product += series[first, row] * series[second, row]
            share = 1.0 if first == second else 0.5
            precision[first, second] = PRIOR_OBSERVATIONS * share * product / rows
        total = 0.0
        for row in range(rows):
            total += series[first, row]
        precision[controls, first] = PRIOR_OBSERVATIONS * 0.5 * total / rows
        precision[controls, controls] = PRIOR_OBSERVATIONS
    return precision


@kernel
def _rotate(series: Floats, waves: Floats, columns: int) -> Floats:
    """Express the regression's columns, then the response, in cosine waves over the pre-period."""
    controls, pre_bins = len(series) - 1, len(waves)
    rotated = np.zeros((columns, pre_bins), np.float64)
    for source in range(controls + 1):
        column = source if source < controls else columns - 1
        for row in range(pre_bins):
            value = series[source, row]
            for wave in range(pre_bins):
                rotated[column, wave] += value * waves[row, wave]
    for column in range(controls, columns - 1):
        rotated[column, 0] = math.sqrt(pre_bins)
    return rotated


@kernel
def _integrate_walk(
    rotated: Floats, pre_period: PrePeriod, ratio: float
) -> tuple[Floats, Floats, float, float]:
    """Integrate out a walk whose step variance is `ratio` times the noise variance.

    Returns the columns' cross-products, how much of each column the walk's last value carries,
    that value's variance in units of the noise variance, and the walk's term in the log evidence.
    """
    columns, pre_bins = rotated.shape
    gram, carried = np.zeros((columns, columns), np.float64), np.zeros(columns, np.float64)
    last_variance, log_evidence = 0.0, 0.0
    for wave in range(pre_bins):
        noise_share = 1 / (1 + ratio * pre_period.wave_variances[wave])
        height = pre_period.waves[pre_bins - 1, wave]
        last_variance += height * height * (1 - noise_share)
        log_evidence += math.log(noise_share) / 2
        for first in range(columns):
            carried[first] += height * (1 - noise_share) * rotated[first, wave]
            for second in range(first + 1):
                gram[first, second] += noise_share * rotated[first, wave] * rotated[second, wave]
    return gram, carried, last_variance, log_evidence


@kernel
def _mix_sets(
    rotated: Floats,
    prior_precision: Floats,
    pre_period: PrePeriod,
    ratio: float,
    noise_prior: tuple[float, float],
    full_sum_columns: int,
) -> tuple[Floats, float, float]:
    """At one `ratio`, return a row of fields per set, the mean noise variance and log evidence."""
    columns, pre_bins = rotated.shape
    gram, carried, last_variance, log_evidence = _integrate_walk(rotated, pre_period, ratio)
    spare_columns = columns - 2 - EXPECTED_SET_SIZE
    regression = Regression(
        gram,
        prior_precision,
        math.log(EXPECTED_SET_SIZE / spare_columns) if spare_columns > 0 else 0.0,
        noise_prior[0] + pre_bins / 2,
        noise_prior[1],
        np.empty(columns, np.int64),
        np.zeros((columns, columns), np.float64),
        np.zeros((columns, columns), np.float64),
    )
    masks, scores = score_sets(regression, full_sum_columns)
    best, kept, total = -math.inf, 0, 0.0
    for score in scores:
        best = max(best, score)
    for index in range(len(masks)):
        if scores[index] > best - NEGLIGIBLE:
            masks[kept], scores[kept] = masks[index], math.exp(scores[index] - best)
            total += scores[kept]
            kept += 1

    terms = max(columns - 2, 1)
    parts = np.zeros((kept, WEIGHTS + terms + terms * (terms + 1) // 2), np.float64)
    mean_noise, evidence = 0.0, 0.0
    for index in range(kept):
        _, size, noise = factor_set(regression, masks[index])
        part = parts[index]
        part[PROBABILITY], part[NOISE_VARIANCE] = scores[index] / total, noise
        means, covariance = part[WEIGHTS : WEIGHTS + terms], part[WEIGHTS + terms :]
        means[-1], covariance[-1] = carried[-1], noise * last_variance
        add_weights(regression, size, noise, carried, means, covariance)
        mean_noise += part[PROBABILITY] * noise
        evidence += scores[index] / noise  # The shape less one applies between sets only.
    return parts, mean_noise, log_evidence + best + math.log(evidence)


@kernel
def fit_posterior(series: Floats, pre_period: PrePeriod, full_sum_columns: int) -> Floats:
    """Fit the rows of `series`: standardised controls, then the response less its first value.

    Returns the mixture: a row for each field, a column for each normal. Only the ratio of the
    level's step variance to the noise variance stands in the way of a closed form for each set.
    """
    pre_bins = len(pre_period.waves)
    prior_precision = _prior_precision(series)
    rotated = _rotate(series, pre_period.waves, len(prior_precision))
    shape, scale = NOISE_PRIOR_WITH_CONTROLS if len(series) > 1 else NOISE_PRIOR_WITHOUT_CONTROLS
    step_shape, step_scale = STEP_VARIANCE_PRIOR
    prior_step = step_scale / (step_shape - 1)
    # The noise variance lies between its prior's and the response's own, which is one.
    first_ratio = prior_step * (shape + pre_bins / 2) / (scale + pre_bins / 3)

    if pre_bins <= SHORT_PRE_BINS:
        ratio = first_ratio
        for _ in range(2):
            parts, noise, _ = _mix_sets(
                rotated, prior_precision, pre_period, ratio, (shape, scale), full_sum_columns
            )
            change, ratio = abs(prior_step / noise - ratio), prior_step / noise
            if change * pre_period.wave_variances[1] < SHRINKAGE_TOLERANCE:
                break
        for part in parts:
            part[STEP_VARIANCE] = prior_step
        return _gather([(0.0, parts)], 0.0)

    # Given the ratio, the step variance's prior is one more inverse gamma in the noise variance.
    # Sum over a grid of log ratios, spaced as finely as this many bins can tell them apart.
    spacing = min(0.4, 3 / math.sqrt(pre_bins))
    grid, best = [], -math.inf
    for direction in (-1, 1):
        position, score = max(direction, 0), math.inf
        while score > best - NEGLIGIBLE:
            ratio = first_ratio * math.exp(position * spacing)
            noise_prior = (shape + step_shape, scale + step_scale / ratio)
            parts, _, score = _mix_sets(
                rotated, prior_precision, pre_period, ratio, noise_prior, full_sum_columns
            )
            for part in parts:
                part[STEP_VARIANCE] = ratio * part[NOISE_VARIANCE]
            score -= step_shape * math.log(ratio)
            grid.append((score, parts))
            best, position = max(best, score), position + direction
    return _gather(grid, best)


@kernel
def _gather(grid: list[tuple[float, Floats]], best: float) -> Floats:
    """Weigh each grid point's parts by its score, and lay those that count side by side."""
    lightest, kept, total = math.exp(-NEGLIGIBLE), 0, 0.0
    for score, parts in grid:
        weight = math.exp(score - best)
        for part in parts:
            part[PROBABILITY] *= weight
            if part[PROBABILITY] > lightest:
                kept, total = kept + 1, total + part[PROBABILITY]
    mixture = np.empty((grid[0][1].shape[1], kept), np.float64)
    kept = 0
    for _, parts in grid:
        for part in parts:
            if part[PROBABILITY] > lightest:
                part[PROBABILITY] /= total
                for field in range(len(part)):
                    mixture[field, kept] = part[field]
                kept += 1
    return mixture
