"""Lays a brand's series end to end, so that one banded model fits them all.

The brand's whole traffic comes first, padded with missing bins. After it come the stretches of
each market's traffic that surround that market's local airings.
"""

from dataclasses import dataclass

import numpy as np

from afterspot.lift.arrays import Flags, Floats, Ints
from afterspot.lift.inputs import Airings, Counts, Traffic

KNOT_SPACING_S = 120
PADDING_S = 5400
LOCAL_BEFORE_S = 1200
LOCAL_AFTER_S = 2400
UNRELATED_GAP = 1e6
# Past this, the fine bins of many markets cost more time than their detail is worth.
MOST_FINE_BINS = 1_000_000


@dataclass(frozen=True)
class Timeline:
    bin_s: int
    knot_bins: int
    start_s: int
    whole_bins: int  # how many leading bins hold the brand's whole traffic
    sessions: Floats
    observed: Flags
    minute_of_day: Ints
    whole_bin: Ints  # the bin of the whole traffic at the same moment
    share: Floats  # of the brand's traffic that the bin's series has
    knot_gaps: Floats  # the time between successive knots, in knot spacings
    position_s: Floats  # of each airing, on the series that measures it
    whole_position_s: Floats
    is_local: Flags
    merged_bins: int  # how many of the traffic's bins make one here
    padding_bins: int

    def __len__(self) -> int:
        return len(self.sessions)

    def knots_in(self, seconds: float) -> int:
        return max(round(seconds / (self.bin_s * self.knot_bins)), 1)

    def by_knot(self, values: Floats) -> Floats:
        """Sum the bins from each knot to the next."""
        return values.reshape(-1, self.knot_bins) @ np.ones(self.knot_bins)

    def whole_series(self, counts: Counts) -> Floats:
        """A channel's or market's sessions on the bins of the whole traffic."""
        bins = counts.bins // self.merged_bins + self.padding_bins
        return Counts(bins, counts.sessions).dense(self.whole_bins)


def lay_out(traffic: Traffic, airings: Airings) -> Timeline:
    """Build the timeline. Every airing must lie within half an hour of the traffic's span."""
    is_local = airings.market >= 0
    merged = _bins_to_merge(traffic, int(is_local.sum()))
    bin_s = traffic.bin_s * merged
    knot_bins = max(KNOT_SPACING_S // bin_s, 2)
    knot_s = knot_bins * bin_s
    padding = -(-PADDING_S // knot_s) * knot_bins
    whole_bins = -(-len(traffic.sessions) // (merged * knot_bins)) * knot_bins + 2 * padding
    ends = (padding * merged, (whole_bins - padding) * merged - len(traffic.sessions))
    whole = np.pad(traffic.sessions, ends, constant_values=np.nan).reshape(-1, merged).sum(axis=1)
    minute_of_day = np.pad(traffic.minute_of_day, ends, mode="edge")[::merged]
    start_s = traffic.start_s - padding * bin_s
    # A time logged to the minute stands for the middle of that minute.
    whole_position_s = airings.aired_at_s - start_s + (airings.precision_s - 1) / 2

    position_s = whole_position_s.copy()
    blocks, sessions, shares = [np.arange(whole_bins // knot_bins)], [whole], [1.0]
    for market, counts in enumerate(traffic.markets.values()):
        here = airings.market == market
        if not here.any():
            continue
        own_block = (whole_position_s[here] // knot_s).astype(int)
        around = np.arange(-LOCAL_BEFORE_S // knot_s, LOCAL_AFTER_S // knot_s + 2)
        kept = np.unique(own_block[:, None] + around)
        laid_block = sum(map(len, blocks)) + np.searchsorted(kept, own_block)
        position_s[here] += (laid_block - own_block) * knot_s
        series = np.bincount(counts.bins // merged + padding, counts.sessions, whole_bins)
        series = np.where(np.isnan(whole), np.nan, series)
        stretches = series.reshape(-1, knot_bins)[kept]
        # The baseline cannot be interpolated towards a knot that belongs to the next stretch.
        stretches[np.diff(kept, append=-1) != 1] = np.nan
        blocks.append(kept)
        sessions.append(stretches.ravel())
        shares.append(max(np.nansum(series), 1) / np.nansum(whole))

    whole_bin = (np.concatenate(blocks)[:, None] * knot_bins + np.arange(knot_bins)).ravel()
    laid = np.concatenate(sessions)
    return Timeline(
        bin_s=bin_s,
        knot_bins=knot_bins,
        start_s=start_s,
        whole_bins=whole_bins,
        sessions=np.nan_to_num(laid),
        observed=~np.isnan(laid),
        minute_of_day=minute_of_day[whole_bin].astype(np.int64),
        whole_bin=whole_bin,
        share=np.repeat(shares, [len(series) for series in sessions]),
        knot_gaps=np.concatenate([np.append(np.diff(kept), UNRELATED_GAP) for kept in blocks]),
        position_s=position_s,
        whole_position_s=whole_position_s,
        is_local=is_local,
        merged_bins=merged,
        padding_bins=padding,
    )


def _bins_to_merge(traffic: Traffic, local_airings: int) -> int:
    span_s = len(traffic.sessions) * traffic.bin_s
    local_s = min(local_airings * (LOCAL_BEFORE_S + LOCAL_AFTER_S), span_s * len(traffic.markets))
    choices = [count for count in range(1, 61) if 60 % (count * traffic.bin_s) == 0] or [1]
    enough = (span_s + local_s) / traffic.bin_s / MOST_FINE_BINS
    return next((count for count in choices if count >= enough), choices[-1])
