"""The paper's method, from files to marts, on traffic with planted responses."""

import numpy as np
import pandas as pd
import pytest

MARTS = (
    "+int_airing_impact +fct_ad_group_controls +fct_ad_group_bins +fct_imaginary_ad_error"
    " +fct_traffic_gaps"
)
START = pd.Timestamp("2026-03-02", tz="UTC")
MINUTES = 4 * 1440
OUTAGE = range(3000, 3120)
NEGATIVE_MINUTE = 4502
SETTINGS = {"forest_trees": 50, "allow_rejected_rows": True}
SIZES = {"BIG": 300, "SMALL": 100}


@pytest.fixture(scope="module")
def inputs():
    """Brands `a` and `b` share a wobble. `flat` is constant, and `unheard` has no sessions."""
    rng = np.random.default_rng(3)
    singles = [(minute, rng.choice(list(SIZES))) for minute in range(100, MINUTES - 100, 100)]
    pairs = [(minute, station) for minute in range(150, 2000, 100) for station in SIZES]
    airings = [("a", *airing) for airing in [*singles, *pairs, (MINUTES + 500, "BIG")]]
    spots = pd.DataFrame(
        [*airings, ("flat", 900, "BIG"), ("unheard", 901, "BIG")],
        columns=["brand", "minute", "station"],
    )
    spots["aired_at"] = START + pd.to_timedelta(spots["minute"], "min")
    spots["spot_id"] = spots.pop("minute").astype(str)

    rate = 100 + rng.uniform(-50, 50, MINUTES)
    traffic = {"a": rng.poisson(rate) * 1.0, "b": rng.poisson(rate), "flat": np.full(MINUTES, 5)}
    for minute, station in singles + pairs:
        traffic["a"][minute : minute + 3] += SIZES[station] * np.array([0.5, 0.3, 0.2])
    traffic["a"][OUTAGE] = 0
    traffic["a"][NEGATIVE_MINUTE] = -1
    times = pd.date_range(START, periods=MINUTES, freq="min")
    sessions = pd.DataFrame(traffic, index=times.rename("started_at")).reset_index()
    sessions = sessions.melt("started_at", var_name="brand", value_name="sessions")
    return {"spots": spots, "sessions": sessions[sessions["sessions"] != 0]}


@pytest.fixture(scope="module")
def built(build, data_folder, inputs):
    return build(data_folder(SETTINGS, **inputs), MARTS)


@pytest.fixture(scope="module")
def airings(built):
    return built.sql("from dim_airings join int_airing_impact using (airing_id) order by airing_id")


def test_planted_responses_are_recovered_alone_and_in_groups(airings):
    means = airings.groupby(["split_method", "station"])["net_impact"].mean()

    for method in ("individual", "forest"):
        assert means[method].to_dict() == pytest.approx(SIZES, abs=20)


def test_airings_that_cannot_be_measured_say_why(airings):
    unmeasured = airings[airings["net_impact"].isna()]

    assert dict(unmeasured[["spot_id", "impact_status"]].to_numpy()) == {
        "900": "flat_traffic",
        "901": "no_traffic",
        "3000": "missing_traffic",
        "3100": "missing_traffic",
        "4500": "missing_traffic",
        str(MINUTES + 500): "missing_traffic",
    }


def test_gaps_are_reported(built):
    gaps = built["fct_traffic_gaps"]

    minutes = (gaps[["starts_at", "ends_at"]] - START) / pd.Timedelta(minutes=1)
    assert gaps["cause"].tolist() == ["outage", "negative_count"]
    assert minutes.to_numpy().tolist() == [[3000, 3120], [4502, 4503]]


def test_the_brand_that_shares_the_wobble_is_the_best_control(built):
    best = built["fct_ad_group_controls"].query("control_rank == 1")

    assert set(best["control_brand"] + " " + best["control_kind"]) == {"b live_traffic"}
    assert best["correlation"].median() == pytest.approx(0.89, abs=0.05)


def test_imaginary_ads_show_which_measures_invent_impact(built):
    error = built["fct_imaginary_ad_error"].set_index("brand").loc["a"]

    assert abs(error["phantom_net_impact"]) < 6
    assert error["phantom_pos_impact"] > 20
    # Two Poisson series with a mean of 100 differ with an sd of 14.
    assert error["mae"] < error["rmse"] < 16
    assert 0.9 < error["interval_coverage"] <= 1


def test_row_order_changes_nothing(build, data_folder, inputs, airings):
    shuffled = {name: frame.sample(frac=1, random_state=0) for name, frame in inputs.items()}

    again = build(data_folder(SETTINGS, **shuffled), "+int_airing_impact")

    impact = again.sql("from int_airing_impact order by airing_id")
    pd.testing.assert_frame_equal(impact, airings[impact.columns], check_exact=True)
