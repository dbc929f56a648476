"""Reads rows of text, in any form that people write, into a typed table."""

from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afterspot.inputs import furniture, spot_logs
from afterspot.inputs.account import at_rows
from afterspot.inputs.cells import Cells, Fault, Grid
from afterspot.inputs.currencies import exchange_rates
from afterspot.inputs.instants import read_times
from afterspot.inputs.reading import Reading
from afterspot.inputs.sheets import TextSheet
from afterspot.inputs.values import file_decimal_mark, read_column, read_demographic
from afterspot.inputs.words import name_key, read_id
from afterspot.inputs.zones import DAY, FIRST_YEAR, SECOND

OTHER_EVENT = "an event that is not a session start"
SESSION_START = "session_start"


def demographic_name(header: str, reading: Reading) -> str:
    is_ours = header.lower() in ("source_file", "source_row") or reading.spec.column(header.lower())
    return f"{header} (2)" if is_ours else header


def _shape_faults(grid: Grid, labels: list[str], reading: Reading) -> list[Fault]:
    """Find the rows of a text file that a stray separator or quote has broken."""
    sheet = reading.sheet
    if not isinstance(sheet, TextSheet):
        return []
    width = max(index for index, label in enumerate(labels) if label) + 1
    cause = f"has no header. Put quotes around any value that holds {sheet.delimiter!r}"
    faults = [
        Fault(cells.filled, f"column {number}", cells, cause)
        for number, cells in enumerate(grid.columns[width:], width + 1)
    ]
    swallowed = rf"[\r\n]([^\r\n]*[{sheet.delimiter}]){{{max(min(width - 1, 100), 1)}}}"
    cause = "runs on into the rows below. Close its quotes"
    for header, cells in zip(labels, grid.columns, strict=False):
        faults.append(Fault(cells.matches(swallowed), header, cells, cause))
    return faults


def _read_columns(
    grid: Grid, reading: Reading
) -> tuple[dict[str, pa.Array], list[Fault], np.ndarray]:
    spec, places = reading.spec, reading.layout.columns
    reading.decimal_mark = reading.decimal_mark or file_decimal_mark(grid, reading)
    columns: dict[str, pa.Array] = {}
    faults: list[Fault] = []
    lacks_clock = np.zeros(len(grid), bool)
    starts = None
    for column in spec.times:
        micros, found, lacks_clock = read_times(column, grid, reading)
        faults += found
        if starts is not None:
            shared_date = places.get(f"{column.name}.date", places.get("year", -1))
            if column.kind == "instant" and shared_date == places.get(
                f"{spec.times[0].name}.date", places.get("year")
            ):
                micros += DAY * (starts - micros > DAY // 2)
            # Stays and breaks that run backwards are left for fct_viewing_problems to report.
            if column.kind == "date":
                header, cells = reading.layout.header(column.name), grid.column(places[column.name])
                faults.append(
                    Fault(micros < starts, header, cells, "is before the start. Correct it")
                )
        starts = micros
        is_instant = column.kind == "instant"
        instants = pa.array(micros, pa.timestamp("us", "UTC" if is_instant else None))
        columns[column.name] = instants if is_instant else instants.cast(pa.date32())
    for column in spec.columns:
        if column.name in places and column not in spec.times:
            columns[column.name], found = read_column(column, grid, reading)
            faults += found
            if column.kind == "money":
                rates, codes = exchange_rates(column.name, grid, reading)
                columns[column.name] = pc.multiply(columns[column.name], rates)
                if spec.name == "spots":
                    columns["currency"] = pa.array(codes, pa.string(), mask=codes == "")
    if "session_id" in places:
        columns["session_id"] = pa.array(
            grid.column(places["session_id"]).each(read_id, object), pa.string()
        )
    return columns, faults, lacks_clock


def _find_furniture(
    grid: Grid, labels: list[str], is_faulty: np.ndarray, amounts: np.ndarray, reading: Reading
) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    is_data = ~is_faulty & (grid.filled_counts > 0)
    for count, position in enumerate(furniture.suspects(grid, is_faulty, reading).tolist()):
        kind = furniture.kind_of(grid.row(position), labels, is_faulty[position], reading)
        if not kind and count < 2000:
            is_total = furniture.is_unlabelled_total(position, grid, amounts, is_data, reading)
            kind = furniture.TOTAL if is_total else None
        if kind:
            found.setdefault(kind, []).append(position)
    return found


def _remember_missed(
    columns: dict[str, pa.Array], missed: np.ndarray, is_faulty: np.ndarray, reading: Reading
) -> None:
    """A corrected log also speaks for the days on which its spots did not air."""
    for position in np.flatnonzero(missed).tolist():
        station = reading.options.station or columns["station"][position].as_py()
        moment = columns["aired_at"][position].as_py()
        if station and moment.year >= FIRST_YEAR:
            # A time that could not be read is still as the clock showed it.
            zone = "UTC" if is_faulty[position] else reading.timezone or "UTC"
            reading.missed_days.append(
                (name_key(station), moment.astimezone(ZoneInfo(zone)).date())
            )


def read_rows(grid: Grid, labels: list[str], reading: Reading) -> pa.Table:
    """Return the rows that are data, and enter all the others in the account."""
    spec, account, places = reading.spec, reading.account, reading.layout.columns
    if spec.name == "spots":
        grid = spot_logs.with_stations_filled_down(grid, reading)
    columns, faults, lacks_clock = _read_columns(grid, reading)
    faults = _shape_faults(grid, labels, reading) + faults if len(grid) else []
    is_left = grid.filled_counts > 0
    account.leave_out(grid.row_numbers[~is_left], "skipped", "a blank row")

    def skip(rows: np.ndarray, reason: str) -> None:
        account.leave_out(grid.row_numbers[rows & is_left], "skipped", reason)
        is_left[rows] = False

    is_faulty = is_left & np.any([np.zeros(len(grid)), *(fault.rows for fault in faults)], axis=0)
    amount = next((n for n in ("cost", "sessions", "revenue", "value") if n in columns), "")
    amounts = furniture.as_floats(columns.get(amount), len(grid))
    found = _find_furniture(grid, labels, is_faulty, amounts, reading)
    for reason, positions in found.items():
        skip(np.isin(np.arange(len(grid)), positions), reason)
    if lost := np.nansum(amounts[found.get(furniture.OTHER_ROW, [])]):
        account.note(
            f"GA4 put {lost:,.0f} sessions in its (other) row, so some minutes are undercounted. "
            "Export shorter periods, or use the BigQuery export."
        )
    if "event_name" in places:
        skip(grid.column(places["event_name"]).each(lambda t: t != SESSION_START), OTHER_EVENT)
    if spec.name == "spots":
        missed = spot_logs.did_not_air(grid, lacks_clock, reading)
        missed |= spot_logs.listed_as_missed(grid, found.get(furniture.NOTE, []), reading)
        missed &= is_left
        skip(missed, "did not air")
        spot_logs.note_statuses(grid, is_left, reading)
        totals = amounts[found.get(furniture.TOTAL, [])]
        reading.totals += totals[~np.isnan(totals)].tolist()
        columns.setdefault("currency", pa.nulls(len(grid), pa.string()))
        columns["attributes"] = spot_logs.attributes(grid, reading)
        if "station" not in columns and not reading.options.station:
            is_heading = np.isin(np.arange(len(grid)), found.get(furniture.NOTE, []))
            columns["station"] = spot_logs.stations_from_titles(grid, is_heading, reading)
            cells = Cells.of(columns["station"])
            faults.append(Fault(~cells.filled, "station", cells, "is missing. Set `station`"))
        _remember_missed(columns, missed, is_faulty, reading)
        reading.titles = [spot_logs.title_of(grid.row(n)) for n in found.get(furniture.NOTE, [])]
    for fault in faults:
        account.reject(fault, np.flatnonzero(fault.rows & is_left), grid.row_numbers)
        is_left &= ~fault.rows
    table = pa.table(columns | {"source_row": grid.row_numbers}).filter(is_left)
    if spec.others == "demographics":
        kept = Grid([], grid.row_numbers[is_left])
        for index in reading.layout.others:
            header = reading.layout.headers[index]
            cells = grid.column(index).take(np.flatnonzero(is_left))
            values = read_demographic(cells, header, kept, reading)
            table = table.append_column(demographic_name(header, reading), values)
    return _finish_spots(table, reading) if spec.name == "spots" else table


def _finish_spots(table: pa.Table, reading: Reading) -> pa.Table:
    micros = table["aired_at"].cast(pa.int64()).to_numpy()
    is_to_the_minute = not (micros % (60 * SECOND)).any()
    if is_to_the_minute and len(table):
        reading.account.note("Times are known to the minute only.")
    rows = table["source_row"].to_numpy()
    if "cost" not in table.column_names:
        reading.account.note("It has no cost column, so its airings have no cost.")
    else:
        costs = table["cost"].to_numpy()
        for wording, unusual in (("No cost", np.isnan(costs)), ("A negative cost", costs < 0)):
            if unusual.any():
                reading.account.note(f"{wording} is given in {at_rows(rows[unusual])}.")
    precision = pa.array(np.full(len(table), 60 if is_to_the_minute else 1, np.int32))
    return table.append_column("time_precision_s", precision)
