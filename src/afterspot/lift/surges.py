"""Tells an airing that did far better than expected from a surge that happened to meet it.

The traffic around it is explained twice: by its response, and by the best of many surges that
start at about that time and fade at different speeds. A chance meeting is rare, so the surge has to
fit clearly better.
"""

import numpy as np

from afterspot.lift.arrays import Floats, Ints
from afterspot.lift.inputs import Airings
from afterspot.lift.responses import Responses, Shapes
from afterspot.lift.timeline import Timeline

BEFORE_S, AFTER_S = 720, 1200
NEAR_S = 200
STARTS_S = np.arange(-300, 301, 20)
FADES_S = (20, 60, 150, 400, 1000, 4000)
# In squared standard errors, and as a share of what the surge explains: an airing's own curve is
# never exactly the brand's.
MARGIN, MARGIN_SHARE = 8.0, 0.03
MISTIMED_PENALTY = 4.0
MISTIMINGS_S = (0, -40, -20, 20, 40)
SHARES_OF_PRECISION = np.linspace(-0.45, 0.45, 10)


def placements(
    shapes: Shapes, density: Floats, position_s: Floats, airings: Airings, bin_s: int
) -> list[Responses]:
    """The responses as logged, then as they would be if the airings started at other moments."""
    placed = [shapes.at(position_s + seconds) for seconds in MISTIMINGS_S]
    if (airings.precision_s > 1).any():
        # The average over a minute is blunter than any real response, so a surge would beat it.
        sharp = Shapes(density, np.ones(len(airings)), bin_s)
        placed += [sharp.at(position_s + airings.precision_s * at) for at in SHARES_OF_PRECISION]
    return placed


def find_surges(
    timeline: Timeline,
    placements: list[Responses],
    position_s: Floats,
    suspects: Ints,
    departures: Floats,
    without_tv: Floats,
    weights: Floats,
) -> tuple[Ints, Floats]:
    """The suspects that a surge explains better, and the sessions of those surges in each bin.

    `placements` has the airings at their own times, then a little early and late. `departures` are
    their fitted sizes less their expected ones; `without_tv` has the fitted sizes taken out.
    """
    bin_s = timeline.bin_s
    steps = np.arange(-max(BEFORE_S // bin_s, 2), max(AFTER_S // bin_s, 3))
    library = _surge_shapes(np.append(steps, steps[-1] + 1) * bin_s - bin_s / 2)
    trend = np.column_stack([np.ones(len(steps)), steps])
    beaten, sessions = [], np.zeros(len(timeline))
    for suspect in suspects:
        bins = int(position_s[suspect] // bin_s) + steps
        root = np.sqrt(weights[bins])[:, None]
        near = suspects[np.abs(position_s[suspects] - position_s[suspect]) <= NEAR_S]
        own = [_window(placement, near, bins) for placement in placements]
        traffic = without_tv[bins] + own[0] @ departures[near]

        basis = np.linalg.qr(trend * root)[0]
        left = _detrend(traffic * root[:, 0], basis)
        surges, flat = _detrend(library * root, basis), _detrend(np.array(own) * root, basis)
        evidence, gram = left @ flat, flat.swapaxes(1, 2) @ flat
        gram += np.eye(len(near)) * (gram.max() * 1e-6 + 1e-12)
        gains = (np.linalg.solve(gram, evidence[..., None])[..., 0] * evidence).sum(axis=1)
        by_airings = max(gains[0], max(gains) - MISTIMED_PENALTY)
        matches = np.maximum(left @ surges, 0)
        heights = matches / np.maximum((surges**2).sum(axis=0), 1e-12)
        best = int(np.argmax(heights * matches))
        if heights[best] * matches[best] * (1 - MARGIN_SHARE) > by_airings + MARGIN:
            beaten.append(suspect)
            sessions[bins] = np.maximum(sessions[bins], heights[best] * library[:, best])
    return np.array(beaten, int), sessions


def _surge_shapes(edges_s: Floats) -> Floats:
    """Bins by shapes: sudden rises that fade, and bursts of one minute."""
    since_s = np.maximum(edges_s[:, None] - STARTS_S, 0)
    arrived = [np.minimum(since_s / 60, 1), *(-np.expm1(-since_s / fade_s) for fade_s in FADES_S)]
    return np.diff(np.hstack(arrived), axis=0)


def _detrend(values: Floats, basis: Floats) -> Floats:
    return values - basis @ (basis.T @ values)


def _window(responses: Responses, airings: Ints, bins: Ints) -> Floats:
    """Bins by airings."""
    lag = bins[:, None] - responses.first_bin[airings]
    inside = (lag >= 0) & (lag < responses.patterns.shape[1])
    return responses.patterns[responses.pattern[airings], lag * inside] * inside
