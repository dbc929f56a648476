"""Recognises columns that identify people or places, by their header or by what they hold."""

import re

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
    | \b(account|card|member|membership|loyalty|order|customer|licen[sc]e|security|mobile)
        \ (number|no|num)$
    | ^id\b | ^unnamed\b""",
    re.VERBOSE,
)
_VALUE = re.compile(
    r"""\S+@\S+\.\S+ | (?:https?://|www\.)\S+ | @\w+
    | \+\d[\d\ ().-]{6,} | (?:1[\ .-])?\(?\d{3}\)?[\ .-]?\d{3}[\ .-]?\d{4} | 0\d[\d\ -]{3,}
    | \d{3}-\d{2}-\d{4} | \d{9,} | (?:\d{4}[\ -]){3}\d{4} | (?:\d{1,3}\.){3}\d{1,3}
    | [0-9a-f]{8}-[0-9a-f-]{27} | [0-9a-f]{24,}
    | \d+\ .+\ (?:st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd|way|ct|court)\b.*""",
    re.VERBOSE,
)
# Most columns of names have too many values to be a category. These catch the rest.
_COMMON_NAME = re.compile(
    r"""\b(?:james|john|robert|michael|william|david|richard|joseph|thomas|daniel|paul|peter|bob|tom
    |mary|patricia|jennifer|linda|elizabeth|barbara|susan|jessica|sarah|karen|maria|anna?|emma|jane
    |alice|carol|smith|johnson|williams|jones|garcia|miller|davis|rodriguez|martinez|wilson|doe)\b""",
    re.VERBOSE,
)
SUSPECT_SHARE = 0.2


def is_identifier_header(header: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", header)
    return bool(_HEADER.search(" ".join(re.findall(r"[^\W_]+", spaced.lower()))))


def holds_identifying_text(counts: pd.Series) -> bool:
    """`counts` gives the frequency of each lower-case value."""
    suspect = sum(
        count
        for value, count in counts.items()
        if _VALUE.fullmatch(value) or _COMMON_NAME.search(value)
    )
    return suspect >= SUSPECT_SHARE * counts.sum() > 0


def holds_identifying_numbers(values: np.ndarray) -> bool:
    """Phone, account and serial numbers are whole, and are very long or never repeat."""
    if values.size == 0 or (values != np.round(values)).any():
        return False
    if np.mean(np.abs(values) >= 1e8) >= SUSPECT_SHARE:
        return True
    distinct = np.unique(values)
    if distinct.size < max(0.98 * values.size, 20):
        return False
    has_one_width = distinct[0] >= 1e6 and int(np.log10(distinct[0])) == int(np.log10(distinct[-1]))
    is_a_run = np.ptp(distinct) < 1.1 * distinct.size and distinct.size > 100
    # Measured amounts thin out towards their extremes. Serial numbers are spread evenly.
    unevenness = np.abs(np.linspace(distinct[0], distinct[-1], distinct.size) - distinct).max()
    is_even = distinct.size > 1000 and unevenness < 0.02 * np.ptp(distinct) and distinct[0] < 1000
    return bool(has_one_width or is_a_run or is_even)
