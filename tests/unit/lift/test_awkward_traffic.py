"""The lift model on series built by hand: few airings, gaps, routines and controls."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.errors import InputError
from afterspot.lift.fit import fit_brand
from afterspot.lift.inputs import Airings, Brand, Counts, Traffic
from afterspot.lift.placebo import Placebo

DAY = 1440
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def fit(sessions, minutes, bin_s=60, control=None, level=0.95):
    zeros, bins = np.zeros(len(minutes), int), np.arange(len(sessions))
    counts = None if control is None else Counts(bins, control.astype(float))
    traffic = Traffic(0, bin_s, np.array(sessions, float), bins * bin_s // 60 % DAY, counts)
    airings = Airings(np.array(minutes) * 60.0, zeros + 1.0, zeros, zeros - 1, {"total": zeros}, {})
    return fit_brand(Brand("Acme", traffic, airings, level, []))


def noise(rate, minutes, seed=0):
    return np.random.default_rng(seed).poisson(rate, minutes).astype(float)


def with_responses(sessions, minutes, sizes):
    starts = np.repeat(minutes, sizes)
    arrivals = starts + np.random.default_rng(1).weibull(1.4, len(starts)) * 1.5
    return sessions + np.bincount(arrivals.astype(int), minlength=len(sessions))[: len(sessions)]


def bounds(result):
    return result.totals["total"]["lift_lower"][0], result.totals["total"]["lift_upper"][0]


@pytest.mark.parametrize("minutes", [60, 2 * DAY])
def test_one_airing_is_measured(minutes):
    result = fit(with_responses(noise(20, minutes), [minutes // 2], 300), [minutes // 2])
    assert 200 < result.airings["lift_lower"][0] < 300 < result.airings["lift_upper"][0] < 400


def test_a_flat_series_has_no_lift():
    result = fit(np.full(DAY, 10), [300, 900])
    assert result.airings["lift"] == pytest.approx(0, abs=1e-3)
    assert not result.curve


def test_a_lower_level_gives_a_narrower_interval():
    minutes = [200, 700, 1100]
    sessions = with_responses(noise(20, DAY), minutes, 150)
    wide, narrow = (np.ptp(bounds(fit(sessions, minutes, level=level))) for level in (0.95, 0.68))
    assert narrow / wide == pytest.approx(0.5, abs=0.03)


def test_airings_without_traffic_say_why_and_spoil_no_others():
    sessions = with_responses(noise(20, 2 * DAY), [300, 900, 2000], 200)
    sessions[1400:1600] = np.nan
    result = fit(sessions, [300, 900, 2000, 1500, 1399.9, -5, 9000])
    assert list(result.airings["status"]) == (
        ["ok"] * 3 + ["missing_traffic"] * 2 + ["outside_sessions"] * 2
    )
    assert result.airings["lift"][:3] == pytest.approx(200, abs=40)
    assert np.isnan(result.airings["lift"][3:]).all()
    assert np.isnan(result.minutes["actual_sessions"]).sum() == 200


@pytest.mark.parametrize(
    ("sessions", "status"),
    [([], "no_sessions"), ([0] * 99, "no_sessions"), ([5] * 10, "too_little_traffic")],
)
def test_a_brand_without_usable_traffic_is_not_measured(sessions, status):
    assert list(fit(sessions, [5]).airings["status"]) == [status]


def test_a_runaway_success_keeps_its_size():
    minutes = np.arange(50, 4 * DAY - 50, 47)
    sizes = np.where(minutes == minutes[60], 1500, 30)
    lift = fit(with_responses(noise(20, 4 * DAY), minutes, sizes), minutes).airings["lift"]
    assert lift[60] == pytest.approx(1500, rel=0.1)
    assert np.delete(lift, 60).mean() == pytest.approx(30, abs=4)


def test_spots_at_the_top_of_the_hour_get_no_credit_for_its_usual_rush():
    rate = np.where(np.arange(14 * DAY) % 60 < 2, 60, 40)
    minutes = np.random.default_rng(0).choice(np.arange(1, 335) * 60, 150, replace=False)
    assert bounds(fit(noise(rate, 14 * DAY), minutes - 0.5))[0] == 0


def test_a_daily_newsletter_is_not_taken_for_a_log_in_the_wrong_zone():
    minutes = (np.arange(14)[:, None] * DAY + np.arange(490, 1300, 120)).ravel()
    result = fit(with_responses(noise(40, 14 * DAY), minutes + 60, 100), minutes)
    assert result.facts["better_offset_h"] is None
    assert bounds(result)[0] == 0


def test_a_control_that_shares_the_noise_narrows_the_interval():
    shared = np.random.default_rng(2).gamma(10, 0.1, 5 * DAY)
    minutes = np.arange(40, 5 * DAY - 40, 53)
    sessions = with_responses(noise(100 * shared, 5 * DAY), minutes, 100)
    alone = fit(sessions, minutes)
    helped = fit(sessions, minutes, control=noise(200 * shared, 5 * DAY, seed=3))
    unrelated = fit(sessions, minutes, control=noise(200, 5 * DAY, seed=3))
    assert helped.facts["uses_controls"]
    assert not unrelated.facts["uses_controls"]
    assert bounds(helped)[0] < 100 * len(minutes) < bounds(helped)[1]
    assert np.ptp(bounds(helped)) < 0.8 * np.ptp(bounds(alone))


def test_the_placebo_fails_a_schedule_that_repeats_when_the_log_does_not():
    # The log has one day in four of a schedule that really airs every day.
    daily = np.random.default_rng(0).choice(np.arange(30, DAY - 30), 25, replace=False)
    aired = np.arange(4)[:, None] * DAY + daily
    result = fit(with_responses(noise(20, 4 * DAY), aired.ravel(), 25), aired[1])
    assert result.facts["placebo_verdict"] != "pass"
    assert result.facts["interval_widening"] > 1


@pytest.mark.parametrize(
    ("lift", "spread", "verdict"),
    [(0.1, 1, "pass"), (2, 1, "review"), (-5, 1, "fail"), (0, 2, "review"), (0, 3, "fail")],
)
def test_placebo_verdicts(lift, spread, verdict):
    assert Placebo(lift, 0.1, spread, 0, 24).verdict(real_lift_per_airing=10) == verdict


def test_a_log_with_every_airing_at_midnight_is_refused():
    with pytest.raises(InputError, match=r"1,200 airings.*time of day"):
        fit(noise(20, 2 * DAY), [DAY] * 1200)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.sampled_from([0, 0, 0.3, 4, 60, 1e6, np.nan]), min_size=1, max_size=12),
    st.integers(3, 150),
    st.lists(st.floats(-0.1, 1.1), min_size=1, max_size=6),
    st.sampled_from([5, 10, 45, 60, 900]),
)
def test_any_series_gives_ordered_bounds_or_a_status(rates, repeats, places, bin_s):
    sessions = np.repeat(rates, repeats)
    result = fit(sessions, np.array(places) * len(sessions) * bin_s / 60, bin_s)
    is_ok = result.airings["status"] == "ok"
    if is_ok.any():
        lower, lift, upper = (result.airings[name] for name in ("lift_lower", "lift", "lift_upper"))
        assert (np.isfinite(upper) == is_ok).all()
        assert ((lower >= 0) & (lower <= lift) & (lift <= upper))[is_ok].all()
        assert np.nansum(lift) <= np.nansum(sessions) + 1e-6
