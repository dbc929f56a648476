"""Fits CausalImpact to every real and imaginary ad, and returns one row for each."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray

from afterspot.impact.controls import Selection, SelectionOptions, select_controls
from afterspot.impact.engines import forecast
from afterspot.impact.timelines import BrandTimeline
from afterspot.impact.windows import Forecast, Windows
from afterspot.parallel import map_tasks
from afterspot.settings import Settings

# Enough work to outweigh sending it to a cluster's worker.
PARTITION_WINDOWS = {"exact": 2000, "tfp": 20}
DAY_S = 86_400

CONTROL = pa.struct(
    dict.fromkeys(["control_brand", "control_kind", "control_series"], pa.string())
    | {"correlation": pa.float64()}
)
BIN = pa.struct(
    {"bin_start_s": pa.int64()}
    | dict.fromkeys(
        ["actual", "counterfactual", "counterfactual_lower", "counterfactual_upper"], pa.float64()
    )
)
SCHEMA = pa.schema(
    {"window_id": pa.string(), "brand": pa.string(), "is_imaginary": pa.bool_()}
    | {"reuse_key": pa.uint64(), "status": pa.string()}
    | {"controls": pa.list_(CONTROL), "bins": pa.list_(BIN)}
    | dict.fromkeys(["total_lower", "total_upper", "squared_error", "absolute_error"], pa.float64())
)


def read_windows(windows: DuckDBPyRelation) -> pa.Table:
    return windows.order("brand, first_bin_s, window_id").to_arrow_table()


def on_days_of(windows: pa.Table, bins: DuckDBPyRelation) -> DuckDBPyRelation:
    """Return the bins from the first to the last day that these windows draw on."""
    first, last = pc.min(windows["first_utc_day"]).as_py(), pc.max(windows["last_utc_day"]).as_py()
    if first is None:
        return bins.filter("false")
    return bins.filter(f"bin_start_s >= {first * DAY_S} and bin_start_s < {(last + 1) * DAY_S}")


def fit_windows(
    timelines: Iterable[BrandTimeline], windows: pa.Table, settings: Settings
) -> pa.Table:
    tables = [SCHEMA.empty_table()]
    for brand in timelines:
        own = windows.filter(pc.field("brand") == brand.brand)
        if not len(own):
            continue
        selection = select_windows(brand, own, settings)
        tables.append(_as_table(brand, own, selection, _forecast(selection.windows, settings)))
    return pa.concat_tables(tables)


def _forecast(windows: Windows, settings: Settings) -> Forecast:
    fit = partial(forecast, engine=settings.engine, interval_level=settings.interval_level)
    if settings.scheduler is None:
        return fit(windows)
    partitions = windows.partitions(PARTITION_WINDOWS[settings.engine])
    return Forecast.joined(map_tasks(fit, partitions, settings.scheduler))


def select_windows(brand: BrandTimeline, windows: pa.Table, settings: Settings) -> Selection:
    options = SelectionOptions(
        settings.impact_duration_s, settings.correlation_threshold, settings.control_limit
    )
    starts, ends = (
        (windows[edge].to_numpy() - brand.starts_s) // brand.timeline.bin_s
        for edge in ("first_bin_s", "end_bin_s")
    )
    return select_controls(brand.timeline, starts, ends, options)


def _as_table(
    brand: BrandTimeline, windows: pa.Table, selection: Selection, prediction: Forecast
) -> pa.Table:
    is_chosen = selection.columns >= 0
    labels = brand.labels.take(selection.columns[is_chosen])
    controls = [column.combine_chunks() for column in labels.columns]
    controls.append(selection.correlations[is_chosen].clip(max=1))

    actual = brand.timeline.sessions[selection.post_bins]
    bin_starts_s = brand.starts_s + selection.post_bins * brand.timeline.bin_s
    bins = [bin_starts_s, actual, prediction.mean, prediction.lower, prediction.upper]
    lengths = np.diff(selection.windows.offsets) - selection.windows.pre_bins
    window = np.repeat(np.arange(len(lengths)), lengths)
    error = actual - prediction.mean

    fitted = pa.table(
        {
            "controls": _lists(controls, CONTROL, selection.windows.control_counts),
            "bins": _lists(bins, BIN, lengths),
            "total_lower": prediction.total_lower,
            "total_upper": prediction.total_upper,
            "squared_error": np.bincount(window, error**2),
            "absolute_error": np.bincount(window, np.abs(error)),
        }
    )
    is_ok = selection.status == "ok"
    spread = fitted.take(pa.array(np.cumsum(is_ok) - 1, mask=~is_ok))
    named = windows.select(["window_id", "brand", "is_imaginary", "reuse_key"]).columns
    return pa.table([*named, selection.status, *spread.columns], names=SCHEMA.names).cast(SCHEMA)


def _lists(fields: list[pa.Array], item: pa.StructType, lengths: NDArray[np.int64]) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(fields, fields=list(item)))
