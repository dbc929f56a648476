"""What to buy more and less of, in the order that a buyer would act on it."""

from dataclasses import dataclass

from afterspot.report import words
from afterspot.report.marts import Marts, Row

ACTIONS = {"buy more": "Buy more", "buy less": "Buy less", "test": "Worth a test"}
STATIONS = "Stations"
DIMENSIONS = {"station": STATIONS, "daypart": "Dayparts", "creative": "Creatives"}


@dataclass(frozen=True)
class Pick:
    name: str
    price: str


@dataclass(frozen=True)
class Advice:
    """One kind of thing, such as dayparts, that shares a verdict."""

    verdict: str
    subject: str
    basis: str
    picks: list[Pick]

    def describe(self, most_names: int) -> str:
        names = words.listing([pick.name for pick in self.picks], most_names)
        return f"{self.subject} {self.basis}: {names}"


def buying_advice(marts: Marts, total: Row) -> tuple[list[Advice], str]:
    """The advice, and a note on why some is missing or the evidence pulls both ways."""
    has_failed = total.get("placebo_verdict") == "fail"
    by_responses = [group for group in _by_responses(marts) if group.picks]
    by_sessions = [] if has_failed else [group for group in _by_sessions(marts) if group.picks]
    opposed = _opposed(by_responses, by_sessions)
    # Orders are nearer than sessions to what a buyer wants, so they speak for the stations.
    if any(group.subject == STATIONS for group in by_responses):
        by_sessions = [group for group in by_sessions if group.subject != STATIONS]
    advice = by_responses + by_sessions
    if has_failed:
        return advice, "No advice is drawn from the lift, because the placebo check failed."
    if opposed:
        return (
            advice,
            f"By sessions alone, the advice is the opposite for {words.listing(opposed)}.",
        )
    if total.get("lift") is None or any(group.verdict != "test" for group in advice):
        return advice, ""
    if total["cost"] is None:
        return advice, "Add costs to the log to see what to buy more and less of."
    return advice, "No station, daypart or creative stands out clearly enough to act on."


def _opposed(first: list[Advice], second: list[Advice]) -> list[str]:
    """The stations that are a bargain by one measure and dear by the other."""
    one, other = (
        {
            pick.name: group.verdict
            for group in advice
            if group.subject == STATIONS
            for pick in group.picks
        }
        for advice in (first, second)
    )
    return sorted(name for name, verdict in one.items() if other.get(name, verdict) != verdict)


def _by_sessions(marts: Marts) -> list[Advice]:
    # Most money saved or lost against the target comes first.
    rows = marts.rows("""
        from fct_lift_summary
        where brand = $brand and verdict in ('buy more', 'buy less') and value != '(none)'
        order by abs(cost - lift * target_cost_per_lift) desc, value
    """)
    return [
        Advice(
            verdict,
            subject,
            "by cost per session",
            [
                Pick(words.dimension_value(dimension, row["value"]), _price(row, "cost_per_lift"))
                for row in rows
                if (row["dimension"], row["verdict"]) == (dimension, verdict)
            ],
        )
        for verdict in ("buy more", "buy less")
        for dimension, subject in DIMENSIONS.items()
    ]


def _by_responses(marts: Marts) -> list[Advice]:
    rows = marts.rows("""
        from fct_buy_list
        where brand = $brand and (response_type = 'order' or recommendation = 'test')
        order by if(recommendation = 'buy less', -buy_rank, buy_rank)
    """)
    priced = [
        Advice(
            verdict,
            STATIONS,
            "by cost per response",
            [
                Pick(row["station"], _price(row, "expected_cost_per_response"))
                for row in rows
                if row["recommendation"] == verdict
            ],
        )
        for verdict in ("buy more", "buy less")
    ]
    untried = [Pick(row["station"], "") for row in rows if row["recommendation"] == "test"]
    return [*priced, Advice("test", "Untried stations", "by match", untried)]


def _price(row: Row, key: str) -> str:
    return "no clear effect" if row[key] is None else words.estimate(row, key, words.money)
