"""Finds bursts that neither the background nor a logged airing explains, and groups them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import xlogy

from afterspot.attribution.arrays import DAY_S, HOUR_S, NONE, Flags, Floats, Ints, Responses, sum_by
from afterspot.attribution.sizes import Sizes
from afterspot.attribution.streams import Stream
from afterspot.attribution.timeline import Timeline

EVERYWHERE = NONE
FEWEST_RESPONSES = 5
# One unit of distance is three hours, or four standard deviations in the average demographic.
UNIT_S = 3 * HOUR_S
UNIT_SD = 4.0
ANOTHER_PLACE = 2.0
# An airing's responses start abruptly, and most of them come soon.
ONSET_S = 600
SOON_S = 1800


@dataclass(frozen=True)
class Search:
    """What counts as a burst."""

    least_ratio: float
    surprise: float  # log odds against chance, beyond the log of the number of places tried
    longest_s: int
    is_first: bool = False

    def finds(self, observed: Floats, expected: Floats) -> Flags:
        is_large = observed >= np.maximum(self.least_ratio * expected, FEWEST_RESPONSES)
        is_large[is_large] = _surprise(observed[is_large], expected[is_large]) > self.surprise
        return np.asarray(is_large)


# The first fit has seen every burst and bent to it, so it can only give up the glaring ones.
GLARING = Search(least_ratio=3.0, surprise=30.0, longest_s=2 * HOUR_S, is_first=True)
# Unless a burst doubles the rate, no response in it is more likely its than not.
THOROUGH = Search(least_ratio=2.0, surprise=6.0, longest_s=DAY_S)
ONSET = Search(least_ratio=2.5, surprise=12.0, longest_s=ONSET_S)


@dataclass(frozen=True)
class Bursts:
    """For each response: the share that a burst accounts for, and that burst's place."""

    share: Floats
    place: Ints
    outsize: Floats  # the share found to belong to a logged airing after all
    swell: Floats  # the share in a slow nationwide rise, which is background that no rate follows


class _Expectation:
    """The responses that the model expects of `streams` in each cell, in a market or overall."""

    def __init__(self, streams: list[Stream], sizes: Sizes, search: Search) -> None:
        self.streams, first = streams, streams[0]
        self.timeline, self.market = first.timeline, first.airings.market
        curve = np.sum([stream.rates.curve for stream in streams], axis=0)
        self.cells, reach = first.basis.by_cell(curve, first.airings.aired_s, self.timeline)
        self.key, self.is_keyed = first.airings.key, first.kind == "keyed"
        size = sizes.size * first.exposure.any(axis=1) if self.is_keyed else sizes.size
        self.drawn = reach * size[:, None]
        self.national = self._tv(self.market == NONE)
        self.local = self._tv(self.market != NONE)
        self.usual = [
            (stream.rates.lasting_background if search.is_first else stream.rates.background)
            * self.timeline.cell_s
            if stream.rates.has_background
            else np.zeros(len(self.timeline.cells_s))
            for stream in streams
        ]
        self.main = max(streams, key=lambda stream: stream.tv.sum()).places

    def _tv(self, airings: Flags) -> Floats:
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
        self, place: int, key: int, start: int, observed: Floats, expected: Floats
    ) -> tuple[int, float] | None:
        """Return the logged airing, and its factor, that explains these cells if made larger."""
        stop = start + len(observed)
        inside = (self.cells >= start) & (self.cells < stop) & (self.drawn > 0)
        can_reach = (self.market == place) | (place == EVERYWHERE)
        if self.is_keyed:
            # A key outweighs a market, since logs often leave a local station's market empty.
            can_reach = self.key == key
        excess = observed.sum() - expected.sum()
        by_chance = len(observed) / 2 + 2 * np.sqrt(len(observed))
        best, least_misfit = None, 1.0
        for airing in np.flatnonzero(inside.any(axis=1) & can_reach):
            cells, drawn = self.cells[airing, inside[airing]], self.drawn[airing, inside[airing]]
            # Most of an airing's responses would have to be here for it to be the cause.
            if drawn.sum() > self.drawn[airing].sum() / 2:
                factor = 1 + excess / drawn.sum()
                enlarged = expected + sum_by(cells - start, drawn, len(observed)) * (factor - 1)
                # The less an airing must grow, the less exactly its curve has to fit.
                allowed = by_chance + excess * (0.02 + 2 / factor)
                misfit = _surprise(observed, enlarged).sum() / allowed
                if misfit < least_misfit:
                    best, least_misfit = (int(airing), float(factor)), misfit
        return best


def find_bursts(
    responses: Responses, streams: list[Stream], sizes: Sizes, search: Search
) -> Bursts:
    """Scan every market and the whole country. An airing found to be outsize is enlarged."""
    count = len(responses)
    bursts = Bursts(np.zeros(count), np.full(count, EVERYWHERE), np.zeros(count), np.zeros(count))
    # A missing airing's keyed responses would otherwise pass for the last airing's drag orders.
    for is_keyed in (False, True):
        if group := [stream for stream in streams if (stream.kind == "keyed") == is_keyed]:
            _explain(bursts, responses, _Expectation(group, sizes, search), sizes, search)
    return bursts


def _explain(
    bursts: Bursts, responses: Responses, expectation: _Expectation, sizes: Sizes, search: Search
) -> None:
    timeline = expectation.timeline
    rows = np.sort(np.concatenate([stream.rows for stream in expectation.streams]))
    cell, market = timeline.cell_of(responses.latest_s[rows]), responses.market[rows]
    places = [EVERYWHERE, *np.flatnonzero(np.bincount(market[market >= 0]) >= FEWEST_RESPONSES)]
    search = replace(search, surprise=search.surprise + np.log(len(timeline.cells_s) * len(places)))
    found = []
    for place in places:
        here = cell if place == EVERYWHERE else cell[market == place]
        observed = np.bincount(here, minlength=len(timeline.cells_s)).astype(np.float64)
        expected = expectation.at(place) + 1e-9
        for surprise, start, stop in _scan(observed, expected, timeline.cell_s, search):
            is_swell = place == EVERYWHERE and _is_swell(observed, expected, start, stop, timeline)
            found.append((surprise, place, start, expected[start:stop].copy(), is_swell))

    # The clearest reading of a burst goes first, and the others see only what it leaves.
    left = np.ones(len(rows))
    for _, place, start, expected, is_swell in sorted(found, key=lambda burst: -burst[0]):
        members = np.arange(*np.searchsorted(cell, [start, start + len(expected)]))
        if place != EVERYWHERE:
            members = members[market[members] == place]
        observed = sum_by(cell[members] - start, left[members], len(expected))
        if not search.finds(observed.sum(keepdims=True), expected.sum(keepdims=True))[0]:
            continue
        key = NONE
        if expectation.is_keyed:
            # One airing shows one key, so the excess has to be that key's.
            keys = responses.key[rows[members]]
            key = int(np.bincount(keys, left[members]).argmax())
            members = members[keys == key]
            if is_swell or left[members].sum() < (observed - expected).sum() * 0.8:
                continue
        excess = (observed - expected).clip(0)
        among = sum_by(cell[members] - start, left[members], len(expected)).clip(1e-9)
        share = (excess / among).clip(max=1)[cell[members] - start] * left[members]
        left[members] -= share
        if outsize := expectation.outsize_airing(place, key, start, observed, expected):
            # Keyed responses reach their airing however small it was expected to be.
            if not expectation.is_keyed:
                sizes.enlarge(*outsize)
                bursts.outsize[rows[members]] += share
        elif is_swell:
            bursts.swell[rows[members]] += share
        else:
            bursts.place[rows[members[share > bursts.share[rows[members]]]]] = place
            bursts.share[rows[members]] += share


def _is_swell(
    observed: Floats, expected: Floats, start: int, stop: int, timeline: Timeline
) -> bool:
    """Say if a burst builds slowly and never jumps, as after news and unlike after an airing."""
    excess = (observed - expected)[start:stop]
    if excess[: SOON_S // timeline.cell_s].sum() >= excess.sum() / 2:
        return False
    width = max(ONSET.longest_s // timeline.cell_s, 1)
    cells = slice(max(start - 2 * width, 0), stop)
    seen, due = (
        np.convolve(counts[cells], np.ones(width), "valid") for counts in (observed, expected)
    )
    return not ONSET.finds(seen[width:], due[width:] + (seen - due)[:-width].clip(0)).any()


def _surprise(observed: Floats, expected: Floats) -> Floats:
    """Return the Poisson log likelihood ratio."""
    return np.asarray(xlogy(observed, observed / expected) - observed + expected)


def _scan(
    observed: Floats, expected: Floats, cell_s: int, search: Search
) -> Iterator[tuple[float, int, int]]:
    """Yield the surprise, start and stop of runs of cells that are bursts and do not overlap."""
    seen, due = np.r_[0, observed.cumsum()], np.r_[0, expected.cumsum()]
    busy = np.flatnonzero(observed)
    runs: list[tuple[float, int, int]] = []
    for width in np.unique(
        np.geomspace(1, search.longest_s // cell_s, 14).round().astype(np.int64)
    ):
        stops = np.minimum(busy + width, len(observed))
        counts, means = seen[stops] - seen[busy], (due[stops] - due[busy]).clip(1e-9)
        hits = search.finds(counts, means)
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
