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
        *_unmeasured(marts),
        *_gaps(marts),
        *_clocks(marts),
        *_responses(marts),
    ]


def run_attention(marts: Marts) -> list[str]:
    notes = []
    if problems := marts.row("select count(*) as rows from fct_viewing_problems")["rows"]:
        notes.append(
            f"Overlapping or impossible viewing and breaks: {words.plural(problems, 'row')}"
            " (see fct_viewing_problems)."
        )
    return notes


def skipped(marts: Marts) -> list[tuple[str, str]]:
    """Each area whose marts are empty for lack of an input, and that input."""
    found = marts.row("""
        select exists (from dim_airings) as spots,
            exists (from fct_airing_lift where status != 'no_sessions') as sessions,
            exists (from fct_daily_responses) as responses,
            exists (from fct_geo_test_lift) as geo_tests,
            exists (from fct_market_matches) as market_outcomes,
            exists (from fct_break_reach) as breaks,
            exists (from fct_break_reach where status = 'ok') as viewing,
            exists (from fct_demographic_columns) as customers,
            exists (from fct_station_match) as station_profiles
    """)
    given = {name for name, is_found in found.items() if is_found}
    lacking = {
        area: [" or ".join(group) for group in groups if given.isdisjoint(group)]
        for area, groups in NEEDS.items()
    }
    return [(area, f"no {', no '.join(inputs)}") for area, inputs in lacking.items() if inputs]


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


def _unmeasured(marts: Marts) -> list[str]:
    rows = marts.rows("""
        select status, count(*) as airing_count from fct_airing_lift
        where brand = $brand and lift is null
            and exists (from fct_lift_timeline)
        group by status order by airing_count desc, status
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
