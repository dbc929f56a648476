"""Orders, calls and sign-ups: those that TV caused, and bursts that nothing explains."""

from dataclasses import replace

from afterspot.report import charts, words
from afterspot.report.advice import DIMENSIONS
from afterspot.report.findings import response_lines
from afterspot.report.marts import Marts
from afterspot.report.parts import (
    COUNT,
    MONEY,
    TIME,
    Chart,
    Column,
    Section,
    Table,
    query_table,
    rows_table,
)
from afterspot.report.sections.lift import AIRINGS, COST


def responses(marts: Marts) -> Section | None:
    days = marts.rows("""
        select responded_on::varchar as x, sum(tv_responses) as tv,
            sum(background_responses) as background, sum(unknown_source_responses) as unknown
        from fct_daily_responses where brand = $brand
        group by x having tv is not null order by x
    """)
    if not days:
        return None
    traces = [
        charts.bars(days, "background", "Would have come anyway", charts.GREY),
        charts.bars(days, "tv", "Caused by TV", charts.TV),
        charts.bars(days, "unknown", "Unknown source", charts.UNKNOWN),
    ]
    figure = charts.figure(
        traces, {"type": "date"}, {"title": "Responses", "hoverformat": ",.0f"}, barmode="stack"
    )
    tables = [*_totals(marts), *_unknown_sources(marts)]
    return Section(
        "Orders and calls",
        response_lines(marts),
        tables,
        [Chart("Responses each day, by cause", figure)],
    )


def _totals(marts: Marts) -> list[Table]:
    rows = marts.rows("""
        from fct_attribution_summary where brand = $brand and tv_responses is not null
        order by cost desc, tv_responses desc, value
    """)
    average = next((row["cost_per_response"] for row in rows if row["dimension"] == "total"), None)
    tables = []
    for dimension in DIMENSIONS:
        values = [
            row | {"value": words.dimension_value(dimension, row["value"])}
            for row in rows
            if row["dimension"] == dimension
        ]
        if dimension != "station" and len(values) < 2:
            continue
        columns = [
            Column(dimension.capitalize(), "value"),
            Column("Cost per response", "cost_per_response", MONEY, True, bar_reference=average),
            Column("Responses caused", "tv_responses", COUNT, has_interval=True),
            Column("Revenue per 1.00 spent", "return_on_spend", MONEY, has_interval=True),
            COST,
            AIRINGS,
        ]
        title = f"Responses by {dimension}"
        tables += [
            replace(table, place="open" if dimension == "station" else "closed")
            for table in rows_table(title, "fct_attribution_summary", values, columns)
        ]
    return tables


def _unknown_sources(marts: Marts) -> list[Table]:
    return query_table(
        marts,
        "Unknown sources",
        "fct_unknown_sources",
        """
        select * replace (starts_at::timestamp as starts_at, ends_at::timestamp as ends_at,
            median_at::timestamp as median_at)
        from fct_unknown_sources where brand = $brand order by responses desc, unknown_source_id
        """,
        [
            Column("From", "starts_at", TIME),
            Column("To", "ends_at", TIME),
            Column("Responses", "responses", COUNT),
            Column("Revenue", "revenue", MONEY),
            Column("Market", "market"),
            Column("Channel", "channel"),
            Column("Tracking key", "tracking_key"),
        ],
        "Bursts that no logged airing explains. Look for a missing airing, an email or a news story"
        " just before each.",
    )
