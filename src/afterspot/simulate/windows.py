"""Simulated windows with no ad in them, for checking CausalImpact engines."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from afterspot.impact.windows import Windows

KINDS = ("related", "unrelated", "twins", "surge", "trend")


def simulate_window(
    random: np.random.Generator, kind: str, pre_bins: int, post_bins: int, controls: int
) -> NDArray[np.float64]:
    """Return Poisson counts, a row for each bin: the response, then the controls.

    In a `related` window all series share their swings. The other kinds depart from it: the
    response is `unrelated` to them; the first controls are `twins`, two identical and one nearly
    so; the first control has a `surge` after the pre-period; the response has a `trend` of its own.
    """
    rows = pre_bins + post_bins
    swings = np.exp(random.normal(0, 0.3, (rows, 1)))
    rates = random.uniform(15, 80, controls + 1) * swings
    if kind == "unrelated":
        rates[:, 0] = 6
    if kind == "trend":
        rates[:, 0] *= 1 + np.arange(rows) / pre_bins
    if kind == "surge":
        rates[pre_bins + post_bins // 3 : pre_bins + post_bins // 2, 1:2] *= 5
    table = random.poisson(rates).astype(np.float64)
    if kind == "twins":
        table[:, 2:4] = table[:, 1:2]
        table[:, 3:4] += random.integers(0, 2, (rows, 1))
    return table


def stack_windows(tables: Sequence[NDArray[np.float64]], pre_bins: int) -> Windows:
    """Lay tables of a response and its controls end to end."""
    counts = np.array([table.shape[1] - 1 for table in tables], np.int64)
    offsets = np.cumsum([0, *map(len, tables)])
    values = np.zeros((offsets[-1], counts.max(initial=0) + 1))
    for start, table in zip(offsets[:-1], tables, strict=True):
        values[start : start + len(table), : table.shape[1]] = table
    return Windows(pre_bins, offsets, values[:, 0], values[:, 1:], counts)
