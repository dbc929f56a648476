"""Fits one brand's responses as a mixture of airings, background and unknown sources."""

from dataclasses import dataclass

import numpy as np

from afterspot.attribution.arrays import (
    NONE,
    Airings,
    Flags,
    Floats,
    Ints,
    Options,
    Responses,
    sum_by,
)
from afterspot.attribution.lags import lag_basis
from afterspot.attribution.sizes import Sizes
from afterspot.attribution.streams import Kind, Stream
from afterspot.attribution.timeline import Timeline, cover
from afterspot.attribution.unknown import (
    GLARING,
    THOROUGH,
    Bursts,
    Search,
    find_bursts,
    group_by_vigilance,
)

FIRST_STEPS = 8
# Rounds on the rates and sizes, then on the demographics. Much data leaves less to settle.
ROUNDS = (14, 5)
ROUNDS_FOR_MANY = (9, 3)
MANY_PAIRS = 30_000_000
SCAN_ROUNDS = (2, 6, 10)
# Bursts with this share of the responses may have misled the first fit, even into seeing TV.
RESTART_SHARE = 0.003
MOST_CHANNELS = 4
FEWEST_IN_CHANNEL = 500
FEWEST_FOR_A_CURVE = 50
# The log Bayes factor that TV must bring before a channel is credited to it at all.
LEAST_GAIN = 2.0
# Past this many pairs, only shares of at least the floor are listed one by one.
MOST_LISTED = 5_000_000
LISTING_FLOOR = 0.02


@dataclass(frozen=True)
class Fit:
    streams: list[Stream]
    sizes: Sizes
    unknown_share: Floats
    unknown_source: Ints
    is_key_ignored: Flags


def fit_brand(airings: Airings, responses: Responses, options: Options) -> Fit:
    timeline = cover(responses.latest_s, int(responses.grain_s.max()), options.timezone)
    basis = lag_basis(airings, options)
    is_key_ignored = _has_leaked_key(airings, responses, timeline, options)
    streams = [
        Stream(kind, rows, responses, airings, basis, timeline)
        for kind, rows in _divide(responses, is_key_ignored)
        if len(rows)
    ]
    candidates = (responses.stop - responses.first).clip(0)
    rounds, person_rounds = ROUNDS if candidates.sum() < MANY_PAIRS else ROUNDS_FOR_MANY
    sizes = Sizes(airings)
    _start(streams, sizes)
    bursts = _set_bursts_aside(responses, streams, sizes, GLARING)
    if (bursts.share + bursts.swell + bursts.outsize).mean() > RESTART_SHARE:
        _start(streams, sizes)
    for number in range(rounds):
        _improve(streams, sizes, number)
        if number in SCAN_ROUNDS:
            bursts = _set_bursts_aside(responses, streams, sizes, THOROUGH)

    # Who responds varies with the hour for many reasons, so demographics only help to say which
    # responses came from which airing. They have no say in the rates.
    for stream in streams:
        for _ in range(person_rounds if len(stream.people.rows) and stream.rates.has_tv else 0):
            stream.share_out(sizes, by_person=True)
            stream.learn_people()
    floor = 0.0 if candidates.sum() <= MOST_LISTED else LISTING_FLOOR
    room = np.minimum(candidates, round(1 / floor)) if floor else candidates
    for stream in streams:
        stream.share_out(sizes, by_person=True, listing=(room[stream.rows].sum(), floor))
    sources = group_by_vigilance(responses, bursts, options.vigilance)
    return Fit(streams, sizes, bursts.share, sources, is_key_ignored)


def _has_leaked_key(
    airings: Airings, responses: Responses, timeline: Timeline, options: Options
) -> Flags:
    """Flag the responses of a key that is used nearly as much off the air, like a posted coupon."""
    count = airings.key.max(initial=0) + 1
    order = np.lexsort((airings.aired_s, airings.key))
    order = order[airings.key[order] != NONE]
    key, aired_s = airings.key[order], airings.aired_s[order]
    until_next = np.where(np.diff(key, append=NONE) == 0, np.diff(aired_s, append=0), np.inf)
    open_s = np.minimum(until_next, options.max_lag_s + airings.long_form_s[order])
    starts_s, ends_s = timeline.span_after(aired_s)
    open_s *= (aired_s >= starts_s) & (aired_s < ends_s)
    closed_share = 1 - sum_by(key, open_s, count) / (len(timeline.cells_s) * timeline.cell_s)
    has_key = responses.key != NONE
    used = np.bincount(responses.key[has_key], minlength=count)
    off_air = np.bincount(responses.key[has_key & ~responses.is_on_air], minlength=count)
    has_leaked = (off_air >= 20) & (off_air > used * closed_share / 2)
    return np.asarray(has_key & has_leaked[responses.key])


def _divide(responses: Responses, is_key_ignored: Flags) -> list[tuple[Kind, Ints]]:
    """Channels differ in rhythm and in how they answer TV, so each large one is fitted apart."""
    is_keyed = (responses.key != NONE) & ~is_key_ignored
    unkeyed = np.flatnonzero(~is_keyed)
    channel = responses.channel[unkeyed] + 1
    counts = np.bincount(channel, minlength=1)
    largest = np.argsort(-counts, kind="stable")[:MOST_CHANNELS]
    large = largest[counts[largest] >= FEWEST_IN_CHANNEL]
    is_small = ~np.isin(channel, large)
    channel[is_small] = NONE if is_small.sum() >= FEWEST_IN_CHANNEL else largest[0]
    streams: list[tuple[Kind, Ints]] = [("keyed", np.flatnonzero(is_keyed & responses.is_on_air))]
    streams += [("unkeyed", unkeyed[channel == code]) for code in np.unique(channel)]
    return [*streams, ("off_air", np.flatnonzero(is_keyed & ~responses.is_on_air))]


def _start(streams: list[Stream], sizes: Sizes) -> None:
    """Fit each stream on the sizes that the log suggests, and drop TV where it explains nothing."""
    keyed_curve = None
    for stream in streams:
        if stream.kind == "keyed":
            _settle(stream, sizes, None, with_tv=True)
            keyed_curve = stream.rates.curve if len(stream.rows) >= FEWEST_FOR_A_CURVE else None
            continue
        without_tv = _settle(stream, sizes, None, with_tv=False)
        background_alone = stream.rates
        if stream.kind == "unkeyed":
            with_tv = _settle(stream, sizes, keyed_curve, with_tv=True)
            if with_tv - without_tv < LEAST_GAIN:
                stream.undetected_tv = stream.rates.tv_total(stream.evidence(sizes))
                stream.rates = background_alone
                stream.share_out(sizes)


def _set_bursts_aside(
    responses: Responses, streams: list[Stream], sizes: Sizes, search: Search
) -> Bursts:
    bursts = find_bursts(responses, streams, sizes, search)
    for stream in streams:
        stream.weight = 1 - (bursts.share + bursts.swell)[stream.rows]
    return bursts


def _settle(stream: Stream, sizes: Sizes, keyed_curve: Floats | None, with_tv: bool) -> float:
    stream.start(sizes, keyed_curve, with_tv)
    stream.share_out(sizes)
    evidence = stream.evidence(sizes)
    for _ in range(FIRST_STEPS):
        stream.rates.improve(evidence)
    return stream.rates.log_evidence(evidence)


def _improve(streams: list[Stream], sizes: Sizes, number: int) -> None:
    for stream in streams:
        if number == 0 or stream.rates.has_tv or stream.weight.min() < 1:
            stream.share_out(sizes)
            stream.rates.improve(stream.evidence(sizes))
            stream.places.improve(stream.background, stream.by_place)
        if number % 4 == 0 and stream.rates.has_tv:
            stream.leave_out()
    credit = np.sum([stream.tallies.credit for stream in streams], axis=0)
    square = np.sum([stream.tallies.credit_square for stream in streams], axis=0)
    reach = np.sum([stream.reach for stream in streams], axis=0)
    purity = (sum(stream.tv @ stream.tv for stream in streams) + 1) / (credit.sum() + 1)
    sizes.improve(credit, square, reach, float(purity))
