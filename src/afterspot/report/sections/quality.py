"""Whether the data can be trusted: the placebo check, clocks, gaps and the files read."""

from afterspot.report import words
from afterspot.report.attention import CLOCK_IS_OFF, brand_attention, run_attention
from afterspot.report.findings import PLACEBO
from afterspot.report.marts import Marts
from afterspot.report.parts import CODE, MONEY, TIME, WHOLE, Column, Section, query_table

FILE = Column("File", "source_file")
ROW = Column("Row", "source_row", WHOLE)


def checks(marts: Marts) -> Section | None:
    clocks = query_table(
        marts,
        "Clock corrections",
        "fct_station_clock",
        f"""
        select station, abs(clock_error_s) as error_s, if(clock_error_s > 0, 'late', 'early') as way
        from fct_station_clock where brand = $brand and {CLOCK_IS_OFF}
        order by error_s desc, station
        """,
        [
            Column("Station", "station"),
            Column("Its log is", "way"),
            Column("By about (seconds)", "error_s", WHOLE),
        ],
        "The response shows when these airings really ran. Lift already allows for it.",
    )
    gaps = query_table(
        marts,
        "Missing sessions",
        "fct_traffic_gaps",
        """
        select starts_at::timestamp as starts_at, ends_at::timestamp as ends_at, cause, channel
        from fct_traffic_gaps where brand = $brand
        order by epoch(ends_at) - epoch(starts_at) desc, starts_at, channel
        """,
        [
            Column("From", "starts_at", TIME),
            Column("To", "ends_at", TIME),
            Column("Cause", "cause", CODE),
            Column("Channel", "channel"),
        ],
    )
    lead = [*_placebo(marts), *brand_attention(marts)]
    return Section("Data quality", lead, [*clocks, *gaps]) if lead else None


def _placebo(marts: Marts) -> list[str]:
    check = marts.row("from fct_lift_check where brand = $brand and placebo_verdict is not null")
    if not check:
        return []
    verdict, meaning = PLACEBO[check["placebo_verdict"]]
    line = (
        f"Placebo check: {verdict.lower()} ({meaning}). The schedule was moved to other times and"
        f" measured again {words.plural(check['placebo_count'], 'time')}. An effect appeared in"
        f" {check['placebo_false_alarms']} of them, where chance alone gives about one in 20."
    )
    if check["interval_widening"] >= 1.05:
        wider = words.percent(check["interval_widening"] - 1)
        line += f" The intervals of totals were made {wider} wider to match."
    return [line]


def inputs(marts: Marts) -> Section:
    files = query_table(
        marts,
        "Files read",
        "fct_input_files",
        "from fct_input_files order by rejected_count desc, input, source_file",
        [
            FILE,
            Column("Rows", "row_count", WHOLE),
            Column("Used", "loaded_count", WHOLE),
            Column("Repeats", "duplicate_count", WHOLE),
            Column("Skipped", "skipped_count", WHOLE),
            Column("Rejected", "rejected_count", WHOLE),
            Column("Cost", "spend", MONEY),
            Column("Assumed", "notes"),
        ],
    )
    left_out = query_table(
        marts,
        "Rows left out",
        "fct_input_rows",
        """
        from fct_input_rows where disposition != 'loaded' and reason != 'the header'
        order by disposition != 'rejected', source_file, row_count desc, row_numbers
        """,
        [
            FILE,
            Column("Left out as", "disposition"),
            Column("Why", "reason"),
            Column("Rows", "row_count", WHOLE),
            Column("Row numbers", "row_numbers"),
        ],
    )
    problems = query_table(
        marts,
        "Viewing problems",
        "fct_viewing_problems",
        "from fct_viewing_problems order by source_file, source_row, problem",
        [FILE, ROW, Column("Problem", "problem", CODE), Column("The row was", "action", CODE)],
    )
    return Section("Inputs", run_attention(marts), [*files, *left_out, *problems])
