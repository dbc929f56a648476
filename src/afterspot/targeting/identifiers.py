"""Recognises columns that identify people or places, by their header or by what they hold."""

import re
import unicodedata
from collections.abc import Callable
from importlib.resources import files

import numpy as np
import pandas as pd

_HEADER = re.compile(
    r"""\b(
        (first|last|full|given|middle|family|maiden|nick|sur|fore|user|customer|f|l)\ ?name
        | e\ ?mail(address)? | (tele|cell|home|work)?phone(number|no)? | ip | ssn | passport | iban
        | (street|ip)?address | addr | street | [ug]uid | password | login
        | dob | birth\ ?(date|day) | date\ of\ birth
        | zip(code)? | post(al)?\ ?code | fips | lat(itude)? | longitude | lon | lng
        | (customer|user|member|account|order|person|household|row)id
    )\b(?!\ (type|status|provider|opt|count|tenure|years|usage|frequency|owner))
    | \b(name|id|key|token|hash|mobile|cell|tel|fax|postal)(\ \d)?$
    | \b(account|card|member|membership|loyalty|order|cust(omer)?|licen[sc]e|security|mobile)
        \ (number|no|num)$
    | ^id\b | ^unnamed\b""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"""\S+@\S+\.\S+ | (?:https?://|www\.)\S+ | @\w+
    | \+\d[\d\ ().-]{6,} | (?:1[\ .-])?\(?\d{3}\)?[\ .-]?\d{3}[\ .-]?\d{4}
    | (?!\d\d\ ?-\ ?\d\d$)0\d[\d\ -]{3,}
    | \d{3}-\d{2}-\d{4} | \d{9,} | (?:\d{4}[\ -]){3}\d{4} | (?:\d{1,3}\.){3}\d{1,3}
    | [0-9a-f]{8}-[0-9a-f-]{27} | [0-9a-f]{24,}
    | \d+\ .+\ (?:st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd|way|ct|court)\b.*""",
    re.VERBOSE,
)
# One value of this shape may be a range, such as 500-1000. A whole column of them is not.
_LOCAL_PHONE = re.compile(r"[2-9]\d\d[ -]\d{4}")
# Most columns of names have too many values to be a category. These catch the rest.
_COMMON_NAMES = frozenset(
    re.sub("#.*", "", files(__package__).joinpath("common_names.txt").read_text()).split()
)
# Groups have names too, and many places are named after people.
_GROUP_HEADER = re.compile(
    r"(.* )?(city|town|county|state|country|region|market|dma|metro|segment|cluster|make)( name)?"
)
SUSPECT_SHARE = 0.2
NAME_SHARE = 0.3
MOST = 0.8
MIN_DISTINCT = 20


def _words(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", header)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_identifier_header(header: str) -> bool:
    words = _words(header)
    return bool(_HEADER.search(words)) and not _GROUP_HEADER.fullmatch(words)


def holds_identifying_text(header: str, counts: pd.Series) -> bool:
    """`counts` gives the frequency of each lower-case value."""

    def share(is_suspect: Callable[[str], object]) -> float:
        return float(
            counts[[bool(is_suspect(value)) for value in counts.index]].sum() / counts.sum()
        )

    return (
        share(is_identifier) >= SUSPECT_SHARE
        or share(_LOCAL_PHONE.fullmatch) >= MOST
        or (not _GROUP_HEADER.fullmatch(_words(header)) and share(_is_name) >= NAME_SHARE)
    )


def is_identifier(value: str) -> bool:
    return bool(_VALUE.fullmatch(value))


def _is_name(value: str) -> bool:
    unaccented = unicodedata.normalize("NFKD", value).encode("ascii", "ignore").decode()
    return not _COMMON_NAMES.isdisjoint(re.findall("[a-z]+", unaccented))


def holds_identifying_numbers(values: np.ndarray) -> bool:
    """Phone, account and serial numbers are whole, and are long or never repeat."""
    if values.size == 0 or (values != np.round(values)).any():
        return False
    distinct = np.unique(values)
    # Large amounts, such as incomes in won, are rounded. So are epoch days, but those vary little.
    is_rounded = distinct.size >= MIN_DISTINCT and np.mean(distinct % 100 == 0) >= MOST
    if is_rounded and distinct[-1] > 3 * distinct[0]:
        return False
    if np.mean(np.abs(values) >= 1e8) >= SUSPECT_SHARE:
        return True
    # A zero or a negative number may stand for a missing one.
    given = distinct[distinct > 0]
    if given.size >= MIN_DISTINCT and given[0] >= 1e6 and np.ptp(np.log10(given) // 1) == 0:
        return True
    if distinct.size < max(0.98 * values.size, MIN_DISTINCT):
        return False
    is_a_run = np.ptp(distinct) < 1.1 * distinct.size and distinct.size > 100
    # Measured amounts thin out towards their extremes. Serial numbers are spread evenly.
    unevenness = np.abs(np.linspace(distinct[0], distinct[-1], distinct.size) - distinct).max()
    is_even = distinct.size > 1000 and unevenness < 0.02 * np.ptp(distinct) and distinct[0] < 1000
    return bool(is_a_run or is_even)
