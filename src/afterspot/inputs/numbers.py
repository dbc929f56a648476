"""Reads numbers, money and lengths. Each reader raises `ValueError` with the cause and the fix."""

import math
import re
from collections.abc import Iterable

from afterspot.inputs.words import MISSING_NUMBER, folded

_CURRENCIES = {
    "USD": "$ us$",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "BRL": "r$",
    "EUR": "€ euro",
    "GBP": "£",
    "TRY": "₺ tl",
    "JPY": "¥",
    "INR": "₹",
}
_CODES = {sign: code for code, signs in _CURRENCIES.items() for sign in signs.split()}
_CURRENCY = r"(?:us|ca?|au?|nz|r)?\$|[€£₺¥₹]|usd|euro?|gbp|try|tl|chf|cad|aud"
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<prefix>{_CURRENCY})? ?(?P<between>[-+(]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:\.|[.,]--?)?(?P<exponent>e[-+]?\d{1,3})? ?"
    rf"(?P<scale>k|m|mm|mio\.?|tsd\.?)? ?(?P<suffix>{_CURRENCY}|%)? ?(?P<after>[-)]?)"
    rf"(?: ?(?:{_CURRENCY}))?"
)
_SCALES = {"k": 1e3, "tsd": 1e3, "m": 1e6, "mm": 1e6, "mio": 1e6}
_BARE = re.compile(r"[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}(?P<mark>[.,' ])(?:\d{2,3}(?P=mark))*\d{3}")
_FREE = re.compile(
    rf"n/?c|no charge|free|bonus|gratis|kostenlos|freispot|bedelsiz|(?:{_CURRENCY}) ?-+"
    rf"|-+ ?(?:{_CURRENCY})"
)
_LENGTH = re.compile(
    r"(?:(?P<minutes>\d+(?:[.,]\d+)?) ?(?:m|mins?|minutes?|minuten?|dk|dakika|')\.? ?)?"
    r"(?::?(?P<seconds>\d+(?:[.,]\d+)?) ?"
    r"(?:s|ss|secs?|seconds?|sek|sekunden?|sn|saniye|\"|''|\u201d|\u2032\u2032)?\.?)?"
)
_LENGTH_AS_CLOCK = re.compile(r"(\d*):(\d\d?)(?::(\d\d))?(?:[:;]\d\d|\.\d+)?(?: ?(?:s|secs?|min))?")
_SHORTEST_SPOT_S, LONGEST_SPOT_S = 5, 7200
AMBIGUOUS = (
    "could have a decimal mark or a thousands mark, and no other value says which. "
    "Set `decimal_mark` to '.' or ',' for this file"
)


def _plain(text: str) -> str:
    return folded(text).replace("\u2212", "-").replace("\u2013", "-").replace("\u2019", "'").strip()


def _mark_shown(digits: str) -> str | None:
    """Return the decimal mark that the digits prove, which `12` and `1.234` do not."""
    marks = [character for character in digits if character in ".,"]
    if not marks or _AMBIGUOUS.fullmatch(digits):
        return None
    if marks.count(marks[-1]) > 1:
        return "," if marks[-1] == "." else "."
    return marks[-1]


def decimal_mark_of(texts: Iterable[str]) -> str | None:
    """Return the one decimal mark that the values prove, if they agree."""
    found = (_NUMBER.fullmatch(_plain(text)) for text in texts if "." in text or "," in text)
    marks = {"." if m["exponent"] and "." in m[0] else _mark_shown(m["digits"]) for m in found if m}
    marks.discard(None)
    return marks.pop() if len(marks) == 1 else None


def ambiguous_mark(text: str) -> str | None:
    """Return the mark in a value such as `1.234`, which could be a thousand or about one."""
    found = _NUMBER.fullmatch(_plain(text))
    return found["digits"][-4] if found and _AMBIGUOUS.fullmatch(found["digits"]) else None


def currency_of(text: str) -> str | None:
    """Return the currency in an amount or a header. Of `$5 CAD`, the last says more."""
    if _BARE.fullmatch(text):
        return None
    signs = re.findall(rf"(?<![a-z])(?:{_CURRENCY})(?![a-z])|[$€£₺¥₹]", _plain(text))
    return _CODES.get(signs[-1], signs[-1].upper()) if signs else None


def read_number(text: str, decimal_mark: str | None) -> float | None:
    """`decimal_mark` settles only the values that do not show their own."""
    if _BARE.fullmatch(text):
        return float(text)
    text = _plain(text)
    if text in MISSING_NUMBER:
        return None
    found = _NUMBER.fullmatch(text.removeprefix("%"))
    opening = found["before"] + found["between"] if found else ""
    if not found or opening + found["after"] not in ("", "+", "-", "()"):
        raise ValueError("is not a number. Correct it")
    digits = found["digits"]
    mark = _mark_shown(digits)
    if _AMBIGUOUS.fullmatch(digits):
        mark = digits[-4] if found["exponent"] else decimal_mark
        if mark is None:
            raise ValueError(AMBIGUOUS)
    whole, _, fraction = digits.partition(mark or ".")
    if not _GROUPED.fullmatch(whole) or (fraction and not fraction.isdigit()):
        raise ValueError("is not a number. Correct it")
    number = float(f"{re.sub('[^0-9]', '', whole)}.{fraction}{found['exponent'] or ''}")
    number *= _SCALES.get((found["scale"] or "").rstrip("."), 1)
    if not math.isfinite(number):
        raise ValueError("is too large to be a number. Correct it")
    return -number if opening + found["after"] in ("-", "()") else number


def read_money(text: str, decimal_mark: str | None) -> float | None:
    return 0.0 if _FREE.fullmatch(_plain(text)) else read_number(text, decimal_mark)


def read_length_s(text: str, unit_s: float = 1) -> float | None:
    """Read a spot's length. A bare number is in `unit_s`, and a length of 0 is unknown."""
    text = _plain(text)
    if text in MISSING_NUMBER:
        return None
    if found := _LENGTH_AS_CLOCK.fullmatch(text):
        first, second, third = (int(part or 0) for part in found.groups())
        # A spreadsheet turns a typed 0:30 into 00:30:00, so three parts ending in 00 are m:s.
        # No spot is under five seconds, so 00:01:00 is a true minute.
        is_true = third or (found[3] and not first and second < _SHORTEST_SPOT_S)
        seconds = first * 3600.0 + second * 60 + third if is_true else first * 60.0 + second
    elif re.fullmatch(r"\d*[.,]?\d+(e[-+]?\d{1,2})?", text):
        number = float(text.replace(",", "."))
        is_part_of_a_day = number < 0.05
        seconds = round(number * 86400) if is_part_of_a_day else number * unit_s
    elif found := _LENGTH.fullmatch(text):
        minutes, rest = (float((part or "0").replace(",", ".")) for part in found.groups())
        seconds = minutes * 60 + rest
    else:
        raise ValueError("is not a length. Write it as 30, :30 or 0:30")
    if seconds > LONGEST_SPOT_S:
        raise ValueError("is longer than two hours. Write the length in seconds")
    return float(seconds) or None
