from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from afterspot.errors import InputError
from afterspot.geo.tables import fit_tests, match_markets, read_profiles
from afterspot.settings import folder_settings
from afterspot.simulate.geo import MarketOptions, simulate_markets

START = date(2025, 3, 3)
WORLD = simulate_markets(MarketOptions(markets=10, treated=2, effect=0.3, size_spread=0.3))
OUTCOMES, TEST = WORLD.market_outcomes, WORLD.geo_tests
TREATED = list(TEST["market"])
OTHERS = sorted(set(OUTCOMES["market"]) - set(TREATED))
NO_MARKETS = WORLD.markets[["market"]]


def day(offset):
    return START + timedelta(days=offset)


def table(frame):
    defaults = {"brand": "a", "role": "treated"} if "date" in frame or "test" in frame else {}
    frame = frame.assign(**{name: value for name, value in defaults.items() if name not in frame})
    frame = frame.assign(source_file="file.csv", source_row=range(2, len(frame) + 2))
    return pa.Table.from_pandas(frame, preserve_index=False)


def rows(markets, first=0, last=27, test="Local flight", role="treated", cost=None):
    return pd.DataFrame({"market": markets}).assign(
        test=test, starts_on=day(first), ends_on=day(last), role=role, cost=cost
    )


def where(markets, first, last):
    return OUTCOMES["market"].isin(markets) & OUTCOMES["date"].between(day(first), day(last))


def doubled(markets, first, last):
    return OUTCOMES.assign(value=OUTCOMES["value"] * (1 + where(markets, first, last)))


def by_market(result, field):
    return {row["market"]: row[field] for row in result["markets"] if row[field] is not None}


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    defaults = folder_settings(tmp_path_factory.mktemp("empty"))

    def run(*tests, outcomes=OUTCOMES, markets=NO_MARKETS, **settings):
        listed = pd.concat(tests or [rows(TREATED)])
        fits = fit_tests(
            table(listed), table(outcomes), table(markets), defaults.model_copy(update=settings)
        )
        return next(row for row in fits.to_pylist() if row["test"] == "Local flight")

    return run


def test_each_way_of_choosing_controls_finds_the_lift(fit):
    results = {
        "weighted_mix": fit(),
        "demographics": fit(markets=WORLD.markets, geo_control_count=2),
        "named": fit(rows(TREATED), rows(OTHERS[:3], role="control"), markets=WORLD.markets),
    }
    for method, result in results.items():
        assert result["control_method"] == method
        assert 0 < result["lift_lower"] < WORLD.true_lift < result["lift_upper"]
    assert list(by_market(results["named"], "weight")) == OTHERS[:3]


def test_intervals_cover_zero_under_slowly_wandering_noise(fit):
    covered = []
    for seed in range(60):
        world = simulate_markets(MarketOptions(seed=seed, markets=20, autocorrelation=0.95))
        result = fit(world.geo_tests, outcomes=world.market_outcomes, interval_level=0.8)
        covered.append(result["lift_lower"] < 0 < result["lift_upper"])
    assert 0.68 < np.mean(covered) < 0.92


def test_a_noisy_control_does_not_bias_the_lift(fit):
    options = MarketOptions(markets=2, treated=1, median_per_day=2, size_spread=0)
    excess = []
    for seed in range(20):
        world = simulate_markets(replace(options, seed=seed))
        daily = world.market_outcomes.pivot(index="date", columns="market", values="value")
        treated = daily.pop(world.geo_tests["market"][0]).to_numpy()
        control = daily.iloc[:, 0].to_numpy()
        by_ratio = treated[:56].sum() / control[:56].sum() * control[56:].sum()
        result = fit(world.geo_tests, outcomes=world.market_outcomes)
        excess.append((result["actual"] - result["lift"]) / by_ratio - 1)
    # A regression on this control would fall a third short of the plain ratio.
    assert abs(np.mean(excess)) < 0.05


def test_the_mix_finds_the_market_that_tracks(fit):
    twin = OUTCOMES[OUTCOMES["market"] == OTHERS[0]]
    noise = np.random.default_rng(0).normal(0, 1, len(twin))
    outcomes = pd.concat([OUTCOMES, twin.assign(market="Twin", value=3 * twin["value"] + noise)])
    assert by_market(fit(rows(["Twin"]), outcomes=outcomes), "weight")[OTHERS[0]] > 0.9


def test_noiseless_outcomes_give_the_exact_lift(fit):
    result = fit(outcomes=OUTCOMES.assign(value=100.0 + 10 * where(TREATED, 0, 27)))
    assert [result[name] for name in ("lift", "lift_lower", "lift_upper")] == pytest.approx(
        [560] * 3
    )


def test_row_order_changes_nothing(fit):
    shuffled = {"outcomes": OUTCOMES.sample(frac=1, random_state=0), "markets": WORLD.markets[::-1]}
    assert fit(rows(TREATED[::-1]), **shuffled) == fit(markets=WORLD.markets)


@pytest.mark.parametrize(
    ("markets", "first", "last"),
    [(OTHERS[:2], 5, 40), (OTHERS[:2], -30, -20), (TREATED[:1], -30, -20), (OTHERS, -30, -20)],
)
def test_another_tests_effect_does_not_reach_the_lift(fit, markets, first, last):
    tests = rows(TREATED), rows(markets, first, last, test="Other")
    disturbed = fit(*tests, outcomes=doubled(markets, first, last))
    assert disturbed["status"] == "ok"
    assert disturbed["lift"] == pytest.approx(fit(*tests)["lift"])


def test_placebos_on_every_other_market_leave_the_real_test_its_controls(fit):
    result = fit(rows(TREATED, cost=1), rows(OTHERS[:4], test="A"), rows(OTHERS[4:], test="B"))
    assert (result["status"], result["lift"]) == ("shared_markets", fit()["lift"])


@pytest.mark.parametrize("cost", [None, 1])
@pytest.mark.parametrize("first", [0, -10, -45])
def test_placebos_may_share_markets_but_borrow_none_from_a_real_test(fit, cost, first):
    real = rows(TREATED, test="Real", cost=cost)
    placebos = rows(OTHERS[1:5], first, 27, "A"), rows(OTHERS[5:], first, 27, "B")
    result = fit(rows(OTHERS[:2]), real, *placebos)
    assert result["status"] == "shared_markets"
    assert list(by_market(result, "weight")) == OTHERS[2:]
    assert result["lift"] == fit(rows(OTHERS[:2]), real)["lift"]


def test_one_leftover_market_is_not_the_only_control(fit):
    world = simulate_markets(MarketOptions(markets=30, treated=2))
    treated = list(world.geo_tests["market"])
    others = sorted(set(world.market_outcomes["market"]) - set(treated))
    result = fit(rows(treated), rows(others[1:], test="A"), outcomes=world.market_outcomes)
    assert (result["status"], result["control_count"]) == ("shared_markets", 28)


def test_another_brands_test_takes_no_controls(fit):
    other = rows(OTHERS, test="Other").assign(brand="b")
    assert fit(rows(TREATED).assign(brand="a"), other) == fit()


def test_a_second_view_of_one_experiment_is_no_overlap(fit):
    assert fit(rows(TREATED), rows(TREATED[:1], last=13, test="Early look")) == fit()


@pytest.mark.parametrize(
    ("status", "tests"),
    [
        ("not_started", [rows(TREATED, 28, 40)]),
        ("no_pre_period", [rows(TREATED, -56)]),
        ("short_pre_period", [rows(TREATED, -50)]),
        ("unknown_market", [rows([*TREATED, "Nowhere"])]),
        ("no_treated_markets", [rows(OTHERS, role="control")]),
        ("no_controls", [rows(TREATED + OTHERS)]),
        ("no_controls", [rows(TREATED), rows(["Nowhere"], role="control")]),
        ("no_controls", [rows(TREATED), rows(OTHERS, test="Other", cost=1)]),
        ("overlapping_test", [rows(TREATED), rows(TREATED[:1], 27, 40, "Other", cost=1)]),
        ("overlapping_test", [rows(TREATED, cost=1), rows(TREATED[:1], 27, 40, "Other")]),
        ("no_outcomes", [rows(TREATED).assign(brand="b")]),
    ],
)
def test_a_test_that_cannot_be_measured_says_why(fit, status, tests):
    result = fit(*tests)
    assert (result["status"], result["lift"]) == (status, None)


def test_treated_markets_need_a_baseline(fit):
    outcomes = OUTCOMES.assign(value=OUTCOMES["value"] * ~where(TREATED, -56, -1))
    assert fit(outcomes=outcomes)["status"] == "no_baseline"


@pytest.mark.parametrize("markets", [TREATED[:1], TREATED + OTHERS])
def test_a_busy_markets_absent_days_are_missing_and_not_zero(fit, markets):
    result = fit(outcomes=OUTCOMES[~where(markets, 3, 5)])
    assert (result["status"], result["measured_days"]) == ("missing_days", 25)
    assert result["lift"] == pytest.approx(fit()["lift"] * 25 / 28, rel=0.1)


def test_an_outage_that_a_few_orders_leak_through_is_missing(fit):
    is_down = where(TREATED + OTHERS, 3, 5)
    leaked = OUTCOMES[where(OTHERS[:1], 3, 5)].assign(value=1)
    assert fit(outcomes=pd.concat([OUTCOMES[~is_down], leaked])) == fit(outcomes=OUTCOMES[~is_down])


def test_a_control_is_filled_in_or_left_out_by_the_length_of_its_gap(fit):
    result = fit(outcomes=OUTCOMES[~where(OTHERS[:1], 3, 5) & ~where(OTHERS[1:2], 10, 27)])
    assert by_market(result, "filled_days")[OTHERS[0]] == 3
    assert by_market(result, "status") == {OTHERS[1]: "missing_days"}
    assert result["lift_lower"] < WORLD.true_lift < result["lift_upper"]


def test_a_quiet_markets_absent_days_are_zero(fit):
    world = simulate_markets(MarketOptions(median_per_day=0.7, size_spread=0.5))
    outcomes = world.market_outcomes.assign(value=lambda frame: frame["value"] * 49.99)
    assert fit(world.geo_tests, outcomes=outcomes.query("value > 0")) == fit(
        world.geo_tests, outcomes=outcomes
    )


def test_days_on_which_no_market_trades_do_not_narrow_the_interval(fit):
    covered = []
    for seed in range(20):
        world = simulate_markets(MarketOptions(seed=seed, markets=10))
        outcomes = world.market_outcomes
        sundays = outcomes[pd.to_datetime(outcomes["date"]).dt.day_of_week == 6]
        result = fit(world.geo_tests, outcomes=sundays)
        covered.append(result["lift_lower"] < 0 < result["lift_upper"])
    assert np.mean(covered) >= 0.85


def test_a_stray_old_row_adds_no_empty_days(fit):
    stray = pd.concat([OUTCOMES, OUTCOMES.head(1).assign(date=date(1970, 1, 1))])
    result = fit(outcomes=stray)
    assert (result["pre_days"], result["lift"]) == (56, pytest.approx(fit()["lift"]))


@pytest.mark.parametrize(
    ("message", "tests"),
    [
        ("row 2: test Local flight ends before it starts", [rows(TREATED, 5, 4)]),
        ("both treated and control", [rows(TREATED), rows(TREATED[:1], role="control")]),
        ("lasts over 1,100 days", [rows(TREATED, 0, 1100)]),
    ],
)
def test_a_contradictory_test_is_refused(fit, message, tests):
    with pytest.raises(InputError, match=message):
        fit(*tests)


def test_distance_is_the_mean_standardised_difference():
    markets = pd.DataFrame(
        {
            "market": list("ABCD"),
            "income": [10_000, 10_000, 30_000, 30_000],
            "age": [30, 40, 30, 40],
            "constant": 1,
            "label": ["w", "x", "y", "z"],
        }
    )
    assert list(read_profiles(table(markets)).nearest("A")) == [("B", 1), ("C", 1), ("D", 2)]


def test_without_demographics_markets_match_by_their_outcomes():
    twin = OUTCOMES[OUTCOMES["market"] == OTHERS[0]]
    outcomes = pd.concat([OUTCOMES, twin.assign(market="Twin", value=9 * twin["value"])])
    matches = match_markets(table(outcomes), table(NO_MARKETS), 5).to_pandas()
    assert matches.query("market == 'Twin'")["matched_market"].iloc[0] == OTHERS[0]
