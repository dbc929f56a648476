"""A first look, with no airing in the model: is there a response, and is it where the log says?

Nothing about the response is learnt unless it shows here, because a curve, clocks and sizes fitted
to noise would find lift in it. The scores are scaled by how they vary over the whole timeline, and
capped, so that a few surges can decide nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, logsumexp

from afterspot.lift import curve
from afterspot.lift.arrays import Flags, Floats, Ints, is_near, ratio
from afterspot.lift.responses import Shapes
from afterspot.lift.system import System
from afterspot.lift.timeline import Timeline

TRIAL_MEDIANS_S = (45, 110, 260)
CAP_SDS = 3.0
RESPONSE_Z = 3.5
RESPONSE_LOG_ODDS = 6.0
DECISIVE_Z = 6.0
OFFSETS_H = np.array([hours for hours in range(-14, 15) if hours])
OTHER_DAYS = (-3, -2, -1, 1, 2, 3)


@dataclass(frozen=True)
class Screening:
    has_response: bool
    median_s: float  # of the trial curve that fits best
    better_offset_h: int  # hours to add to the log for a decisively larger response, or zero
    is_misplaced: bool  # there is a response only at that offset


class _Scores:
    """How much the traffic from each bin on looks like a response, in standard deviations."""

    def __init__(self, timeline: Timeline, system: System, left: Floats, median_s: float) -> None:
        self.timeline = timeline
        density = curve.density(curve.starting_shares(median_s))
        self._step_s = min(timeline.bin_s, 60) / (2 if timeline.bin_s > 30 else 1)
        self._step_s = max(self._step_s, 20, timeline.bin_s / 4)
        starts_s = np.arange(curve.LEAD_S, len(timeline) * timeline.bin_s - 3600, self._step_s)
        trials = Shapes(density, np.ones(1), timeline.bin_s).at(starts_s).trimmed(0.95)
        self.precision = np.sqrt(trials.squared().match(system.weights))
        raw = ratio(trials.match(left), self.precision)
        seen = trials.match(timeline.observed.astype(float)) > 0.5
        self.raw = self.capped = np.zeros(len(raw))
        if seen.any() and raw[seen].std() > 1e-4:
            self.raw = seen * raw / raw[seen].std()
            capped = self.raw.clip(-CAP_SDS, CAP_SDS)
            self.capped = seen * (capped - capped[seen].mean()) / max(capped[seen].std(), 0.1)
        self.precision *= seen

    def z(
        self, position_s: Floats, sizes: Floats, group: Ints | None = None, raw: bool = False
    ) -> Floats:
        """The combined score of all airings, or of each group."""
        index = np.rint((position_s - curve.LEAD_S) / self._step_s).astype(int)
        index = index.clip(0, len(self.raw) - 1)
        group = np.zeros(len(index), int) if group is None else group
        weights = sizes * self.precision[index]
        scores = (self.raw if raw else self.capped)[index]
        # Airings within a minute or two of each other see the same traffic.
        moment, shared = np.unique(
            index // max(120 // self._step_s, 1) * (group.max() + 1) + group, return_inverse=True
        )
        power = np.bincount(
            (moment % (group.max() + 1)).astype(int), np.bincount(shared, weights) ** 2
        )
        return ratio(np.bincount(group, weights * scores), np.sqrt(power))

    def whole_z(self, offset_s: float, sizes: Floats, raw: bool = False) -> float:
        """The score on the whole traffic with every airing moved by `offset_s`."""
        position_s = self.timeline.whole_position_s + offset_s
        inside = (position_s > 0) & (position_s < self.timeline.whole_bins * self.timeline.bin_s)
        return float(self.z(position_s, sizes * inside, raw=raw)[0])


def screen(
    timeline: Timeline,
    system: System,
    make_stiff: Callable[[], System],
    target: Floats,
    station: Ints,
    sizes: Floats,
) -> Screening:
    """`system` has the fitted baseline and `sizes` is a first guess."""
    tempered, left = sizes**0.6, system.unexplained(target)
    trials = [_Scores(timeline, system, left, median_s) for median_s in TRIAL_MEDIANS_S]
    z_scores = [float(scores.z(timeline.position_s, tempered)[0]) for scores in trials]
    odds = [_station_log_odds(scores, station, tempered) for scores in trials]
    has_response = max(z_scores) > RESPONSE_Z or max(odds) > RESPONSE_LOG_ODDS
    median_s = TRIAL_MEDIANS_S[int(np.argmax(odds))]
    if not has_response:
        has_response = _has_few_large_responses(trials[1], sizes)
        # A baseline fitted without the airings bends to follow a lone large response.
        stiff = make_stiff()
        left = stiff.unexplained(target)
        stiffer = [_Scores(timeline, stiff, left, each) for each in TRIAL_MEDIANS_S]
        best = int(np.argmax([each.z(timeline.position_s, sizes, raw=True) for each in stiffer]))
        has_response = has_response or _has_few_large_responses(stiffer[best], sizes)
        median_s = TRIAL_MEDIANS_S[best]

    hours, is_misplaced = _find_offset(trials[1], station, tempered)
    if not has_response:
        is_misplaced = hours != 0
    return Screening(has_response, median_s, hours, is_misplaced)


def _find_offset(scores: _Scores, station: Ints, sizes: Floats) -> tuple[int, bool]:
    """Whole hours that give a decisively larger response, or zero, and whether only they give one.

    East and west feeds repeat each other, so a log moved by three hours lands partly on itself.
    Only the times that one reading has and the other lacks can tell the two apart.
    """
    moved = np.array([scores.whole_z(hours * 3600, sizes) for hours in OFFSETS_H])
    hours = int(OFFSETS_H[moved.argmax()])
    times_s = scores.timeline.whole_position_s
    only_moved = sizes * ~_has_repeat(times_s, station, hours * 3600)
    only_given = sizes * ~_has_repeat(times_s, station, -hours * 3600)
    best = scores.whole_z(hours * 3600, only_moved)
    given = float(scores.z(scores.timeline.position_s, only_given)[0])
    if best - _routine_z(scores, hours, only_moved) < DECISIVE_Z or best < 1.3 * given:
        # A faint west feed proves little either way, but read three hours early it takes the east
        # feed's response, and the airings that should be the larger are left with none.
        whole = float(scores.z(scores.timeline.position_s, sizes)[0])
        gain = moved.max() - max(whole, _routine_z(scores, hours, sizes))
        is_swapped = gain > max(DECISIVE_Z, whole / 2) and whole > RESPONSE_Z > given
        return hours if is_swapped else 0, False
    # Clocks that are minutes out also hide a response from the score as given.
    odds = _station_log_odds(scores, station, only_given)
    return hours, given < max(RESPONSE_Z, best / 10) and odds < max(
        RESPONSE_LOG_ODDS, best**2 / 100
    )


def _routine_z(scores: _Scores, hours: int, sizes: Floats) -> float:
    """Something that happens at that time every day is not a response to the log."""
    z_scores = [scores.whole_z((hours + 24 * day) * 3600, sizes) for day in OTHER_DAYS]
    return max(float(np.median(z_scores)), 0)


def _has_repeat(times_s: Floats, station: Ints, offset_s: float) -> Flags:
    """Whether each airing's station has another within two minutes of `offset_s` later."""
    keys = station * 1e10 + times_s
    return is_near(keys + offset_s, keys, 120)


def _station_log_odds(scores: _Scores, station: Ints, sizes: Floats) -> float:
    """The log odds that some stations respond, each within five minutes of its logged times."""
    position_s = scores.timeline.position_s
    z_scores = np.array([scores.z(position_s + s, sizes, station) for s in range(-300, 301, 40)])
    by_strength = []
    for variance in (2.0, 10.0, 100.0):
        shrunk = z_scores * np.sqrt(variance / (1 + variance))
        odds = shrunk**2 / 2 + log_ndtr(shrunk) + np.log(2 / np.sqrt(1 + variance))
        each = logsumexp(odds, axis=0) - np.log(len(odds))
        by_strength.append(np.logaddexp(each + np.log(0.5), np.log(0.5)).sum())
    return float(logsumexp(by_strength) - np.log(3))


def _has_few_large_responses(scores: _Scores, sizes: Floats) -> bool:
    """Whether the uncapped score beats, by far, the same schedule at other times."""
    given = float(scores.z(scores.timeline.position_s, sizes, raw=True)[0])
    if given < RESPONSE_Z + 1:
        return False
    offsets_s = np.concatenate([np.arange(1800, 43_200, 830), -np.arange(1800, 43_200, 830)])
    return given > 1.5 * max(scores.whole_z(offset_s, sizes, raw=True) for offset_s in offsets_s)
