"""One build holds several simulated brands and a few typed by hand. A second shuffles some."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from afterspot.simulate.response_scores import score
from afterspot.simulate.responses import ResponseOptions, simulate_responses

MARTS = "+path:models/marts/attribution"
FULL = ResponseOptions(days=14)
BARE = replace(FULL, keyed_per_day=0, markets=0, demographics=False)
WORLDS = {
    "full": replace(FULL, burst=300),
    "rounded": replace(
        BARE, rhythm="spiky", schedule="spiky", spot_precision_s=60, response_precision_s=60
    ),
    "infomercials": replace(BARE, long_form_share=0.3, lag="two_peaks"),
    "useless": replace(BARE, tv_per_day=0, rhythm="office", schedule="office", burst=300),
    "outsize": BARE,
    "coupon": replace(FULL, tv_per_day=100, keyed_per_day=10, spots_per_day=8, stations=2),
    "daily": replace(BARE, tv_per_day=5, background_per_day=5, response_precision_s=86_400),
    "keyed burst": replace(FULL, days=7, demographics=False, burst=300, keyed_burst=300),
    "news": replace(BARE, days=7),
}
NOON = pd.Timestamp("2025-03-10 12:00", tz="UTC")
OUTAGE_DAY = 20


def at(minutes):
    return NOON + pd.Timedelta(minutes=minutes)


TYPED_SPOTS = pd.DataFrame(
    [
        ("early", at(0), "One", "KEY-1", 100.0),
        ("late", at(30), "One", "KEY-1", 100.0),
        ("rival", at(34), "Two", "KEY-2", None),
        ("next year", at(600_000), "Two", "KEY-2", 100.0),
    ],
    columns=["spot_id", "aired_at", "station", "tracking_key", "cost"],
).assign(brand="typed")
TYPED_RESPONSES = pd.DataFrame(
    [
        ("drag", "typed", at(35), "key-1", None, None),
        ("rival", "typed", at(36), "KEY-2", None, None),
        ("off air", "typed", at(200), "KEY-1", None, None),
        ("strange", "typed", at(40), "KEY-9", "Atlantis", "nobody"),
        ("twin", "typed", at(-30), None, None, None),
        ("twin", "typed", at(-30), None, None, None),
        (None, "unadvertised", at(5), None, None, None),
    ],
    columns=["response_id", "brand", "responded_at", "tracking_key", "market", "customer_id"],
)


@pytest.fixture(scope="module")
def worlds():
    made = {
        brand: simulate_responses(replace(options, brand=brand, seed=seed))
        for seed, (brand, options) in enumerate(WORLDS.items())
    }
    coupon = made["coupon"]
    is_usual = coupon.truth["source_type"] == "background"
    coupon.responses.loc[is_usual, "tracking_key"] = coupon.spots["tracking_key"][0]
    return made


@pytest.fixture(scope="module")
def inputs(worlds):
    def stacked(name, *others):
        frames = [getattr(world, name) for world in worlds.values()]
        return pd.concat([*frames, *others], ignore_index=True)

    lags = pd.to_timedelta(np.random.default_rng(0).lognormal(5.5, 1, 800).round(), unit="s")
    hit = worlds["outsize"].spots["aired_at"][200]
    flood = pd.DataFrame({"brand": "outsize", "channel": "web", "responded_at": hit + lags})
    offsets = pd.to_timedelta(np.random.default_rng(0).normal(-72 * 3600, 2500, 600).round(), "s")
    swell = pd.DataFrame({"brand": "news", "channel": "web", "responded_at": NOON + offsets})
    minutes = pd.Series(pd.date_range(NOON, periods=3000, freq="601s"))
    logged = minutes[(minutes.dt.day != OUTAGE_DAY) | (minutes.index % 30 == 0)]
    trickle = pd.DataFrame({"brand": "trickle", "responded_at": logged})
    daily = pd.DataFrame({"brand": "trickle", "station": "One", "aired_at": minutes[1::144]})
    return {
        "spots": stacked("spots", TYPED_SPOTS, daily),
        "responses": stacked("responses", TYPED_RESPONSES, flood, swell, trickle),
        "customers": stacked("customers"),
    }


@pytest.fixture(scope="module")
def built(build, data_folder, inputs):
    folder = data_folder({"timezone": "UTC"}, **inputs)
    (folder / "responses").mkdir()
    (folder / "responses.parquet").rename(folder / "responses" / "exact.parquet")
    by_minute = pd.DataFrame({"responded_at": [at(minute) for minute in range(-9000, -8980)]})
    by_minute.assign(brand="trickle").to_parquet(folder / "responses" / "rounded.parquet")
    return build(folder, MARTS)


def of_brand(built, mart, brand):
    return built.sql(f"from {mart} where brand = '{brand}'")


def scored(built, worlds, brand):
    marts = ("fct_response_attribution", "fct_attribution_summary")
    return score(worlds[brand], *(of_brand(built, mart, brand) for mart in marts))


def total(built, brand):
    return of_brand(built, "fct_attribution_summary", brand).set_index("value").loc["total"]


@pytest.mark.parametrize("brand", ["full", "rounded", "infomercials"])
def test_tv_share_is_recovered_and_calibrated(built, worlds, brand):
    scores = scored(built, worlds, brand)
    assert abs(scores["share_error"]) < 0.02
    assert scores["calibration"] < 0.03
    assert scores["stations_covered"] >= 0.8
    assert scores["wrong"] < 0.75 * scores["last_spot_wrong"]


def test_useless_tv_gets_no_credit_but_an_upper_bound(built):
    useless = total(built, "useless")
    assert useless.tv_responses == useless.tv_responses_lower == 0
    assert 0 < useless.tv_responses_upper < 500
    assert useless.cost_per_response_lower > 0
    assert np.isnan(useless.cost_per_response_upper)


def test_an_unlogged_burst_is_found_and_described(built, worlds):
    scores = scored(built, worlds, "full")
    assert scores["burst_marked"] > 0.9
    assert scores["background_marked"] < 0.005
    world = worlds["full"]
    began_at = world.responses["responded_at"][world.truth["source_type"] == "unknown_source"].min()
    [source] = of_brand(built, "fct_unknown_sources", "full").itertuples()
    assert source.market == "Market 05"
    assert abs(source.starts_at - began_at) <= pd.Timedelta(minutes=5)
    profile = of_brand(built, "fct_unknown_source_profiles", "full").set_index("demographic")
    assert profile.z_score["age"] > profile.z_score["income"] + 0.5


def test_an_unlogged_airing_is_found_while_another_of_its_key_is_open(built, worlds):
    assert scored(built, worlds, "keyed burst")["burst_marked"] > 0.9
    [source] = of_brand(built, "fct_unknown_sources", "keyed burst").itertuples()
    assert source.market == "Market 05"
    assert source.tracking_key in set(worlds["keyed burst"].spots["tracking_key"])


def test_a_slow_nationwide_swell_is_background(built, worlds):
    caused = (worlds["news"].truth["source_type"] == "spot").sum()
    assert total(built, "news").tv_responses == pytest.approx(caused, abs=150)
    assert of_brand(built, "fct_unknown_sources", "news").empty


def test_an_airing_far_larger_than_its_like_keeps_its_responses(built):
    airings = of_brand(built, "fct_airing_responses", "outsize").set_index("spot_id")
    assert 720 < airings.tv_responses["outsize-200"] < 900
    assert of_brand(built, "fct_unknown_sources", "outsize").empty


def test_a_key_posted_as_a_coupon_proves_nothing(built, worlds):
    assert abs(scored(built, worlds, "coupon")["share_error"]) < 0.03
    assert "leaked" in set(of_brand(built, "fct_response_attribution", "coupon").key_status)


def test_a_key_names_the_station_and_drag_orders_are_split(built):
    credits = built.sql(
        "select response_id, spot_id, credit from fct_response_credits"
        " left join dim_airings using (airing_id) where response_id in ('drag', 'rival')"
    ).set_index(["response_id", "spot_id"])["credit"]
    assert credits["rival"].to_dict() == {"rival": pytest.approx(1)}
    assert set(credits["drag"].index) == {"early", "late"}
    assert credits["drag", "late"] > credits["drag", "early"] > 0


def test_each_response_shares_out_exactly_one(built):
    sums = built.sql("select sum(credit) as whole from fct_response_credits group by response_uid")
    assert np.allclose(sums["whole"], 1)


def test_odd_responses_are_kept_and_flagged(built):
    typed = of_brand(built, "fct_response_attribution", "typed").set_index("response_id")
    assert (
        list(typed.loc["strange", ["key_status", "market_status", "customer_status"]])
        == ["unknown"] * 3
    )
    assert list(typed.loc["off air", ["key_status", "source_type"]]) == ["off_air", "background"]
    assert typed.loc["twin", "response_uid"].nunique() == 2
    [unadvertised] = of_brand(built, "fct_response_attribution", "unadvertised").itertuples()
    assert (unadvertised.status, unadvertised.tv_probability) == ("no_airings", 0)
    daily = of_brand(built, "fct_response_attribution", "daily")
    assert set(daily.status) == {"times_too_coarse"}
    assert daily.tv_probability.isna().all()


def test_ratios_leave_out_uncosted_and_uncovered_airings(built):
    airings = of_brand(built, "fct_airing_responses", "typed").set_index("spot_id")
    assert airings.status["next year"] == "no_responses"
    typed = total(built, "typed")
    assert (typed.tv_responses, typed.cost) == pytest.approx((2, 200))
    assert typed.cost_per_response == pytest.approx(200)


def test_an_outage_with_a_trickle_is_not_charged_to_its_airings(built):
    airings = of_brand(built, "fct_airing_responses", "trickle")
    assert (airings.status == "ok").tolist() == (airings.aired_at.dt.day != OUTAGE_DAY).tolist()


def test_each_export_of_a_channel_has_its_own_precision(built):
    grains = of_brand(built, "int_response_candidates", "trickle")
    assert (grains.grain_s == np.where(grains.responded_at < NOON, 60, 1)).all()


def test_revenue_follows_credit(built, worlds):
    world, full = worlds["full"], total(built, "full")
    caused = world.responses["revenue"][world.truth["source_type"] == "spot"].sum()
    assert full.tv_revenue_lower < caused < full.tv_revenue_upper
    assert full.return_on_spend == pytest.approx(full.tv_revenue / world.spots["cost"].sum())


def test_fitted_and_lone_spot_curves_find_the_median_lag(built):
    curve = of_brand(built, "fct_response_lag_curve", "full").set_index("lag_s")
    assert curve.cumulative_share[180] == pytest.approx(0.5, abs=0.04)
    assert curve.lone_spot_share.cumsum()[180] == pytest.approx(0.5, abs=0.06)


def test_the_weekly_cycle_stays_in_the_background(built):
    checks = of_brand(built, "fct_attribution_checks", "full").set_index(["channel", "series"])
    web = checks.loc["web"]
    assert web.weekly_variance_share["background"] > 0.6
    assert web.phone_correlation["tv"] > max(0.7, web.phone_correlation["background"])


def test_the_pair_model_beats_the_latest_airing_on_held_out_customers(built):
    [scores] = of_brand(built, "fct_pair_model_scores", "full").itertuples()
    assert scores.accuracy > scores.latest_airing_accuracy
    assert scores.log_loss < scores.base_rate_log_loss / 2
    assert scores.calibration_error < 0.03
    terms = of_brand(built, "fct_pair_model_coefficients", "full").set_index("feature").coefficient
    assert (terms[["log_lag_density", "market_match", "log_audience"]] > 0).all()
    assert (terms[["market_mismatch", "demographic_distance"]] < 0).all()


def test_a_customer_is_left_out_of_their_own_stations_profile(built, worlds):
    pair = built.sql(
        "select customer_row, station, demographic_distance from int_pair_features"
        " join int_response_candidates using (response_number)"
        " join int_response_windows using (airing_number)"
        " where is_cause and int_pair_features.brand = 'full' order by response_number limit 1"
    )
    customer_row, station, distance = (pair[column][0] for column in pair)
    members = built.sql(
        f"select customer_row = {customer_row} as is_own, z from int_cell_members"
        f" join int_customer_demographics using (customer_row) where station = '{station}'"
    )
    own, others = (np.stack(members.z[members.is_own == side]) for side in (True, False))
    assert distance == pytest.approx(
        np.abs(own - others.mean(axis=0, dtype=float)).mean(), abs=1e-5
    )


def test_row_order_and_other_brands_change_nothing(built, build, data_folder, inputs):
    def shuffled(frame):
        return frame[frame["brand"] == "infomercials"].sample(frac=1, random_state=0)

    folder = data_folder(spots=shuffled(inputs["spots"]), responses=shuffled(inputs["responses"]))
    again = build(folder, "+fct_attribution_summary +fct_response_credits")
    for mart in ("fct_response_attribution", "fct_response_credits", "fct_attribution_summary"):
        expected = of_brand(built, mart, "infomercials")
        pd.testing.assert_frame_equal(again[mart], expected, check_exact=True)
