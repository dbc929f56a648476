import numpy as np
import pandas as pd
import pytest
from scipy import stats

from afterspot.audience.curves import span_of
from afterspot.audience.forecast import forecast_retention
from afterspot.audience.pooling import fit_groups


def paper_minutes(
    seed, pods=150, station="A", cue=10, share=0.3, between=False, first_pod=0, start_seconds=60
):
    """Minute counts from the paper's own model: a beta(2, 6) curve and even arrivals."""
    rng = np.random.default_rng(seed)
    start = -rng.integers(start_seconds, size=(pods, 1)) + 60 * np.arange(-3, 7)
    seconds = start[:, :, None] + np.arange(61)
    hazard = -np.log1p(-share * stats.beta.cdf((seconds + cue) / (180 + cue), 2, 6))
    hazard += 0.01 * seconds / 60
    if between:
        hazard += (0.05 * np.clip(seconds, -75, 0) + 0.02 * np.clip(seconds, 180, 240)) / 60
    leaving = -np.expm1(hazard[:, :, 0] - hazard[:, :, -1]).ravel()
    return pd.DataFrame(
        {
            "pod": first_pod + np.repeat(np.arange(pods), 10),
            "station": station,
            "program": None,
            "minute_start": start.ravel(),
            "length": 180,
            "at_risk": 1000,
            "departures": rng.binomial(1000, leaving),
            "arrivals": rng.poisson(12, len(leaving)),
        }
    )


def pooled(minutes, process, break_type="in_show"):
    fit = next(fit_groups(minutes, process, break_type)).fit
    return fit, {c.family: c for c in fit.candidates if not c.is_flexible}


def test_a_planted_beta_curve_is_recovered_and_the_exponential_rejected():
    _, candidates = pooled(paper_minutes(0, cue=22), "departure")
    beta = candidates["beta"]
    values = beta.curve.family.values(beta.curve.steps)
    assert values["cue_s"] == pytest.approx(22, abs=5)
    assert values["p1"] == pytest.approx(0.01, rel=0.1)
    assert values["leaving_share"] == pytest.approx(0.3, abs=0.03)
    assert beta.p_value > 0.01
    assert candidates["exponential"].p_value < 1e-4


def test_the_exit_song_and_its_rates_are_recovered():
    _, candidates = pooled(paper_minutes(1, cue=0, between=True), "departure", "between_shows")
    curve = candidates["beta"].curve
    values = curve.family.values(curve.steps)
    assert values["exit_song_s"] == pytest.approx(75, abs=8)
    assert [values["p2"], values["p3"]] == pytest.approx([0.058, 0.03], rel=0.15)


def test_breaks_that_all_start_on_the_minute_leave_the_shape_in_doubt():
    early, late = span_of(np.array([5.0, 50.0]), np.array(180.0))

    def doubt_of_their_ratio(start_seconds):
        doubt = pooled(paper_minutes(9, start_seconds=start_seconds), "departure")[0].doubt
        return np.sqrt(doubt[early, early] + doubt[late, late] - 2 * doubt[early, late])

    assert doubt_of_their_ratio(1) > np.log(2) > doubt_of_their_ratio(60)


def test_even_arrivals_are_left_even():
    fit, candidates = pooled(paper_minutes(2), "arrival")
    assert fit.best.family == "uniform"
    assert candidates["uniform"].p_value > 0.01


def test_only_a_large_station_that_differs_gets_its_own_curve():
    minutes = pd.concat(
        [
            paper_minutes(3, 200, "Usual"),
            paper_minutes(4, 20, "Restless", share=0.5, first_pod=200),
            paper_minutes(5, 6, "Brief", share=0.5, first_pod=220),
            paper_minutes(8, 3, "Small", share=0.5, first_pod=226),
        ]
    )
    used = {g.group: g.fit.is_used for g in fit_groups(minutes, "departure", "in_show")}
    assert used[("Restless",)]
    assert used[("Brief",)]
    assert ("Small",) not in used


def test_a_station_like_the_others_is_pooled():
    minutes = pd.concat([paper_minutes(6, 60, "A"), paper_minutes(7, 60, "B", first_pod=60)])
    used = [g.group for g in fit_groups(minutes, "departure", "in_show") if g.fit.is_used]
    assert used == [()]


def test_forecasts_beat_raw_means_and_cover_future_breaks():
    rng = np.random.default_rng(0)
    station, program = np.divmod(np.arange(120), 6)
    true = 0.85 + rng.normal(0, 0.04, 20)[station] + rng.normal(0, 0.015, 120)
    programs = pd.DataFrame({"station": station, "program": program}).astype(str)
    slots = programs.loc[programs.index.repeat(4)].assign(
        pod=np.arange(480),
        break_type="in_show",
        position=1,
        viewer_count=100,
        retention=np.repeat(true, 4) + rng.normal(0, 0.05, 480),
    )
    forecast = programs.merge(forecast_retention(slots, 0.95).to_pandas())
    raw = slots["retention"].groupby(level=0).mean()
    assert np.abs(forecast["retention"] - true).mean() < 0.85 * np.abs(raw - true).mean()
    future = true + rng.normal(0, 0.05, (50, 120))
    lower, upper = forecast[["retention_lower", "retention_upper"]].to_numpy().T
    assert 0.92 < ((lower < future) & (future < upper)).mean() < 0.985


def test_thinly_measured_stations_do_not_blur_a_large_ones_forecast():
    rng = np.random.default_rng(1)
    viewers = np.array([400] * 6 + [3] * 14)[:, None]
    true = 0.75 + rng.normal(0, 0.05, (20, 1))
    retention = rng.binomial(viewers, true + rng.normal(0, 0.03, (20, 220))) / viewers
    past, future = retention[:, :20], retention[:, 20:]
    slots = pd.DataFrame(
        {
            "station": np.repeat([f"{number:02}" for number in range(20)], 20),
            "viewer_count": np.repeat(viewers, 20),
            "retention": past.ravel(),
        }
    ).assign(program=None, pod=np.arange(400), break_type="in_show", position=1)
    forecast = forecast_retention(slots, 0.95).to_pandas().dropna(subset="station")
    mean, lower, upper = forecast[["retention", "retention_lower", "retention_upper"]].to_numpy().T
    covered = (lower[:, None] <= future) & (future <= upper[:, None])
    assert np.abs(mean - true[:, 0])[:6].mean() < 0.01
    assert (upper - lower)[:6].mean() < 0.2
    assert 0.92 < covered[:6].mean() < 0.985
    assert covered[6:].mean() > 0.9
