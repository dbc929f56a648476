"""Reads a column of dates or instants from the one or more columns that hold it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afterspot.errors import InputError
from afterspot.inputs import times, zones
from afterspot.inputs.account import at_rows
from afterspot.inputs.aliases import PLANNED
from afterspot.inputs.cells import Cells, Fault, Grid
from afterspot.inputs.date_order import date_order
from afterspot.inputs.schema import Column
from afterspot.inputs.words import MISSING_NUMBER, phrase
from afterspot.inputs.zones import DAY, SECOND

if TYPE_CHECKING:
    from afterspot.inputs.reading import Reading

TOO_COARSE = (
    "An airing's response is over in minutes, so hourly or daily sessions are too coarse to "
    "measure its lift. Export them by the minute (dateHourMinute in GA4) or give daily totals "
    "as market_outcomes"
)
# The dates that databases put before a bare time of day.
_NO_DATE = r"(\d\d?/\d\d?/)?(1899|1900|1970)"


def shape_of(values: list[str], header: str) -> str | None:
    """Say what most values are: date, clock, full, or midnight (full, but always at 00:00)."""
    prefers_clock = bool(re.search(r"\btime\b|zeit|saat", phrase(header)))
    shapes: Counter[str] = Counter()
    for text in values:
        found = re.match(times.DATE_AND_CLOCK, text)
        if found and re.match(_NO_DATE, found["date"] or ""):
            shapes["clock"] += 1
            continue
        if found and found["date"]:
            clock = times.attempt(times.read_clock, found["clock"])
            shapes["midnight" if clock and not clock.micros else "full"] += 1
            continue
        day = times.attempt(times.read_date, text, "day_first")
        day = day or times.attempt(times.read_date, text, "month_first")
        is_clock = times.attempt(times.read_clock, text) and (
            prefers_clock or not re.fullmatch(r"[\d.]{1,5}|\d+|\d*\.\d+", text)
        )
        if day and day.has_clock:
            shapes["full"] += 1
        elif is_clock and (prefers_clock or not day):
            shapes["clock"] += 1
        elif day:
            shapes["date"] += 1
    if shapes["full"]:
        shapes["full"] += shapes.pop("midnight", 0) + shapes.pop("date", 0)
    return shapes.most_common(1)[0][0] if shapes.total() else None


def _split(cells: Cells) -> tuple[Cells, Cells]:
    """Part cells into dates and clock times. A cell with no clock time is all date."""
    found = pc.extract_regex(cells.texts, times.DATE_AND_CLOCK)
    dates = pc.coalesce(pc.struct_field(found, "date"), cells.texts)
    return Cells.of(dates), Cells.of(pc.struct_field(found, "clock"))


def _joined(grid: Grid, places: list[int], separator: str, width: int = 0) -> Cells:
    # Padded parts are whole numbers, which a spreadsheet may show as 2,026 or 3.0.
    noise = r"\.0$|[.,\s\x{a0}\x{202f}]" if width else "^$"
    texts = [pc.replace_substring_regex(grid.column(n).texts, noise, "") for n in places]
    padded = [pc.utf8_lpad(part, width, "0") for part in texts]
    whole = pc.binary_join_element_wise(*padded, pa.scalar(separator, pa.large_string()))
    return Cells.of(pc.if_else(grid.column(places[0]).filled, whole, None))


def _dates_and_clocks(column: Column, grid: Grid, reading: "Reading") -> tuple[Cells, Cells, bool]:
    places, name = reading.layout.columns, column.name
    if name in places:
        dates, clocks = _split(grid.column(places[name]))
    else:
        parts = [places[part] for part in ("hour", "minute", "second") if part in places]
        dates = clocks = _joined(grid, parts, ":", 2) if parts else grid.column(10**6)
    is_apart = f"{name}.date" in places or "year" in places
    if is_apart and name in places:
        clocks = Cells.of(pc.if_else(clocks.filled, clocks.texts, grid.column(places[name]).texts))
    if f"{name}.date" in places:
        dates = _split(grid.column(places[f"{name}.date"]))[0]
    elif is_apart:
        dates = _joined(grid, [places[part] for part in ("year", "month", "day")], "-", 2)
        dates = Cells.of(pc.replace_substring_regex(dates.texts, r"^(\d\d)-", r"20\1-"))
    if "meridiem" in places and column == reading.spec.times[0]:
        clocks = _joined(
            Grid([clocks, grid.column(places["meridiem"])], grid.row_numbers), [0, 1], " "
        )
    return dates, clocks, is_apart


def _clock_reader(clocks: Cells, is_apart: bool = False) -> Callable[[str], times.Moment | None]:
    # In a column that has 52736, 1530 is 00:15:30.
    has_seconds = bool(clocks.matches(r"^\d{5,6}$").any())

    is_dotted = bool(clocks.matches(r"^([2-9]|\d\d)\.\d\d$").any())
    has_halves = bool(clocks.matches(r"(?i)\d ?p\.?m?\.?$").any())
    is_packed = bool(clocks.matches(r"^\d{3,6}$").any())

    def read(text: str) -> times.Moment | None:
        if not is_packed and re.fullmatch(r"[1-9]\d?|0[1-9]", text):
            raise ValueError("has no minutes. Write it as 18:27")
        if is_apart and re.fullmatch(r"\d\d?:\d\d ?- ?\d\d?:\d\d", text):
            # Its end would pass for an offset from UTC.
            raise ValueError("is a range of times. Give the exact time, as 18:27:36")
        if has_halves and re.fullmatch(r"[1-9]:\d\d(:\d\d)?", text):
            raise ValueError("lacks the AM or PM that other rows have. Add it")
        if text.lower() in MISSING_NUMBER or not re.search(r"[\w#]", text):
            return None
        return times.read_clock(text, has_seconds and text.isdigit(), is_dotted)

    return read


def _days_from_schedule(since_midnight: np.ndarray, schedule: Cells) -> np.ndarray:
    """A spot booked for 23:55 that aired at 00:03 aired on the day after its scheduled date."""
    planned, _ = schedule.parse(_clock_reader(schedule), "")
    lead = schedule.spread([c.micros if c else np.nan for c in planned], float) - since_midnight
    return (lead > 0.75 * DAY).astype(int) - (lead < -0.75 * DAY)


def read_times(
    column: Column, grid: Grid, reading: "Reading"
) -> tuple[np.ndarray, list[Fault], np.ndarray]:
    """Return microseconds (UTC for instants), the faults, and the rows that lack a clock time."""
    layout, name = reading.layout, column.name
    header = layout.header(name) if name in layout.columns else name
    date_header = layout.header(f"{name}.date") if f"{name}.date" in layout.columns else header
    date_cells, clock_cells, is_apart = _dates_and_clocks(column, grid, reading)
    order = date_order(date_cells, grid, reading)
    days, faults = date_cells.parse(partial(times.read_date, order=order), date_header)
    micros = date_cells.spread([day.micros if day else 0 for day in days], np.int64)
    faults.append(Fault(~date_cells.filled, date_header, date_cells, "has no date. Fill it in"))
    if column.kind == "date":
        return micros // DAY * DAY, faults, np.zeros(len(grid), bool)

    clocks, clock_faults = clock_cells.parse(_clock_reader(clock_cells, is_apart), header)
    since_midnight = clock_cells.spread([c.micros if c else 0 for c in clocks], np.int64)
    has_clock = clock_cells.spread([clock is not None for clock in clocks], bool)
    if not is_apart:
        has_clock |= date_cells.spread([bool(day and day.has_clock) for day in days], bool)
        # Spreadsheets show midnight as a bare date. In a text log it means that the time is lost.
        if reading.spec.name != "spots" or reading.sheet.title:
            has_clock |= date_cells.filled
    lacks_clock = ~has_clock & ~np.any([np.zeros(len(grid)), *(f.rows for f in clock_faults)], 0)
    faults += [*clock_faults, Fault(lacks_clock, header, clock_cells, "has no time. Fill it in")]
    micros = (micros // DAY * DAY if is_apart else micros) + since_midnight
    if "minute" in layout.columns and "hour" not in layout.columns:
        cells = grid.column(layout.columns["minute"])
        minutes, found = cells.parse(lambda text: times.read_clock(f"0:{text:0>2}"), "minute")
        micros += cells.spread([minute.micros if minute else 0 for minute in minutes], np.int64)
        faults += found
    if is_apart and layout.schedule is not None and PLANNED.search(phrase(date_header)):
        micros += DAY * _days_from_schedule(since_midnight, grid.column(layout.schedule))
    is_read = ~np.any([fault.rows for fault in faults], axis=0)

    if reading.spec.name == "spots" and is_read.sum() > 2 and not (micros[is_read] % DAY).any():
        raise InputError(f"every time in `{header}` is midnight. Add the times of day")

    own_zones = np.where(
        clock_cells.filled,
        clock_cells.spread([(c and c.zone) or "" for c in clocks], object),
        date_cells.spread([(day and day.zone) or "" for day in days], object),
    )
    is_early = is_read & (since_midnight < 6 * 3600 * SECOND)
    if start_hour := reading.options.broadcast_day_start_hour:
        micros += DAY * (clock_cells.filled & (since_midnight < start_hour * 3600 * SECOND))
    elif start_hour is None and is_early.any() and re.match(r"b\w*cast", phrase(date_header)):
        reading.account.note(
            f"Times before 06:00 are on the date shown ({at_rows(grid.row_numbers[is_early])}). "
            "If they belong to the next morning, set `broadcast_day_start_hour`."
        )
    if "timezone" in layout.columns and not reading.options.timezone:
        cells = grid.column(layout.columns["timezone"])
        named, zone_faults = cells.parse(zones.read_zone, layout.header("timezone"))
        faults += zone_faults
        own_zones = np.where(
            own_zones == "", cells.spread([z or "" for z in named], object), own_zones
        )
    micros = _in_utc(micros, Cells.of(own_zones), is_read, header, grid, reading)
    # Some write EST all year, so it tells the repeated hour apart only beside EDT.
    if clock_cells.matches(r"(?i)\b([ecmp]dt|cest|mesz)\b").any():
        is_winter = is_read & clock_cells.matches(r"(?i)\b([ecmp]st|cet|mez)\b")
        for zone in set(own_zones[is_winter]):
            rows = is_winter & (own_zones == zone)
            micros[rows] = zones.to_second_occurrence(micros[rows], zone)
    return micros, faults, lacks_clock


def _in_utc(
    micros: np.ndarray,
    own_zones: Cells,
    is_read: np.ndarray,
    header: str,
    grid: Grid,
    reading: "Reading",
) -> np.ndarray:
    for code, own_zone in enumerate(own_zones.distinct):
        rows = is_read & (own_zones.codes == code)
        if not rows.any():
            continue
        zone = reading.zone(own_zone or None, header)
        changed = zones.in_changed_hour(micros[rows], zone)
        if changed.any():
            reading.account.note(
                f"The clocks changed at the time of {at_rows(grid.row_numbers[rows][changed])}. "
                "A skipped time is read as an hour later, and a repeated one as the first "
                "unless the file shows otherwise."
            )
        micros[rows] = zones.to_utc(micros[rows], zone)
    return micros
