"""The spike-and-slab regression: which sets of columns carry the posterior, and their weights.

Columns are the controls, the intercept, then the level's mean over the pre-period. A set is a bit
mask over all but the last, which is always in. Variances are in units of the noise variance
unless their name says otherwise.
"""

import math
from typing import NamedTuple

import numpy as np

from afterspot.impact.exact.compiled import Floats, Integers, kernel

EXPECTED_SET_SIZE = 3.0
# The search looks around every set with at least a ten-thousandth of the best one's probability.
SEARCH_DEPTH = math.log(1e4)


class Regression(NamedTuple):
    """One window's sufficient statistics, with the level's walk integrated out, and work space."""

    gram: Floats  # Cross-products of the columns and, last, the response.
    prior_precision: Floats
    log_inclusion_odds: float
    noise_shape: float  # Of the noise variance's inverse gamma, counting the pre-period's bins.
    noise_scale: float  # Of the same, not yet counting their residuals.
    members: Integers
    factor: Floats
    prior_factor: Floats


@kernel
def factor_set(regression: Regression, mask: int) -> tuple[float, int, float]:
    """Return a set's log posterior probability (up to a constant), size and mean noise variance.

    Leaves its columns in `members`, and in `factor` the LDL' decomposition of their posterior
    precision: L below the diagonal, 1 / D on it, L x D above it. The response takes the last row.
    The level's own prior does not scale with the noise, so it is left out of the level's entry.
    """
    gram, prior, members = regression.gram, regression.prior_precision, regression.members
    factor, prior_factor = regression.factor, regression.prior_factor
    optional = len(gram) - 2
    size = 0
    for column in range(optional):
        if mask >> column & 1:
            members[size] = column
            size += 1
    members[size], members[size + 1] = optional, optional + 1

    determinant_ratio = 1.0
    for row in range(size + 2):
        for column in range(row + 1):
            prior_entry = prior[members[row], members[column]]
            entry = gram[members[row], members[column]] + prior_entry
            for earlier in range(column):
                entry -= factor[earlier, row] * factor[column, earlier]
                prior_entry -= prior_factor[earlier, row] * prior_factor[column, earlier]
            if column < row:
                factor[column, row] = entry
                factor[row, column] = entry * factor[column, column]
                prior_factor[column, row] = prior_entry
                prior_factor[row, column] = prior_entry * prior_factor[column, column]
            elif row < size:
                factor[row, row], prior_factor[row, row] = 1 / entry, 1 / prior_entry
                determinant_ratio *= prior_entry * factor[row, row]
            elif row == size:
                factor[row, row], prior_factor[row, row] = 1 / entry, 0.0
            else:
                factor[row, row] = entry

    # Given the rest, the noise variance is inverse gamma times the level's prior, which varies so
    # slowly with it that it counts as a power of it.
    scale = regression.noise_scale + factor[size + 1, size + 1] / 2
    noise = scale / (regression.noise_shape - 0.5)
    data_share = 1 / (1 + noise * factor[size, size])
    level_misfit = data_share * factor[size + 1, size] ** 2 / 2
    power = data_share / 2 + level_misfit * (1 - data_share)
    log_probability = (
        size * regression.log_inclusion_odds
        + math.log(determinant_ratio * (1 - data_share)) / 2
        # tfp-causalimpact weighs sets with the shape less one, and so must we to agree with it.
        - (regression.noise_shape - 1) * math.log(scale)
        - level_misfit
    )
    typical = scale / (regression.noise_shape - power)
    return log_probability, size, typical * (1 + 1 / (regression.noise_shape - 1.5))


@kernel
def score_sets(regression: Regression, full_sum_columns: int) -> tuple[Integers, Floats]:
    """Return sets and their log probabilities: all of them, or those that a search reaches."""
    optional = len(regression.gram) - 2
    everything = (1 << optional) - 1
    masks = np.empty(everything + 1, np.int64)
    scores = np.empty(everything + 1, np.float64)
    if optional <= full_sum_columns:
        # With few columns tfp-causalimpact includes each with probability one.
        first = everything if optional <= EXPECTED_SET_SIZE else 0
        for mask in range(first, everything + 1):
            masks[mask] = mask
            scores[mask] = factor_set(regression, mask)[0]
        return masks[first:], scores[first:]

    # Climb from the empty set, then from the full one, which finds controls that only help
    # together. Then spread out from every set within reach of the best.
    place = np.zeros(everything + 1, np.int32)
    count, climbs, visited, centre, best = 0, 0, 0, 0, -math.inf
    while True:
        uphill, uphill_score = centre, -math.inf
        for flip in range(optional + 1):
            mask = centre ^ (1 << flip >> 1)
            if not place[mask]:
                masks[count], scores[count] = mask, factor_set(regression, mask)[0]
                count += 1
                place[mask] = count
            if scores[place[mask] - 1] > uphill_score:
                uphill, uphill_score = mask, scores[place[mask] - 1]
        best = max(best, uphill_score)
        if climbs < 2 and uphill == centre:
            climbs, uphill = climbs + 1, everything
        if climbs < 2:
            centre = uphill
            continue
        while visited < count and scores[visited] < best - SEARCH_DEPTH:
            visited += 1
        if visited == count:
            return masks[:count], scores[:count]
        centre = masks[visited]
        visited += 1


@kernel
def add_weights(
    regression: Regression,
    size: int,
    noise_variance: float,
    carried: Floats,
    means: Floats,
    covariance: Floats,
) -> None:
    """Add the posterior of the weights of the set last factored to `means` and `covariance`.

    The last weight is the prediction's constant: the intercept and the level's mean, less the part
    of each weighted control that the last level has `carried`. `covariance` is the packed lower
    triangle of a quadratic form, so cross terms count twice.
    """
    factor, members = regression.factor, regression.members
    direction = regression.prior_factor[0]  # Its work is done, so it serves as space.
    constant = len(means) - 1
    factor[size, size] = 1 / (1 / factor[size, size] + noise_variance)
    for row in range(size + 1):
        # Each row of the inverse of L is one independent direction of the posterior.
        controls, shift = 0, 0.0
        for column in range(row, -1, -1):
            entry = 1.0 if column == row else 0.0
            for later in range(column + 1, row + 1):
                entry -= direction[later] * factor[later, column]
            direction[column] = entry
            if members[column] < constant:
                controls += 1
                shift -= entry * carried[members[column]]
            else:
                shift += entry
        direction[controls] = shift
        for column in range(controls + 1):
            term = members[column] if column < controls else constant
            scaled = direction[column] * factor[row, row]
            means[term] += scaled * factor[row, size + 1]
            start, spread = term * (term + 1) // 2, noise_variance * scaled
            for other in range(column):
                covariance[start + members[other]] += 2 * spread * direction[other]
            covariance[start + term] += spread * direction[column]
