import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.impact.controls import SelectionOptions, Timeline, select_controls

OPTIONS = SelectionOptions(impact_duration_s=240, correlation_threshold=0.5, control_limit=5)


def select(sessions, start, end, candidates=None, ad_bins=(), allowed=None, options=OPTIONS):
    candidates = np.zeros((len(sessions), 1)) if candidates is None else candidates
    allowed = np.ones(candidates.shape[1], bool) if allowed is None else np.array(allowed)
    is_ad_free = ~np.isnan(sessions)
    is_ad_free[list(ad_bins)] = False
    timeline = Timeline(60, sessions, is_ad_free, candidates.astype(np.float32), allowed)
    return select_controls(timeline, np.array([start]), np.array([end]), options)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).uniform(1, 9, shape)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(seed=st.integers(0, 10**6), threshold=st.floats(0, 1), limit=st.integers(0, 15))
def test_the_most_correlated_candidates_over_the_threshold_are_chosen(seed, threshold, limit):
    sessions = noise(30, seed=seed)
    candidates = sessions[:, None] + noise(30, 20, seed=seed + 1) * np.linspace(0.2, 4, 20)
    options = SelectionOptions(240, threshold, limit)

    selection = select(sessions, 24, 30, candidates, options=options)

    correlations = np.corrcoef(sessions[:24], candidates[:24].T)[0, 1:]
    expected = [column for column in np.argsort(-correlations) if correlations[column] >= threshold]
    count = selection.windows.control_counts[0]
    assert selection.columns[0, :count].tolist() == expected[:limit]
    assert selection.correlations[0, :count] == pytest.approx(correlations[expected[:limit]], 1e-4)
    assert selection.windows.controls[:, :count] == pytest.approx(candidates[:, expected[:limit]])


def test_a_candidate_that_is_incomplete_constant_repeated_or_not_allowed_is_passed_over():
    sessions = noise(30)
    candidates = np.column_stack([sessions, sessions, sessions * 0 + 0.1, *[sessions] * 3])
    candidates[3, 0] = candidates[27, 1] = np.nan

    selection = select(sessions, 24, 30, candidates, allowed=[True, True, True, False, True, True])

    assert selection.columns[0].tolist() == [4, -1, -1, -1, -1]


def test_the_pre_period_skips_an_earlier_ad():
    selection = select(np.arange(50.0), 40, 45, ad_bins=range(30, 35))

    assert selection.windows.response.tolist() == [*range(11, 30), *range(35, 45)]
    assert selection.post_bins.tolist() == [*range(40, 45)]


def test_after_hours_of_ads_the_pre_period_is_the_papers():
    selection = select(np.arange(400.0), 300, 305, ad_bins=range(30, 300))

    assert selection.windows.response.tolist() == [*range(276, 305)]


@pytest.mark.parametrize(
    ("sessions", "start", "end", "ad_bins", "status"),
    [
        (noise(40), 24, 29, (), "ok"),
        (noise(40), 23, 28, (), "no_pre_period"),
        (np.where(np.arange(400) // 100 == 2, np.nan, noise(400)), 300, 305, (), "no_pre_period"),
        (noise(40), 38, 43, (), "missing_traffic"),
        (noise(40), -900, -895, (), "missing_traffic"),
        (np.where(np.arange(40) == 32, np.nan, noise(40)), 30, 35, (), "missing_traffic"),
        (np.zeros(40), 30, 35, (), "no_traffic"),
        (np.full(40, 7.1), 30, 35, (), "flat_traffic"),
        (noise(40), 30, 30, (), "bins_too_coarse"),
    ],
)
def test_a_window_that_cannot_be_fitted_says_why(sessions, start, end, ad_bins, status):
    selection = select(sessions, start, end, ad_bins=ad_bins)

    assert selection.status.tolist() == [status]
    assert len(selection.windows.control_counts) == (status == "ok")
