"""The mean, standard deviation and equal-tailed bounds of a mixture of normals."""

import math
from typing import NamedTuple

from afterspot.impact.exact.compiled import Floats, kernel

# Within these limits the Cornish-Fisher expansion stands in for solving the mixture's quantiles.
MAX_SKEWNESS = 0.1
MAX_KURTOSIS = 0.2  # Beyond a normal's.
QUANTILE_TOLERANCE = 0.05  # The tail's relative error before Newton's last step, which squares it.
MAX_ITERATIONS = 60


class Interval(NamedTuple):
    """Where an interval's bounds lie."""

    tail: float  # The probability beyond each bound.
    normal_bound: float  # A standard normal's upper bound.
    student_excess: float  # How many sds further out it is when the variance is estimated.


@kernel
def _solve_bound(
    probabilities: Floats,
    means: Floats,
    variances: Floats,
    side: float,
    tail: float,
    guess: float,
    reach: float,
) -> float:
    """Find the point, within `reach` of `guess`, beyond which `tail` lies on `side` (+1 or -1)."""
    point, inner, outer = side * guess, side * guess - reach, side * guess + reach
    for _ in range(MAX_ITERATIONS):
        beyond, density = 0.0, 0.0
        for index in range(len(probabilities)):
            inverse_width = 1 / math.sqrt(2 * variances[index])
            distance = (point - side * means[index]) * inverse_width
            beyond += probabilities[index] * math.erfc(distance) / 2
            density += probabilities[index] * math.exp(-distance * distance) * inverse_width
        if beyond > tail:
            inner = point
        else:
            outer = point
        # The log of a normal's tail is nearly straight, so Newton's method needs few steps on it.
        error = math.log(beyond / tail)
        point += error * beyond * math.sqrt(math.pi) / density
        if not inner <= point <= outer:
            point = (inner + outer) / 2
        elif abs(error) < QUANTILE_TOLERANCE:
            break
    return side * point


@kernel
def summarise(
    probabilities: Floats, means: Floats, variances: Floats, interval: Interval
) -> tuple[float, float, float, float]:
    """Return the mean, the sd, and the lower and upper bounds."""
    tail, normal_bound, student_excess = interval
    mean = 0.0
    for index in range(len(probabilities)):
        mean += probabilities[index] * means[index]
    variance, third, fourth = 0.0, 0.0, 0.0
    for index in range(len(probabilities)):
        offset, own = means[index] - mean, variances[index]
        square = offset * offset
        variance += probabilities[index] * (square + own)
        third += probabilities[index] * offset * (square + 3 * own)
        fourth += probabilities[index] * (square * (square + 6 * own) + 3 * own * own)
    sd = math.sqrt(variance)
    skewness, kurtosis = third / (variance * sd), fourth / (variance * variance) - 3

    square = normal_bound * normal_bound
    strictness = max(1.0, square * square / 16)  # The expansion fails sooner further out.
    if strictness * abs(skewness) < MAX_SKEWNESS and strictness * abs(kurtosis) < MAX_KURTOSIS:
        centre = mean + sd * skewness * (square - 1) / 6
        half_width = sd * normal_bound * (1 - skewness * skewness * (2 * square - 5) / 36)
        half_width += sd * normal_bound * kurtosis * (square - 3) / 24
        lower, upper = centre - half_width, centre + half_width
    else:
        half_width = sd * normal_bound
        reach = half_width + sd / math.sqrt(tail)  # Chebyshev's inequality.
        lower = _solve_bound(probabilities, means, variances, -1.0, tail, mean - half_width, reach)
        upper = _solve_bound(probabilities, means, variances, 1.0, tail, mean + half_width, reach)
    return mean, sd, lower - sd * student_excess, upper + sd * student_excess
