"""The Gaussian model of a timeline, given its curve, variances and the airings' expected sizes.

The unknowns are the baseline's level at each knot and each airing's departure from its expected
size, with a few more for an airing whose start is known only to the minute. Sorted by time, each
touches only its neighbours, so the work is linear in the timeline.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from afterspot.lift import kernels
from afterspot.lift.arrays import Floats, Ints
from afterspot.lift.responses import Responses
from afterspot.lift.timeline import Timeline

CACHED_ROWS = 4096
NO_AIRINGS = Responses(np.zeros(0, int), np.zeros(0, int), np.zeros((1, 1)))


class System:
    """Factorises the model once, then fits any series to it."""

    def __init__(
        self,
        timeline: Timeline,
        profile: Floats,
        weights: Floats,
        step_variance: Floats,
        responses: Responses = NO_AIRINGS,
        size_variance: Floats | None = None,
        mistimings: Responses = NO_AIRINGS,
    ) -> None:
        self.weights, self.responses = weights, responses
        self.size_variance = np.zeros(0) if size_variance is None else size_variance
        first_bin = self._lay_out(timeline, profile, mistimings)
        self._factor = np.zeros(self._starts[-1])
        run_starts = self.design.indptr.astype(np.int64)
        kernels.fill_gram(
            self._factor, self._starts, first_bin, run_starts, self.design.data, weights
        )
        diagonal = self._starts[:-1]
        self._factor[diagonal[self.airings]] += 1 / self.size_variance
        self._factor[diagonal[self.mistimings]] += 1
        self._factor[diagonal[self.knots[:-1]]] += 1 / step_variance
        self._factor[diagonal[self.knots[1:]]] += 1 / step_variance
        self._factor[self._entry(self.knots[:-1], self.knots[1:])] -= 1 / step_variance
        # Keeps a series with nothing observed solvable.
        self._factor[diagonal[self.knots]] *= 1 + 1e-12
        kernels.factorise(self._factor, self._starts)

    def _lay_out(self, timeline: Timeline, profile: Floats, mistimings: Responses) -> Ints:
        """Order the unknowns by their first bin, and build their regressors."""
        spacing, length = timeline.knot_bins, len(timeline)
        blocks = profile.reshape(-1, spacing)
        rising = np.arange(spacing) / spacing
        hats = np.hstack([np.roll(blocks, 1, axis=0) * rising, blocks * (1 - rising)])
        # The first knot has no block before it, and the last block no knot after it. Both lie in
        # the padding, where no bin has weight.
        knot_first = np.maximum(np.arange(len(blocks)) - 1, 0) * spacing
        airing_runs = self.responses.patterns[self.responses.pattern]
        kinds = (hats, airing_runs, mistimings.patterns[mistimings.pattern, : airing_runs.shape[1]])
        counts = [len(values) for values in kinds]
        first_bin = np.concatenate([knot_first, self.responses.first_bin, mistimings.first_bin])
        widths = np.repeat([values.shape[1] for values in kinds], counts)
        order = np.argsort(first_bin, kind="stable")
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        places = np.split(place, np.cumsum(counts[:-1]))
        self.knots, self.airings, self.mistimings = places

        first_bin, widths = first_bin[order], widths[order]
        run_starts = np.append(0, np.cumsum(widths)).astype(np.int32)
        runs = np.empty(run_starts[-1])
        for unknowns, values in zip(places, kinds, strict=True):
            runs[run_starts[unknowns, None] + np.arange(values.shape[1], dtype=np.int32)] = values
        bins = np.repeat((first_bin - run_starts[:-1]).astype(np.int32), widths)
        bins += np.arange(len(runs), dtype=np.int32)
        self.design = sparse.csr_array((runs, bins, run_starts), shape=(len(order), length))
        self._weighted_design = sparse.csr_array(
            (runs * self.weights[bins], bins, run_starts), shape=self.design.shape
        )
        reach = np.maximum.accumulate(np.searchsorted(first_bin, first_bin + widths))
        self._starts = np.append(0, np.cumsum(reach - np.arange(len(order))))
        return first_bin

    def _entry(self, earlier: Ints, later: Ints) -> Ints:
        return self._starts[earlier] + later - earlier

    def half_solve(self, sides: Floats, forward: bool) -> Floats:
        """Solve, in place, with the Cholesky factor or its transpose."""
        kernels.substitute(self._factor, self._starts, sides.reshape(len(sides), -1), forward)
        return sides

    def fit(self, series: Floats) -> Floats:
        """The unknowns that best explain a series, or each column of several."""
        return self.half_solve(self.half_solve(self._weighted_design @ series, True), False)

    def unexplained(self, series: Floats) -> Floats:
        """The series times the inverse of the model's covariance: its weighted residuals."""
        return self.weights * (series - self.design.T @ self.fit(series))

    def information(self, columns: Floats) -> Floats:
        """The columns' products with each other under the inverse of the model's covariance."""
        explained = self.half_solve(self._weighted_design @ columns, True)
        products = -explained.T @ explained
        for start in range(0, len(columns), CACHED_ROWS):
            rows = slice(start, start + CACHED_ROWS)
            products += columns[rows].T @ (columns[rows] * self.weights[rows, None])
        return products

    @cached_property
    def _inverse(self) -> Floats:
        inverse = np.zeros_like(self._factor)
        kernels.fill_inverse(inverse, self._factor, self._starts)
        return inverse

    def variance(self, unknowns: Ints) -> Floats:
        """Posterior variances."""
        return self._inverse[self._starts[unknowns]]

    def step_uncertainty(self) -> Floats:
        """The posterior variance of the level's step from each knot to the next."""
        level = self.variance(self.knots)
        shared = self._inverse[self._entry(self.knots[:-1], self.knots[1:])]
        return level[:-1] + level[1:] - 2 * shared

    def size_precision(self) -> Floats:
        """The precision of each airing's measured size about its expected size."""
        learnt = 1 - self.variance(self.airings) / self.size_variance
        return np.maximum(learnt, 1e-12) / self.size_variance

    def size_information(self) -> sparse.csr_array:
        """`size_precision` with the terms between overlapping airings.

        They fade linearly to nothing at the band's edge, which keeps the matrix positive.
        """
        order = np.argsort(self.airings)
        first_bin, width = self.responses.first_bin[order], self.responses.patterns.shape[1]
        count = len(order)
        later_count = np.searchsorted(first_bin, first_bin + width) - np.arange(count) - 1
        earlier = np.repeat(np.arange(count), later_count)
        skipped = np.repeat(np.cumsum(later_count) - later_count, later_count)
        later = earlier + 1 + np.arange(len(earlier)) - skipped
        fade = 1 - (first_bin[later] - first_bin[earlier]) / width
        earlier, later = order[earlier], order[later]
        shared = self._inverse[self._entry(self.airings[earlier], self.airings[later])]
        terms = -fade * shared / (self.size_variance[earlier] * self.size_variance[later])
        half = sparse.csr_array((terms, (earlier, later)), shape=(count, count))
        return half + half.T + sparse.diags_array(self.size_precision())
