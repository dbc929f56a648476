from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from afterspot.simulate.geo import MarketOptions, simulate_markets

SALES = simulate_markets(MarketOptions(seed=1, markets=12, treated=3, effect=0.4))
ORDERS = simulate_markets(
    MarketOptions(seed=2, markets=8, treated=2, effect=1, median_per_day=3, size_spread=0.5)
)


def as_responses(outcomes):
    rows = outcomes.loc[outcomes.index.repeat(outcomes["value"].astype(int))]
    # Late in the local evening, which is the next day in UTC.
    moments = pd.to_datetime(rows["date"]) + pd.Timedelta(hours=22)
    responses = pd.DataFrame({"responded_at": moments, "market": rows["market"], "revenue": 50.0})
    unplaced = responses.tail(3).assign(market=None)
    return pd.concat([responses, unplaced], ignore_index=True)


@pytest.fixture(scope="module")
def built(data_folder, build):
    test = SALES.geo_tests
    longer = test.assign(test="Longer", ends_on=test["ends_on"] + timedelta(days=28))
    tests = pd.concat(
        [
            test,
            longer.assign(cost=[900, np.nan, np.nan]),
            test.assign(test="Some costs", cost=[900, 900, np.nan]),
            test.assign(test="Saving", cost=-900),
            test.head(1).assign(test="Typo", market="Nowhere"),
        ]
    )
    folder = data_folder(
        {"timezone": "America/New_York", "geo_control_count": 2},
        markets=SALES.markets,
        spots=pd.DataFrame(
            {"aired_at": [pd.Timestamp("2025-03-05 21:59")], "station": "WAAA", "brand": "orders"}
        ),
        market_outcomes=SALES.market_outcomes.assign(brand="sales"),
        responses=as_responses(ORDERS.market_outcomes).assign(brand="orders"),
        geo_tests=pd.concat([tests.assign(brand="sales"), ORDERS.geo_tests.assign(brand="orders")]),
    )
    return build(folder, "+fct_geo_test_lift +fct_market_matches")


@pytest.fixture(scope="module")
def lifts(built):
    return built["fct_geo_test_lift"].set_index(["brand", "test"])


def test_planted_lift_is_found_in_outcomes(lifts):
    row = lifts.loc["sales", "Local flight"]
    assert (row.status, row.verdict, row.control_method) == ("ok", "increase", "demographics")
    assert row.lift_lower < SALES.true_lift < row.lift_upper
    assert row.lift_ratio == pytest.approx(1.4, abs=0.1)
    assert row.return_on_spend == pytest.approx(row.lift / SALES.geo_tests["cost"].sum())


def test_a_brand_without_outcomes_counts_its_responses(lifts):
    row = lifts.loc["orders", "Local flight"]
    during = ORDERS.market_outcomes.merge(ORDERS.geo_tests).query("date >= starts_on")
    assert (row.status, row.outcome_source) == ("ok", "responses")
    assert row.actual == during["value"].sum()
    assert row.lift_lower < ORDERS.true_lift < row.lift_upper
    assert row.return_on_spend == pytest.approx(50 * row.lift / row.cost)
    assert row.responses_without_market == 3


def test_attributed_responses_stand_beside_the_lift(built, lifts):
    credited = built["fct_daily_responses"].merge(ORDERS.geo_tests[["market"]])
    credited = credited[credited["responded_on"] >= pd.Timestamp("2025-03-03")]
    row = lifts.loc["orders", "Local flight"]
    assert row.responses == row.actual
    assert row.tv_responses == pytest.approx(credited["tv_responses"].sum())
    assert lifts.loc["sales", "tv_responses"].isna().all()


def test_an_unfinished_test_is_charged_for_its_measured_days(lifts):
    row = lifts.loc["sales", "Longer"]
    assert (row.status, row.cost, row.measured_cost) == ("in_progress", 900, 450)


def test_costs_for_only_some_markets_give_no_return(lifts):
    row = lifts.loc["sales", "Some costs"]
    assert row.lift > 0
    assert np.isnan(row.return_on_spend)


def test_a_negative_cost_keeps_the_return_inside_its_interval(lifts):
    row = lifts.loc["sales", "Saving"]
    assert row.return_on_spend_lower < row.return_on_spend < row.return_on_spend_upper


def test_an_unknown_market_is_named(built, lifts):
    assert lifts.loc["sales", "Typo"].status == "unknown_market"
    markets = built["fct_geo_test_markets"].query("test == 'Typo'")
    assert markets[["market", "status"]].values.tolist() == [["Nowhere", "unknown_market"]]


def test_days_add_up_and_are_indexed_to_three_weeks(built, lifts):
    for key, days in built["fct_geo_test_days"].groupby(["brand", "test"]):
        assert days["cumulative_lift"].iloc[-1] == pytest.approx(lifts.loc[key].lift)
        baseline = days.query("period == 'pre'").tail(21)
        assert baseline[["treated_index", "control_index"]].mean().tolist() == pytest.approx([1, 1])
        assert days["treated_index_7d"].iloc[-1] == pytest.approx(days.treated_index.tail(7).mean())


def test_controls_are_the_closest_untreated_matches(built):
    treated = SALES.geo_tests["market"]
    matches = built["fct_market_matches"]
    usable = matches[matches["market"].isin(treated) & ~matches["matched_market"].isin(treated)]
    controls = built["fct_geo_test_markets"].query(
        "brand == 'sales' and test == 'Local flight' and role == 'control'"
    )
    assert set(controls["market"]) == set(usable.groupby("market").head(2)["matched_market"])
    assert controls["weight"].sum() == pytest.approx(1)
