"""One standardised window's posterior, as a mixture with one normal for each set of controls."""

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
NOISE_VARIANCE_CAP = 1.2**2
PRIOR_OBSERVATIONS = 0.01

LIGHTEST_SET = math.log(1e-5)
SHRINKAGE_TOLERANCE = 0.01
MAX_PASSES = 30


class PrePeriod(NamedTuple):
    """What all windows with the same length of pre-period share."""

    waves: Floats  # Orthonormal cosines, in which a random walk's terms are independent.
    wave_variances: Floats  # Of a walk with unit steps; zero for the constant wave.
    noise_nodes: Floats  # Equally likely multiples of the typical noise variance, without controls.


class Posterior(NamedTuple):
    """A mixture over sets, which run along the last axis of each array but `carried`."""

    probabilities: Floats
    weight_means: Floats
    weight_covariances: Floats
    noise_variances: Floats
    noise_dispersion: float  # The variance of the noise variance, over its squared mean.
    step_variance: float
    carried: Floats  # How much of each control, then the response, the last level has absorbed.
    last_level_variance: float  # Of the walk, given the weights, in units of the noise variance.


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
def _mix_sets(
    regression: Regression, controls: int, noise_nodes: Floats, full_sum_columns: int
) -> tuple[Floats, Floats, Floats, Floats, float]:
    """Return the first five fields of `Posterior`."""
    masks, scores = score_sets(regression, full_sum_columns)
    best, kept = -math.inf, 0
    for score in scores:
        best = max(best, score)
    total = 0.0
    for index in range(len(masks)):
        if scores[index] - best > LIGHTEST_SET:
            masks[kept], scores[kept] = masks[index], math.exp(scores[index] - best)
            total += scores[kept]
            kept += 1

    terms = controls + 1
    means = np.zeros((terms, kept), np.float64)
    covariances = np.zeros((terms * (terms + 1) // 2, kept), np.float64)
    noise_variances = np.empty(kept, np.float64)
    dispersion = 0.0
    for index in range(kept):
        scores[index] /= total
        _, size, typical = factor_set(regression, masks[index])
        if controls:
            # The prior keeps this variance far below the cap.
            noise = typical * (regression.noise_shape - 0.5) / (regression.noise_shape - 1.5)
            dispersion = 1 / (regression.noise_shape - 2.5)
        else:
            # tfp-causalimpact clips its draws at the cap; it does not reject them.
            noise, square = 0.0, 0.0
            for node in noise_nodes:
                clipped = min(typical * node, NOISE_VARIANCE_CAP)
                noise += clipped / len(noise_nodes)
                square += clipped**2 / len(noise_nodes)
            dispersion = square / noise**2 - 1
        noise_variances[index] = noise
        add_weights(regression, size, noise, means[:, index], covariances[:, index])
    return scores[:kept], means, covariances, noise_variances, dispersion


@kernel
def fit_posterior(series: Floats, pre_period: PrePeriod, full_sum_columns: int) -> Posterior:
    """Fit the rows of `series`: standardised controls, then the response less its first value."""
    controls, pre_bins = len(series) - 1, len(pre_period.waves)
    wave_variances = pre_period.wave_variances
    prior_precision = _prior_precision(series)
    columns = len(prior_precision)
    rotated = _rotate(series, pre_period.waves, columns)
    shape, scale = NOISE_PRIOR_WITH_CONTROLS if controls else NOISE_PRIOR_WITHOUT_CONTROLS
    spare_columns = columns - 2 - EXPECTED_SET_SIZE
    gram = np.zeros((columns, columns), np.float64)
    regression = Regression(
        gram,
        prior_precision,
        math.log(EXPECTED_SET_SIZE / spare_columns) if spare_columns > 0 else 0.0,
        shape + pre_bins / 2,
        scale,
        np.empty(columns, np.int64),
        np.zeros((columns, columns), np.float64),
        np.zeros((columns, columns), np.float64),
    )

    # Only the ratio of the level's step variance to the noise variance stands in the way of a
    # closed form. It is found by iteration; a short pre-period hardly feels it, and takes one pass.
    step_shape, step_scale = STEP_VARIANCE_PRIOR
    ratio = step_scale / (step_shape - 1) * (shape + pre_bins / 2) / (scale + pre_bins / 3)
    noise_shares = np.empty(pre_bins, np.float64)
    for _ in range(MAX_PASSES):
        for wave in range(pre_bins):
            noise_shares[wave] = 1 / (1 + ratio * wave_variances[wave])
        for first in range(columns):
            for second in range(first + 1):
                product = 0.0
                for wave in range(pre_bins):
                    product += rotated[first, wave] * rotated[second, wave] * noise_shares[wave]
                gram[first, second] = product
        probabilities, means, covariances, noise_variances, dispersion = _mix_sets(
            regression, controls, pre_period.noise_nodes, full_sum_columns
        )

        noise, squared_steps, observed_steps = 0.0, 0.0, 0.0
        weights = np.zeros(controls, np.float64)
        for index in range(len(probabilities)):
            noise += probabilities[index] * noise_variances[index]
            for control in range(controls):
                weights[control] += probabilities[index] * means[control, index]
        for wave in range(1, pre_bins):
            residual = rotated[columns - 1, wave]
            for control in range(controls):
                residual -= weights[control] * rotated[control, wave]
            squared_steps += (ratio * noise_shares[wave] * residual) ** 2 * wave_variances[wave]
            observed_steps += 1 - noise_shares[wave]
        step_variance = (2 * step_scale + squared_steps) / (2 * step_shape - 2 + observed_steps)
        previous, ratio = ratio, step_variance / noise
        if abs(ratio / previous - 1) * (1 - noise_shares[1]) < SHRINKAGE_TOLERANCE:
            break

    carried, last_level_variance = np.zeros(controls + 1, np.float64), 0.0
    for wave in range(1, pre_bins):
        height = pre_period.waves[pre_bins - 1, wave]
        gain = height * (1 - 1 / (1 + ratio * wave_variances[wave]))
        last_level_variance += gain * height
        for control in range(controls):
            carried[control] += gain * rotated[control, wave]
        carried[controls] += gain * rotated[columns - 1, wave]
    return Posterior(
        probabilities,
        means,
        covariances,
        noise_variances,
        dispersion,
        step_variance,
        carried,
        last_level_variance,
    )
