"""The sessions that airings caused: when, how fast, and for which parts of the buy."""

from dataclasses import replace
from itertools import groupby

from afterspot.report import charts, words
from afterspot.report.findings import TOTALS, has_own_target
from afterspot.report.marts import Marts, Row
from afterspot.report.parts import (
    CODE,
    COUNT,
    MONEY,
    TIME,
    VERDICT,
    WHOLE,
    Chart,
    Column,
    Place,
    Section,
    Table,
    query_table,
    row_limit,
    rows_table,
)

AIRINGS = Column("Airings", "airing_count", WHOLE)
COST = Column("Cost", "cost", MONEY)
LIFT = Column("Extra sessions", "lift", COUNT, has_interval=True)
PRICE = Column("Cost per extra session", "cost_per_lift", MONEY, has_interval=True)
PLACES: dict[str, Place] = {
    "station": "open",
    "daypart": "open",
    "creative": "open",
    "program": "closed",
    "length": "closed",
    "weekday": "closed",
    "market": "closed",
    "week": "closed",
}
MOST_VALUES = 300
AS_BOUGHT = (
    "Each row is judged as it was bought, so a daypart or creative also reflects the stations that"
    " it ran on."
)


def timeline(marts: Marts) -> Section | None:
    if not marts.row("select 1 from fct_lift_timeline where brand = $brand limit 1"):
        return None
    airings = query_table(
        marts,
        "Airings",
        "fct_airing_lift",
        """
        select airings.aired_at::timestamp as aired_at, airings.station, airings.spot_id, program,
            creative, market, airings.cost, lift, lift_lower, lift_upper, status
        from fct_airing_lift inner join dim_airings as airings using (airing_id)
        where airings.brand = $brand order by airings.aired_at desc, airing_id
        """,
        [
            Column("Aired at", "aired_at", TIME),
            Column("Station", "station"),
            Column("Spot", "spot_id"),
            Column("Program", "program"),
            Column("Creative", "creative"),
            Column("Market", "market"),
            COST,
            LIFT,
            Column("Status", "status", CODE),
        ],
        "Latest first. One airing's lift is far less sure than a station's or the total.",
    )
    lead = [
        "The baseline is the sessions expected without TV, and the orange above it is what the"
        " airings added. Each dot below is an airing."
    ]
    tables = [replace(table, place="workbook") for table in airings]
    return Section("Timeline", lead, tables, has_timeline=True)


def curve(marts: Marts) -> Section | None:
    # The last of the response trickles in, and would squeeze the rest against the axis.
    rows = marts.rows("""
        select *, round((lag_s + 5) / 60, 2) as x from fct_response_curve
        where brand = $brand and lag_s <= greatest(1.5 * time_to_90_s, 300) order by lag_s
    """)
    if not rows:
        return None
    peak, half, most = (
        words.duration(rows[0][f"time_to_{name}_s"]) for name in ("peak", "half", "90")
    )
    traces = [
        *charts.band(rows, "share", words.level(marts.run)),
        charts.line(rows, "share", "Share of the lift", charts.TV),
    ]
    figure = charts.figure(
        traces,
        {"title": "Minutes after the airing starts"},
        {"title": "Share, per 10 seconds", "tickformat": ".1~%"},
    )
    lead = [
        f"The response is strongest {peak} after an airing starts. Half of it has come by {half},"
        f" and nine tenths by {most}."
    ]
    return Section(
        "Speed of response", lead + _channels(marts), [], [Chart("Response curve", figure)]
    )


def _channels(marts: Marts) -> list[str]:
    rows = marts.rows("""
        select channel, sum(lift) / sum(sum(lift)) over () as share
        from fct_airing_channel_lift where brand = $brand
        group by channel qualify share >= 0.01 order by round(share, 6) desc, channel
    """)
    shares = [f"{row['channel']} {words.percent(row['share'])}" for row in rows]
    return [f"Roughly, it came by {words.listing(shares, 6)}."] if len(rows) > 1 else []


def comparisons(marts: Marts) -> Section | None:
    total = marts.row(f"{TOTALS} and brand = $brand and lift is not null")
    if not total:
        return None
    rows = marts.rows(
        f"""
        select *, lift / measured_count as each, lift_lower / measured_count as each_lower,
            lift_upper / measured_count as each_upper, count(*) over by_dimension as value_count
        from fct_lift_summary where brand = $brand and dimension != 'total'
        window by_dimension as (partition by dimension)
        qualify dimension = 'station' or value_count > 1 and {min(MOST_VALUES, row_limit(marts))}
            >= row_number() over (by_dimension order by cost desc, lift desc, value)
        order by list_position($order, dimension), dimension, cost desc, lift desc, value
        """,
        order=list(PLACES),
    )
    tables = [
        table
        for dimension, values in groupby(rows, key=lambda row: row["dimension"])
        for table in _comparison(dimension, list(values), total)
    ]
    return Section("What worked", [_benchmark(total), AS_BOUGHT], tables)


def _comparison(dimension: str, rows: list[Row], total: Row) -> list[Table]:
    is_trusted = total["placebo_verdict"] != "fail"
    if dimension == "week":
        rows.sort(key=lambda row: row["value"])
    for row in rows:
        row["value"] = words.dimension_value(dimension, row["value"])
    columns = [Column(dimension.capitalize(), "value")]
    if is_trusted and total["cost"] is not None and dimension != "week":
        columns.append(Column("Verdict", "verdict", VERDICT))
    if total["cost_per_lift"] is None:
        columns += [
            Column("Extra sessions per airing", "each", COUNT, True, bar_reference=0),
            PRICE,
        ]
    else:
        columns.append(replace(PRICE, bar_reference=total["target_cost_per_lift"]))
    columns += [LIFT, COST, AIRINGS]
    warning = "" if is_trusted else "The placebo check failed: do not move budget on these figures."
    is_cut = rows[0]["value_count"] > len(rows)
    [table] = rows_table(f"Lift by {dimension}", "fct_lift_summary", rows, columns, is_cut=is_cut)
    return [replace(table, place=PLACES.get(dimension, "workbook"), warning=warning)]


def _benchmark(total: Row) -> str:
    if total["cost_per_lift"] is None:
        return "Each bar spans an interval. Where it reaches the dashed line, lift may be zero."
    target = total["target_cost_per_lift"]
    source = "your target" if has_own_target(total) else "the brand's average"
    return (
        f"Each bar spans an interval, and the dashed line is {source}, {words.money(target)} per"
        " extra session. Left of it is cheaper. A verdict says buy more or less only when the"
        " difference is clear, and no cost per session is given where the lift may be zero."
    )


def all_brands(marts: Marts) -> Section | None:
    columns = [Column("Brand", "brand"), AIRINGS, COST, LIFT, PRICE]
    tables = query_table(
        marts,
        "Lift by brand",
        "fct_lift_summary",
        f"{TOTALS} and lift is not null order by brand",
        [*columns, Column("Placebo check", "placebo_verdict", VERDICT)],
    )
    return Section("All brands", [], tables) if tables and len(marts.brands) > 1 else None
