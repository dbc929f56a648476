"""Turns clock times into instants. Times are microseconds since 1970.

A clock time that happens twice is its first occurrence. One that is skipped keeps the offset from
before the change, so 02:30 becomes 03:30.
"""

import re
from bisect import bisect_left
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from afterspot.inputs.words import phrase

SECOND = 1_000_000
DAY = 86_400 * SECOND
FIRST_YEAR, LAST_YEAR = 1990, 2099
EARLIEST = int(datetime(FIRST_YEAR, 1, 1, tzinfo=UTC).timestamp()) * SECOND
LATEST = int(datetime(LAST_YEAR + 1, 1, 1, tzinfo=UTC).timestamp()) * SECOND

# People write EST all year, so each abbreviation means its region's clock.
_NAMES = {
    "UTC": "utc gmt z",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/Berlin": "cet cest mez mesz",
    "Europe/London": "bst",
    "Europe/Istanbul": "tsi",
}
ZONE_WORDS = {word: zone for zone, names in _NAMES.items() for word in names.split()}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?")


@cache
def _region_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() if "/" in name}


def read_zone(text: str) -> str:
    """Return a region's name, or a fixed offset in seconds as text."""
    text = text.lower().strip(" ()[]")
    if found := _OFFSET.fullmatch(text):
        seconds = int(found[2]) * 3600 + int(found[3] or 0) * 60
        return f"{found[1]}{seconds}"
    word = re.sub(r"( standard| daylight)?( time)?$", "", phrase(text))
    if zone := ZONE_WORDS.get(word) or ("/" in text and _region_names().get(text)):
        return zone
    raise ValueError("has no time zone that is known. Use an offset such as -05:00")


@cache
def _changes(zone: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the clock times from which each new offset holds, and every offset in turn."""
    if zone == "UTC" or zone[0] in "+-":
        return np.array([], np.int64), np.array([0 if zone == "UTC" else int(zone) * SECOND])
    region = ZoneInfo(zone)

    def offset_s(moment_s: int) -> int:
        offset = datetime.fromtimestamp(moment_s, region).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    week_s = 7 * 86_400
    starts, offsets = [], [offset_s(EARLIEST // SECOND)]
    for end in range(EARLIEST // SECOND, LATEST // SECOND, week_s):
        if (after := offset_s(end)) != offsets[-1]:
            week = range(end - week_s, end + 1, 60)
            change = week[bisect_left(week, True, key=lambda s: offset_s(s) != offsets[-1])]
            starts.append(change + max(after, offsets[-1]))
            offsets.append(after)
    return np.array(starts, np.int64) * SECOND, np.array(offsets, np.int64) * SECOND


def to_utc(clock_times: np.ndarray, zone: str) -> np.ndarray:
    starts, offsets = _changes(zone)
    return clock_times - offsets[np.searchsorted(starts, clock_times, side="right")]


def in_changed_hour(clock_times: np.ndarray, zone: str) -> np.ndarray:
    """Say which clock times happened twice or never."""
    starts, offsets = _changes(zone)
    edges = np.column_stack([starts - np.abs(np.diff(offsets)), starts]).ravel()
    return np.searchsorted(edges, clock_times, side="right") % 2 == 1


def repeated_hours(zone: str) -> list[tuple[int, int]]:
    """Return each instant at which the clocks went back, and by how much."""
    starts, offsets = _changes(zone)
    changes = zip(starts.tolist(), offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
    return [(start - before, before - after) for start, before, after in changes if after < before]


def to_second_occurrence(instants: np.ndarray, zone: str) -> np.ndarray:
    """Move the instants whose clock time happens again to that later time."""
    for change, shift in repeated_hours(zone):
        instants = instants + shift * ((change - shift <= instants) & (instants < change))
    return instants


def offset_sql(clock_time: str, zone: str, first: int = EARLIEST, last: int = LATEST) -> str:
    """Return `to_utc`'s offset as a binary search in SQL, several times faster than ICU's.

    It holds for clock times from `first` to `last`.
    """
    starts, offsets = _changes(zone)

    def between(low: int, high: int) -> str:
        if low == high:
            return f"{offsets[low]}::bigint"
        middle = (low + high) // 2
        before, after = between(low, middle), between(middle + 1, high)
        return f"case when {clock_time} < {starts[middle]} then {before} else {after} end"

    return between(*np.searchsorted(starts, [first, last], side="right"))
