"""Finds the time zone that a header, a title or a footnote states."""

import re

import numpy as np

from afterspot.inputs.account import Account
from afterspot.inputs.cells import Grid
from afterspot.inputs.words import phrase, shown, words
from afterspot.inputs.zones import ZONE_WORDS, read_zone

_OFFSET = r"(?:utc|gmt) ?[-+] ?\d\d?(?::?\d\d)?"
# Not a title such as "Mountain Time Stories".
_REGION = r"\b(eastern|central|mountain|pacific)(?: standard| daylight)? time\b(?! (?!zone)[a-z])"
_LABEL = r"time ?zone|zeitzone"
_NAME = rf"\W*({_OFFSET}|[a-z_]+(?:/[a-z_]+)*)"
# A region goes first: "(UTC-05:00) Eastern Time" keeps daylight saving.
_IN_TITLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        _REGION,
        rf"(?:{_LABEL}){_NAME}",
        rf"\btimes (?:are |shown |listed |reported )*(?:in )?{_NAME}",
    )
]
_MOST_NOTES = 200


def _first_known(texts: list[str]) -> str | None:
    for text in texts:
        try:
            return read_zone(text if "/" in text else text.replace(" ", ""))
        except ValueError:
            continue
    return None


def _in_header(header: str) -> str | None:
    offsets = re.findall(_OFFSET, header.replace("\u2212", "-"), re.IGNORECASE)
    # A leading "Est" is an estimate.
    names = [word for word in phrase(header).removeprefix("est ").split() if word in ZONE_WORDS]
    names = [name for name in names if ZONE_WORDS[name] != "UTC"] + offsets + names
    regions = re.findall(r"[A-Za-z]+/[A-Za-z_/]+", header)
    # Snowplow's timestamps are always UTC.
    return _first_known(regions + names + ["utc"] * ("tstamp" in words(header)))


def _in_title(title: str) -> str | None:
    title = re.sub(r"(?i)\b(program\w*|show|advertiser):[^|]*", "", title)
    return _first_known([name for pattern in _IN_TITLES for name in pattern.findall(title)])


def _in_notes(sheet: Grid) -> str | None:
    """Return the zone of the sheet's footnotes, if they name just one."""
    rows = np.flatnonzero(sheet.filled_counts == 1)[-_MOST_NOTES:]
    named = {_in_title("".join(sheet.row(position))) for position in rows.tolist()} - {None}
    return named.pop() if len(named) == 1 else None


def stated_zone(header: str, titles: list[str], sheet: Grid, account: Account) -> str | None:
    zone = _in_header(header) or next(filter(None, map(_in_title, titles)), _in_notes(sheet))
    if zone:
        name = f"UTC{int(zone) / 3600:+g}" if zone[0] in "+-" else zone
        account.note(f"Times are in {name}, as its header or title says.")
    elif unknown := [title for title in titles if re.search(_LABEL, title, re.IGNORECASE)]:
        account.note(f"{shown(unknown[0])} names no zone that is known. Check `timezone`.")
    return zone
