"""Finds exports in which one session or order has several rows."""

from afterspot.inputs.account import at_rows
from afterspot.inputs.aliases import header_key
from afterspot.inputs.files import with_advice
from afterspot.inputs.furniture import NOTE, REPEATED_HEADER
from afterspot.inputs.parts import Part, Store


def _samples(part: Part, *keys: str) -> set[str]:
    """Return the first values of the unused columns that have one of these headers."""
    layout, head = part.reading.layout, part.reading.sheet.head
    places = [index for index in layout.others if header_key(layout.headers[index]) in keys]
    return {text for n in places for text in head.column(n).distinct if text != layout.headers[n]}


def _has_a_second_table(store: Store, part: Part) -> bool:
    """GA4 writes a comparison as comments, the header again, and the same minutes."""
    skipped = dict(part.account.groups("skipped"))
    if not {REPEATED_HEADER, NOTE} <= skipped.keys():
        return False
    split = skipped[REPEATED_HEADER].min()
    shared, later = store.rows(
        f"select count(*) filter (first < {split}), count(*) from (select min(source_row) as first "
        f"from ({part.query}) group by brand, channel, market, started_at "
        f"having max(source_row) > {split})"
    )[0]
    return 2 * shared > later


def _repeating_id(part: Part) -> str | None:
    """Return the header of an unused session id that different rows share."""
    layout, head = part.reading.layout, part.reading.sheet.head
    for index in layout.others:
        if header_key(layout.headers[index]) in ("sessionid", "gasessionid", "visitid"):
            rows = {tuple(head.row(position)) for position in range(len(head))}
            ids = [row[index] for row in rows if row[index]]
            if len(set(ids)) < 0.9 * len(ids):
                return layout.headers[index]
    return None


def repeated_sessions(store: Store, part: Part) -> list[str]:
    columns = part.reading.layout.columns
    if "event_name" in columns and len(_samples(part, "eventparamskey", "key") - {""}) > 1:
        return [
            f"{part.name} has a row for each parameter of an event, so sessions would count "
            "several times. Export it without unnesting event_params."
        ]
    is_settled = {"sessions", "event_name", "session_id"} & {
        *columns,
        *part.reading.options.columns,
    }
    if not is_settled and (header := _repeating_id(part)):
        problem = (
            f"several rows share a `{header}`, as in an export of page views. Count each session "
            f'once with `columns: {{session_id: "{header}"}}`, or use '
            "`columns: {session_id: null}` if each row is a session"
        )
        return [with_advice(part.name, part.reading.spec, problem)]
    is_free = part.reading.options.overlap == "add"
    if "sessions" in columns and not is_free and _has_a_second_table(store, part):
        return [
            f"{part.name} has a second table of the same minutes, as GA4 writes for a comparison. "
            "Remove it, or set `overlap: add` for the file if it is other traffic."
        ]
    return []


def repeated_responses(store: Store, part: Part) -> list[str]:
    if browsing := _samples(part, "eventname") & {"page_view", "session_start", "user_engagement"}:
        return [
            f"{part.name} has events such as {min(browsing)}, and each would count as a response. "
            "Export only the event that is one, such as purchase."
        ]
    if _samples(part, "lineitemname", "lineitemsku"):
        return [
            f"{part.name} lists line items, so an order could count several times. Keep one row "
            "an order, and remove the Lineitem columns."
        ]
    if "response_id" in part.reading.layout.columns:
        rows = store.row_numbers(
            f"select source_row from ({part.query}) where response_id is not null qualify "
            "row_number() over (partition by brand, response_id order by source_row) > 1"
        )
        if len(rows):
            part.account.note(f"An earlier id repeats in {at_rows(rows)}. Each row is a response.")
    return []
