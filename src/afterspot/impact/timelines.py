"""Lays the brands' binned series on shared grids, as the arrays that control selection takes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation
from numpy.typing import NDArray

from afterspot.impact.controls import Timeline


@dataclass(frozen=True)
class BrandTimeline:
    """`starts_s` is the start of bin 0, and `labels` describes each candidate column."""

    brand: str
    starts_s: int
    timeline: Timeline
    labels: pa.Table


def read_timelines(
    grids: DuckDBPyRelation, baselines: DuckDBPyRelation, session_bins: DuckDBPyRelation
) -> Iterator[BrandTimeline]:
    """Yield each brand's timeline. Brands lend each other series only if their bins match."""
    spans: dict[int, dict[str, tuple[int, int]]] = {}
    for brand, bin_s, starts_s, ends_s in (
        grids.select("brand, bin_s, starts_s, ends_s").order("brand").fetchall()
    ):
        spans.setdefault(bin_s, {})[brand] = (starts_s, ends_s)
    channels = session_bins.filter("is_control").aggregate(
        "brand, channel, bin_start_s,"
        " if(count(sessions) = count(*), sum(sessions), 'nan'::double) as sessions"
    )
    for bin_s, brands in spans.items():
        yield from _on_one_grid(bin_s, brands, baselines, channels)


def _on_one_grid(
    bin_s: int,
    spans: dict[str, tuple[int, int]],
    baselines: DuckDBPyRelation,
    channels: DuckDBPyRelation,
) -> Iterator[BrandTimeline]:
    starts_s = min(start for start, _ in spans.values())
    length = (max(end for _, end in spans.values()) - starts_s) // bin_s
    statistics = [name for name in baselines.columns if name[-1] == "d" and name[-2].isdigit()]
    named_channels = channels.select("brand, channel").distinct().order("brand, channel").fetchall()
    labels = [
        *((brand, "control_channel", name) for brand, name in named_channels if brand in spans),
        *((brand, "live_traffic", "sessions") for brand in spans),
        *((brand, "baseline", name) for brand in spans for name in statistics),
    ]
    owners, kinds, names = map(np.array, zip(*labels, strict=True))
    table = pa.table({"control_brand": owners, "control_kind": kinds, "control_series": names})
    candidates = np.full((length, len(labels)), np.nan, np.float32)

    def read(
        relation: DuckDBPyRelation, columns: list[str], **equal: str
    ) -> tuple[NDArray[np.int64], list[NDArray[np.float64]]]:
        for name, value in equal.items():
            relation = relation.filter(ColumnExpression(name) == ConstantExpression(value))
        rows = relation.select("bin_start_s", *columns).to_arrow_table()
        bins = (rows["bin_start_s"].to_numpy() - starts_s) // bin_s
        return bins, [rows[name].to_numpy() for name in columns]

    timelines = []
    for brand in spans:
        bins, (counts, ad_free, *rolled) = read(
            baselines, ["sessions", "ad_free_sessions", *statistics], brand=brand
        )
        sessions = np.full(length, np.nan)
        sessions[bins] = counts
        live = labels.index((brand, "live_traffic", "sessions"))
        candidates[bins, live] = ad_free
        first = labels.index((brand, "baseline", statistics[0]))
        candidates[bins, first : first + len(statistics)] = np.column_stack(rolled)

        is_own = owners == brand
        for column in np.flatnonzero(is_own & (kinds == "control_channel")):
            candidates[bins, column] = 0
            heard, (counts,) = read(channels, ["sessions"], brand=brand, channel=labels[column][2])
            candidates[heard, column] = counts

        allowed = np.where(is_own, kinds != "live_traffic", kinds != "control_channel")
        timeline = Timeline(bin_s, sessions, ~np.isnan(candidates[:, live]), candidates, allowed)
        timelines.append(BrandTimeline(brand, starts_s, timeline, table))
    # Only now does `candidates` hold every brand's series.
    yield from timelines
