"""Checks that look at whole files, or across inputs. Each returns the problems that it finds."""

import difflib
from datetime import UTC, datetime

from afterspot.inputs import limits
from afterspot.inputs.account import at_rows
from afterspot.inputs.files import with_advice
from afterspot.inputs.instants import TOO_COARSE
from afterspot.inputs.layout import absent_mapping
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.settings import InputSettings
from afterspot.inputs.words import listed, sql_name, sql_text
from afterspot.settings import Settings

_DAY_S = 86_400


def day_of(epoch_s: float) -> str:
    return f"{datetime.fromtimestamp(epoch_s, UTC):%Y-%m-%d}"


def values_of(parts: list[Part], column: str) -> set[str]:
    return {group[column] for part in parts for group in part.census} - {None}


def absent_mappings(parts: list[Part], settings: InputSettings) -> list[str]:
    """A file's own mapping must fit it. The input's must fit at least one file."""
    problems = []
    for part in parts:
        reading = part.reading
        own = [
            settings.files[key].columns for key in settings.matching(part.name.partition("#")[0])
        ]
        for target in reading.layout.unmapped:
            fits_another = any(target not in other.reading.layout.unmapped for other in parts)
            if fits_another and not any(target in columns for columns in own):
                part.account.note(f"It lacks the column that `columns` gives for {target}.")
            else:
                problems.append(
                    f"{part.name}: {absent_mapping(reading.layout, reading.options, target)}."
                )
    return problems


def mixed_clocks(parts: list[Part], settings: Settings) -> list[str]:
    bare = [part.name for part in parts if part.reading.has_bare_times]
    zoned = [part.name for part in parts if part.reading.has_offsets]
    if settings.timezone or not (bare and zoned):
        return []
    return [
        f"{bare[0]} has times with no offset, while {zoned[0]} has times with one, so they may be "
        "hours apart. Set `timezone` in afterspot.yml to the zone of the former, such as "
        "America/New_York or UTC."
    ]


def reject_strays(store: Store, parts: list[Part]) -> list[str]:
    """Reject the few rows that lie years from the rest, and refuse a span past the limit."""
    parts = [part for part in parts if part.census and part.reading.spec.times]
    if not parts:
        return []
    first_s, last_s = min(p.span_s()[0] for p in parts), max(p.span_s()[1] for p in parts)
    if last_s - first_s <= limits.SPAN_DAYS * _DAY_S:
        return []
    spec = parts[0].reading.spec
    start, end = (f"epoch({sql_name(column.name)})" for column in (spec.times[0], spec.times[-1]))
    starts = " union all ".join(f"select {start} as s from ({part.query})" for part in parts)
    middle = store.value(f"select quantile_disc(s, 0.5) from ({starts})")
    reach = limits.SPAN_DAYS * _DAY_S / 2
    is_far = f"({start} < {middle - reach} or {end} > {middle + reach})"
    moment = f"if({end} > {middle + reach}, {end}, {start})"
    strays = [
        store.rows(f"select source_row, {moment} from ({p.query}) where {is_far} limit 101")
        for p in parts
    ]
    if sum(map(len, strays)) > 100:
        return [
            f"{spec.name} runs from {day_of(first_s)} to {day_of(last_s)}, and the limit is "
            f"{limits.SPAN_DAYS:,} days. Correct the dates, or leave out the oldest."
        ]
    for part, rows in zip(parts, strays, strict=True):
        for day in sorted({day_of(at) for _, at in rows}):
            reason = (
                f"its date, {day}, is years from the others, around {day_of(middle)}. Correct it"
            )
            part.drop(store, [row for row, at in rows if day_of(at) == day], "rejected", reason)
    return []


def reject_unknown_times(store: Store, part: Part) -> None:
    """In a log exact to the second, a pile of airings at midnight are dates with no time."""
    clock = f"epoch(timezone({sql_text(part.reading.timezone or 'UTC')}, aired_at)) % {_DAY_S}"
    count, at_midnight, on_the_minute = store.rows(
        f"select count(*), count(*) filter (s = 0), count(*) filter (s > 0 and s % 60 = 0) "
        f"from (select {clock} as s from ({part.query}))"
    )[0]
    if at_midnight > max(on_the_minute, 2) and count - at_midnight > 5 * on_the_minute:
        reason = (
            "its time is 00:00:00, which in a log exact to the second stands for an unknown time. "
            "Give the time that it aired, or 00:00:01 if it really was midnight"
        )
        part.drop(store, store.row_numbers(part.where(f"{clock} = 0")), "rejected", reason)


def session_problems(store: Store, part: Part) -> list[str]:
    if (
        "event_name" in part.reading.layout.columns
        and part.account.row_count > 1
        and not part.census
    ):
        return [f"{part.name} has no session_start events. Export those, or one row a session."]
    if any(group["least"] < 0 for group in part.census):
        rows = store.row_numbers(part.where("sessions < 0"))
        part.account.note(f"{len(rows):,} negative counts are treated as missing: {at_rows(rows)}.")
    if not part.census or store.rows(part.where("epoch_us(started_at) % 60000000 <> 0 limit 1")):
        return []
    count, in_hour, in_half_hour = store.rows(
        "select count(distinct s), count(distinct s % 3600), count(distinct s % 1800) "
        f"from (select epoch(started_at) as s from ({part.query}))"
    )[0]
    if in_half_hour == 1 and count >= (3 if in_hour == 1 else 12):
        grain = "hourly or daily" if in_hour == 1 else "half-hourly"
        return [f"{part.name}: its sessions are {grain}. {TOO_COARSE}."]
    layout, sample = part.reading.layout, part.reading.sheet.head
    if "sessions" in layout.columns or "sessions" in part.reading.options.columns or count < 12:
        return []
    # Counts by the minute under an unknown header would pass for one session a minute.
    numeric = [n for n in layout.others if sample.column(n).matches(r"^[\d.,]+$").mean() > 0.5]
    keys = "select count(*) from (select distinct brand, channel, market, started_at from"
    if numeric and store.value(f"{keys} ({part.query}))") == part.account.loaded_count:
        problem = (
            f"it has one row a minute, and no column known to count sessions. Name it with "
            f'`columns: {{sessions: "{layout.headers[numeric[0]]}"}}`, or use '
            "`columns: {sessions: null}` if each row is one session"
        )
        return [with_advice(part.name, part.reading.spec, problem)]
    return []


def unmatched_names(store: Store, inputs: dict[str, list[Part]], is_allowed: bool) -> list[str]:
    """Name the brands and markets of a log that the traffic lacks."""
    problems = []
    for column in ("brand", "market"):
        if not values_of(inputs["sessions"], column):
            continue
        known = values_of(inputs["sessions"] + inputs["responses"], column)
        for part in inputs["spots"]:
            for name in sorted(values_of([part], column) - known):
                rows = store.row_numbers(part.where(f"{column} = {sql_text(name)}"))
                near = difflib.get_close_matches(name, known, n=3) or sorted(known)
                text = (
                    f"{at_rows(rows)}: {column} {name!r} matches no traffic, which has "
                    f"{listed(near)}. Spell them alike, or add its sessions."
                )
                if is_allowed:
                    part.account.note(f"In {text}")
                else:
                    problems.append(f"{part.name}, {text}")
    return problems


def unknown_controls(sessions: list[Part], settings: Settings) -> list[str]:
    channels = sorted(values_of(sessions, "channel"))
    known = {channel.lower() for channel in channels}
    return [
        f"control_channels: no sessions have the channel {name!r}. "
        + (f"The channels are {listed(channels)}." if channels else "They have no channel column.")
        for name in settings.control_channels
        if sessions and name.strip().lower() not in known
    ]


def note_spend(store: Store, spots: list[Part]) -> None:
    for part in spots:
        part.account.spend = store.value(f"select round(fsum(cost), 6) from ({part.query})")


def mixed_currencies(parts: list[Part]) -> list[str]:
    """Among spot logs alone, each airing keeps its currency and the marts count only one."""
    codes = sorted({code for part in parts for code in part.reading.currencies})
    if len(codes) < 2:
        return []
    files = {code: [p for p in parts if code in p.reading.currencies] for code in codes}
    places = [f"{code} in {listed([p.name for p in files[code]], 3)}" for code in codes]
    rarest = min(codes, key=lambda code: len(files[code]))
    message = (
        f"Amounts are in several currencies: {'; '.join(places)}. Give rates for all but one in "
        f"afterspot.yml, as `inputs: {{{files[rarest][0].reading.spec.name}: "
        f"{{exchange_rates: {{{rarest}: RATE}}}}}}`."
    )
    if any(part.reading.currencies and part.reading.spec.name != "spots" for part in parts):
        return [message]
    files[rarest][0].account.note(f"{message} Until then, each brand counts only its commonest.")
    return []
