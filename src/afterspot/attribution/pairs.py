"""Walks every response-airing pair without storing the pairs."""

from typing import NamedTuple

import numpy as np
from numba import njit

from afterspot.attribution.arrays import Floats, Ints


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


@njit(nogil=True, cache=True)
def walk(
    responses: ResponseTerms,
    airings: AiringTerms,
    position: Floats,
    curve: Floats,
    leanings: Floats,
    listing_floor: float,
    out: Tallies,
) -> None:
    """Share each response among its candidates and the background, and add up the shares.

    Shares of at least `listing_floor` are listed, and groups tallied, only if there is room.
    """
    rates = np.zeros(len(airings.aired_s))
    in_group = np.zeros(len(out.group_square))
    traits = responses.person.shape[1]
    listed = 0
    for i in range(len(responses.latest_s)):
        fold = responses.fold[i]
        total = responses.background[i]
        for a in range(responses.first[i], responses.stop[i]):
            rates[a] = 0.0
            lag = responses.latest_s[i] - airings.aired_s[a]
            if lag >= position.shape[1] or (
                responses.key[i] >= 0 and responses.key[i] != airings.key[a]
            ):
                continue
            place = position[airings.form[a], lag]
            if place < 0:
                continue
            kind = 0
            if airings.market[a] >= 0:
                kind = 1 if airings.market[a] == responses.market[i] else 2
            odds = responses.place_odds[i, kind]
            if fold >= 0:
                log_odds = leanings[fold, airings.station[a], 0]
                for j in range(traits):
                    log_odds += leanings[fold, airings.station[a], j + 1] * responses.person[i, j]
                odds *= np.exp(log_odds)
            knot = int(place)
            beyond = place - knot
            height = curve[knot] * (1 - beyond) + curve[knot + 1] * beyond
            # A response must not vouch for itself, so its own credit leaves the airing's size.
            own = airings.own_pull[a] * responses.weight[i] * odds * height
            size = airings.size[a] * odds / (1 + own / responses.last_rate[i])
            out.pull[i, knot] += size * (1 - beyond)
            out.pull[i, knot + 1] += size * beyond
            rates[a] = size * height
            out.by_place[i, kind] += rates[a]
            total += rates[a]
        out.rate[i] = total
        for a in range(responses.first[i], responses.stop[i]):
            if rates[a] == 0:
                continue
            share = rates[a] / total * responses.weight[i]
            out.credit[a] += share
            out.credit_square[a] += share * share
            out.credit_doubt[a] += share * responses.background[i] / total
            out.revenue[a] += share * responses.revenue[i]
            if share > out.best_share[i]:
                out.best[i] = a
                out.best_share[i] = share
            if fold >= 0:
                out.people[fold, airings.station[a], 0] += share
                for j in range(traits):
                    out.people[fold, airings.station[a], j + 1] += share * responses.person[i, j]
            if listed < len(out.listed_share) and share >= listing_floor:
                out.listed_airing[listed] = a
                out.listed_share[listed] = share
                out.listed_count[i] += 1
                listed += 1
            for column in range(airings.groups.shape[1]):
                group = airings.groups[a, column]
                out.group_square[group] += share * (share + 2 * in_group[group])
                in_group[group] += share
        for a in range(responses.first[i], responses.stop[i]):
            for column in range(airings.groups.shape[1]):
                in_group[airings.groups[a, column]] = 0.0
