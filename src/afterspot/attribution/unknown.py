"""Finds bursts that neither the background nor a logged airing explains, and groups them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from afterspot.attribution.arrays import DAY_S, HOUR_S, NONE, Floats, Ints, Responses, sum_by
from afterspot.attribution.sizes import Sizes
from afterspot.attribution.streams import Stream

EVERYWHERE = NONE
FEWEST_RESPONSES = 5
# A burst must at least double the rate, or no response in it is more likely its than not.
LEAST_RATIO = 2.0
# The log odds against chance that a burst needs, beyond the log of the number of places tried.
MARGIN = 6.0
# One unit of distance is three hours, or four standard deviations in the average demographic.
UNIT_S = 3 * HOUR_S
UNIT_SD = 4.0
ANOTHER_PLACE = 2.0


@dataclass(frozen=True)
class Bursts:
    """For each response: the share that a burst accounts for, and that burst's place."""

    share: Floats
    place: Ints


class _Expectation:
    """The unkeyed responses that the model expects in each cell, in a market or everywhere."""

    def __init__(self, streams: list[Stream], sizes: Sizes) -> None:
        self.streams, first = streams, streams[0]
        self.timeline, self.market = first.timeline, first.airings.market
        curve = np.sum([stream.rates.curve for stream in streams], axis=0)
        self.cells, reach = first.basis.by_cell(curve, first.airings.aired_s, self.timeline)
        self.drawn = reach * sizes.size[:, None]
        self.national = self._tv(self.market == NONE)
        self.local = self._tv(self.market != NONE)
        self.usual = [stream.rates.background * self.timeline.cell_s for stream in streams]
        self.main = max(streams, key=lambda stream: stream.tv.sum()).places

    def _tv(self, airings: np.ndarray) -> Floats:
        count = len(self.timeline.cells_s)
        return sum_by(self.cells[airings].ravel(), self.drawn[airings].ravel(), count)

    def at(self, place: int) -> Floats:
        if place == EVERYWHERE:
            return np.asarray(np.sum(self.usual, axis=0) + self.national + self.local)
        spread = (self.national + self.main.stray * self.local) * self.main.national[place]
        expected = spread + (1 - self.main.stray) * self._tv(self.market == place)
        expected *= self.main.known_share
        for stream, usual in zip(self.streams, self.usual, strict=True):
            expected += usual * stream.places.background_share(place) * stream.places.known_share
        return np.asarray(expected)

    def outsize_airing(
        self, place: int, start: int, observed: Floats, expected: Floats
    ) -> tuple[int, float] | None:
        """Return the logged airing, and its factor, that explains these cells if made larger."""
        stop = start + len(observed)
        inside = (self.cells >= start) & (self.cells < stop) & (self.drawn > 0)
        can_reach = (self.market == place) | (place == EVERYWHERE)
        excess = observed.sum() - expected.sum()
        best, least_misfit = None, np.inf
        for airing in np.flatnonzero(inside.any(axis=1) & can_reach):
            here = inside[airing]
            shape = sum_by(
                self.cells[airing, here] - start, self.drawn[airing, here], len(observed)
            )
            # Most of an airing's responses would have to be here for it to be the cause.
            if shape.sum() > self.drawn[airing].sum() / 2:
                misfit = _surprise(observed, expected + shape * excess / shape.sum()).sum()
                if misfit < least_misfit:
                    best, least_misfit = (int(airing), 1 + excess / shape.sum()), misfit
        allowed = len(observed) / 2 + 2 * np.sqrt(len(observed)) + excess / 50
        return best if least_misfit < allowed else None


def find_bursts(responses: Responses, streams: list[Stream], sizes: Sizes) -> Bursts:
    """Scan every market and the whole country. An airing found to be outsize is enlarged."""
    bursts = Bursts(np.zeros(len(responses)), np.full(len(responses), EVERYWHERE))
    streams = [stream for stream in streams if stream.kind != "keyed"]
    if not streams:
        return bursts
    expectation = _Expectation(streams, sizes)
    timeline = expectation.timeline
    rows = np.sort(np.concatenate([stream.rows for stream in streams]))
    cell, market = timeline.cell_of(responses.latest_s[rows]), responses.market[rows]
    places = [EVERYWHERE, *np.flatnonzero(np.bincount(market[market >= 0]) >= FEWEST_RESPONSES)]
    needed = np.log(len(timeline.cells_s) * len(places)) + MARGIN
    found = []
    for place in places:
        here = cell if place == EVERYWHERE else cell[market == place]
        observed = np.bincount(here, minlength=len(timeline.cells_s)).astype(np.float64)
        expected = expectation.at(place) + 1e-9
        for surprise, start, stop in _scan(observed, expected, DAY_S // timeline.cell_s, needed):
            found.append((surprise, place, start, expected[start:stop].copy()))

    # The clearest reading of a burst goes first, and the others see only what it leaves.
    left = np.ones(len(rows))
    for _, place, start, expected in sorted(found, key=lambda burst: -burst[0]):
        members = np.arange(*np.searchsorted(cell, [start, start + len(expected)]))
        if place != EVERYWHERE:
            members = members[market[members] == place]
        observed = sum_by(cell[members] - start, left[members], len(expected))
        if not _is_burst(observed.sum(), expected.sum(), needed):
            continue
        share = (1 - expected / observed.clip(1e-9)).clip(0)[cell[members] - start] * left[members]
        left[members] -= share
        if outsize := expectation.outsize_airing(place, start, observed, expected):
            sizes.enlarge(*outsize)
        else:
            bursts.place[rows[members[share > bursts.share[rows[members]]]]] = place
            bursts.share[rows[members]] += share
    return bursts


def _surprise(observed: Floats, expected: Floats) -> Floats:
    """Return the Poisson log likelihood ratio."""
    return np.asarray(xlogy(observed, observed / expected) - observed + expected)


def _is_burst(observed: Floats, expected: Floats, needed: float) -> np.ndarray:
    is_large = observed >= np.maximum(LEAST_RATIO * expected, FEWEST_RESPONSES)
    return np.asarray(is_large & (_surprise(observed, expected) > needed))


def _scan(
    observed: Floats, expected: Floats, widest: int, needed: float
) -> Iterator[tuple[float, int, int]]:
    """Yield the surprise, start and stop of runs of cells that are bursts and do not overlap."""
    seen, due = np.r_[0, observed.cumsum()], np.r_[0, expected.cumsum()]
    busy = np.flatnonzero(observed)
    runs: list[tuple[float, int, int]] = []
    for width in np.unique(np.geomspace(1, widest, 14).round().astype(np.int64)):
        stops = np.minimum(busy + width, len(observed))
        counts, means = seen[stops] - seen[busy], (due[stops] - due[busy]).clip(1e-9)
        many = np.flatnonzero(counts >= np.maximum(LEAST_RATIO * means, FEWEST_RESPONSES))
        hits = many[_is_burst(counts[many], means[many], needed)]
        runs += zip(_surprise(counts[hits], means[hits]), busy[hits], stops[hits], strict=True)
    # A burst runs on for as long as its cells, taken together, stay well above expectation.
    gain = np.r_[0, (observed * np.log(3) - 2 * expected).cumsum()]
    is_taken = np.zeros(len(observed) + 1, dtype=bool)
    for surprise, start, stop in sorted(runs, reverse=True):
        if not is_taken[start:stop].any():
            reach = min(stop + 2 * (stop - start), len(observed))
            reach = stop + np.r_[is_taken[stop:reach], True].argmax()
            stop = start + 1 + gain[start + 1 : reach + 1].argmax()
            is_taken[start:stop] = True
            yield float(surprise), int(start), int(stop)


def group_by_vigilance(responses: Responses, bursts: Bursts, vigilance: float) -> Ints:
    """Return each response's unknown source, numbered from 0 in order of time, or `NONE`.

    This is the paper's rule: a response further than `vigilance` from every source's centroid
    starts a source, and a nearer one moves the centroid.
    """
    rows = np.flatnonzero(bursts.share > 0)
    people = np.nan_to_num(responses.demographics[rows])
    points = np.c_[responses.latest_s[rows] / UNIT_S, people / UNIT_SD / max(people.shape[1], 1)]
    places, centroids, counts = bursts.place[rows], np.zeros_like(points), np.zeros(len(rows))
    founder, source = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)

    def distances(member: int, sources: Ints) -> Floats:
        apart = np.abs(centroids[sources] - points[member]).sum(axis=1)
        return np.asarray(apart + ANOTHER_PLACE * (places[founder[sources]] != places[member]))

    live, started = np.zeros(0, np.int64), 0
    for member, point in enumerate(points):
        live = live[point[0] - centroids[live, 0] <= vigilance]
        apart = distances(member, live)
        if apart.min(initial=np.inf) <= vigilance:
            nearest = live[apart.argmin()]
        else:
            nearest, founder[started], live = started, member, np.r_[live, started]
            started += 1
        source[member] = nearest
        counts[nearest] += 1
        centroids[nearest] += (point - centroids[nearest]) / counts[nearest]

    # A source too small to describe joins the nearest that is not.
    large = np.flatnonzero(counts >= min(FEWEST_RESPONSES, counts.max(initial=0)))
    for member in np.flatnonzero(~np.isin(source, large)).tolist():
        source[member] = large[distances(member, large).argmin()]
    numbers = np.full(len(responses), NONE)
    numbers[rows] = np.searchsorted(large, source)
    return numbers
