"""Geo tests: treated markets beside what they would have done without the test."""

from afterspot.report import charts
from afterspot.report.findings import MOST_GEO_TESTS, geo_result
from afterspot.report.marts import Marts, Row
from afterspot.report.parts import (
    CODE,
    COUNT,
    DAY,
    MONEY,
    VERDICT,
    WHOLE,
    Chart,
    Column,
    Section,
    rows_table,
)
from afterspot.report.sections.lift import COST

COLUMNS = [
    Column("Test", "test"),
    Column("Verdict", "verdict", VERDICT),
    Column("Extra outcome", "lift", COUNT, has_interval=True),
    Column("Return per 1.00 spent", "return_on_spend", MONEY, has_interval=True),
    COST,
    Column("Markets treated", "treated_count", WHOLE),
    Column("From", "starts_on", DAY),
    Column("To", "ends_on", DAY),
    Column("Status", "status", CODE),
]


def tests(marts: Marts) -> Section | None:
    rows = marts.rows("from fct_geo_test_lift where brand = $brand order by ends_on desc, test")
    if not rows:
        return None
    measured = [test for test in rows if test["lift"] is not None]
    lead = [
        "A geo test compares the markets that got the advertising with similar ones that did not."
        " It catches slow effects as well as immediate ones."
    ]
    tables = rows_table("Geo tests", "fct_geo_test_lift", rows, COLUMNS)
    return Section(
        "Geo tests", lead, tables, [_chart(marts, test) for test in measured[:MOST_GEO_TESTS]]
    )


def _chart(marts: Marts, test: Row) -> Chart:
    days = marts.rows(
        """
        select date::varchar as x, actual, counterfactual from fct_geo_test_days
        where brand = $brand and test = $test and date >= $starts_on - 56 order by date
        """,
        test=test["test"],
        starts_on=test["starts_on"],
    )
    traces = [
        charts.line(days, "counterfactual", "Expected without the test", charts.INK, dash="dot"),
        charts.line(days, "actual", "Treated markets", charts.TV),
    ]
    period = charts.shade(str(test["starts_on"]), days[-1]["x"], "Test")
    figure = charts.figure(traces, {"type": "date"}, {"title": "Daily outcome"}, shapes=[period])
    return Chart(test["test"], figure, geo_result(test).capitalize())
