"""Counts once an airing that two logs both hold, and applies corrected logs."""

from bisect import bisect_left, bisect_right
from typing import Any

import pyarrow as pa

from afterspot.errors import InputError
from afterspot.inputs.aliases import header_key
from afterspot.inputs.overlaps import replaces
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.words import name_key, words

Airing = dict[str, Any]
# Two systems can log one airing a few seconds apart, and no spot is shorter than this.
_SAME_AIRING_S = 5
_NEIGHBOURHOOD_S = 60
_FEEDS = ("feed", "zone", "syscode")


def is_schedule(part: Part) -> bool:
    layout = part.reading.layout
    return layout.schedule is not None and layout.schedule == layout.columns.get("aired_at")


def _airings(store: Store, part: Part, zone: str) -> list[Airing]:
    query = (
        f"select *, epoch(aired_at) as at_s, timezone('{zone}', aired_at)::date as aired_on "
        f"from ({part.query}) order by aired_at, source_row"
    )
    return store.connection.sql(query).to_arrow_table().to_pylist()


def _are_other_feeds(old: Airing, new: Airing) -> bool:
    """One network can air at one clock time on two feeds, or in two cable zones."""
    first, second = (
        {
            key: name_key(value)
            for h, value in airing["attributes"]
            if (key := header_key(h)) in _FEEDS
        }
        for airing in (old, new)
    )
    return any(first[key] != second[key] for key in first.keys() & second.keys())


def _can_be_one(old: Airing, new: Airing, markets_known: bool) -> bool:
    is_rough = old["time_precision_s"] != new["time_precision_s"]
    return (
        (old["brand"], old["station"]) == (new["brand"], new["station"])
        and (old["market"] == new["market"] or not markets_known)
        and not _are_other_feeds(old, new)
        and abs(old["at_s"] - new["at_s"]) < (_NEIGHBOURHOOD_S if is_rough else _SAME_AIRING_S)
    )


def _match(olds: list[Airing], news: list[Airing]) -> list[tuple[Airing, Airing]]:
    """Pair airings one to one, the closest in time first."""
    markets_known = all(any(airing["market"] for airing in log) for log in (olds, news))
    times = [old["at_s"] for old in olds]
    options = [
        (abs(olds[i]["at_s"] - new["at_s"]), olds[i]["creative"] != new["creative"], i, j)
        for j, new in enumerate(news)
        for i in range(
            bisect_left(times, new["at_s"] - _NEIGHBOURHOOD_S),
            bisect_right(times, new["at_s"] + _NEIGHBOURHOOD_S),
        )
        if _can_be_one(olds[i], new, markets_known)
    ]
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for _, _, i, j in sorted(options):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return [(olds[i], news[j]) for i, j in pairs.items()]


def _covered(olds: list[Airing], later: Part, news: list[Airing]) -> list[Airing]:
    """Return the earlier airings of the stations and days that a corrected log covers."""
    days: dict[tuple[str, ...], list[Any]] = {}
    for new in news:
        days.setdefault((new["brand"], new["station"], new["market"]), []).append(new["aired_on"])
    aired = {new["station"] for new in news}
    for key in {(old["brand"], old["station"], old["market"]) for old in olds}:
        # Rows that did not air name no brand or market, so they follow those that did.
        if key in days or key[1] not in aired:
            missed = [on for name, on in later.reading.missed_days if name == name_key(key[1])]
            days[key] = days.get(key, []) + missed
    spans = {key: (min(own), max(own)) for key, own in days.items() if own}
    return [
        old
        for old in olds
        if (span := spans.get((old["brand"], old["station"], old["market"])))
        and span[0] <= old["aired_on"] <= span[1]
    ]


def _settle(earlier: Part, olds: list[Airing], later: Part, news: list[Airing]) -> list[Airing]:
    """Return the earlier log's airings that still stand."""
    gone: dict[int, str] = {}
    for old, new in _match(olds, news):
        differs = None not in (old["cost"], new["cost"]) and old["cost"] != new["cost"]
        gone[old["source_row"]] = f"also in {later.name}" + ", whose other cost is used" * differs
        new.update({name: value for name, value in old.items() if new[name] is None})
        if old["time_precision_s"] < new["time_precision_s"]:
            new.update({name: old[name] for name in ("aired_at", "at_s", "time_precision_s")})
    if replaces(later):
        covered = _covered(olds, later, news)
        is_same_log = gone or set(words(earlier.name)) <= set(words(later.name))
        is_doubtful = len(covered) > 2 * len(news) or (covered and not is_same_log)
        if later.reading.options.overlap is None and is_doubtful:
            raise InputError(
                f"{later.name} is named as a correction, but its {len(news)} airings may not "
                f"stand for the {len(covered)} that {earlier.name} has on the same days. "
                "Under inputs.spots.files in afterspot.yml, "
                "set its `overlap`: `replace` if it is the whole log for its days, or else `match`."
            )
        gone |= {old["source_row"]: f"replaced by {later.name}" for old in covered}
    elif is_schedule(earlier) and not is_schedule(later) and not later.reading.options.overlap:
        planned = [old for old in _covered(olds, later, news) if old["source_row"] not in gone]
        if planned and not earlier.reading.options.overlap:
            raise InputError(
                f"{earlier.name} has only scheduled times, on days for which {later.name} has "
                "aired ones, so spots may count twice. Under inputs.spots.files in afterspot.yml, "
                "set the latter's `overlap`: `replace` if it is the whole log for its days, or "
                "else `match`."
            )
    for row, reason in gone.items():
        earlier.account.leave_out([row], "duplicate", reason)
    news.sort(key=lambda airing: airing["at_s"])
    return [old for old in olds if old["source_row"] not in gone]


def drop_repeated_airings(store: Store, parts: list[Part], zone: str) -> None:
    """`parts` run from earliest to latest. The later row is kept, with the gaps filled."""
    if len(parts) < 2:
        return
    logs = [_airings(store, part, zone) for part in parts]
    stations = [{airing["station"] for airing in log} for log in logs]
    changed = set()
    for j, later in enumerate(parts):
        for i, earlier in enumerate(parts[:j]):
            is_added = "add" in (earlier.reading.options.overlap, later.reading.options.overlap)
            if (stations[i] & stations[j] or replaces(later)) and not is_added:
                standing = _settle(earlier, logs[i], later, logs[j])
                changed |= {i, j} if len(standing) < len(logs[i]) else set()
                logs[i] = standing
    for index in sorted(changed):
        part = parts[index]
        schema = store.connection.sql(f"from ({part.query}) limit 0").to_arrow_table().schema
        part.query = f"from {store.keep(pa.Table.from_pylist(logs[index], schema))}"
        part.take_census(store)
