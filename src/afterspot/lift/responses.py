"""Integrates the response curve over the bins that follow each airing."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import convolve1d, uniform_filter1d
from scipy.special import eval_legendre

from afterspot.lift import curve
from afterspot.lift.arrays import Flags, Floats, Ints
from afterspot.lift.kernels import add_responses, match_responses

# An airing whose start is uncertain has its curve averaged over the nearest of these widths.
BLURS_S = np.array([1, 30, 60, 120, 240])
# A mistiming that adds less than this share to the noise is not worth an unknown.
LEAST_MISTIMING = 0.3


@dataclass(frozen=True)
class Responses:
    """Each airing's response per session of lift. Airings alike in phase share a pattern."""

    first_bin: Ints
    pattern: Ints
    patterns: Floats  # patterns by bins, and by curves if several are laid at once

    def series(self, sizes: Floats, length: int) -> Floats:
        """Sessions in each bin, given each airing's size."""
        series = np.zeros((length, *self.patterns.shape[2:]))
        flat = self.patterns.reshape(-1, np.prod(self.patterns.shape[1:]))
        first = self.first_bin * (series.size // length)
        add_responses(series.reshape(-1), first, self.pattern, flat, sizes.astype(float))
        return series

    def match(self, series: Floats) -> Floats:
        """Each airing's sum of a series, weighted by its response."""
        series = np.ascontiguousarray(series, dtype=float)
        return match_responses(series, self.first_bin, self.pattern, self.patterns)

    def squared(self) -> "Responses":
        return replace(self, patterns=self.patterns**2)

    def only(self, keep: Flags | Ints) -> "Responses":
        return replace(self, first_bin=self.first_bin[keep], pattern=self.pattern[keep])

    def trimmed(self, share: float) -> "Responses":
        """Without the bins after `share` of every pattern has come."""
        width = int((np.cumsum(self.patterns, axis=1) < share).sum(axis=1).max()) + 1
        return replace(self, patterns=self.patterns[:, :width].copy())


class Shapes:
    """The patterns of a curve (or of several, as columns) at every phase within a bin.

    `order` zero gives the pattern averaged over the moments when the airing may have started. Its
    true pattern is that plus each higher order's times an unknown of mean zero and variance one.
    """

    def __init__(self, density: Floats, blur_s: Floats, bin_s: int, order: int = 0) -> None:
        nearest = np.abs(blur_s[:, None] - BLURS_S).argmin(axis=1)
        used, self._blur = np.unique(nearest, return_inverse=True)
        margin = int(BLURS_S[used[-1]]) // 2
        self._lead_s, self._bin_s = curve.LEAD_S + margin, bin_s
        # Coarse bins need no finer phases than this.
        self._phase_s = max(bin_s // 60, 1)
        phases = np.arange(0, bin_s, self._phase_s)
        self._phases = len(phases)
        padded = np.pad(density, [(margin + 1, margin)] + [(0, 0)] * (density.ndim - 1))
        edges = np.arange(-(-len(padded) // bin_s) + 2) * bin_s - phases[:, None]
        edges = edges.clip(0, len(padded) - 1)
        blurred = (_blurred(padded, BLURS_S[blur], order) for blur in used)
        self._patterns = np.concatenate(
            [np.diff(np.cumsum(each, axis=0)[edges], axis=1) for each in blurred]
        )

    def at(self, position_s: Floats) -> Responses:
        """Place the airings at these seconds along the timeline."""
        first_bin, phase = np.divmod(np.rint(position_s).astype(int) - self._lead_s, self._bin_s)
        pattern = self._blur * self._phases + phase // self._phase_s
        return Responses(first_bin, pattern, self._patterns)


def _blurred(density: Floats, width_s: int, order: int) -> Floats:
    if not order:
        return uniform_filter1d(density, width_s, axis=0)
    moments = (2 * np.arange(width_s) + 1) / width_s - 1
    kernel = eval_legendre(order, moments) * np.sqrt(2 * order + 1) / width_s
    return convolve1d(density, kernel - kernel.mean(), axis=0, mode="constant")


def mistimings(by_order: list[Responses], size_rms: Floats, weights: Floats) -> Responses:
    """What not knowing an airing's start may add to the traffic, as patterns of unit variance."""
    first_bins, patterns = [], []
    for each in by_order:
        kept = size_rms**2 * each.squared().match(weights) > LEAST_MISTIMING
        first_bins.append(each.first_bin[kept])
        patterns.append(each.patterns[each.pattern[kept]] * size_rms[kept, None])
    first_bin = np.concatenate(first_bins)
    return Responses(first_bin, np.arange(len(first_bin)), np.concatenate(patterns))
