import numpy as np
import pandas as pd
import pytest

from afterspot.simulate.targeting import WorldOptions, simulate_world

OPTIONS = WorldOptions(
    stations=40, brands=3, demographics=24, fewest_buyers=3, most_buyers=900, listed_buyers=600
)
MARTS = "+fct_buy_list +fct_match_thresholds +fct_slot_match +fct_match_reasons"


@pytest.fixture(scope="module")
def world():
    world = simulate_world(OPTIONS)
    customers = world.inputs["customers"]
    customers["postal_code"] = np.where(customers["measure_0"].fillna(0) > 45, "00601", "10001")
    customers["contact"] = customers["customer_id"] + "@example.com"
    world.inputs["areas"] = pd.DataFrame({"postal_code": ["00601", "10001"], "rent": [300, 2000]})
    supplied = world.audiences.head(8)
    world.inputs["station_profiles"] = supplied.assign(station="New " + supplied["station"])
    return world


@pytest.fixture(scope="module")
def built(build, data_folder, world):
    return build(data_folder(**world.inputs), f"{MARTS} +fct_demographic_columns")


@pytest.fixture(scope="module")
def linked(world):
    responses = world.inputs["responses"]
    people = world.inputs["customers"].drop(columns="brand")
    return responses.assign(station=responses["tracking_key"].str[-5:]).merge(people)


def test_the_match_score_follows_the_true_rate_better_than_disparity(built, world):
    matches = built["fct_station_match"].merge(world.truth)
    assert set(matches["brand"]) == {"brand_0", "brand_1", "brand_2", "unaired"}
    for _, rows in matches.groupby("brand"):
        ranks = rows[["match_score", "disparity"]].corrwith(
            rows["response_rate"], method="spearman"
        )
        assert ranks["match_score"] > max(0.65, -ranks["disparity"])
        assert rows.sort_values("match_rank")["match_score"].is_monotonic_decreasing


def test_supplied_profiles_are_matched_like_linked_ones(built, world):
    matches = built["fct_station_match"].query("profile_source == 'supplied'")
    matches = matches.assign(station=matches["station"].str[4:]).merge(world.truth)
    assert len(matches) == 4 * 8
    rates = np.log(matches["response_rate"])
    assert (
        matches["match_score"].corr(rates - rates.groupby(matches["brand"]).transform("mean"))
        > 0.85
    )


def test_a_profile_is_the_mean_of_known_values_against_the_population(built, world, linked):
    profiles = built["fct_demographic_profiles"].query("profile_type == 'station'")
    station = linked["station"].mode()[0]
    found = profiles[profiles["station"] == station].set_index("demographic")
    buyers = linked[linked["station"] == station]
    values, population = buyers["measure_1"], world.inputs["population"]["measure_1"]
    assert found.loc["measure_1", "sample_size"] == values.count()
    expected = (values.mean() - population.mean()) / population.std(ddof=0)
    assert found.loc["measure_1", "z_score"] == pytest.approx(expected, abs=1e-4)
    rent = buyers["postal_code"].map({"00601": 300, "10001": 2000}).mean()
    assert found.loc["rent", "mean"] == pytest.approx(rent, abs=1e-2)


def test_small_stations_and_identifiers_are_described_nowhere(built, linked):
    sizes = linked["station"].value_counts()
    small = set(sizes.index[sizes < 5])
    assert small
    for mart in ("demographic_profiles", "station_match", "slot_match", "match_reasons"):
        assert not small & set(built[f"fct_{mart}"]["station"])
    assert small <= set(built["fct_buy_list"]["station"])
    left_out = built["fct_demographic_columns"].query("not is_used")
    assert left_out[["column_name", "status"]].to_numpy().tolist() == [
        ["contact", "identifier_by_content"]
    ]


def test_reasons_point_the_way_of_the_score(built):
    reasons = built["fct_match_reasons"]
    reasons["pull"] = reasons["share"].where(reasons["direction"] == "helps", -reasons["share"])
    pulls = reasons.groupby(["brand", "station"], as_index=False)["pull"].sum()
    assert pulls.merge(built["fct_station_match"])[["pull", "match_score"]].corr().iloc[0, 1] > 0.6


def test_the_backtest_counts_every_keyed_order_and_holds_out_its_buyers(built, linked):
    backtest = built["fct_match_backtest"].set_index(["brand", "station"])
    own = linked.groupby(["brand", "station"]).size().reindex(backtest.index, fill_value=0)
    assert backtest["orders"].tolist() == own.tolist()
    others = own.groupby("station").transform("sum") - own
    scored = backtest["match_rank"].notna()
    assert (backtest["sample_size"] == others)[scored].all()
    assert backtest["match_score"][own.between(1, 4)].isna().all()
    cuts = built["fct_match_thresholds"].groupby(["score", "outcome"]).size()
    assert cuts.tolist() == [scored.sum() - 3] * 6


def test_the_match_score_foresees_orders_per_cost_whatever_the_size_of_the_station(built):
    backtest = built["fct_match_backtest"]
    np.testing.assert_allclose(backtest["orders_per_cost"], backtest["orders"] / backtest["cost"])
    cuts = built["fct_match_thresholds"].query("outcome == 'orders_per_cost'")
    assert cuts.loc[cuts["score"] == "match_score", "ratio"].median() > 1.3


def test_the_buy_list_prices_bought_stations_and_marks_good_untried_ones(built, world):
    buys = built["fct_buy_list"].merge(world.truth)
    priced = buys[buys["status"] == "ok"]
    assert len(priced) == buys["is_bought"].sum() == 80
    bounds = (priced[f"expected_cost_per_response_{end}"] for end in ("lower", "upper"))
    assert (1 / priced["responses_per_cost"]).between(*bounds).mean() > 0.85
    assert set(priced["evidence"]) == {"orders+match", "orders"}
    buys["is_good"] = buys["response_rate"] > buys.groupby("brand")["response_rate"].transform(
        "median"
    )
    tests = buys[buys["recommendation"] == "test"]
    assert "unaired" in set(tests["brand"])
    assert not tests["is_bought"].any()
    assert tests["is_good"].mean() > 0.85


def test_row_order_and_repeated_rows_change_nothing(built, build, data_folder, world):
    inputs = {name: frame.sample(frac=1, random_state=0) for name, frame in world.inputs.items()}
    inputs["customers"] = pd.concat([inputs["customers"], inputs["customers"].head(50)])
    again = build(data_folder(**inputs), "+fct_slot_match +fct_match_reasons +fct_station_match")
    for mart in ("demographic_profiles", "station_match", "slot_match", "match_reasons"):
        pd.testing.assert_frame_equal(again[f"fct_{mart}"], built[f"fct_{mart}"], check_exact=True)
