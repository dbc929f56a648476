"""The lift model on simulated campaigns whose truth is known."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.lift.fit import fit_brand
from afterspot.simulate.campaign import DELAYS, CampaignOptions, simulate_campaign
from afterspot.simulate.campaign_arrays import as_brand


def simulate(**options):
    return simulate_campaign(CampaignOptions(**{"days": 10} | options))


def fit(campaign, **arguments):
    return fit_brand(as_brand(campaign.spots, campaign.sessions, **arguments))


def rmse(result, campaign):
    return np.sqrt(np.nanmean((result.airings["lift"] - campaign.truth["lift"]) ** 2))


def covers(bounds, truth):
    return (bounds["lift_lower"] <= truth) & (truth <= bounds["lift_upper"])


def moved(campaign, **offset):
    spots = campaign.spots.assign(aired_at=campaign.spots["aired_at"] + pd.Timedelta(**offset))
    return replace(campaign, spots=spots)


@pytest.fixture(scope="module")
def busy():
    return simulate()


@pytest.mark.parametrize("shape", DELAYS)
def test_lift_and_its_curve_are_recovered(shape):
    campaign = simulate(curve=shape, seed=1)
    result, truth = fit(campaign), campaign.truth["lift"]
    assert np.nansum(result.airings["lift"]) == pytest.approx(truth.sum(), rel=0.07)
    assert rmse(result, campaign) < 0.45 * truth.std()
    assert 0.92 < covers(result.airings, truth).mean() < 0.98
    half_s = np.median(DELAYS[shape](np.random.default_rng(0), 100_000))
    assert result.facts["time_to_half_s"] == pytest.approx(half_s, rel=0.15)
    assert result.facts["placebo_verdict"] == "pass"


def test_intervals_of_stations_and_totals_cover_the_truth():
    stations, totals = [], []
    for seed in range(12):
        campaign = simulate(
            seed=seed, sessions_per_day=6000, spots_per_day=40, sessions_per_spot=14
        )
        result = fit(campaign)
        truth = campaign.truth["lift"].where(result.airings["status"] == "ok")
        by_station = truth.groupby(campaign.spots["station"]).sum()
        stations += list(covers(result.totals["station"], by_station))
        totals += list(covers(result.totals["total"], truth.sum()))
    assert 0.9 < np.mean(stations) < 0.99
    assert sum(totals) >= 10


@pytest.mark.parametrize("seed", range(5))
def test_ads_that_do_nothing_get_nothing(seed):
    result = fit(simulate(seed=seed, sessions_per_spot=0, surges_per_day=seed / 2))
    assert result.facts["status"] == "no_clear_response"
    assert 0 <= np.nanmean(result.airings["lift"]) < 0.5
    assert result.totals["total"]["lift_lower"] == 0 < result.totals["total"]["lift_upper"]


def test_a_dead_station_gets_nothing_though_it_costs_as_much():
    campaign = simulate(dead_stations=1, stations=4, seed=2)
    result = fit(campaign)
    is_dead = campaign.truth["lift"].groupby(campaign.spots["station"]).transform("sum") == 0
    assert result.airings["lift"][is_dead].mean() < 1
    assert (result.totals["station"]["lift_lower"] == 0).sum() == 1


def test_station_clocks_are_found_and_corrected(busy):
    errors_s = np.random.default_rng(0).uniform(-290, 290, 12).round()
    station = pd.factorize(busy.spots["station"], sort=True)[0]
    late = busy.spots["aired_at"] + pd.to_timedelta(errors_s[station], unit="s")
    result = fit(replace(busy, spots=busy.spots.assign(aired_at=late)))
    assert result.clocks["clock_error_s"] == pytest.approx(errors_s, abs=25)
    assert rmse(result, busy) < 1.1 * rmse(fit(busy), busy)


def test_right_clocks_are_left_alone_and_a_shared_error_is_found(busy):
    assert not fit(busy).clocks["clock_error_s"].any()
    assert fit(moved(busy, seconds=200)).clocks["clock_error_s"] == pytest.approx(200, abs=15)


def test_times_logged_to_the_minute_stand_for_the_whole_minute():
    campaign = simulate(log_precision_s=60, grain_s=1, days=5)
    result = fit(campaign, bin_s=10)
    assert result.facts["time_to_half_s"] == pytest.approx(95, abs=12)
    assert covers(result.airings, campaign.truth["lift"]).mean() > 0.92


def test_local_airings_are_measured_better_on_their_own_markets():
    campaign = simulate(markets=12, local_share=0.8, days=5, size_spread=0.7)
    result = fit(campaign)
    pooled = fit(replace(campaign, sessions=campaign.sessions.drop(columns="market")))
    assert rmse(result, campaign) < 0.75 * rmse(pooled, campaign)
    assert np.nansum(result.airings["lift"]) == pytest.approx(
        campaign.truth["lift"].sum(), rel=0.06
    )


def test_surges_are_not_credited_to_the_airings_that_meet_them():
    campaign = simulate(surges_per_day=4, seed=3)
    result, calm = fit(campaign), simulate(seed=3)
    assert rmse(result, campaign) < 1.5 * rmse(fit(calm), calm)
    assert abs(np.nanmean(result.airings["lift"] - campaign.truth["lift"])) < 2


def test_tv_may_be_most_of_the_traffic():
    campaign = simulate(sessions_per_day=500, spots_per_day=40, sessions_per_spot=60)
    result = fit(campaign)
    assert rmse(result, campaign) < 5
    assert np.nansum(result.airings["lift"]) == pytest.approx(
        campaign.truth["lift"].sum(), rel=0.02
    )


def test_channels_share_the_lift_and_one_that_tv_cannot_move_gets_little(busy):
    result = fit(busy)
    by_channel = np.bincount(result.channels["channel"], result.channels["lift"])
    assert by_channel.sum() == pytest.approx(np.nansum(result.airings["lift"]))
    # In order: app, direct, email and search.
    assert by_channel / by_channel.sum() == pytest.approx([0.1, 0.45, 0, 0.45], abs=0.025)


@pytest.mark.parametrize(("hours", "named"), [(-5, "5 hours later"), (1, "1 hour earlier")])
def test_a_log_in_the_wrong_zone_is_refused(busy, hours, named):
    with pytest.raises(InputError, match=f"{named}.*inputs.spots.timezone"):
        fit(moved(busy, hours=hours))


@pytest.mark.parametrize("markets", [0, 4])
def test_one_station_in_the_wrong_zone_is_refused(markets):
    campaign = simulate(markets=markets)
    station = campaign.truth["lift"].groupby(campaign.spots["station"]).sum().idxmax()
    spots = campaign.spots.mask(
        campaign.spots["station"] == station, moved(campaign, hours=-3).spots
    )
    with pytest.raises(InputError, match=f"{station} shows no response.*3 hours later"):
        fit(replace(campaign, spots=spots))


def test_a_dead_channel_that_repeats_another_an_hour_later_is_not_refused(busy):
    repeats = moved(busy, hours=1).spots.assign(station="plus one")
    lift = fit(replace(busy, spots=pd.concat([busy.spots, repeats]))).airings["lift"]
    assert np.nanmean(lift[len(repeats) :]) < 3


def test_east_and_west_feeds_are_refused_only_when_both_are_out():
    east = simulate(spots_per_day=30)
    west = moved(east, hours=3).spots
    echo = east.sessions.assign(started_at=east.sessions["started_at"] + pd.Timedelta(hours=3))
    sessions = pd.concat([east.sessions, echo]).query(
        "'2025-03-04 00:00Z' <= started_at < '2025-03-13 00:00Z'"
    )
    both = replace(east, spots=pd.concat([east.spots, west]), sessions=sessions)
    assert fit(both).facts["better_offset_h"] is None
    with pytest.raises(InputError, match="3 hours earlier"):
        fit(moved(both, hours=3))


def test_a_fit_is_the_same_after_a_trip_to_another_machine(busy):
    brand = as_brand(busy.spots, busy.sessions, control="email")
    here, there = fit_brand(brand), fit_brand(pickle.loads(pickle.dumps(brand)))
    np.testing.assert_array_equal(here.airings["lift_upper"], there.airings["lift_upper"])
