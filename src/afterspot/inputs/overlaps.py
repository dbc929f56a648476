"""Counts once what two files both hold. Rows within one file are never compared."""

import re

from afterspot.errors import InputError
from afterspot.inputs.discovery import is_correction
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.words import sql_name

# The pieces of one export, as Spark, BigQuery and DuckDB name them.
_SHARD = re.compile(r"(^|/)(part-\d+[^/]*|data_\d+\.[^/]*|[^/]*(?<!\d)0{6}\d{6}\.[^/]*)$")
_FEW_KEYS = 30
_TO_THE_MINUTE = (
    "* replace (if(response_id is null, responded_at, date_trunc('minute', responded_at)) "
    "as responded_at)"
)


def replaces(part: Part) -> bool:
    overlap = part.reading.options.overlap
    return overlap == "replace" or (overlap is None and is_correction(part.name))


def _series(part: Part) -> set[tuple[str | None, ...]]:
    spec = part.reading.spec
    names = [column.name for column in spec.names if column.name in spec.key]
    return {tuple(group[name] for name in names) for group in part.census}


def _same(names: list[str] | tuple[str, ...]) -> str:
    return " and ".join(f"a.{n} is not distinct from b.{n}" for n in map(sql_name, names)) or "true"


def _within(part: Part, first_s: float, last_s: float) -> str:
    time = sql_name(part.reading.spec.times[0].name)
    return f"(from ({part.query}) where epoch({time}) between {first_s!r} and {last_s!r})"


def _is_same_traffic(store: Store, earlier: Part, later: Part, span: tuple[float, float]) -> bool:
    """Tell two exports of the same rows from two halves of them, when rows have no id."""
    spec = later.reading.spec
    amount = "sum(sessions)" if spec.name == "sessions" else "count(*)"
    keys = ", ".join(spec.key)
    a, b = (
        f"select {keys}, {amount} as n from {_within(p, *span)} group by all"
        for p in (earlier, later)
    )
    series = [column.name for column in spec.names if column.name in spec.key]
    [(key_count, shared, equal, before, after)] = store.rows(
        f"""
        with a0 as ({a}), b0 as ({b}),
        a1 as (from a0 as a semi join b0 as b on {_same(series)}),
        b1 as (from b0 as b semi join a0 as a on {_same(series)})
        select count(*), count(a.n + b.n), count(*) filter (a.n = b.n), sum(a.n), sum(b.n)
        from a1 as a full join b1 as b on {_same(spec.key)}
        """
    )
    is_counts = any(group.get("most", 1) != 1 for group in earlier.census + later.census)
    if not shared or (not is_counts and equal < 0.5 * key_count):
        return False
    is_close = shared >= 0.8 * key_count and abs(before - after) <= 0.1 * max(before, after)
    if key_count < _FEW_KEYS or equal >= 0.9 * key_count or (is_counts and is_close):
        return True
    raise InputError(
        f"{earlier.name} and {later.name} cover the same period with different figures "
        f"({before:,.0f} and {after:,.0f}). Under inputs.{spec.name}.files in afterspot.yml, set "
        f"`overlap` for {later.name}: `add` if it is other traffic, "
        "`replace` if it corrects the first."
    )


def _settle(store: Store, earlier: Part, later: Part) -> None:
    spec, overlap = later.reading.spec, later.reading.options.overlap
    if "add" in (overlap, earlier.reading.options.overlap) or not _series(earlier) & _series(later):
        return
    rows, others = f"({earlier.query})", f"({later.query})"
    key, reason = list(spec.key), f"also in {later.name}"
    if spec.times:
        (first_a, last_a), (first_b, last_b) = earlier.span_s(), later.span_s()
        span = max(first_a, first_b), min(last_a, last_b)
        has_ids = "response_id" in later.reading.layout.columns
        if span[0] > span[1] + 60 * has_ids and spec.name != "geo_tests":
            return
        if has_ids:
            # A spreadsheet drops the seconds when it saves a file again.
            rows, others = (f"(select {_TO_THE_MINUTE} from {q})" for q in (rows, others))
        is_stated = has_ids or overlap or replaces(later)
        needs_proof = spec.name in ("sessions", "responses") and not is_stated
        if overlap == "replace":
            rows, reason = _within(earlier, *span), f"replaced by {later.name}"
            key = [column.name for column in spec.names if column.name in spec.key]
        elif needs_proof and not _is_same_traffic(store, earlier, later, span):
            later.account.note("It shares a period with other files but not rows, so all count.")
            return
    found = store.row_numbers(
        f"select source_row from {rows} as a semi join {others} as b on {_same(key)}"
    )
    earlier.drop(store, found, "duplicate", reason)


def drop_overlaps(store: Store, parts: list[Part]) -> None:
    """`parts` run from earliest to latest, and the later row is the one that is kept."""
    for position, later in enumerate(parts):
        for earlier in parts[:position] if later.reading.spec.key else []:
            folders = {part.name.rpartition("/")[0] for part in (earlier, later)}
            are_shards = len(folders) == 1 and all(_SHARD.search(p.name) for p in (earlier, later))
            if not are_shards or later.reading.options.overlap:
                _settle(store, earlier, later)


def keep_session_starts(store: Store, parts: list[Part]) -> None:
    """Reduce Snowplow's events to the first of each session, in whichever file it is."""
    parts = [part for part in parts if "session_id" in part.reading.layout.columns]
    if not parts:
        return
    events = " union all ".join(
        f"select session_id, started_at, {n} as part, source_row from ({part.query})"
        for n, part in enumerate(parts)
    )
    later = store.keep(
        f"select part, source_row from ({events}) where session_id is not null qualify "
        "row_number() over (partition by session_id order by started_at, part, source_row) > 1"
    )
    for number, part in enumerate(parts):
        part.query = f"select * exclude (session_id) from ({part.query})"
        rows = store.row_numbers(f"select source_row from {later} where part = {number}")
        part.drop(store, rows, "skipped", "a later event of a session")
