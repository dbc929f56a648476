import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from afterspot.errors import InputError
from afterspot.impact import engines
from afterspot.impact.engines import forecast, require_engine
from afterspot.impact.exact import batch
from afterspot.impact.exact.mixture import Interval, summarise
from afterspot.impact.windows import Forecast
from afterspot.simulate.windows import KINDS, simulate_window, stack_windows

RECORDED = Path(__file__).parents[1] / "recorded" / "tfp_forecasts.jsonl"
RECORDS = [json.loads(line) for line in RECORDED.read_text().splitlines()]


def exact(tables, pre_bins=24, level=0.95):
    return forecast(stack_windows(tables, pre_bins), "exact", level)


def simulate(count, controls, kinds=KINDS, pre_bins=24, post_bins=30):
    random = np.random.default_rng(controls)
    return [
        simulate_window(random, kinds[index % len(kinds)], pre_bins, post_bins, controls)
        for index in range(count)
    ]


def assert_agree(ours, theirs, *, mean_sds=0.15, sd_share=0.1, bound_sds=0.15):
    def gap(name, sd):
        return np.max(np.abs(getattr(ours, name) - getattr(theirs, name)) / sd)

    bin_sd = (theirs.upper - theirs.lower) / (2 * 1.96)
    assert gap("total_mean", theirs.total_sd) < mean_sds
    assert gap("total_sd", theirs.total_sd) < sd_share
    assert gap("mean", bin_sd) < mean_sds
    assert max(gap("total_lower", theirs.total_sd), gap("total_upper", theirs.total_sd)) < bound_sds
    assert max(gap("lower", bin_sd), gap("upper", bin_sd)) < bound_sds
    assert np.mean((ours.upper - ours.lower) / (theirs.upper - theirs.lower)) == pytest.approx(
        1, abs=sd_share / 3
    )


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["name"])
def test_exact_agrees_with_recorded_tfp(record):
    table = np.array(record["series"], float).T
    theirs = Forecast(**{name: np.array(row) for name, row in record["forecast"].items()})
    assert_agree(exact([table], record["pre_bins"], record["interval_level"]), theirs)


@pytest.mark.heavy
def test_live_tfp_agrees_with_exact_and_repeats_itself():
    tables = [*simulate(1, 0), *simulate(2, 3)]
    theirs = forecast(stack_windows(tables, 24), "tfp", 0.95)
    # A bound from 900 draws has a Monte Carlo error of 0.09 sd, and there are 186 of them.
    assert_agree(exact(tables), theirs, bound_sds=0.4)
    alone = forecast(stack_windows(tables[-1:], 24), "tfp", 0.95)
    assert np.array_equal(alone.upper, theirs.upper[-30:])


@pytest.mark.parametrize("controls", [0, 1, 5, 10])
@pytest.mark.parametrize("planted", [0, 400])
def test_a_planted_effect_is_recovered_and_none_is_invented(controls, planted):
    tables = simulate(600, controls, ["related"])
    for table in tables:
        table[24:34, 0] += planted / 10
    effects = [table[24:, 0].sum() for table in tables] - exact(tables).total_mean
    standard_error = effects.std() / np.sqrt(len(effects))
    assert abs(effects.mean() - planted) < 3 * standard_error < 25


@pytest.mark.parametrize(("controls", "level"), [(0, 0.5), (0, 0.95), (2, 0.95)])
def test_bounds_cover_what_would_have_happened(controls, level):
    # The noise is a fifth of the response's variance, as the prior with controls expects.
    random = np.random.default_rng(1)
    tables = random.normal(size=(2000, 54, controls + 1))
    tables[:, :, 0] += np.sqrt(2) * tables[:, :, 1:].sum(axis=2)
    fit, actual = exact(tables, level=level), tables[:, 24:, 0]
    bins, totals = actual.ravel(), actual.sum(axis=1)
    assert np.mean((fit.lower < bins) & (bins < fit.upper)) == pytest.approx(level, abs=0.02)
    covered = (fit.total_lower < totals) & (totals < fit.total_upper)
    assert covered.mean() == pytest.approx(level, abs=0.04)


@pytest.mark.parametrize(("controls", "pre_bins"), [(8, 24), (10, 24), (15, 24), (9, 90)])
def test_the_search_finds_what_the_full_sum_does(controls, pre_bins):
    tables = simulate(10, controls, pre_bins=pre_bins)
    # Two controls that are useless apart: only their difference follows the response.
    tables[0][:, 2] = 10 * tables[0][:, 1] + tables[0][:, 0]
    tables[0][:, 1:3] += np.outer(np.random.default_rng(0).normal(0, 9, len(tables[0])), [1, 10])
    windows = stack_windows(tables, pre_bins)
    searched = batch.forecast_exact(windows, 0.95)
    summed = batch.forecast_exact(windows, 0.95, full_sum_controls=15)
    assert_agree(searched, summed, mean_sds=0.02, sd_share=0.02, bound_sds=0.05)


def test_a_window_does_not_depend_on_its_batch_or_thread(monkeypatch):
    tables = [table for controls in (0, 2, 5, 9) for table in simulate(40, controls)]
    together = asdict(exact(tables))
    monkeypatch.setattr(batch, "WINDOWS_PER_TASK", 7)
    backwards = asdict(exact(tables[::-1]))
    alone = asdict(exact(tables[45:46]))
    for name, values in together.items():
        by_window = values.reshape(len(tables), -1)
        assert np.array_equal(by_window[::-1].ravel(), backwards[name])
        assert np.array_equal(by_window[45], alone[name])


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    kind=st.sampled_from(KINDS),
    pre_bins=st.integers(8, 70),
    post_bins=st.integers(1, 40),
    controls=st.integers(0, 10),
    unit=st.sampled_from([1e-6, 1.0, 1e9]),
    level=st.floats(0.5, 0.999),
)
def test_forecasts_reconcile_and_follow_the_units(kind, pre_bins, post_bins, controls, unit, level):
    (table,) = simulate(1, controls, [kind], pre_bins, post_bins)
    fit = exact([table], pre_bins, level)
    assert np.all((fit.lower < fit.mean) & (fit.mean < fit.upper))
    assert fit.total_lower < fit.total_mean < fit.total_upper
    assert fit.mean.sum() == pytest.approx(fit.total_mean[0])
    moved = exact([unit * (table + 1000)], pre_bins, level)
    assert moved.upper / unit - 1000 == pytest.approx(fit.upper, abs=1e-5)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    share=st.floats(0.001, 0.999),
    apart=st.floats(0, 3) | st.floats(0, 50),
    sd=st.floats(0.5, 10),
    tail=st.sampled_from([0.25, 0.05, 0.025, 0.005, 0.0005]),
)
def test_bounds_are_the_mixtures_quantiles(share, apart, sd, tail):
    probabilities, means, sds = np.array([[share, 1 - share], [0, apart], [1, sd]])
    interval = Interval(tail, float(norm.isf(tail)), 0.0)
    _, spread, *bounds = summarise(probabilities, means, sds**2, interval)
    for bound, below in zip(bounds, (tail, 1 - tail), strict=True):
        low, high = (
            probabilities @ norm.cdf(bound + side * 0.04 * spread, means, sds) for side in (-1, 1)
        )
        assert low - 1e-3 * tail <= below <= high + 1e-3 * tail


def test_identical_controls_count_as_about_one():
    (table,) = simulate(1, 1)
    copies = np.column_stack([table[:, 0], *[table[:, 1]] * 15])
    assert_agree(exact([copies]), exact([table]))


def test_the_levels_uncertainty_grows_through_a_very_long_post_period():
    (table,) = simulate(1, 0, post_bins=200_000)
    fit = exact([table])
    variances = ((fit.upper - fit.lower) / (2 * 1.96 * table[:24, 0].std(ddof=1))) ** 2
    assert (variances[-1] - variances[0]) / 200_000 == pytest.approx(0.01**2, rel=0.1)


def test_an_empty_batch_gives_an_empty_forecast():
    assert all(values.shape == (0,) for values in asdict(exact([])).values())


def test_unusable_windows_are_refused():
    with pytest.raises(InputError, match="at most 15"):
        exact(simulate(1, 16))
    with pytest.raises(ValueError, match="at least 8 bins"):
        exact(simulate(1, 0), pre_bins=4)
    for controls, pre_bins in [(0, 24), (9, 24), (9, 40)]:
        windows = stack_windows(simulate(1, controls), pre_bins)
        for response in (np.ones(54), np.append(np.nan, windows.response[1:])):
            with pytest.raises(ValueError, match="missing value or a flat pre-period"):
                forecast(replace(windows, response=response), "exact", 0.95)


def test_a_missing_engine_names_the_fix(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda module: None)
    require_engine("exact")
    with pytest.raises(InputError, match=r"\[tfp\] extra"):
        require_engine("tfp")
    with pytest.raises(InputError, match="'exact' or 'tfp'"):
        require_engine("stan")
