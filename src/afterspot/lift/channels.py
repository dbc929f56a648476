"""Divides each airing's lift among the channels that its sessions came through.

The brand's mix is measured first. A station's and then an airing's own mix move away from it only
as far as their traffic supports.
"""

import numpy as np

from afterspot.lift.arrays import Floats, ratio
from afterspot.lift.inputs import Counts
from afterspot.lift.model import Model

# The variance of an airing's channel share about its station's, as a share of the most possible.
AIRING_MIX_VARIANCE = 0.02


def channel_shares(model: Model, channels: list[Counts], lift: Floats) -> Floats:
    """Airings by channels; each row sums to one."""
    if len(channels) < 2:
        return np.ones((len(lift), len(channels)))
    timeline, responses, station = model.timeline, model.whole_responses, model.airings.station
    whole = slice(timeline.whole_bins)
    tv, expected = responses.series(lift, len(timeline)), model.plausible()
    system = model.baseline.system(model.baseline.weights(tv))
    instrument = responses.series(expected, len(timeline))
    contrast = system.unexplained(instrument)
    power = responses.squared().match(system.weights)
    precision = power * (contrast @ tv) / max(float(instrument * system.weights @ tv), 1e-12)

    seen = timeline.observed[whole]
    volumes, gains = np.array(
        [(each @ seen, each @ contrast[whole]) for each in map(timeline.whole_series, channels)]
    ).T
    usual_mix = volumes / volumes.sum()
    tv_mix = np.maximum(gains, 0) + 1e-9 * usual_mix
    tv_mix /= tv_mix.sum()

    shares = np.empty((len(lift), len(channels)))
    for column, (counts, usual, share) in enumerate(zip(channels, usual_mix, tv_mix, strict=True)):
        series = np.zeros(len(timeline))
        series[whole] = timeline.whole_series(counts) - usual * timeline.sessions[whole]
        scores = responses.match(system.unexplained(series - (share - usual) * tv))
        noise = max(scores @ scores / max(precision.sum(), 1e-12), 1e-9)

        information = np.bincount(station, expected * lift * precision)
        measured = ratio(np.bincount(station, expected * scores), information)
        error = ratio(np.bincount(station, expected**2 * precision) * noise, information**2, 1e9)
        real = max(np.average(measured**2 - error, weights=(error + 1e-3) ** -2), 0)
        moved = (measured * real / (real + error))[station]

        prior = share * (1 - share) * (1 + AIRING_MIX_VARIANCE * lift)
        own = prior * (scores - moved * lift * precision) / (noise + prior * lift * precision)
        shares[:, column] = np.maximum(share + moved + own, 0) + 1e-9 * share
    return shares / shares.sum(axis=1, keepdims=True)
