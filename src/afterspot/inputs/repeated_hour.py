"""Moves traffic to the second run of the hour that the clocks repeat, where the rows show it."""

import numpy as np
import pyarrow as pa

from afterspot.inputs import zones
from afterspot.inputs.account import at_rows
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.zones import SECOND

# Logs of single sessions are only nearly in order.
_DISORDER = 120 * SECOND


def _by_order(times: np.ndarray, is_repeated: np.ndarray) -> np.ndarray | None:
    """Find the second run in rows that are in order but for one step back within the hour."""
    backs = {way: np.flatnonzero(way * np.diff(times) < -_DISORDER) for way in (1, -1)}
    if not all(map(len, backs.values())):
        return None
    for way, steps in backs.items():
        if len(steps) == 1 and is_repeated[steps[0]] and is_repeated[steps[0] + 1]:
            is_after = np.arange(len(times)) > steps[0]
            return is_repeated & (is_after if way == 1 else ~is_after)
    return None


def _by_repeats(times: np.ndarray, is_repeated: np.ndarray) -> np.ndarray | None:
    """Find the second run in counts that have a minute twice in that hour, and in no other."""
    way = -1 if times[0] > times[-1] else 1
    _, firsts, counts = np.unique(times[::way], return_index=True, return_counts=True)
    is_again = ~np.isin(np.arange(len(times)), firsts)[::way]
    is_proven = counts.max() == 2 and not is_repeated.all() and is_repeated[is_again].all()
    return is_again if is_proven else None


def _second_run(store: Store, part: Part, change: int, shift: int) -> np.ndarray:
    """Return the rows that belong after the change, and note what was decided."""
    time = f"epoch_us({part.reading.spec.times[0].name})"
    near = store.connection.sql(
        f"select source_row, {time}, dense_rank() over (order by brand, channel, market) "
        f"from ({part.query}) where {time} between {change - 2 * shift} and {change + 2 * shift} "
        "order by source_row"
    ).to_arrow_table()
    rows, times, series = (column.to_numpy() for column in near.columns)
    is_repeated = (change - shift <= times) & (times < change)
    if not is_repeated.any() or ((change <= times) & (times < change + shift)).any():
        return rows[:0]
    is_second = _by_order(times, is_repeated)
    if is_second is None:
        is_second = np.zeros(len(rows), bool)
        for own in (series == number for number in np.unique(series[is_repeated])):
            found = _by_order(times[own], is_repeated[own])
            if found is None and "sessions" in part.reading.layout.columns:
                found = _by_repeats(times[own], is_repeated[own])
            is_second[own] = False if found is None else found
    if is_second.any():
        part.account.note(f"The repeated hour's second run is {at_rows(rows[is_second])}.")
    else:
        part.account.note(
            f"Nothing tells the two runs of the repeated hour apart in "
            f"{at_rows(rows[is_repeated])}, so all are in the first. Export times in UTC."
        )
    return rows[is_second]


def place_repeated_hours(store: Store, part: Part) -> None:
    """Every repeated clock time was read as its first occurrence."""
    if len(part.reading.zones) != 1 or not part.census:
        return
    [zone], time = part.reading.zones, part.reading.spec.times[0].name
    first, last = (seconds * SECOND for seconds in part.span_s())
    for change, shift in zones.repeated_hours(zone):
        is_within = first < change and change - shift <= last
        if is_within and len(rows := _second_run(store, part, change, shift)):
            moved = store.keep(pa.table({"source_row": rows}))
            part.query = (
                f"select * replace (if(source_row in (from {moved}), "
                f"make_timestamptz(epoch_us({time}) + {shift}), {time}) as {time}) "
                f"from ({part.query})"
            )
            part.take_census(store)


def skip_breaks_in_repeated_hours(store: Store, breaks: list[Part], viewing: list[Part]) -> None:
    """Local times add the two runs' viewers together, so neither's audience can be known."""
    reason = "in the hour that the clocks repeat, whose audience needs times in UTC"
    local_zones = sorted({zone for part in breaks + viewing for zone in part.reading.zones})
    hours = [(at - by, at + by) for zone in local_zones for at, by in zones.repeated_hours(zone)]
    for part in (part for part in breaks if part.census):
        first, last = (seconds * SECOND for seconds in part.span_s())
        for start, end in hours:
            if first < end and start < last:
                overlaps = f"epoch_us(starts_at) < {end} and epoch_us(ends_at) > {start}"
                part.drop(store, store.row_numbers(part.where(overlaps)), "skipped", reason)
