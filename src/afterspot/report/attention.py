"""What the reader should know about the data before acting on the results."""

from afterspot.report import words
from afterspot.report.marts import Marts

# A correction is worth a mention when it is this large, and well beyond its own error.
CLOCK_IS_OFF = "abs(clock_error_s) >= greatest(15, 3 * clock_error_sd_s)"

# Each area's marts need one input from each group.
NEEDS = {
    "lift and impact": [["spots"], ["sessions"]],
    "attribution": [["spots"], ["responses"]],
    "geo tests": [["geo_tests"], ["market_outcomes", "responses"]],
    "audience": [["viewing"], ["breaks"]],
    "station matches": [["customers"], ["responses", "station_profiles"]],
}


def brand_attention(marts: Marts) -> list[str]:
    return [
        *_doubts(marts),
        *_currencies(marts),
        *_unmeasured(marts),
        *_gaps(marts),
        *_clocks(marts),
        *_responses(marts),
    ]


def run_attention(marts: Marts) -> list[str]:
    problems = marts.row("select count(*) as rows from fct_viewing_problems")["rows"]
    viewing = (
        f"Overlapping or impossible viewing and breaks: {words.plural(problems, 'row')}"
        " (see fct_viewing_problems)."
    )
    return [*_rows_left_out(marts), *_files(marts), *([viewing] if problems else [])]


def skipped(marts: Marts) -> list[tuple[str, str]]:
    """Each area whose marts are empty for lack of an input, and that input."""
    given = {row["input"] for row in marts.rows("select input from dim_inputs where is_given")}
    lacking = {
        area: [" or ".join(group) for group in groups if given.isdisjoint(group)]
        for area, groups in NEEDS.items()
    }
    return [(area, f"no {', no '.join(inputs)}") for area, inputs in lacking.items() if inputs]


def _rows_left_out(marts: Marts) -> list[str]:
    inputs = marts.rows("""
        select input, sum(rejected_count) as rejected, sum(duplicate_count) as repeated
        from fct_input_files group by input order by input
    """)
    causes = {"rejected": "could not be read", "repeated": "a later file repeats or replaces"}
    return [
        f"Left out: {words.plural(row[count], 'row')} of {row['input']} that {cause}"
        " (see fct_input_rows)."
        for count, cause in causes.items()
        for row in inputs
        if row[count]
    ]


def _files(marts: Marts) -> list[str]:
    # Repeated rows would explain a difference, and have their own note.
    mismatched = marts.rows("""
        from fct_input_files where abs(stated_spend - spend) >= 1 and duplicate_count = 0
        order by source_file
    """)
    totals = [
        f"{file['source_file']} ({words.money(file['stated_spend'])} stated,"
        f" {words.money(file['spend'])} aired)"
        for file in mismatched
    ]
    unread = marts.rows("from fct_input_files where input is null order by source_file")
    lists = {
        "A log's own total differs from the cost of its airings": totals,
        "Not read as any input": [file["source_file"] for file in unread],
    }
    return [f"{label}: {words.listing(names, 3)}." for label, names in lists.items() if names]


def _doubts(marts: Marts) -> list[str]:
    check = marts.row("from fct_lift_check where brand = $brand")
    notes = []
    if hours := check.get("better_offset_h"):
        notes.append(
            f"The response is much larger {words.plural(abs(hours), 'hour')}"
            f" {'later' if hours > 0 else 'earlier'} than the log says. Check its time zone."
        )
    if marts.row("select 1 from dim_airings having not bool_or(brand = $brand)"):
        notes.append("The log has no airings for this brand. Is it named alike in every input?")
    if check.get("status") == "no_clear_response":
        notes.append("No clear response follows the airings, so a typical shape was assumed.")
    return notes


def _currencies(marts: Marts) -> list[str]:
    rows = marts.rows("""
        select
            max(currency) filter (counted_cost is not null) as currency,
            count(cost) - count(counted_cost) as left_out
        from dim_airings where brand = $brand having left_out > 0
    """)
    return [
        f"The logs mix currencies, so only costs in {row['currency']} are counted. That leaves out"
        f" {words.plural(row['left_out'], 'airing')}: set `exchange_rates` to count them."
        for row in rows
    ]


def _unmeasured(marts: Marts) -> list[str]:
    rows = marts.rows("""
        select coalesce(status, 'no_sessions') as status, count(*) as airing_count
        from dim_airings as airings left join fct_airing_lift using (airing_id)
        where airings.brand = $brand and lift is null
            and exists (from dim_inputs where input = 'sessions' and is_given)
        group by all order by airing_count desc, status
    """)
    return [
        f"No lift was measured for {words.plural(row['airing_count'], 'airing')}:"
        f" {words.code(row['status'])}."
        for row in rows
    ]


def _gaps(marts: Marts) -> list[str]:
    rows = marts.rows("""
        select cause, count(*) as gap_count, sum(epoch(ends_at) - epoch(starts_at)) as length_s
        from fct_traffic_gaps where brand = $brand group by cause order by cause desc
    """)
    return [
        f"Sessions count as missing for {words.duration(gap['length_s'])} in all, because of"
        f" {words.plural(gap['gap_count'], words.code(gap['cause']))}."
        for gap in rows
    ]


def _clocks(marts: Marts) -> list[str]:
    rows = marts.rows(f"""
        from fct_station_clock where brand = $brand and {CLOCK_IS_OFF}
        order by abs(clock_error_s) desc, station
    """)
    stations = [
        f"{row['station']} ({words.duration(abs(row['clock_error_s']))}"
        f" {'late' if row['clock_error_s'] > 0 else 'early'})"
        for row in rows
    ]
    return [f"Logged times were corrected for {words.listing(stations, 3)}."] if rows else []


def _responses(marts: Marts) -> list[str]:
    found = marts.row("""
        select
            (select count(*) from fct_unknown_sources where brand = $brand) as bursts,
            (
                select count(*) from fct_response_attribution
                where brand = $brand and status = 'times_too_coarse'
            ) as coarse
    """)
    notes = []
    if found["bursts"]:
        notes.append(
            f"{words.plural(found['bursts'], 'burst')} of responses had no known cause."
            " Is an airing missing from the log?"
        )
    if found["coarse"]:
        notes.append(
            f"No cause was sought for {words.plural(found['coarse'], 'response')}"
            " logged only by the hour or day."
        )
    return notes
