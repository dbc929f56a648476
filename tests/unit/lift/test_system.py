"""The banded solver and the binned responses, against the dense arithmetic that they stand for."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.lift import curve
from afterspot.lift.inputs import Airings, Traffic
from afterspot.lift.responses import Shapes
from afterspot.lift.system import System
from afterspot.lift.timeline import lay_out

QUICK = settings(derandomize=True, deadline=None, max_examples=20)
DENSITY = curve.density(curve.starting_shares(100))


@QUICK
@given(st.lists(st.integers(0, 7199), min_size=1, max_size=12), st.sampled_from([20, 60, 300]))
def test_the_banded_fit_equals_the_dense_one(times_s, bin_s):
    rng = np.random.default_rng(len(times_s))
    bins, zeros = np.arange(7200 // bin_s), np.zeros(len(times_s), int)
    traffic = Traffic(0, bin_s, rng.poisson(20, len(bins)).astype(float), bins * bin_s // 60)
    timeline = lay_out(
        traffic, Airings(np.array(times_s, float), zeros + 1, zeros, zeros - 1, {}, {})
    )
    responses = Shapes(DENSITY, zeros + 1, bin_s).at(timeline.position_s).trimmed(0.97)
    weights = timeline.observed * rng.uniform(0.02, 0.1, len(timeline))
    steps = rng.uniform(0.001, 0.01, len(timeline) // timeline.knot_bins - 1)
    variances = rng.uniform(10, 900, len(times_s))
    system = System(timeline, np.full(len(timeline), 20.0), weights, steps, responses, variances)

    design = system.design.toarray()
    differences = np.diff(np.eye(len(design))[system.knots], axis=0)
    precision = design * weights @ design.T + differences.T / steps @ differences
    precision[system.airings, system.airings] += 1 / variances
    covariance = np.linalg.inv(precision)

    expected = covariance @ design @ (weights * timeline.sessions)
    assert system.fit(timeline.sessions) == pytest.approx(expected, abs=1e-5)
    assert system.variance(system.airings) == pytest.approx(np.diag(covariance)[system.airings])
    assert system.step_uncertainty() == pytest.approx(
        np.diag(differences @ covariance @ differences.T), rel=1e-4
    )
    assert np.linalg.eigvalsh(system.size_information().toarray()).min() > -1e-12


@QUICK
@given(st.integers(200, 900), st.sampled_from([5, 10, 60]))
def test_a_response_is_the_curve_summed_over_each_bin(start_s, bin_s):
    by_second = np.zeros(3000)
    by_second[start_s + curve.LAGS_S] = 7 * DENSITY
    responses = Shapes(DENSITY, np.ones(1), bin_s).at(np.array([start_s]))
    series = responses.series(np.array([7.0]), 3000 // bin_s)
    assert series == pytest.approx(by_second.reshape(-1, bin_s).sum(axis=1))


def test_an_uncertain_start_spreads_a_response_without_moving_or_losing_it():
    responses = Shapes(DENSITY, np.array([1, 240]), 10).at(np.array([600, 600]))
    sharp, blurred = (responses.series(sizes, 300) for sizes in np.eye(2))
    assert blurred.sum() == pytest.approx(1)
    assert blurred @ np.arange(300) == pytest.approx(sharp @ np.arange(300), abs=0.1)
    assert blurred.max() < 0.7 * sharp.max()
