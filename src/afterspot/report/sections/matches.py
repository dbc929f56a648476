"""Which stations to buy next, and whose audiences look like the brand's buyers."""

from afterspot.report import words
from afterspot.report.findings import match_lines
from afterspot.report.marts import Marts
from afterspot.report.parts import (
    MONEY,
    SCORE,
    VERDICT,
    WHOLE,
    Column,
    Section,
    Table,
    query_table,
)
from afterspot.report.sections.lift import AIRINGS, COST

STATION = Column("Station", "station")


def next_buys(marts: Marts) -> Section | None:
    matches = _matches(marts)
    facts = marts.row("""
        select max(brand_cost_per_response) as average,
            bool_or(response_type = 'order') as by_orders
        from fct_buy_list where brand = $brand
    """)
    # With lift alone to go on, the buy list would only repeat the table of stations.
    if not matches and not facts["by_orders"]:
        return None
    price = f"Expected cost per {'response' if facts['by_orders'] else 'extra session'}"
    buy_list = query_table(
        marts,
        "Buy list",
        "fct_buy_list",
        """
        select *, replace(evidence, '+', ', ') as sources
        from fct_buy_list where brand = $brand order by buy_rank
        """,
        [
            STATION,
            Column("Advice", "recommendation", VERDICT),
            Column(price, "expected_cost_per_response", MONEY, True, facts["average"]),
            Column("Evidence", "sources"),
            COST,
            AIRINGS,
        ],
        "What to expect from buying each station again, beside the brand's average.",
    )
    lead = [*match_lines(marts), *_backtest(marts)]
    return Section("Stations to buy", lead, [*buy_list, *matches])


def _matches(marts: Marts) -> list[Table]:
    return query_table(
        marts,
        "Station matches",
        "fct_station_match",
        """
        with reasons as (
            select station,
                string_agg(demographic, ', ' order by reason_rank)
                    filter (direction = 'helps') as helps,
                string_agg(demographic, ', ' order by reason_rank)
                    filter (direction = 'hurts') as hurts
            from fct_match_reasons where brand = $brand and reason_rank <= 3 group by station
        )
        select *, if(is_bought, 'yes', 'no') as bought
        from fct_station_match left join reasons using (station)
        where brand = $brand order by match_rank, station
        """,
        [
            STATION,
            Column("Rank", "match_rank", WHOLE),
            Column("Match", "match_score", SCORE, has_interval=True, bar_reference=0),
            Column("Bought", "bought"),
            Column("Helped by", "helps"),
            Column("Hurt by", "hurts"),
        ],
        "How much each audience looks like the brand's buyers. Zero is the average station.",
    )


def _backtest(marts: Marts) -> list[str]:
    # Orders per airing also follow a station's size, so they serve only where costs are unknown.
    # The middle cut is fixed beforehand. The best of many cuts would flatter the match.
    cut = marts.row("""
        from fct_match_thresholds
        where brand = $brand and score = 'match_score' and outcome like 'orders%'
        order by outcome = 'orders_per_cost' and ratio is not null desc,
            abs(closer_count - other_count), closer_count limit 1
    """)
    if cut.get("ratio") is None or cut["p_value"] is None:
        return []
    is_clear = cut["p_value"] < 1 - marts.run["interval_level"]
    per = "for the money" if cut["outcome"] == "orders_per_cost" else "per airing"
    return [
        f"So far, the better-matched half of the stations brought {words.score(cut['ratio'])} times"
        f" as many orders {per} as the rest"
        + ("." if is_clear else ", a difference that could be chance.")
    ]
