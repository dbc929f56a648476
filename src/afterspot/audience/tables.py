"""Converts the table of break minutes into each break's seconds and reach."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import ndtri

from afterspot.audience.convert import Minutes, Pods, Seconds, convert
from afterspot.audience.curve_table import read_curves
from afterspot.audience.curves import Floats, Ints
from afterspot.audience.presence import PATTERN_COUNT
from afterspot.parallel import map_tasks

# Few enough breaks that their arrays stay in the processor's cache.
BATCH_BREAKS = 500
SCHEMA = pa.schema(
    dict.fromkeys(("panel_break", "minute_s"), pa.int64())
    | dict.fromkeys(("audience", "audience_lower", "audience_upper"), pa.list_(pa.float64()))
    | dict.fromkeys(("missed", "missed_lower", "missed_upper"), pa.float64())
)


def convert_breaks(
    minutes: pa.Table, switchers: pa.Table, pod_table: pd.DataFrame, curves: pa.Table, level: float
) -> pa.Table:
    """Return a row per minute of each break, with the audience of its seconds.

    A break's first row also has the weight of those who were in its minutes and missed it.
    `minutes` and `switchers` are sorted by `panel_break`, and `pod_table` by `pod` (0, 1, ...).
    """
    if not len(minutes):
        return SCHEMA.empty_table()
    pods = Pods(
        pd.factorize(pod_table["station"])[0],
        pod_table["start_s"].to_numpy(),
        pod_table["end_s"].to_numpy(),
        read_curves(curves, "departure", pod_table),
        read_curves(curves, "arrival", pod_table),
    )
    minute_keys, switcher_keys = (t["panel_break"].to_numpy() for t in (minutes, switchers))
    edges = np.r_[np.unique(minute_keys)[::BATCH_BREAKS], minute_keys[-1] + 1]

    def run(batch: tuple[int, int]) -> pa.Table:
        return _convert_batch(
            minutes[slice(*np.searchsorted(minute_keys, batch))],
            switchers[slice(*np.searchsorted(switcher_keys, batch))],
            pods,
            float(ndtri((1 + level) / 2)),
        )

    return pa.concat_tables(map_tasks(run, pairwise(edges)))


def _convert_batch(table: pa.Table, switchers: pa.Table, pods: Pods, z: float) -> pa.Table:
    def by_pattern(name: str) -> Floats:
        return np.reshape(table[name].combine_chunks().flatten(), (-1, PATTERN_COUNT))

    minutes = Minutes(
        pod=table["pod"].to_numpy(),
        start_s=table["minute_s"].to_numpy(),
        first=table["first_instant"].to_numpy(),
        last=table["last_instant"].to_numpy(),
        opening=table["opening_audience"].to_numpy(),
        weights=by_pattern("pattern_weights"),
        squares=by_pattern("pattern_squares"),
    )
    seconds = convert(minutes, pods)
    keys, first_rows = np.unique(table["panel_break"].to_numpy(), return_index=True)
    instants = np.arange(60)
    inside = (instants >= minutes.first[:, None]) & (instants <= minutes.last[:, None])
    offsets = np.r_[0, np.cumsum(inside.sum(axis=1))]
    unit = minutes.squares.sum(axis=1) / np.maximum(minutes.weights.sum(axis=1), 1e-300)
    bounds = _interval(
        seconds.audience,
        seconds.variance,
        unit[:, None],
        (seconds.least[:, None], seconds.most[:, None]),
        z,
    )
    lists = [
        pa.ListArray.from_arrays(offsets.astype(np.int32), values[inside])
        for values in (seconds.audience, *bounds)
    ]
    missed = np.full((3, len(table)), np.nan)
    missed[:, first_rows] = _missed(switchers, keys, first_rows, minutes, seconds, z)
    totals = [pa.array(values, from_pandas=True) for values in missed]
    return pa.table([table["panel_break"], table["minute_s"], *lists, *totals], schema=SCHEMA)


def _missed(
    switchers: pa.Table, keys: Ints, first_rows: Ints, minutes: Minutes, seconds: Seconds, z: float
) -> tuple[Floats, Floats, Floats]:
    """A viewer misses a break by missing its part of the first minute and its part of the last."""
    last_rows = np.r_[first_rows[1:], len(minutes.pod)] - 1
    owner = np.searchsorted(keys, switchers["panel_break"].to_numpy())
    chance = np.ones(len(owner))
    for column, rows in (("first_pattern", first_rows), ("last_pattern", last_rows)):
        pattern = switchers[column].fill_null(-1).to_numpy()
        chance *= np.where(pattern < 0, 1, seconds.missed[rows[owner], pattern])
    weight, square = switchers["weight"].to_numpy(), switchers["square"].to_numpy()

    def total(values: Floats) -> Floats:
        return np.bincount(owner, values, len(keys)).astype(float)

    variance = total(square * chance * (1 - chance)) * seconds.clustering[first_rows]
    variance += seconds.doubt[first_rows, minutes.first[first_rows]]
    variance += seconds.doubt[last_rows, minutes.last[last_rows]]
    missed, most = total(weight * chance), total(weight * (chance > 0))
    unit = total(square) / np.maximum(total(weight), 1e-300)
    return missed, *_interval(missed, variance, unit, (np.zeros(len(keys)), most), z)


def _interval(
    mean: Floats, variance: Floats, unit: Floats, limits: tuple[Floats, Floats], z: float
) -> tuple[Floats, Floats]:
    """A normal interval within what the meter allows.

    Viewers come whole, each of about `unit` weight, so with few of them it is widened.
    """
    lumpiness = np.minimum(unit**2 / 6, 4 * variance)
    margin = z * np.sqrt(variance + lumpiness)
    lower, upper = np.maximum(mean - margin, limits[0]), np.minimum(mean + margin, limits[1])
    return np.minimum(lower, mean), np.maximum(upper, mean)
