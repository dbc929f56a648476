"""Finds a part of a log, such as one file or station, that is whole hours from its response.

The rest of the log responds as given, so the screening of the whole passes, and the part would be
measured as doing nothing. The scores come straight from the counts, since the model keeps a
market's traffic only around its logged airings, and takes an unlogged response for a surge.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from afterspot.lift.arrays import Flags, Floats, Ints, is_near, ratio
from afterspot.lift.inputs import Parts, Traffic
from afterspot.lift.model import Model
from afterspot.lift.screening import CAP_SDS, DECISIVE_Z, OFFSETS_H, OTHER_DAYS, RESPONSE_Z

WINDOW_S = 180
SAME_MOMENT_S = 90
SDS_PER_MAD = 1.4826
# Fewer could all land in one surge.
FEWEST_AIRINGS = 8


@dataclass(frozen=True)
class Misplaced:
    name: str
    hours: int  # to add to its times


def find_misplaced(model: Model, traffic: Traffic, splits: list[Parts]) -> list[Misplaced]:
    """Return the parts with no response as logged and a decisive one elsewhere, clearest first."""
    measured, error = model.measurements()
    # Every split has the same steps, and most logs have no suspect that needs them.
    steps = cache(lambda: _steps(model, traffic, OFFSETS_H))
    found = []
    for parts in splits:
        codes = parts.codes
        weights = model.first_guess**0.6 * _is_first_of_moment(model, codes)
        given = ratio(
            np.bincount(codes, weights * measured / error),
            np.sqrt(np.bincount(codes, weights**2 / error)),
        )
        is_suspect = (given < DECISIVE_Z) & (np.bincount(codes, weights > 0) >= FEWEST_AIRINGS)
        if not is_suspect.any():
            continue
        z_scores = _z_scores(steps(), codes, weights)
        # A habit of the traffic, such as a rise on the hour, shows at every offset.
        usual = np.median(z_scores, axis=0)
        scatter = np.maximum(SDS_PER_MAD * np.median(np.abs(z_scores - usual), axis=0), 1)
        best = (z_scores.max(axis=0) - usual.clip(0)) / scatter
        is_suspect &= (best > DECISIVE_Z) & (given < np.maximum(RESPONSE_Z, best / 4))
        for code in np.flatnonzero(is_suspect):
            hours = int(OFFSETS_H[z_scores[:, code].argmax()])
            other_days = _steps(model, traffic, hours + 24 * np.array(OTHER_DAYS))
            routine = np.median(_z_scores(other_days, codes, weights)[:, code])
            if z_scores[:, code].max() - routine > DECISIVE_Z:
                found.append((best[code], Misplaced(parts.names[code], hours)))
    return [part for _, part in sorted(found, key=lambda pair: -pair[0])]


def _steps(model: Model, traffic: Traffic, offsets_h: Ints) -> Floats:
    """The unexplained rise in traffic at each airing's time plus each offset, in usual errors."""
    timeline, market = model.timeline, model.airings.market
    bins, times_s = timeline.whole_bins, timeline.whole_position_s
    tv = model.whole_responses.series(np.maximum(model.sizes, 0), bins)
    whole, markets = timeline.sessions[:bins], list(traffic.markets.values())
    steps = np.zeros((len(offsets_h), len(times_s)))
    for code in np.unique(market):
        here = market == code
        sessions = timeline.whole_series(markets[code]) if code >= 0 else whole
        moved_s = times_s[here] + 3600 * offsets_h[:, None]
        edges = (moved_s[..., None] + [-WINDOW_S, 0, WINDOW_S]) / timeline.bin_s
        left, counted, missing = (
            np.diff(_sum_before(series, edges))
            for series in (
                sessions - tv * sessions.sum() / whole.sum(),
                sessions,
                ~timeline.observed[:bins],
            )
        )
        is_usable = (missing.sum(axis=-1) == 0) & (edges[..., 0] > 0) & (edges[..., -1] < bins)
        # A west feed or a +1 channel repeats another station, whose response is not its own.
        is_usable &= ~is_near(moved_s, times_s[here | (market < 0)], SAME_MOMENT_S)
        rise = (left[..., 1] - left[..., 0]) / np.sqrt(counted.sum(axis=-1) + 1)
        steps[:, here] = rise * is_usable
    variance = float(np.sum(steps**2)) / max(int(np.count_nonzero(steps)), 1)
    return steps / max(variance, 1) ** 0.5


def _sum_before(series: Floats | Flags, edges: Floats) -> Floats:
    whole = edges.astype(int).clip(0, len(series) - 1)
    return np.cumsum(series)[whole] - series[whole] * (whole + 1 - edges)


def _is_first_of_moment(model: Model, codes: Ints) -> Flags:
    """A part's airings that see the same traffic count once."""
    moment = model.airings.aired_at_s // WINDOW_S
    keys = pd.DataFrame({"part": codes, "market": model.airings.market, "moment": moment})
    return ~keys.duplicated().to_numpy()


def _z_scores(steps: Floats, codes: Ints, weights: Floats) -> Floats:
    """Each offset's score for each part."""
    return np.array(
        [
            ratio(
                np.bincount(codes, weights * row),
                np.sqrt(np.bincount(codes, weights**2 * (row != 0))),
            )
            for row in steps.clip(-CAP_SDS, CAP_SDS)
        ]
    )
