"""The statistics, on worlds written here and not by the simulator."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import spearmanr

from afterspot.targeting.cells import NONE, Cells, add_up
from afterspot.targeting.directions import Evidence
from afterspot.targeting.disparity import Disparity
from afterspot.targeting.matching import Matcher
from afterspot.targeting.scores import Audiences
from afterspot.targeting.taste import Spread
from afterspot.targeting.yields import expected_costs

STATIONS, WIDTH = 80, 8


def world(seed, brands=3, strength=0.3, has_population=True, follows_taste=False, shared=0.0):
    """Independent normal demographics, where buyers are exactly viewers shifted by their taste."""
    rng = np.random.default_rng(seed)
    audiences = rng.normal(0, 0.35, (STATIONS, WIDTH))
    audiences -= audiences.mean(axis=0)
    tastes = rng.normal(0, strength, (brands, WIDTH)) + shared
    station = np.tile(np.arange(STATIONS), 2 * brands)
    brand = np.repeat(np.arange(brands), 2 * STATIONS)
    sizes = rng.permutation(np.geomspace(3, 150, STATIONS)).round()
    rates = np.exp((audiences[station] * tastes[brand]).sum(axis=1) * follows_taste)
    customers = np.maximum(rng.poisson(sizes[station] * rates), 3)
    centres = audiences[station] + tastes[brand]
    # Large stations would otherwise pull every brand's buyers towards their own audience.
    centres -= np.average(audiences, axis=0, weights=sizes)
    sums = customers[:, None] * centres
    sums += rng.normal(size=sums.shape) * np.sqrt(customers)[:, None]
    counts = np.tile(customers[:, None], WIDTH)
    bought = brand[:, None] == np.arange(brands)
    is_early = np.arange(len(station)) // STATIONS % 2 == 0
    cells = Cells(
        list("abc"[:brands]), [*map(str, range(STATIONS))], [], [], bought, station, station,
        station, np.ones(len(station), bool), is_early, customers, sums, counts,
    )  # fmt: skip
    station_counts = add_up(counts, station, STATIONS)
    evidence = Evidence(
        cells,
        Audiences(np.full((STATIONS, WIDTH), np.nan), np.zeros(STATIONS)),
        Spread.of(rng.normal(size=(5_000, WIDTH))),
        np.ones(WIDTH, bool),
        5_000 if has_population else None,
        bought.T @ sums / (bought.T @ counts),
        add_up(sums, station, STATIONS) / station_counts,
        station_counts,
        np.tile(sizes, (brands, 1)),
    )
    return evidence, audiences, tastes


def only(cells, kept):
    arrays = {name: value for name, value in vars(cells).items() if hasattr(value, "shape")}
    return replace(cells, **{name: value[kept] for name, value in arrays.items()})


def test_disparity_by_hand():
    brands = np.array([[0.0, 5, 1]])
    stations = np.array([[1.0, 5, np.nan], [3, 5, np.nan], [np.nan, np.nan, np.nan]])
    # The first gaps are 1 and 3, so -1 and +1 standardised. The second are alike, and count as 0.
    found = Disparity.over_pairs(brands, stations).between(brands[0], stations)
    np.testing.assert_allclose(found, [-0.5, 0.5, np.nan])


@pytest.mark.parametrize("strength", [0.3, 0])
def test_match_intervals_cover_the_true_log_rate(strength):
    errors = []
    for seed in range(5):
        evidence, audiences, tastes = world(seed, strength=strength)
        scores = Matcher(evidence).match(0).scores
        errors.append((scores.value - audiences @ tastes[0]) / np.sqrt(scores.variance))
    assert np.mean(np.abs(errors) < 1.96) > 0.92
    assert strength == 0 or np.std(errors) > 0.6


def test_a_station_does_not_inherit_the_taste_of_the_brands_sold_on_it():
    evidence, audiences, tastes = world(0, strength=0.6)
    cells = evidence.cells
    kept = cells.bought[:, 0] == (cells.station % 2 == 0)
    score = Matcher(replace(evidence, cells=only(cells, kept))).match(0).scores.value
    error = score - audiences @ tastes[0]
    inherited = tastes[0] @ (tastes[0] - tastes[1:].mean(axis=0))
    assert abs(error[::2].mean() - error[1::2].mean()) < 0.15 * inherited


def test_unlinked_buyers_connect_brands_that_bought_only_the_stations_that_suit_them():
    evidence, audiences, tastes = world(4, brands=2, strength=0.5)
    cells, truth = evidence.cells, audiences @ tastes[0]
    is_linked = cells.bought[:, 0] == (truth[cells.station] > 0)
    is_linked &= ~cells.is_early
    kept = is_linked | cells.is_early
    cells = replace(cells, station=np.where(is_linked, cells.station, NONE))
    score = Matcher(replace(evidence, cells=only(cells, kept))).match(0).scores.value
    found, true = (
        np.nanmean(values[truth > 0]) - np.nanmean(values[truth <= 0]) for values in (score, truth)
    )
    # Without the unlinked buyers the two sets of stations would score alike.
    assert found > 0.3 * true


@pytest.mark.parametrize(("brands", "design"), [(3, "other_audiences"), (1, "earlier_buyers")])
def test_the_buyers_who_are_tested_do_not_move_their_stations_held_out_score(brands, design):
    evidence, _, tastes = world(1, brands)
    cells = evidence.cells
    station = np.argsort(cells.customers[:STATIONS])[STATIONS // 2]
    is_tested = cells.bought[:, 0] & (cells.station == station) & ~(cells.is_early & (brands == 1))
    sums = cells.sums + np.outer(is_tested * cells.customers, 4 * tastes[0])
    before = Matcher(evidence).match(0)
    after = Matcher(replace(evidence, cells=replace(cells, sums=sums))).match(0)
    assert after.held_out.design == design
    assert after.scores.value[station] - before.scores.value[station] > 0.15
    assert after.held_out.score[station] == pytest.approx(before.held_out.score[station], abs=0.01)


def test_a_lone_brand_with_no_population_learns_from_its_stations_results():
    evidence, audiences, tastes = world(2, 1, has_population=False, follows_taste=True)
    match = Matcher(evidence).match(0)
    assert match.method == "performance"
    with_population = Matcher(replace(evidence, population_size=5_000)).match(0)
    found, held_out, ceiling = (
        spearmanr(score, audiences @ tastes[0], nan_policy="omit").statistic
        for score in (match.scores.value, match.held_out.score, with_population.scores.value)
    )
    assert found > 0.9 * ceiling > 0.7
    assert held_out > 0.6


def test_brands_with_no_population_learn_the_taste_that_they_share():
    shared = np.resize([0.4, -0.4], WIDTH)
    evidence, audiences, tastes = world(
        5, strength=0.15, has_population=False, follows_taste=True, shared=shared
    )
    airtime = evidence.airtime.copy()
    airtime[0] = np.nan
    match = Matcher(replace(evidence, airtime=airtime)).match(0)
    contrast = Matcher(replace(evidence, airtime=airtime * np.nan)).match(0)
    assert (match.method, contrast.method) == ("propensity+performance", "propensity")
    truth = audiences @ tastes[0]
    assert spearmanr(match.scores.value, truth).statistic > 0.85
    assert spearmanr(contrast.scores.value, truth).statistic < 0.6


@pytest.mark.parametrize("brands", [1, 3])
def test_a_stations_own_orders_do_not_move_its_held_out_score_by_performance(brands):
    evidence, audiences, _ = world(2, brands, has_population=False, follows_taste=True, shared=0.2)
    station = np.argmax((audiences**2).sum(axis=1) * evidence.airtime[0])
    airtime = evidence.airtime.copy()
    airtime[0, station] /= 3
    before, after = (
        Matcher(replace(evidence, airtime=a)).match(0) for a in (evidence.airtime, airtime)
    )
    assert "performance" in after.method
    moved = after.scores.value[station] - before.scores.value[station]
    assert abs(after.held_out.score[station] - before.held_out.score[station]) < 0.25 * moved


def test_a_buyer_list_with_no_population_is_contrasted_with_the_supplied_audiences():
    evidence, audiences, tastes = world(6, 1, has_population=False)
    cells = replace(evidence.cells, station=np.full_like(evidence.cells.station, NONE))
    supplied = Audiences(audiences, np.zeros(STATIONS))
    match = Matcher(replace(evidence, cells=cells, audiences=supplied)).match(0)
    assert match.method == "audiences"
    assert spearmanr(match.scores.value, audiences @ tastes[0]).statistic > 0.95


def test_with_nothing_to_learn_from_the_score_is_closeness_without_the_penalty_on_small_stations():
    evidence, audiences, _ = world(3, 1, has_population=False)
    match = Matcher(replace(evidence, airtime=evidence.airtime * np.nan)).match(0)
    assert match.method == "closeness"
    distance = (audiences**2).sum(axis=1)
    found = spearmanr(-match.scores.value, distance).statistic
    assert found > spearmanr(match.disparity, distance).statistic > 0
    sizes = evidence.published_station_counts[:, 0]
    assert spearmanr(match.scores.value, sizes).statistic < 0.2
    assert spearmanr(-match.disparity, sizes).statistic > 0.25


def buys(seed, stations, orders_per_station, has_lift=True):
    """Heavy-tailed yields, of which the match explains part. Returns the true costs too."""
    rng = np.random.default_rng(seed)
    match = rng.normal(0, 0.4, stations)
    rate = np.exp(match + 0.3 * rng.standard_t(4, stations)) * orders_per_station / 1_000
    cost = rng.lognormal(np.log(1_000), 1, stations)
    sessions = rate * cost * 30 * rng.lognormal(0, 0.2, stations)
    sd = 0.2 * sessions + 20
    columns = {
        "brand": f"brand {seed:03}",
        "station": [f"{index:03}" for index in range(stations)],
        "match_score": match,
        "orders": rng.poisson(rate * cost).astype(float),
        "orders_sd": 0.0,
        "orders_cost": cost,
        "lift": rng.normal(sessions, sd) if has_lift else np.nan,
        "lift_margin": 1.96 * sd,
        "lift_cost": cost if has_lift else np.nan,
    }
    return pd.DataFrame(columns).assign(true_cost=1 / rate)


def estimate(frame):
    return expected_costs(pa.Table.from_pandas(frame), 0.95).to_pandas().merge(frame)


@pytest.mark.parametrize(("stations", "orders"), [(5, 20), (40, 1), (40, 200)])
def test_cost_intervals_cover_the_true_cost(stations, orders):
    found = estimate(pd.concat([buys(seed, stations, orders) for seed in range(400 // stations)]))
    bounds = found["cost_per_response_lower"], found["cost_per_response_upper"]
    assert 0.91 < found["true_cost"].between(*bounds).mean() < 0.99


def test_each_kind_of_evidence_sharpens_the_expected_cost():
    frame = pd.concat([buys(seed, 60, 3) for seed in range(4)], ignore_index=True)
    no_lift = frame.assign(lift=np.nan, lift_cost=np.nan)
    errors = [
        np.log(found["cost_per_response"] / found["true_cost"]).std()
        for found in map(estimate, [frame, no_lift, no_lift.assign(match_score=np.nan)])
    ]
    assert errors == sorted(errors)


def test_sessions_stand_in_for_orders_and_no_effect_gives_no_cost():
    frame = buys(0, 20, 10).assign(orders=np.nan, orders_cost=np.nan)
    found = estimate(frame)
    assert set(found["response_type"]) == {"session"}
    cheapest = found["lift_cost"] / (found["lift"] + found["lift_margin"])
    assert (found["cost_per_response_lower"] <= cheapest).all()
    noise = np.random.default_rng(0).normal(0, frame["lift_margin"] / 1.96)
    assert estimate(frame.assign(lift=noise)).empty
