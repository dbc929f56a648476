"""Walks every response-airing pair without storing the pairs."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from afterspot.attribution.arrays import Floats, Ints
from afterspot.parallel import map_tasks

PAIRS_PER_CHUNK = 2_000_000
MOST_CHUNKS = 8
BY_RESPONSE = ("pull", "rate", "by_place")
SUMMED = ("credit", "credit_square", "people")


class ResponseTerms(NamedTuple):
    latest_s: Ints
    first: Ints
    stop: Ints
    key: Ints  # negative unless only the key's airings can be the cause
    market: Ints
    place_odds: Floats  # columns: for a national airing, one in its market, one elsewhere
    person: Floats
    fold: Ints  # which copy of the stations' leanings scores it; negative for none
    revenue: Floats
    weight: Floats
    background: Floats
    last_rate: Floats  # its whole rate, as of the last walk


class AiringTerms(NamedTuple):
    aired_s: Ints
    form: Ints
    key: Ints
    market: Ints
    station: Ints
    size: Floats
    own_pull: Floats  # the part of `size` that one credited response accounts for
    groups: Ints  # a column of distinct codes for each dimension


class Tallies(NamedTuple):
    pull: Floats
    rate: Floats
    by_place: Floats
    best: Ints
    best_share: Floats
    credit: Floats
    credit_square: Floats
    credit_doubt: Floats  # sums of each share times the response's background share
    revenue: Floats
    group_square: Floats  # sums of each response's squared share in the group
    people: Floats  # fold by station: credit, then credit times each demographic
    listed_count: Ints
    listed_airing: np.ndarray
    listed_share: Floats


def walk(responses: ResponseTerms, out: Tallies, *model: Any) -> None:
    """Run `_walk` on all cores. The chunks follow the data alone, so the sums do too."""
    pairs = (responses.stop - responses.first).clip(0).sum()
    chunks = 1 if len(out.listed_share) else min(pairs // PAIRS_PER_CHUNK + 1, MOST_CHUNKS)
    if chunks == 1:
        _walk(responses, out, *model)
        return

    def walk_chunk(rows: slice) -> Tallies:
        part = out._replace(
            **{name: getattr(out, name)[rows] for name in BY_RESPONSE},
            **{name: np.zeros_like(getattr(out, name)) for name in SUMMED},
        )
        _walk(ResponseTerms._make(column[rows] for column in responses), part, *model)
        return part

    edges = np.linspace(0, len(out.rate), chunks + 1).astype(np.int64)
    for part in map_tasks(walk_chunk, map(slice, edges, edges[1:])):
        for name in SUMMED:
            getattr(out, name)[:] += getattr(part, name)


@njit(nogil=True, cache=True, error_model="numpy")
def _walk(
    responses: ResponseTerms,
    out: Tallies,
    airings: AiringTerms,
    position: Floats,
    curve: Floats,
    leanings: Floats,
    listing_floor: float,
) -> None:
    """Share each response among its candidates and the background, and add up the shares.

    If `out` has room for a list, the walk is the last: shares of at least `listing_floor` are
    listed, and the tallies that only the marts need are made.
    """
    aired_s, form, key, market, station, size, own_pull, groups = airings
    person, pull, by_place, people = responses.person, out.pull, out.by_place, out.people
    found, rates = np.zeros(len(aired_s), np.int64), np.zeros(len(aired_s))
    in_group = np.zeros(len(out.group_square))
    listed = 0
    for i in range(len(responses.latest_s)):
        fold, weight, own_key = responses.fold[i], responses.weight[i], responses.key[i]
        total, count = responses.background[i], 0
        own_share = weight / responses.last_rate[i]
        for a in range(responses.first[i], responses.stop[i]):
            lag = responses.latest_s[i] - aired_s[a]
            if (own_key >= 0 and own_key != key[a]) or lag >= position.shape[1]:
                continue
            place = position[form[a], lag]
            if place < 0:
                continue
            kind = (market[a] >= 0) * (1 + (market[a] != responses.market[i]))
            odds = responses.place_odds[i, kind]
            if fold >= 0:
                log_odds = leanings[fold, station[a], 0]
                for j in range(person.shape[1]):
                    log_odds += leanings[fold, station[a], j + 1] * person[i, j]
                odds *= np.exp(log_odds)
            knot = int(place)
            beyond = place - knot
            height = curve[knot] * (1 - beyond) + curve[knot + 1] * beyond
            # A response must not vouch for itself, so its own credit leaves the airing's size.
            drawn = size[a] * odds / (1 + own_pull[a] * odds * height * own_share)
            pull[i, knot] += drawn * (1 - beyond)
            pull[i, knot + 1] += drawn * beyond
            by_place[i, kind] += drawn * height
            found[count], rates[count] = a, drawn * height
            total += drawn * height
            count += 1
        out.rate[i] = total
        if total == 0:
            continue
        scale, usual = weight / total, responses.background[i] / total
        for candidate in range(count):
            a, share = found[candidate], rates[candidate] * scale
            out.credit[a] += share
            out.credit_square[a] += share * share
            if fold >= 0:
                people[fold, station[a], 0] += share
                for j in range(person.shape[1]):
                    people[fold, station[a], j + 1] += share * person[i, j]
        if not len(out.listed_share):
            continue
        for candidate in range(count):
            a, share = found[candidate], rates[candidate] * scale
            out.credit_doubt[a] += share * usual
            out.revenue[a] += share * responses.revenue[i]
            if share > out.best_share[i]:
                out.best[i], out.best_share[i] = a, share
            if share >= listing_floor:
                out.listed_airing[listed], out.listed_share[listed] = a, share
                out.listed_count[i] += 1
                listed += 1
            for column in range(groups.shape[1]):
                group = groups[a, column]
                out.group_square[group] += share * (share + 2 * in_group[group])
                in_group[group] += share
        for candidate in range(count):
            for column in range(groups.shape[1]):
                in_group[groups[found[candidate], column]] = 0.0
