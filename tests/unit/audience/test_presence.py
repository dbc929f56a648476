import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.audience.curves import SPAN_COUNT, Curve, families
from afterspot.audience.presence import PATTERN_COUNT, change_weights, presence

EVEN = np.ones((1, 60))


def chances(pattern, first=0, last=59, leaving=EVEN, arriving=EVEN):
    present, missed = presence(pattern, leaving, arriving, np.array([first]), np.array([last]))
    return present[0], missed[0]


@pytest.mark.parametrize(
    ("pattern", "present", "missed"),
    # A quarter of the way through the minute, and missing a break from second 15 to 30.
    [
        (0, 1 / 4, 1 / 2),
        (1, 3 / 4, 1 / 4),
        (2, 2 * 1 / 4 * 3 / 4, 1 / 16 + 1 / 4),
        (3, 1 - 2 * 1 / 4 * 3 / 4, 2 * 1 / 4 * 1 / 2),
    ],
)
def test_even_rates_give_the_textbook_chances(pattern, present, missed):
    found, found_missed = chances(pattern, 15, 30)
    assert (found[15], found_missed) == pytest.approx((present, missed))


def test_a_leaver_goes_when_the_hazard_is_high():
    hazard = np.where(np.arange(60) == 40, 0.2, 1e-9)[None]
    present, _ = chances(1, 0, 59, *change_weights(hazard, EVEN))
    assert present[[40, 41]] == pytest.approx([1, 0], abs=1e-6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, PATTERN_COUNT - 1), st.integers(0, 10**6), st.integers(0, 59))
def test_a_viewer_is_present_or_absent_and_starts_as_the_meter_says(pattern, seed, instant):
    hazard, arrival = np.random.default_rng(seed).lognormal(-6, 2, (2, 1, 60))
    present, missed = chances(pattern, instant, instant, *change_weights(hazard, arrival))
    assert present[0] == pattern % 2
    assert present[instant] + missed == pytest.approx(1)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 3600))
def test_no_curve_has_a_negative_rate(seed, length):
    rng = np.random.default_rng(seed)
    time = np.arange(-240.0, length + 240)
    for family in (families("departure", "unknown") | families("arrival", "unknown")).values():
        steps = rng.normal(0, 2, len(family.parameters))
        total = family.running_total(family.values(steps), time, np.full(len(time), length))
        assert np.diff(total).min() > -1e-9
        assert Curve(family, steps, np.zeros(SPAN_COUNT)).usual_rate() > 0
