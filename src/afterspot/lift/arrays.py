"""Array types, and the small array operations that the lift model repeats."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

# Not narrower, because numpy's stubs say that a weighted `bincount` returns integers.
Floats = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def window_sum(values: Floats, width: int) -> Floats:
    """Sum over a centred window of about `width` entries."""
    width = width // 2 * 2 + 1
    return uniform_filter1d(values.astype(float), width, mode="constant") * width


def ratio(top: Floats, bottom: Floats, otherwise: float = 0.0) -> Floats:
    """Divide where the bottom is positive."""
    return np.divide(
        top, bottom, out=np.full(np.shape(top), otherwise, float), where=bottom > 1e-12
    )


def is_near(values: Floats, others: Floats, reach: float) -> Flags:
    """Whether each value has one of the others within `reach` of it."""
    others = np.sort(others)
    return np.searchsorted(others, values + reach) > np.searchsorted(others, values - reach)


def group_mean(group: Ints, values: Floats, weights: Floats) -> Floats:
    """Give each entry the weighted mean of its group, or zero if the group has no weight."""
    return ratio(np.bincount(group, values * weights), np.bincount(group, weights))[group]
