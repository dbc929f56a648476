"""Dynamic control selection, and the windows that it hands to an engine."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from afterspot.impact.windows import Windows

# The paper's four minutes of 10 s bins. Fewer points do not support a fit.
FEWEST_PRE_BINS = 24
# How far back the pre-period may start, unless the bins are so coarse that it must.
LOOK_BACK_S = 2 * 3600


@dataclass(frozen=True)
class SelectionOptions:
    impact_duration_s: int
    correlation_threshold: float
    control_limit: int


@dataclass(frozen=True)
class Timeline:
    """One brand's bins, and every series that might serve it as a control. NaN is missing.

    `candidates` has a row per bin and a column per series; `allowed` marks this brand's columns.
    """

    bin_s: int
    sessions: NDArray[np.float64]
    is_ad_free: NDArray[np.bool_]
    candidates: NDArray[np.float32]
    allowed: NDArray[np.bool_]


@dataclass(frozen=True)
class Selection:
    """`status` covers every window asked for; the rest cover those whose status is `ok`.

    `columns` and `correlations` have a row per window, best first, and -1 past its last control.
    `post_bins` is the timeline's index of each post-period row.
    """

    status: NDArray[np.str_]
    windows: Windows
    columns: NDArray[np.int64]
    correlations: NDArray[np.float64]
    post_bins: NDArray[np.int64]


def select_controls(
    timeline: Timeline,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    options: SelectionOptions,
) -> Selection:
    """Find the pre-period and the controls for each window of bins `starts[i]:ends[i]`.

    The pre-period is the last ad-free bins before the window. On a quiet schedule those are the
    paper's; on a busy one this skips the earlier ads, whose response is no part of the baseline.
    Where that would reach too far back, it is the last bins of any kind, as in the paper.
    """
    pre_length = max(FEWEST_PRE_BINS, -(-options.impact_duration_s // timeline.bin_s))
    look_back = max(LOOK_BACK_S // timeline.bin_s, 2 * pre_length)
    ad_free, has_ad_free = _last_bins(timeline.is_ad_free, starts, pre_length, look_back)
    known, has_known = _last_bins(~np.isnan(timeline.sessions), starts, pre_length, look_back)
    pre_bins = np.where(has_ad_free[:, None], ad_free, known)
    status = _status(timeline.sessions, starts, ends, pre_bins, has_known)
    ok = status == "ok"
    starts, ends, pre_bins = starts[ok], ends[ok], pre_bins[ok]

    columns = np.full((len(starts), options.control_limit), -1)
    correlations = np.full(columns.shape, -1.0)
    _choose(
        timeline.sessions,
        timeline.candidates,
        timeline.allowed,
        pre_bins,
        starts,
        ends,
        options.correlation_threshold,
        columns,
        correlations,
    )

    offsets = np.concatenate([[0], np.cumsum(pre_length + ends - starts)])
    window = np.repeat(np.arange(len(starts)), np.diff(offsets))
    since_start = np.arange(offsets[-1]) - offsets[window] - pre_length
    is_post = since_start >= 0
    bins = starts[window] + since_start
    bins[~is_post] = pre_bins.ravel()
    chosen = columns[window]
    controls = np.where(chosen >= 0, timeline.candidates[bins[:, None], chosen], 0.0)
    windows = Windows(
        pre_bins=pre_length,
        offsets=offsets,
        response=timeline.sessions[bins],
        controls=controls.astype(np.float64),
        control_counts=(columns >= 0).sum(axis=1),
    )
    return Selection(status, windows, columns, correlations, bins[is_post])


def _last_bins(
    is_usable: NDArray[np.bool_], starts: NDArray[np.int64], length: int, look_back: int
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    usable = np.flatnonzero(is_usable)
    earlier = np.searchsorted(usable, starts)
    padded = np.concatenate([np.zeros(length, np.int64), usable])
    pre_bins = padded[earlier[:, None] + np.arange(length)]
    return pre_bins, (earlier >= length) & (starts - pre_bins[:, 0] <= look_back)


def _status(
    sessions: NDArray[np.float64],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    pre_bins: NDArray[np.int64],
    has_pre_period: NDArray[np.bool_],
) -> NDArray[np.str_]:
    first, last = np.clip([starts, ends], 0, len(sessions))

    def count(flags: NDArray[np.bool_]) -> NDArray[np.int64]:
        running = np.concatenate([[0], np.cumsum(flags)])
        return running[last] - running[first]

    before = sessions[pre_bins]
    reasons = {
        "bins_too_coarse": ends == starts,
        "missing_traffic": count(~np.isnan(sessions)) < ends - starts,
        "no_pre_period": ~has_pre_period,
        "no_traffic": (count(sessions > 0) == 0) & (before.max(axis=1) == 0),
        "flat_traffic": np.ptp(before, axis=1) <= 1e-9 * before.max(axis=1),
    }
    return np.select(list(reasons.values()), list(reasons), "ok")


@njit(nogil=True, cache=True)
def _choose(
    sessions: NDArray[np.float64],
    candidates: NDArray[np.float32],
    allowed: NDArray[np.bool_],
    pre_bins: NDArray[np.int64],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    threshold: float,
    columns: NDArray[np.int64],
    correlations: NDArray[np.float64],
) -> None:
    """Fill each window's row of `columns` and `correlations`: the paper's algorithm 1."""
    series, length = candidates.shape[1], pre_bins.shape[1]
    total, squares, products = np.empty(series), np.empty(series), np.empty(series)
    score = np.empty(series)
    for window in range(len(starts)):
        mean, spread = 0.0, 0.0
        for row in pre_bins[window]:
            mean += sessions[row] / length
        for column in range(series):
            total[column] = squares[column] = products[column] = 0.0
        # Measuring from the first bin makes a constant series' spread exactly zero.
        origin = candidates[pre_bins[window, 0]]
        for row in pre_bins[window]:
            response = sessions[row] - mean
            spread += response * response
            values = candidates[row]
            for column in range(series):
                value = np.float64(values[column]) - np.float64(origin[column])
                total[column] += value
                squares[column] += value * value
                products[column] += value * response
        for column in range(series):
            own_spread = squares[column] - total[column] ** 2 / length
            score[column] = -2.0
            if allowed[column] and own_spread > 0:
                score[column] = products[column] / np.sqrt(own_spread * spread)

        chosen = 0
        while chosen < columns.shape[1]:
            best = 0
            for column in range(series):
                if score[column] > score[best]:
                    best = column
            if score[best] < threshold:
                break
            is_usable = True
            for row in range(starts[window], ends[window]):
                is_usable &= not np.isnan(candidates[row, best])
            # On a short history the longer baselines repeat the shorter ones.
            for earlier in range(chosen):
                is_usable &= score[best] != correlations[window, earlier]
            if is_usable:
                columns[window, chosen] = best
                correlations[window, chosen] = score[best]
                chosen += 1
            score[best] = -2.0
