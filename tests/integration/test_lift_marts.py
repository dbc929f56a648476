"""The lift marts of one build: a national brand and one with local airings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign, station_names

MARTS = (
    "+fct_airing_lift +fct_lift_summary +fct_airing_channel_lift +fct_response_curve "
    "+fct_station_clock +fct_lift_timeline +fct_lift_check"
)
LATE_STATION, *_, DEAD_STATION = station_names(5)
OUTAGE = (pd.Timestamp("2025-03-05 15:00Z"), pd.Timestamp("2025-03-05 18:00Z"))


@pytest.fixture(scope="module")
def campaign():
    options = CampaignOptions(
        brands=2,
        days=6,
        spots_per_day=60,
        sessions_per_spot=60,
        stations=5,
        dead_stations=1,
        markets=3,
    )
    campaign = simulate_campaign(options)
    spots, sessions = campaign.spots, campaign.sessions
    spots.loc[spots["station"] == LATE_STATION, "aired_at"] += pd.Timedelta(seconds=150)
    spots["week"] = np.where(spots.index % 2, "odd", None)
    spots["remark"] = "it's no. " + spots["spot_id"]
    sessions.loc[sessions["brand"] == "Brand A", "market"] = None
    return replace(campaign, sessions=sessions[~sessions["started_at"].between(*OUTAGE)])


@pytest.fixture(scope="module")
def built(campaign, data_folder, build):
    folder = data_folder(
        {"control_channels": ["email"]}, spots=campaign.spots, sessions=campaign.sessions
    )
    return build(folder, MARTS)


def test_each_airing_gets_its_lift_or_a_reason(built, campaign):
    airings = built["fct_airing_lift"].merge(campaign.truth, on="spot_id", suffixes=("", "_true"))
    assert len(airings) == len(campaign.spots)
    in_outage = airings["aired_at"].between(OUTAGE[0], OUTAGE[1] - pd.Timedelta(minutes=5))
    assert set(airings.loc[in_outage, "status"]) == {"missing_traffic"}
    measured = airings[airings["status"] == "ok"]
    assert measured["lift"].sum() == pytest.approx(measured["lift_true"].sum(), rel=0.05)
    assert measured["lift"].corr(measured["lift_true"]) > 0.95
    assert measured.groupby("brand")["measured_on"].agg(set).to_dict() == {
        "Brand A": {"all_traffic"},
        "Brand B": {"all_traffic", "market"},
    }


def test_the_summary_has_every_dimension_and_the_logs_own_columns(built):
    summary = built["fct_lift_summary"].query("brand == 'Brand A'")
    values = summary.groupby("dimension")["value"].agg(set)
    assert set(values.index) == {
        *("total", "station", "daypart", "weekday", "program", "creative", "length", "market"),
        *("week", "week (log)", "remark"),
    }
    assert values["length"] == {"15", "30", "60"}
    assert values["week"] == {"2025-03-03"}
    assert values["week (log)"] == {"odd", "(none)"}
    assert len(values["remark"]) == 360


def test_cost_per_lift_counts_only_airings_with_both(built):
    both = built["fct_airing_lift"].dropna(subset=["cost", "lift"]).groupby("brand")
    totals = built["fct_lift_summary"].query("dimension == 'total'").set_index("brand")
    assert list(totals["cost_per_lift"]) == pytest.approx(
        list(both["cost"].sum() / both["lift"].sum())
    )
    assert list(totals["costed_share"]) == pytest.approx(list(both.size() / 360))
    assert set(totals["verdict"]) == {"hold"}


def test_a_dead_station_has_no_price_and_is_to_be_bought_less(built):
    stations = built["fct_lift_summary"].query("dimension == 'station'")
    dead = stations[stations["value"] == DEAD_STATION]
    assert dead["cost_per_lift"].isna().all()
    assert list(dead["verdict"]) == ["buy less"] * 2
    assert "buy more" in set(stations["verdict"])


def test_the_clock_curve_channels_and_check_are_published(built):
    clocks = built["fct_station_clock"].query("station != @DEAD_STATION")
    planted = np.where(clocks["station"] == LATE_STATION, 150, 0)
    assert list(clocks["clock_error_s"]) == pytest.approx(planted, abs=12)
    curves = built["fct_response_curve"].groupby("brand").last()
    assert list(curves["cumulative_share"]) == pytest.approx([1, 1])
    assert list(curves["time_to_half_s"]) == pytest.approx([95, 95], abs=10)
    assert set(built["fct_airing_channel_lift"]["channel"]) == {"app", "direct", "search"}
    assert list(built["fct_lift_check"]["placebo_verdict"]) == ["pass", "pass"]


def test_the_timeline_adds_up(built, campaign):
    sums = built["fct_lift_timeline"].sum(numeric_only=True)
    assert (
        sums["actual_sessions"] == campaign.sessions.query("channel != 'email'")["sessions"].sum()
    )
    assert sums["tv_sessions"] == pytest.approx(built["fct_airing_lift"]["lift"].sum(), rel=0.002)
    explained = sums["baseline_sessions"] + sums["tv_sessions"]
    assert explained == pytest.approx(sums["actual_sessions"], rel=0.005)


def test_a_log_in_the_wrong_zone_stops_the_build(campaign, data_folder, build):
    spots = campaign.spots.assign(aired_at=campaign.spots["aired_at"] - pd.Timedelta(hours=5))
    with pytest.raises(InputError, match=r"5 hours later \(\+5 h\).*inputs.spots.timezone"):
        build(data_folder(spots=spots, sessions=campaign.sessions), "+lift_fits")


def test_one_file_in_the_wrong_zone_is_named(campaign, data_folder, build):
    is_west = campaign.spots["station"] < "C"
    west = campaign.spots[is_west]
    folder = data_folder(sessions=campaign.sessions)
    (folder / "spots").mkdir()
    campaign.spots[~is_west].to_parquet(folder / "spots/east.parquet")
    west.assign(aired_at=west["aired_at"] - pd.Timedelta(hours=3)).to_parquet(
        folder / "spots/west.parquet"
    )
    with pytest.raises(InputError, match=r"spots/west.parquet.*\+3 h"):
        build(folder, "+lift_fits")
