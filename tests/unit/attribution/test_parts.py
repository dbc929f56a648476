from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.attribution import pairs
from afterspot.attribution.arrays import DAY_S, NONE, Airings, Options, Responses
from afterspot.attribution.lags import lag_basis
from afterspot.attribution.mixture import fit_brand
from afterspot.attribution.people import People
from afterspot.attribution.timeline import cover
from afterspot.attribution.unknown import Bursts, group_by_vigilance

OPTIONS = Options(min_lag_s=5, max_lag_s=1800, vigilance=1.0, timezone="UTC")


def make_airings(aired_s, long_form_s=0, key=NONE):
    zeros = np.zeros(len(aired_s), np.int64)
    return Airings(
        aired_s=np.sort(aired_s),
        long_form_s=zeros + long_form_s,
        key=zeros + key,
        market=zeros + NONE,
        station=zeros,
        groupings=zeros[:, None].copy(),
        traits=zeros[:, None],
        measures=np.full((len(zeros), 4), np.nan),
    )


def make_responses(seconds, aired_s=(), **given):
    seconds, aired_s = np.sort(seconds), np.sort(aired_s)
    columns = {field.name: np.full(len(seconds), NONE) for field in fields(Responses)} | {
        "latest_s": seconds,
        "grain_s": np.ones_like(seconds),
        "first": np.searchsorted(aired_s, seconds - OPTIONS.max_lag_s, side="right"),
        "stop": np.searchsorted(aired_s, seconds - OPTIONS.min_lag_s, side="right"),
        "is_on_air": np.zeros(len(seconds), bool),
        "revenue": np.ones(len(seconds)),
        "demographics": np.zeros((len(seconds), 0)),
    }
    return Responses(**columns | given)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(-3000, 9000), st.sampled_from([0, 600]), st.sampled_from([1, 60, 300]))
def test_exposure_adds_up_the_curve_at_every_loggable_moment(aired_s, long_form_s, grain_s):
    airings = make_airings([aired_s], long_form_s)
    basis = lag_basis(airings, OPTIONS)
    moments = np.arange(grain_s - 1, 7200, grain_s)
    curve = np.exp(basis.first_guess)
    density = basis.density(curve)[0]
    lags = moments[(moments >= aired_s) & (moments - aired_s < len(density))] - aired_s
    exposure = basis.exposure(airings.aired_s, cover(moments, grain_s, "UTC"), grain_s)
    assert exposure[0] @ curve == pytest.approx(density[lags].sum() * grain_s)


@settings(derandomize=True, deadline=None, max_examples=12)
@given(
    st.lists(st.integers(0, 20_000), min_size=1, max_size=4),
    st.lists(st.integers(0, 20_000), min_size=1, max_size=30),
)
def test_any_small_log_shares_out_whole_and_keys_are_believed(aired_s, seconds):
    bare = make_responses(seconds, aired_s)
    is_on_air = bare.stop > bare.first
    key = np.where(np.arange(len(bare)) % 2, NONE, 0)
    responses = make_responses(seconds, aired_s, key=key, is_on_air=is_on_air & (key == 0))
    fit = fit_brand(make_airings(aired_s, key=0), responses, OPTIONS)
    assert sorted(np.concatenate([stream.rows for stream in fit.streams])) == list(range(len(bare)))
    for stream in fit.streams:
        assert stream.tv + stream.background + fit.unknown_share[stream.rows] == pytest.approx(1)
        assert stream.tv[responses.is_on_air[stream.rows]] == pytest.approx(1)
        assert not stream.tv[~is_on_air[stream.rows]].any()


def test_a_hole_in_the_export_is_not_taken_for_silence():
    seconds = np.r_[np.arange(0, DAY_S, 60), np.arange(5 * DAY_S, 6 * DAY_S, 60)]
    timeline = cover(seconds, 1, "UTC")
    assert list(zip(timeline.starts_s, timeline.ends_s, strict=True)) == [
        (0, DAY_S),
        (5 * DAY_S, 6 * DAY_S),
    ]
    assert len(cover(np.arange(0, 20 * DAY_S, 2 * DAY_S), 1, "UTC").starts_s) == 1


def in_office_hours(seconds):
    return (seconds % DAY_S >= 9 * 3600) & (seconds % DAY_S < 17 * 3600)


def test_a_closed_weekend_is_no_hole():
    seconds = np.arange(0, 21 * DAY_S, 120)
    seconds = seconds[in_office_hours(seconds) & (seconds // DAY_S % 7 < 5)]
    assert len(cover(seconds, 1, "UTC").starts_s) == 1


@pytest.mark.parametrize("is_open", [in_office_hours, lambda seconds: seconds > 10 * DAY_S])
def test_a_channel_is_judged_only_on_the_airings_while_it_is_open(is_open):
    rng = np.random.default_rng(0)
    aired_s = rng.integers(14 * DAY_S, size=300)
    caused = rng.choice(aired_s, (2, 3000)) + rng.exponential(300, (2, 3000)).astype(int) + 5
    web, phone = np.c_[caused, rng.integers(14 * DAY_S, size=(2, 3000))]
    seconds = np.r_[web, phone[is_open(phone)]]
    channel = (seconds.argsort() >= len(web)).astype(np.int64)
    responses = make_responses(seconds, aired_s, channel=channel)
    calls = fit_brand(make_airings(aired_s), responses, OPTIONS).streams[1]
    assert calls.tv.sum() == pytest.approx(is_open(caused[1]).sum(), rel=0.06)


def test_a_large_walk_in_chunks_with_few_listed_gives_the_same_credit(monkeypatch):
    rng = np.random.default_rng(0)
    aired_s = rng.integers(2 * DAY_S, size=300)
    caused = rng.choice(aired_s, 1500) + rng.exponential(150, 1500).astype(int) + 5
    responses = make_responses(np.r_[caused, rng.integers(2 * DAY_S, size=1500)], aired_s)
    [whole] = fit_brand(make_airings(aired_s), responses, OPTIONS).streams
    monkeypatch.setattr(pairs, "PAIRS_PER_CHUNK", 2000)
    monkeypatch.setattr("afterspot.attribution.mixture.MOST_LISTED", 0)
    [chunked] = fit_brand(make_airings(aired_s), responses, OPTIONS).streams
    assert whole.tv.sum() == pytest.approx(1500, rel=0.1)
    assert chunked.tallies.credit == pytest.approx(whole.tallies.credit)
    assert 0 < chunked.tallies.listed_count.sum() < whole.tallies.listed_count.sum()


def test_a_tilt_reproduces_its_stations_mean_on_a_skewed_demographic():
    rng = np.random.default_rng(0)
    is_rare = rng.random(2000) < 0.1
    people = People((is_rare[:, None] - 0.1) / 0.3, np.arange(2000), np.zeros(2000, int), 2)
    shares = np.where(is_rare, 0.8, 0.2)
    sums = np.zeros_like(people.leanings)
    for station, share in enumerate([shares, 1 - shares]):
        np.add.at(sums[:, station], people.fold, np.c_[share, share * people.person[:, 0]])
    people.improve(sums, np.zeros(2000), clarity=1.0)
    odds = np.exp(people.leanings[0, 0] @ np.c_[np.ones(2000), people.person].T)
    assert odds.mean() == pytest.approx(1, abs=0.02)
    assert odds @ is_rare / 2000 == pytest.approx(shares @ is_rare / shares.sum(), abs=0.03)


@pytest.mark.parametrize(
    ("vigilance", "sources"), [(1.0, [0, 1, 2]), (1.9, [0, 1, 0]), (5, [0] * 3)]
)
def test_vigilance_parts_sources_by_time_and_place(vigilance, sources):
    seconds = (np.array([[0], [600], [4 * 3600]]) + np.arange(10)).ravel()
    bursts = Bursts(np.ones(30), np.repeat([1, 2, 1], 10), np.zeros(30), np.zeros(30))
    found = group_by_vigilance(make_responses(seconds), bursts, vigilance)
    assert list(found) == list(np.repeat(sources, 10))
