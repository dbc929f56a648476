"""Who was really watching: the brand's airings, and the seconds of a break."""

from afterspot.report import charts, words
from afterspot.report.findings import audience_lines, break_lines
from afterspot.report.marts import Marts
from afterspot.report.parts import (
    CODE,
    COUNT,
    MONEY,
    PERCENT,
    WHOLE,
    Chart,
    Column,
    Section,
    query_table,
)
from afterspot.report.sections.lift import AIRINGS


def airings(marts: Marts) -> Section | None:
    # A thousand panellists are not a thousand viewers, so only weighted audiences are priced.
    tables = query_table(
        marts,
        "Audience by station",
        "fct_airing_audience",
        """
        select station, count(*) as airing_count, avg(audience) as mean,
            avg(audience_lower) as mean_lower, avg(audience_upper) as mean_upper,
            avg(minute_audience) as by_minute, by_minute / mean - 1 as excess,
            1000 * sum(cost) filter (audience_unit = 'weighted')
                / sum(audience) filter (cost is not null) as cost_per_thousand
        from fct_airing_audience where brand = $brand and status in ('ok', 'no_viewers')
        group by station order by airing_count desc, station
        """,
        [
            Column("Station", "station"),
            AIRINGS,
            Column("Audience per airing", "mean", COUNT, has_interval=True),
            Column("By minute ratings", "by_minute", COUNT),
            Column("Overstated by", "excess", PERCENT),
            Column("Cost per thousand", "cost_per_thousand", MONEY),
        ],
        "In the units of the panel's weights, or in panellists if it has none.",
    )
    return Section("Audience", audience_lines(marts), tables) if tables else None


def breaks(marts: Marts) -> Section | None:
    chart = _one_break(marts)
    if not chart:
        return None
    tables = query_table(
        marts,
        "Audience by place in break",
        "fct_break_retention",
        """
        select coalesce(station, 'All stations') as name, break_type,
            max(break_count) as break_count,
            max(retention) filter (position = 1) as first,
            max(retention) filter (position = 2) as second,
            max(retention) filter (position = 3) as third,
            max(retention) filter (position = -1) as last
        from fct_break_retention group by station, break_type
        order by station nulls first, break_type
        """,
        [
            Column("Station", "name"),
            Column("Kind of break", "break_type", CODE),
            Column("Breaks", "break_count", WHOLE),
            Column("First 30 s", "first", PERCENT),
            Column("Second 30 s", "second", PERCENT),
            Column("Third 30 s", "third", PERCENT),
            Column("Last 30 s", "last", PERCENT),
        ],
        "The share of the program's audience that is there for each spot.",
    )
    return Section("Breaks", break_lines(marts), tables, [chart])


def _one_break(marts: Marts) -> Chart | None:
    chosen = marts.row("""
        select break_id, station, starts_at::timestamp as starts_at from fct_break_reach
        where status = 'ok'
        order by epoch(ends_at) - epoch(starts_at) between 90 and 600 desc, viewer_count desc,
            break_id
        limit 1
    """)
    if not chosen:
        return None
    seconds = marts.rows(
        """
        select second_offset as x, audience, audience_lower, audience_upper, minute_audience
        from fct_break_audience where break_id = $break_id order by x
        """,
        break_id=chosen["break_id"],
    )
    traces = [
        *charts.band(seconds, "audience", words.level(marts.run)),
        charts.line(
            seconds, "minute_audience", "Minute rating", charts.INK, shape="hv", dash="dot"
        ),
        charts.line(seconds, "audience", "Audience", charts.TV),
    ]
    figure = charts.figure(traces, {"title": "Seconds into the break"}, {"title": "Audience"})
    note = f"{chosen['station']}, {words.moment(chosen['starts_at'])}."
    return Chart("The break that most panellists saw", figure, note)
