"""The response curve: how an airing's sessions spread over the half hour after it starts.

The curve is a straight line between knots that widen with the lag. Its logarithm has a smoothness
prior, so it stays positive and the tail, which the data say least about, continues the body.
"""

from functools import cache

import numpy as np

from afterspot.lift.arrays import Floats

# The curve may start a little early, since no log's clock is exact.
LEAD_S = 30
END_S = 1800
# fmt: off
KNOTS_S = np.array([
    -LEAD_S, -15, 0, 10, 20, 30, 42, 56, 73, 94, 120, 153, 195, 250, 320, 410, 520, 660, 850,
    1090, 1400, END_S,
])
# fmt: on
LAGS_S = np.arange(-LEAD_S, END_S)
BEND_SD_AT_ONSET = 0.9
BEND_SD_IN_TAIL = 0.22
BEND_DEGREES_OF_FREEDOM = 4
# A tail that dies away faster and faster is this many times less surprising than one that lingers.
DYING_EASE = 2.5


@cache
def basis() -> Floats:
    """Each knot's share of the curve in each second: seconds by knots, the last knot being zero."""
    units = np.eye(len(KNOTS_S))[:-1]
    hats = np.column_stack([np.interp(LAGS_S + 0.5, KNOTS_S, unit) for unit in units])
    return hats / hats.sum(axis=0)


def starting_shares(median_s: float) -> Floats:
    """A plain skewed curve, as the share of sessions that each knot carries."""
    lag = (KNOTS_S[:-1] + LEAD_S + 5) / (median_s + LEAD_S + 5)
    density = lag**3 / (1 + lag**4) ** 2 * np.exp(-lag / 8)
    density[:2] *= (0.05, 0.25)
    shares = density * np.gradient(KNOTS_S)[:-1]
    return shares / shares.sum()


def density(shares: Floats) -> Floats:
    """The share of sessions in each second of `LAGS_S`."""
    return basis() @ shares


def delayed(shares: Floats, seconds: float) -> Floats:
    """The same curve, starting later."""
    widths = np.gradient(KNOTS_S)[:-1]
    moved = np.interp(KNOTS_S[:-1] - seconds, KNOTS_S[:-1], shares / widths) * widths
    return moved / moved.sum()


def lag_reaching(shares: Floats, share: float) -> float:
    """The lag by which `share` of the sessions have come."""
    return float(np.interp(share, np.cumsum(density(shares)), LAGS_S + 1))


def fit_shares(
    information: Floats, evidence: Floats, start: Floats, centre: Floats, bend_noise: Floats
) -> Floats:
    """Maximise `evidence @ w - w @ information @ w / 2` and the prior, for each row of `evidence`.

    The weights' sum is free: it says by how much the airings' sizes should be rescaled.
    `bend_noise` moves the prior's centre by that many standard deviations, to make draws.
    """
    roughness, is_bend = _roughness()
    logs = np.tile(np.log(start), (len(evidence), 1))
    target = np.log(centre) @ roughness.T + bend_noise
    freedom = np.where(is_bend, BEND_DEGREES_OF_FREEDOM, 100)

    ease = np.ones(len(roughness))
    ease[: is_bend.sum()][KNOTS_S[1:-2] > 150] = DYING_EASE

    def loss(logs: Floats) -> Floats:
        weights, bends = np.exp(logs), logs @ roughness.T - target
        bends /= np.where(bends < 0, ease, 1)
        misfit = ((weights @ information / 2 - evidence) * weights).sum(axis=1)
        return misfit + ((freedom + 1) / 2 * np.log1p(bends**2 / freedom)).sum(axis=1)

    for _ in range(40):
        weights, bends = np.exp(logs), logs @ roughness.T - target
        pull = (freedom + 1) / (freedom * np.where(bends < 0, ease**2, 1) + bends**2)
        slope = (evidence - weights @ information) * weights
        curvature = information * weights[:, None] * weights[:, :, None]
        curvature += (roughness.T * pull[:, None]) @ roughness
        curvature += np.eye(len(start)) * (np.maximum(-slope, 0) + 1e-3)[:, None]
        step = np.linalg.solve(curvature, (slope - (pull * bends) @ roughness)[..., None])[..., 0]
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)
        before = loss(logs)
        for _ in range(8):
            worse = loss(logs + step) > before
            if not worse.any():
                break
            step[worse] /= 3
        logs += step
        if (before - loss(logs)).max() < 2e-3:
            break
    return np.exp(np.maximum(logs, -30))


def prior_terms() -> int:
    """How many columns `bend_noise` has."""
    return len(_roughness()[0])


@cache
def _roughness() -> tuple[Floats, Floats]:
    """Rows that are each about standard normal for a plausible log curve, and which are bends."""
    count = len(KNOTS_S) - 1
    bend_sd = np.interp(KNOTS_S[1:-2], [20, 250], [BEND_SD_AT_ONSET, BEND_SD_IN_TAIL])
    bends = np.diff(np.eye(count), 2, axis=0) / bend_sd[:, None]
    slopes = np.diff(np.eye(count), axis=0) / 4
    return np.vstack([bends, slopes]), np.arange(len(bends) + len(slopes)) < len(bends)
