"""Each station's clock error, from where its airings' responses line up best."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, logsumexp

from afterspot.lift.arrays import Floats, Ints, ratio
from afterspot.lift.responses import Shapes
from afterspot.lift.system import System

STEP_S = 10
# Five minutes, and room for the curve to sit a little off the stations' common clock.
SHIFTS_S = np.arange(-360, 361, STEP_S)
FINE_SHIFTS_S = np.arange(-360, 361, 2)
GROUPS = 8
SPREADS_S = (8, 20, 45, 90, 180)
# Shares of stations whose clocks agree, and how likely each is beforehand.
AGREEING_SHARES = {0.98: 0.6, 0.8: 0.2, 0.5: 0.1, 0.0: 0.1}


@dataclass(frozen=True)
class Clocks:
    """By station: the seconds to add to logged times, and how unsure that is."""

    shift_s: Floats
    sd_s: Floats
    common_s: float = 0.0


def shift_likelihood(
    system: System,
    residuals: Floats,
    shapes: Shapes,
    position_s: Floats,
    station: Ints,
    clocks: Clocks,
    sizes: Floats,
    is_fitted: bool,
) -> Floats:
    """Log likelihood ratios against no response, for each station at each of `SHIFTS_S`.

    `system` has the baseline alone. If `is_fitted`, `residuals` have the responses taken out at
    the present clocks. They are put back a group of stations at a time.
    """
    count, length = len(clocks.shift_s), len(residuals)
    current = shapes.at(position_s + clocks.shift_s[station])
    unexplained = system.unexplained(residuals)
    score, norm = np.zeros((2, count, len(SHIFTS_S)))
    kept = np.zeros(count)
    groups = [np.flatnonzero(station % GROUPS == group) for group in range(min(GROUPS, count))]
    targets = []
    for members in groups:
        own = current.only(members)
        echo = system.unexplained(own.series(sizes[members], length))
        kept += np.bincount(station[members], sizes[members] * own.match(echo), count)
        targets.append(unexplained + echo if is_fitted else unexplained)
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
    norm *= ratio(np.maximum(kept, 0), np.bincount(station, sizes**2 * power, count))[:, None]
    # The station's scale is unknown: positive, and about one give or take one.
    precision = norm + 1
    z_score = (score + 1) / np.sqrt(precision)
    return z_score**2 / 2 - np.log(precision) / 2 + log_ndtr(z_score) - 0.5


def weigh_clocks(likelihood: Floats, doubt: float) -> Clocks:
    """Each station's shift from the stations' common clock, which `common_s` gives.

    `doubt` is how many times more the scores vary than the baseline alone would make them.
    """
    from scipy.interpolate import CubicSpline

    fine = CubicSpline(SHIFTS_S, likelihood / doubt, axis=1)(FINE_SHIFTS_S)
    relative = np.exp(fine - fine.max(axis=1, keepdims=True))
    apart = FINE_SHIFTS_S[:, None] - FINE_SHIFTS_S
    agreeing = (apart == 0).astype(float)
    best, chosen = -np.inf, (agreeing[0], 0)
    for spread_s in SPREADS_S:
        astray = np.exp(-((apart / spread_s) ** 2) / 2)
        astray = 0.97 * astray / astray.sum(axis=0) + 0.03 / len(apart)
        if_astray = relative @ astray
        for share, belief in AGREEING_SHARES.items():
            support = np.log(share * relative + (1 - share) * if_astray).sum(axis=0)
            support -= np.abs(FINE_SHIFTS_S) / 60
            if logsumexp(support) + np.log(belief) > best:
                best, centre = logsumexp(support) + np.log(belief), int(support.argmax())
                chosen = (share * agreeing[centre] + (1 - share) * astray[:, centre], centre)
    prior, centre = chosen
    posterior = relative * prior
    posterior /= posterior.sum(axis=1, keepdims=True)
    # The median stays on the common clock, or on a clear peak, where the mean would drift off it.
    median = FINE_SHIFTS_S[(posterior.cumsum(axis=1) < 0.5).sum(axis=1)]
    sd_s = 1.25 * (posterior * np.abs(FINE_SHIFTS_S - median[:, None])).sum(axis=1)
    common_s = float(FINE_SHIFTS_S[centre])
    return Clocks(median - common_s, sd_s, common_s)
