"""Reads one date or one clock time, as microseconds.

Each reader raises `ValueError` with the cause and the fix.
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from afterspot.inputs.settings import DateOrder
from afterspot.inputs.words import folded, words
from afterspot.inputs.zones import DAY, EARLIEST, FIRST_YEAR, LAST_YEAR, LATEST, SECOND, read_zone


def _numbered(names: str, first: int) -> dict[str, int]:
    groups = enumerate(names.split(","), first)
    return {name: number for number, group in groups for name in group.split()}


MONTHS = _numbered(
    "jan january januar janner ocak oca, feb february februar subat sub,"
    "mar march marz maerz mrz mart, apr april nisan nis, may mai mayis,"
    "jun june juni haziran haz, jul july juli temmuz tem, aug august agustos agu,"
    "sep sept september eylul eyl, oct october okt oktober ekim eki, nov november kasim kas,"
    "dec december dez dezember aralik ara",
    first=1,
)
WEEKDAYS = _numbered(
    "m mo mon monday montag pzt pazartesi, tu tue tues tuesday di dienstag sal sali,"
    "w we wed wednesday mi mittwoch car carsamba,"
    "th thu thur thurs thursday do donnerstag per persembe, f fr fri friday freitag cum cuma,"
    "sa sat saturday samstag cmt cumartesi, su sun sunday so sonntag paz pazar",
    first=0,
)

# Parts a cell into its date and its clock time. RE2 and Python both read it.
DATE_AND_CLOCK = (
    r"(?i)^(?:(?P<date>.*?\d\.?)(?:[\s,_@-]+(?:at |um )?|T))??"
    r"(?P<clock>\d{1,2}:\d\d.*|\d{1,6} ?[apx]\.?m?\.?|\d{1,2}[.h]\d\d(?:\.\d\d)? Uhr)$"
)
_CLOCK = re.compile(
    r"(?:(?P<hour>\d\d?)[:.h](?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+)|[:;]\d\d)?)?|(?P<packed>\d{1,6})(?:\.0+)?)"
    r" ?(?:(?P<half>[apx])\.? ?m?\.?(?![a-z])|(?P<noon>n|noon|m|mid|midnight)\b|uhr|h\b)?"
    r" ?(?P<zone>.*)"
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[t _]?(\d\d(?:\d\d){0,2})(z|[-+]\d{4})?)?")
_SERIAL_OF_1970 = 25569
_NOT_A_DATE = "is not a date. Write it as 2026-03-31"
_NOT_A_CLOCK = "is not a time of day. Write it as 18:27:36 or 6:27:36 PM"


class Moment(NamedTuple):
    micros: int
    has_clock: bool = True
    zone: str | None = None


def attempt(read: Callable[..., Moment], *arguments: object) -> Moment | None:
    try:
        return read(*arguments)
    except ValueError:
        return None


def read_clock(text: str, packed_with_seconds: bool = False, is_dotted: bool = False) -> Moment:
    """Read a time of day. XM and hours from 24 on give more than a day.

    The flags say what the column shows: that 1530 is 00:15:30, and that 0.15 is 00:15.
    """
    text = folded(text).strip()
    text = {"noon": "12n", "midnight": "12m"}.get(text, text)
    if not is_dotted and re.fullmatch(r"[01]?[.,]\d+|\d\.\d+e-\d+", text):
        # A spreadsheet's part of a day. Its clock shows nothing of the whole days.
        return Moment(round(float(text.replace(",", ".")) % 1 * 86_400) * SECOND)
    found = _CLOCK.fullmatch(text)
    if not found:
        raise ValueError(_NOT_A_CLOCK)
    parts = found["hour"], found["minute"], found["second"]
    if packed := found["packed"]:
        if len(packed) <= 2 and (found["half"] or found["noon"] or "uhr" in text):
            packed += "00"
        packed = packed.zfill(6) if len(packed) > 4 or packed_with_seconds else packed.zfill(4)
        parts = packed[:2], packed[2:4], packed[4:]
    hour, minute, second = (int(part or 0) for part in parts)
    half = found["half"] or (found["noon"] and ("p" if found["noon"][0] == "n" else "a"))
    if minute > 59 or second > 59 or hour > 35 or (found["noon"] and hour != 12):
        raise ValueError(_NOT_A_CLOCK)
    if half and hour <= 12:
        hour = hour % 12 + {"a": 0, "p": 12, "x": 24}[half]
    elif half and (half != "p" or hour > 23):
        raise ValueError(_NOT_A_CLOCK)
    try:
        zone = read_zone(found["zone"]) if found["zone"] else None
    except ValueError:
        raise ValueError(_NOT_A_CLOCK) from None
    fraction = int((found["fraction"] or "").ljust(6, "0")[:6])
    return Moment((hour * 3600 + minute * 60 + second) * SECOND + fraction, zone=zone)


def read_date(text: str, order: DateOrder | None) -> Moment:
    """Read a date, or a number that holds a whole instant."""
    text = folded(text).strip()
    moment = _read_numeric(re.sub(r"^(\d+)\.0+$", r"\1", text)) or _read_calendar(text, order)
    if not EARLIEST <= moment.micros < LATEST:
        raise ValueError(f"is not between {FIRST_YEAR} and {LAST_YEAR}. Correct the year")
    return moment


def _read_numeric(text: str) -> Moment | None:
    if found := _COMPACT.fullmatch(text):
        day = _day(*map(int, found.groups()[:3]))
        if not found[4]:
            return day
        clock = read_clock(found[4].ljust(6, "0") + (found[5] or ""))
        return clock._replace(micros=day.micros + clock.micros)
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", ".")) - _SERIAL_OF_1970
        return Moment(round(days * 86_400) * SECOND, has_clock=not text.isdigit())
    if found := re.fullmatch(r"\d[.,](\d+)e\+?(\d\d?)", text):
        if len(found[1]) < 7:
            raise ValueError("was rounded by a spreadsheet. Export the file again, unopened")
        return _read_numeric(f"{Decimal(text.replace(',', '.')):f}")
    if found := re.fullmatch(r"(\d{9,19})(\.\d+)?", text):
        per_second = 1000 ** ((len(found[1]) - 8) // 3)
        return Moment(int(Decimal(text) * SECOND / per_second), zone="UTC")
    return None


def _read_calendar(text: str, order: DateOrder | None) -> Moment:
    if re.fullmatch(r"\d{6}", text):
        if order is None:
            raise ValueError("does not show the order of its parts. Set `date_order` for this file")
        text = f"{text[:2]}/{text[2:4]}/{text[4:]}"
    tokens = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", " ".join(words(text))))
    numbers = [token for token in tokens if token.isdigit()]
    names = [token for token in tokens if not token.isdigit() and token not in WEEKDAYS]
    if len(names) > 1 or (names and names[0] not in MONTHS) or ":" in text:
        raise ValueError(_NOT_A_DATE)
    if len(numbers) + len(names) != 3 or any(len(number) > 4 for number in numbers):
        lacks_year = len(numbers) + len(names) == 2 and all(len(part) < 3 for part in numbers)
        raise ValueError("has no year. Write it as 2026-03-31" if lacks_year else _NOT_A_DATE)
    is_year_first = len(numbers[0]) == 4 or (order == "year_first" and len(numbers[-1]) < 4)
    year = numbers.pop(0 if is_year_first else -1)
    if len(year) not in (2, 4):
        raise ValueError(_NOT_A_DATE)
    first, second = (MONTHS[names[0]], int(numbers[0])) if names else map(int, numbers)
    if not names and not is_year_first:
        if order is None and first != second and max(first, second) <= 12:
            raise ValueError(
                "could have the day or the month first, and nothing in the file says which. "
                "Set `date_order` to day_first or month_first for this file"
            )
        if order == "day_first" or (order is None and first > 12):
            first, second = second, first
    century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
    return _day(century + int(year), first, second)


def _day(year: int, month: int, day: int) -> Moment:
    try:
        return Moment((date(year, month, day) - date(1970, 1, 1)).days * DAY, has_clock=False)
    except ValueError:
        raise ValueError("is no day of the calendar. Correct it, or set `date_order`") from None


def weekday_of(micros: int) -> int:
    """Monday is 0."""
    return (micros // DAY + 3) % 7
