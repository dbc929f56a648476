"""What a brand's results come to. The page's first screen and the closing text both say this."""

from dataclasses import dataclass

from afterspot.report import words
from afterspot.report.advice import ACTIONS, Advice, buying_advice
from afterspot.report.attention import brand_attention
from afterspot.report.marts import Marts, Row

PLACEBO = {
    "pass": ("Passed", "no false lift at times when nothing aired"),
    "review": ("Needs review", "some doubt remains, so treat the lift with care"),
    "fail": ("Failed", "effects also show when nothing aired, so do not rely on the lift"),
    None: ("Not run", "too little data to check for false lift"),
}
TOTALS = """
    select
        summary.*,
        checks.placebo_verdict,
        checks.placebo_count,
        checks.placebo_false_alarms
    from fct_lift_summary as summary
    left join fct_lift_check as checks using (brand)
    where dimension = 'total'
"""
MOST_GEO_TESTS = 3


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    detail: str
    unit: str = ""
    tone: str = ""

    def describe(self) -> str:
        return " ".join(filter(None, [self.value, self.unit, f"({self.detail})"]))


@dataclass(frozen=True)
class Findings:
    brand: str
    period: str
    conclusion: str
    has_lift: bool
    figures: list[Figure]
    advice: list[Advice]
    advice_note: str
    others: list[tuple[str, str]]
    attention: list[str]

    def lines(self, most_names: int) -> list[tuple[str, str]]:
        """The findings as labelled lines of plain text."""
        advice = [
            (action, group.describe(most_names))
            for verdict, action in ACTIONS.items()
            for group in self.advice
            if group.verdict == verdict
        ]
        return [
            *((figure.label, figure.describe()) for figure in self.figures),
            *advice,
            *([("Note", self.advice_note)] if self.advice_note else []),
            *self.others,
            *(("Attention", note) for note in self.attention),
        ]


def find(marts: Marts) -> Findings:
    total = marts.row(f"{TOTALS} and brand = $brand")
    airings = marts.row("""
        select count(*) as airing_count, count(counted_cost) as costed_count,
            sum(counted_cost) as cost, min(aired_on) as first_on, max(aired_on) as last_on
        from dim_airings where brand = $brand
    """)
    has_lift = total.get("lift") is not None
    figures, period = [], ""
    if airings["airing_count"]:
        figures.append(_cost(airings))
        period = f"{words.day(airings['first_on'])} to {words.day(airings['last_on'])}"
    if has_lift:
        figures += _lift_figures(total, words.level(marts.run))
    advice, advice_note = buying_advice(marts, total)
    others = [
        *(("Responses", line) for line in response_lines(marts)),
        *(("Geo test", line) for line in _geo_lines(marts)),
        *(("Audience", line) for line in audience_lines(marts)),
        *(("Best match", line) for line in match_lines(marts)),
    ]
    return Findings(
        brand=str(marts.brand),
        period=period,
        conclusion=_conclusion(total) if has_lift else "",
        has_lift=has_lift,
        figures=figures,
        advice=advice,
        advice_note=advice_note,
        others=others,
        attention=brand_attention(marts),
    )


def has_own_target(total: Row) -> bool:
    """Whether verdicts are against the user's target, rather than the brand's average."""
    return total["target_cost_per_lift"] not in (None, total["cost_per_lift"])


def _conclusion(total: Row) -> str:
    if total["placebo_verdict"] == "fail":
        return "TV's lift could not be measured reliably."
    if total["lift_upper"] < 0:
        return "Sessions were lower than expected after the airings."
    if total["lift_lower"] <= 0:
        return "No clear lift: TV may have brought no extra sessions."
    price = total["cost_per_lift"]
    each = f", at a cost of {words.money(price)} each" if price else ""
    return f"TV brought about {words.count(total['lift'])} extra sessions{each}."


def _cost(airings: Row) -> Figure:
    detail = words.plural(airings["airing_count"], "airing")
    if airings["cost"] is None:
        return Figure("Cost", "Not logged", detail)
    if unknown := airings["airing_count"] - airings["costed_count"]:
        detail += f", {unknown:,} with no cost logged"
    return Figure("Cost", words.money(airings["cost"]), detail)


def _lift_figures(total: Row, level: str) -> list[Figure]:
    lift = f"{level} interval {words.interval(total, 'lift')}"
    figures = [Figure("Total lift", words.count(total["lift"]), lift, "sessions")]
    label, target = "Cost per extra session", total["target_cost_per_lift"]
    aim = f"; your target is {words.money(target)}" if has_own_target(total) else ""
    if total["cost_per_lift"] is not None:
        detail = f"{level} interval {words.interval(total, 'cost_per_lift', words.money)}"
        if total["costed_share"] < 1:
            detail += ", on airings with a cost and a lift"
        figures.append(Figure(label, words.money(total["cost_per_lift"]), detail + aim))
    elif total["cost"] is not None:
        cause = "the lift may be zero" if total["costed_share"] else "no measured airing has a cost"
        figures.append(Figure(label, "Unknown", cause + aim))
    verdict = total["placebo_verdict"]
    return [*figures, Figure("Placebo check", *PLACEBO[verdict], tone=verdict or "review")]


def response_lines(marts: Marts) -> list[str]:
    total = marts.row("""
        from fct_attribution_summary
        where brand = $brand and dimension = 'total' and tv_responses is not null
    """)
    if not total:
        return []
    line = f"TV caused {words.estimate(total, 'tv_responses', unit='orders, calls or sign-ups')}"
    if total["tv_share"] is not None:
        line += f", {words.percent(total['tv_share'])} of all"
    if (total["tv_responses_lower"] or 0) < 0.5:
        return [f"{line}. There may have been none."]
    if total["cost_per_response"] is not None:
        line += f", at {words.estimate(total, 'cost_per_response', words.money, 'each')}"
    if total["return_on_spend"] is not None:
        returned = words.estimate(total, "return_on_spend", words.money)
        line += f". Each 1.00 spent brought {returned} in revenue"
    return [f"{line}."]


def geo_result(test: Row) -> str:
    if test["lift"] is None:
        return f"not measured: {words.code(test['status'])}."
    outcomes = "responses" if test["outcome_source"] == "responses" else "the outcome"
    result = {"increase": "a rise in", "decrease": "a fall in"}.get(
        test["verdict"], "no clear change in"
    )
    line = f"{result} {outcomes}, estimated at {words.estimate(test, 'lift')}"
    if test["lift_ratio"] is not None:
        line += f" or {words.percent(test['lift_ratio'] - 1)}"
    if test["status"] != "ok":
        line += (
            f", over {words.plural(test['measured_days'], 'day')} ({words.code(test['status'])})"
        )
    return f"{line}."


def _geo_lines(marts: Marts) -> list[str]:
    tests = marts.rows("from fct_geo_test_lift where brand = $brand order by ends_on desc, test")
    lines = [f"{test['test']}: {geo_result(test)}" for test in tests[:MOST_GEO_TESTS]]
    if earlier := len(tests[MOST_GEO_TESTS:]):
        lines[-1] += f" The report has {words.plural(earlier, 'earlier test')}."
    return lines


def audience_lines(marts: Marts) -> list[str]:
    seen = marts.row("""
        select count(*) as airing_count, sum(minute_audience) / sum(audience) - 1 as excess
        from fct_airing_audience where brand = $brand and status in ('ok', 'no_viewers')
    """)
    if seen["excess"] is None:
        return []
    airings = words.plural(seen["airing_count"], "airing")
    verb = "overstate" if seen["excess"] >= 0 else "understate"
    return [
        f"Minute ratings {verb} the panel's audience by about {words.percent(abs(seen['excess']))},"
        f" over the {airings} that it covers."
    ]


def break_lines(marts: Marts) -> list[str]:
    breaks = marts.row("""
        select count(*) as break_count, sum(minute_reach) / sum(reach) - 1 as excess
        from fct_break_reach where status = 'ok'
    """)
    if breaks["excess"] is None:
        return []
    return [
        f"{words.plural(breaks['break_count'], 'break')} measured second by second. Minute ratings"
        f" overstate their reach by about {words.percent(breaks['excess'])}."
    ]


def match_lines(marts: Marts) -> list[str]:
    stations = marts.rows("""
        select station, method from fct_station_match
        where brand = $brand and match_score_lower > 0
        order by match_rank, station limit 3
    """)
    names = words.listing([row["station"] for row in stations])
    is_weak = any(row["method"] == "closeness" for row in stations)
    doubt = " This is weak evidence without a `population` to compare them with." * is_weak
    return [f"Audiences most like the buyers: {names}.{doubt}"] if stations else []
