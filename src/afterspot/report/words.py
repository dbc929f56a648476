"""How figures and codes are put into words."""

from collections.abc import Callable, Sequence
from datetime import date, datetime

from afterspot.report.marts import Row

# The brand of inputs that name none.
UNNAMED_BRAND = "default"
SCOPE = (
    "Lift is immediate response only: the sessions in the minutes after each airing."
    " It leaves out what TV does over days and weeks."
)
# Codes that do not explain themselves once their underscores are gone.
CODES = {
    "ok": "measured",
    "outside_sessions": "aired outside the dates of the sessions",
    "missing_traffic": "an outage or the end of the data hides the response",
    "no_sessions": "the brand has no sessions outside its control channels",
    "no_responses": "the responses do not cover it",
    "times_too_coarse": "responses are logged by the hour or day",
    "in_progress": "still running",
    "no_pre_period": "no days before the test",
    "short_pre_period": "too few days before the test",
    "no_controls": "no markets to compare with",
    "no_baseline": "no outcomes before the test",
}


def count(value: float) -> str:
    """Whole, but for small estimates, where a tenth matters."""
    digits = 1 if abs(value) < 10 and round(value, 1) != round(value) else 0
    return f"{value:z,.{digits}f}"


def money(value: float) -> str:
    """With no symbol, because most inputs name no currency."""
    return f"{value:z,.{4 if 0 < abs(value) < 0.1 else 2}f}"


def percent(share: float) -> str:
    return f"{share:z,.{1 if abs(share) < 0.1 else 0}%}"


def score(value: float) -> str:
    return f"{value:z,.2f}"


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def moment(value: datetime) -> str:
    return f"{day(value)} {value:%H:%M:%S}".removesuffix(":00")


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{count(seconds / 60)} minutes" if seconds < 7200 else f"{count(seconds / 3600)} hours"


def code(value: str) -> str:
    return CODES.get(value, value.replace("_", " "))


def level(run: Row) -> str:
    return f"{run['interval_level'] * 100:g}%"


def units(run: Row) -> str:
    return (
        f"Ranges are {level(run)} intervals. Times are local, in {run['timezone']}."
        " Costs and revenue are in the currency of the inputs."
    )


def title(brand: str) -> str:
    return "TV results" if brand == UNNAMED_BRAND else brand


def interval(row: Row, key: str, show: Callable[[float], str] = count) -> str:
    lower, upper = row[f"{key}_lower"], row[f"{key}_upper"]
    if lower is None:
        return "" if upper is None else f"at most {show(upper)}"
    return f"at least {show(lower)}" if upper is None else f"{show(lower)} to {show(upper)}"


def estimate(row: Row, key: str, show: Callable[[float], str] = count, unit: str = "") -> str:
    """Such as `120 responses (95 to 140)`."""
    bounds = interval(row, key, show)
    return " ".join(filter(None, [show(row[key]), unit, bounds and f"({bounds})"]))


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return ", ".join(names)


def dimension_value(dimension: str, value: str) -> str:
    if value in ("(none)", "(unknown)"):
        return "(not logged)"
    if dimension == "daypart":
        return value.replace("_", " ")
    return f"{value} seconds" if dimension == "length" else value
