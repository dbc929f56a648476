"""The lift model on logs that invite a wrong answer: short, rough, misread or all alike."""

import numpy as np
import pytest

from afterspot.lift.fit import fit_brand
from afterspot.lift.inputs import Airings, Brand, Traffic

DAY_S = 86_400
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def traffic(rng, days, aired_s, caused, rate=20):
    """Sessions by the minute, with responses that are mostly over within one."""
    arrivals_s = np.repeat(aired_s, caused) + 8 + rng.gamma(2, 15, np.sum(caused))
    minutes = np.arange(days * 1440)
    sessions = rng.poisson(rate, len(minutes)) + np.bincount(
        (arrivals_s // 60).astype(int), minlength=len(minutes)
    )
    return Traffic(0, 60, sessions.astype(float), minutes % 1440)


def fit(sessions, logged_s, precision_s=1, cost=100, **labels):
    zeros = np.zeros(len(logged_s), int)
    labels = {"total": zeros, "station": zeros} | labels
    times_s, amounts = np.array(logged_s, float), {"cost": zeros + 1.0 * cost}
    airings = Airings(times_s, zeros + precision_s, labels["station"], zeros - 1, labels, amounts)
    return fit_brand(Brand("Acme", sessions, airings, 0.95, []))


def schedule(rng, days, count):
    return np.sort(rng.integers(4 * 3600, days * DAY_S - 4 * 3600, count))


def test_one_large_brief_response_is_not_taken_for_the_baseline():
    for seed in range(8):
        rng = np.random.default_rng(seed)
        aired_s = schedule(rng, 2, 1)
        result = fit(traffic(rng, 2, aired_s, [300]), aired_s)
        assert result.airings["lift"] == pytest.approx(300, rel=0.15)


def test_one_modest_response_does_not_move_the_clock():
    for seed in range(12):
        rng = np.random.default_rng(seed)
        aired_s = schedule(rng, 2, 1)
        result = fit(traffic(rng, 2, aired_s, [80]), aired_s)
        assert list(result.clocks["clock_error_s"]) == [0]


def test_a_shift_of_every_clock_admits_that_the_true_onset_is_unknown():
    rng = np.random.default_rng(0)
    aired_s = schedule(rng, 2, 20)
    clocks = fit(traffic(rng, 2, aired_s, [150] * 20), aired_s + 200).clocks
    [error_s], [sd_s] = clocks["clock_error_s"], clocks["clock_error_sd_s"]
    assert abs(error_s - 200) < 2 * sd_s < 40


@pytest.mark.parametrize("seed", range(3))
def test_large_airings_logged_to_the_minute_are_measured_almost_as_well(seed):
    rng = np.random.default_rng(seed)
    aired_s = np.arange(1, 201) * 4200 + rng.integers(0, 3000, 200)
    caused = rng.poisson(rng.lognormal(4.5, 0.6, 200))
    sessions, station = traffic(rng, 10, aired_s, caused), np.arange(200) % 20
    exact = fit(sessions, aired_s, station=station)
    rough = fit(sessions, aired_s // 60 * 60, precision_s=60, station=station)
    exact_error, error = (np.linalg.norm(each.airings["lift"] - caused) for each in (exact, rough))
    assert error < 1.5 * exact_error
    covered = (rough.airings["lift_lower"] <= caused) & (caused <= rough.airings["lift_upper"])
    assert covered.mean() > 0.9
    assert np.abs(rough.clocks["clock_error_s"]).max() < 15


def test_a_faint_west_feed_that_takes_the_east_feeds_place_is_flagged():
    rng = np.random.default_rng(0)
    east_s = schedule(rng, 14, 150)
    aired_s, cost = np.append(east_s, east_s + 3 * 3600), np.repeat([85, 15], 150)
    sessions = traffic(rng, 14, aired_s, rng.poisson(np.repeat([40, 1], 150)))
    station = np.arange(300) % 10
    assert fit(sessions, aired_s, cost=cost, station=station).facts["better_offset_h"] is None
    early = fit(sessions, aired_s - 3 * 3600, cost=cost, station=station).facts
    assert (early["better_offset_h"], early["placebo_verdict"]) == (3, "review")


def test_luck_seldom_earns_a_verdict_and_a_real_difference_does():
    stands_out = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        aired_s, (program, creative) = (
            schedule(rng, 10, 300),
            rng.integers(0, [[20], [4]], (2, 300)),
        )
        caused = rng.poisson(rng.lognormal(4, 0.5, 300) * np.where(creative == 0, 1.6, 1))
        sessions = traffic(rng, 10, aired_s, caused)
        totals = fit(sessions, aired_s, program=program, creative=creative).totals
        assert list(totals["creative"]["relative_lower"] > 1) == [True, False, False, False]
        programs = totals["program"]
        stands_out += list((programs["relative_lower"] > 1) | (programs["relative_upper"] < 1))
    assert np.mean(stands_out) < 0.12
