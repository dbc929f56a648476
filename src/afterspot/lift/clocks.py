"""Each station's clock error, from where its airings' responses line up best."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import log_ndtr, logsumexp, softmax

from afterspot.lift import curve
from afterspot.lift.arrays import Floats, Ints, ratio
from afterspot.lift.responses import Responses, Shapes
from afterspot.lift.system import System

STEP_S = 10
# Five minutes, and room for the curve to sit a little off the stations' common clock.
SHIFTS_S = np.arange(-360, 361, STEP_S)
FINE_SHIFTS_S = np.arange(-360, 361, 2)
GROUPS = 8
# Scores vary this many times more than the baseline's noise alone would make them.
DOUBT = 1.3
EARLIEST_ONSET_S, USUAL_ONSET_S, LATEST_ONSET_S, ONSET_SD_S = -15, 15, 80, 10
# A few faint responses can seem to start at any time, so moving every clock takes this much.
DECISIVE_LOG_ODDS = 6.0
SPREADS_S = (8, 20, 45, 90, 180)
# Shares of stations whose clocks agree, and how likely each is beforehand.
AGREEING_SHARES = {0.98: 0.6, 0.8: 0.2, 0.5: 0.1, 0.0: 0.1}


@dataclass(frozen=True)
class Clocks:
    """By station: the seconds to add to logged times, and how unsure that is."""

    shift_s: Floats
    sd_s: Floats  # against the other stations
    common_sd_s: float = 0.0  # of the shift that they share, or zero if they are given none
    curve_delay_s: float = 0.0  # what the curve must move by to meet the responses at these shifts


def shift_likelihood(
    system: System,
    residuals: Floats,
    shapes: Shapes,
    position_s: Floats,
    station: Ints,
    current: Responses,
    sizes: Floats,
    fitted: Floats,
) -> Floats:
    """Log likelihood ratios against no response, for each station at each of `SHIFTS_S`.

    `system` has the baseline alone. `residuals` have the `current` responses taken out at their
    `fitted` sizes, and those are put back a group of stations at a time. `sizes` are the expected.
    """
    count, length = int(station.max()) + 1, len(residuals)
    unexplained = system.unexplained(residuals)
    score, norm = np.zeros((2, count, len(SHIFTS_S)))
    kept = np.zeros(count)
    groups = [np.flatnonzero(station % GROUPS == group) for group in range(min(GROUPS, count))]
    targets = []
    echoed = fitted if fitted.any() else sizes
    for members in groups:
        own = current.only(members)
        echo = system.unexplained(own.series(echoed[members], length))
        kept += np.bincount(station[members], sizes[members] * own.match(echo), count)
        targets.append(unexplained + echo if fitted.any() else unexplained)
    for column, shift_s in enumerate(SHIFTS_S):
        moved = shapes.at(position_s + shift_s)
        matches = np.zeros(len(sizes))
        for members, target in zip(groups, targets, strict=True):
            matches[members] = moved.only(members).match(target)
        score[:, column] = np.bincount(station, sizes * matches, count)
        power = moved.trimmed(0.9).squared().match(system.weights)
        norm[:, column] = np.bincount(station, sizes**2 * power, count)
    # The baseline absorbs about the same share of a response wherever it lies.
    power = current.trimmed(0.9).squared().match(system.weights)
    norm *= ratio(kept, np.bincount(station, sizes * echoed * power, count), 1).clip(0.05, 2)[
        :, None
    ]
    # The station's scale is unknown: positive, and about one give or take one.
    precision = norm + 1
    z_score = (score + 1) / np.sqrt(precision)
    return z_score**2 / 2 - np.log(precision) / 2 + log_ndtr(z_score) - 0.5


def weigh_clocks(likelihood: Floats, onset_s: float, is_learnt: bool, before: Clocks) -> Clocks:
    """Each station's shift. `onset_s` is when the curve starts, which may be only a trial."""
    fine = CubicSpline(SHIFTS_S, likelihood / DOUBT, axis=1)(FINE_SHIFTS_S)
    relative = np.exp(fine - fine.max(axis=1, keepdims=True))
    apart = FINE_SHIFTS_S[:, None] - FINE_SHIFTS_S
    agreeing = (apart == 0).astype(float)
    best, chosen = -np.inf, (agreeing[0], 0, 0.0)
    for spread_s in SPREADS_S:
        astray = np.exp(-((apart / spread_s) ** 2) / 2)
        astray = 0.97 * astray / astray.sum(axis=0) + 0.03 / len(apart)
        if_astray = relative @ astray
        for share, belief in AGREEING_SHARES.items():
            support = np.log(share * relative + (1 - share) * if_astray).sum(axis=0)
            support -= np.abs(FINE_SHIFTS_S) / 60
            if logsumexp(support) + np.log(belief) > best:
                best, centre = logsumexp(support) + np.log(belief), int(support.argmax())
                prior = share * agreeing[centre] + (1 - share) * astray[:, centre]
                chosen = (prior, centre, 0.0 if share else spread_s**2 / len(likelihood))
    prior, centre, centre_variance = chosen
    posterior = relative * prior
    posterior /= posterior.sum(axis=1, keepdims=True)
    # The median stays on the common clock, or on a clear peak, where the mean would drift off it.
    median = FINE_SHIFTS_S[(posterior.cumsum(axis=1) < 0.5).sum(axis=1)]
    sd_s = 1.25 * (posterior * np.abs(FINE_SHIFTS_S - median[:, None])).sum(axis=1)
    # A shift of every clock and a later curve look the same. The stations' common clock is taken as
    # right, unless they have none or it has the response start at an implausible time.
    onsets_s = onset_s + FINE_SHIFTS_S
    earliest_s = EARLIEST_ONSET_S if is_learnt else -curve.LEAD_S
    is_plausible = (earliest_s <= onsets_s) & (onsets_s <= LATEST_ONSET_S)
    apart_s = median - FINE_SHIFTS_S[centre]
    together = np.zeros(len(FINE_SHIFTS_S))
    for own_s, own in zip(apart_s, fine, strict=True):
        together += np.interp(FINE_SHIFTS_S + own_s, FINE_SHIFTS_S, own)
    gain = together[centre] - together[is_plausible].max(initial=-np.inf)
    trust = is_learnt * centre_variance / (centre_variance + ONSET_SD_S**2)
    if not is_plausible[centre] and (gain > DECISIVE_LOG_ODDS or before.common_sd_s):
        trust = 1.0
    common_s = round(trust * (onsets_s[centre] - USUAL_ONSET_S))
    shift_s = np.clip(apart_s + common_s, SHIFTS_S[0], SHIFTS_S[-1])
    belief = softmax(together)
    common_variance = ONSET_SD_S**2 + belief @ (FINE_SHIFTS_S - FINE_SHIFTS_S[centre]) ** 2
    common_sd_s, delay_s = np.sqrt(trust * common_variance), FINE_SHIFTS_S[centre] - common_s
    return Clocks(shift_s.astype(float), sd_s, float(common_sd_s), float(delay_s))
