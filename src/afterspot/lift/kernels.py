"""Compiled loops: a variable-band Cholesky solver, and laying responses along a timeline.

A symmetric matrix is stored by columns from the diagonal down: entry (column + offset, column) is
`band[starts[column] + offset]`. A column never ends above the one before it, so the factor and the
matching part of the inverse fit in the same storage. Loops run over slices from zero, which lets
the compiler drop its negative-index checks.
"""

import numpy as np
from numba import njit

from afterspot.lift.arrays import Floats, Ints

compiled = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")


@compiled
def fill_gram(
    band: Floats, starts: Ints, first_bin: Ints, run_starts: Ints, runs: Floats, weights: Floats
) -> None:
    """Weighted products of regressors that each cover one run of bins, sorted by first bin."""
    weighted = np.empty(len(weights))
    for column in range(len(first_bin)):
        own = runs[run_starts[column] : run_starts[column + 1]]
        own_weights = weights[first_bin[column] :]
        for step in range(len(own)):
            weighted[step] = own[step] * own_weights[step]
        for offset in range(starts[column + 1] - starts[column]):
            row = column + offset
            lag = first_bin[row] - first_bin[column]
            if lag >= len(own):
                break
            other = runs[run_starts[row] : run_starts[row + 1]]
            shared = weighted[lag:]
            total = 0.0
            for step in range(min(len(own) - lag, len(other))):
                total += shared[step] * other[step]
            band[starts[column] + offset] = total


@compiled
def factorise(band: Floats, starts: Ints) -> None:
    """Replace the matrix with its lower Cholesky factor."""
    for column in range(len(starts) - 1):
        own = band[starts[column] : starts[column + 1]]
        root = np.sqrt(max(own[0], 1e-30))
        for offset in range(len(own)):
            own[offset] /= root
        own[0] = root
        for offset in range(1, len(own)):
            source = own[offset:]
            target = band[starts[column + offset] :]
            multiple = source[0]
            for step in range(len(source)):
                target[step] -= multiple * source[step]


@compiled
def substitute(factor: Floats, starts: Ints, sides: Floats, forward: bool) -> None:
    """Solve in place with the factor (`forward`) or its transpose, for each column of `sides`."""
    count, width = sides.shape
    for turn in range(count):
        column = turn if forward else count - 1 - turn
        own = factor[starts[column] : starts[column + 1]]
        here = sides[column]
        if not forward:
            for offset in range(1, len(own)):
                below, multiple = sides[column + offset], own[offset]
                for side in range(width):
                    here[side] -= multiple * below[side]
        inverse = 1 / own[0]
        for side in range(width):
            here[side] *= inverse
        if forward:
            for offset in range(1, len(own)):
                below, multiple = sides[column + offset], own[offset]
                for side in range(width):
                    below[side] -= multiple * here[side]


@compiled
def fill_inverse(inverse: Floats, factor: Floats, starts: Ints) -> None:
    """The entries of the inverse that lie inside the band, by Takahashi's recurrence."""
    for column in range(len(starts) - 2, -1, -1):
        own = factor[starts[column] : starts[column + 1]]
        result = inverse[starts[column] : starts[column + 1]]
        for offset in range(1, len(own)):
            known = inverse[starts[column + offset] :]
            source, target = own[offset:], result[offset:]
            multiple = source[0]
            total = known[0] * multiple
            for step in range(1, len(source)):
                total += known[step] * source[step]
                target[step] += known[step] * multiple
            target[0] += total
        total = 0.0
        for offset in range(1, len(own)):
            result[offset] /= -own[0]
            total += result[offset] * own[offset]
        result[0] = (1 / own[0] - total) / own[0]


@compiled
def add_responses(
    series: Floats, first_bin: Ints, pattern: Ints, patterns: Floats, sizes: Floats
) -> None:
    """Add each airing's pattern, times its size, to a flat series from its first entry on."""
    for airing in range(len(sizes)):
        source, target, size = patterns[pattern[airing]], series[first_bin[airing] :], sizes[airing]
        for step in range(len(source)):
            target[step] += size * source[step]


@compiled
def match_responses(series: Floats, first_bin: Ints, pattern: Ints, patterns: Floats) -> Floats:
    """The product of each airing's pattern with the series from its first bin on."""
    matches = np.empty(len(first_bin))
    for airing in range(len(first_bin)):
        source, target = patterns[pattern[airing]], series[first_bin[airing] :]
        total = 0.0
        for step in range(len(source)):
            total += source[step] * target[step]
        matches[airing] = total
    return matches
