"""Turns dbt's relations into each brand's arrays, and the fits into one Arrow table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation

from afterspot.lift.inputs import Airings, Brand, Counts, Parts, Traffic
from afterspot.parallel import map_tasks
from afterspot.settings import Settings

MOST_CHANNELS = 20
OTHER_CHANNELS = "(other)"
# With fewer of the sessions placed in a market than this, markets' traffic is too partial to use.
LEAST_SHARE_WITH_MARKET = 0.5
AMOUNTS = ("audience", "grp", "cost", "duration_s")

TEXT, REAL, WHOLE = pa.string(), pa.float64(), pa.int64()
BOUNDED = ("lift", "costed", "repeat", "relative")
BOUNDS = [f"{name}_{end}" for name in BOUNDED for end in ("lower", "upper")]


def _rows(reals: list[str], **others: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(others | dict.fromkeys(reals, REAL)))


SCHEMA = pa.schema(
    {
        "brand": TEXT,
        "status": TEXT,
        **dict.fromkeys(["time_to_peak_s", "time_to_half_s", "time_to_90_s", "dispersion"], REAL),
        "uses_controls": pa.bool_(),
        "placebo_verdict": TEXT,
        **dict.fromkeys(["better_offset_h", "placebo_count", "placebo_false_alarms"], WHOLE),
        **dict.fromkeys(["placebo_lift_per_airing", "placebo_spread", "interval_widening"], REAL),
        "airings": _rows(
            ["lift", "lift_lower", "lift_upper"], airing_id=TEXT, status=TEXT, measured_on=TEXT
        ),
        "totals": _rows(BOUNDS, dimension=TEXT, value=TEXT),
        "channels": _rows(["lift"], airing_id=TEXT, channel=TEXT),
        "clocks": _rows(["clock_error_s", "clock_error_sd_s"], station=TEXT),
        "curve": _rows(["share", "share_lower", "share_upper"], lag_s=WHOLE),
        "minutes": _rows(
            ["actual_sessions", "baseline_sessions", "tv_sessions"], start_s=WHOLE, duration_s=WHOLE
        ),
    }
)


@dataclass(frozen=True)
class LabelledBrand:
    """A brand's arrays, with the text that their codes stand for."""

    brand: Brand
    airing_ids: Any
    values: dict[str, Any]


def fit_brands(
    airings: DuckDBPyRelation,
    dimensions: DuckDBPyRelation,
    traffic: DuckDBPyRelation,
    session_bins: DuckDBPyRelation,
    settings: Settings,
) -> pa.Table:
    """One row per brand that has airings."""
    brands = _read_brands(airings, dimensions, traffic, session_bins, settings)
    rows = map_tasks(_fit_as_row, brands, settings.scheduler)
    return pa.concat_tables([SCHEMA.empty_table(), *rows])


def _read_brands(
    airings: DuckDBPyRelation,
    dimensions: DuckDBPyRelation,
    traffic: DuckDBPyRelation,
    session_bins: DuckDBPyRelation,
    settings: Settings,
) -> Iterator[LabelledBrand]:
    for (name,) in airings.select("brand").distinct().order("brand").fetchall():
        is_own = ColumnExpression("brand") == ConstantExpression(name)
        log = airings.filter(is_own).order("aired_at_s, airing_id").df()
        series = _read_traffic(traffic.filter(is_own), session_bins.filter(is_own), log["market"])
        labels, values = _read_labels(dimensions.filter(is_own), log["airing_id"])
        market = pd.Index(list(series.markets), dtype="str").get_indexer(
            log["market"].astype("str")
        )
        amounts = {amount: log[amount].to_numpy(float, na_value=np.nan) for amount in AMOUNTS}
        arrays = Airings(
            log["aired_at_s"].to_numpy(float),
            log["time_precision_s"].to_numpy(float),
            labels["station"],
            market,
            labels,
            amounts,
        )
        file_codes, files = pd.factorize(log["source_file"], sort=True)
        splits = [
            Parts(file_codes, list(files)),
            Parts(labels["station"], [f"station {each}" for each in values["station"]]),
            Parts(labels["week"], [f"the week of {each}" for each in values["week"]]),
        ]
        brand = Brand(name, series, arrays, settings.interval_level, splits)
        yield LabelledBrand(brand, log["airing_id"].to_numpy(object), values)


def _read_labels(
    dimensions: DuckDBPyRelation, airing_ids: pd.Series
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each dimension's codes and values, with the dimensions most likely to matter first."""
    found = dimensions.select("priority, dimension, value, airing_id").to_arrow_table()
    table = found.drop_columns("airing_id").to_pandas()
    table["row"] = pc.index_in(found["airing_id"], pa.array(airing_ids)).to_numpy()
    labels, values, ranks = {}, {}, {}
    for (priority, dimension), rows in table.groupby(["priority", "dimension"]):
        codes, distinct = pd.factorize(rows["value"], sort=True)
        labels[dimension] = codes[np.argsort(rows["row"].to_numpy())]
        values[dimension], ranks[dimension] = distinct.to_numpy(object), (priority, len(distinct))
    return {name: labels[name] for name in sorted(ranks, key=ranks.__getitem__)}, values


def _read_traffic(
    traffic: DuckDBPyRelation, bins: DuckDBPyRelation, aired_in: pd.Series
) -> Traffic:
    dense = traffic.select("bin_start_s, bin_s, local_time_s, sessions").order("bin_start_s").df()
    if dense.empty:
        return Traffic(0, 60, np.zeros(0), np.zeros(0, int))
    start_s, bin_s = int(dense["bin_start_s"][0]), int(dense["bin_s"][0])

    def counts(rows: DuckDBPyRelation, key: str) -> dict[str, Counts]:
        # Summed as decimals, so that the order of the rows cannot change the last digit.
        table = rows.aggregate(
            f"{key} as name, ((bin_start_s - {start_s}) // {bin_s})::integer as bin, "
            "sum(sessions::decimal(18, 6))::double as sessions",
            "all",
        ).to_arrow_table()
        return {
            str(name): Counts(part["bin"].to_numpy(), part["sessions"].to_numpy())
            for name, part in table.sort_by("bin").to_pandas().groupby("name")
        }

    present = bins.filter("sessions > 0")
    measured = present.filter("not is_control")
    return Traffic(
        start_s,
        bin_s,
        dense["sessions"].to_numpy(float, na_value=np.nan),
        (dense["local_time_s"].to_numpy() // 60).astype(np.int16),
        counts(present.filter("is_control"), "'control'").get("control"),
        _usable_markets(
            counts(measured.filter("market is not null"), "lower(market)"), aired_in, dense
        )
        if aired_in.notna().any()
        else {},
        _largest_channels(counts(measured, "coalesce(channel, '(none)')")),
    )


def _usable_markets(
    markets: dict[str, Counts], aired_in: pd.Series, dense: pd.DataFrame
) -> dict[str, Counts]:
    """The markets with local airings, scaled up for the sessions whose market is unknown."""
    placed = sum(counts.sessions.sum() for counts in markets.values())
    share = min(placed / max(dense["sessions"].sum(), 1e-9), 1)
    wanted = set(aired_in) if share >= LEAST_SHARE_WITH_MARKET else set()
    return {
        name: Counts(counts.bins, counts.sessions / share)
        for name, counts in markets.items()
        if name in wanted
    }


def _largest_channels(channels: dict[str, Counts]) -> dict[str, Counts]:
    if len(channels) <= MOST_CHANNELS:
        return channels
    names = sorted(
        channels, key=lambda name: (name == OTHER_CHANNELS, -channels[name].sessions.sum())
    )
    rest = [channels[name] for name in names[MOST_CHANNELS - 1 :]]
    other = Counts(
        np.concatenate([each.bins for each in rest]),
        np.concatenate([each.sessions for each in rest]),
    )
    return {name: channels[name] for name in names[: MOST_CHANNELS - 1]} | {OTHER_CHANNELS: other}


def _fit_as_row(labelled: LabelledBrand) -> pa.Table:
    # Imported here so that a build with no airings does not load numba.
    from afterspot.lift.fit import fit_brand

    brand, ids, values = labelled.brand, labelled.airing_ids, labelled.values
    fit = fit_brand(brand)
    measured_on = np.where(brand.airings.market >= 0, "market", "all_traffic").astype(object)
    measured_on[fit.airings["status"] != "ok"] = None
    parts = {
        "airings": [fit.airings | {"airing_id": ids, "measured_on": measured_on}],
        "totals": [
            each | {"dimension": [name] * len(each["code"]), "value": values[name][each["code"]]}
            for name, each in fit.totals.items()
        ],
        "curve": [fit.curve],
        "minutes": [fit.minutes],
    }
    if fit.channels:
        names = np.array(list(brand.traffic.channels), object)[fit.channels["channel"]]
        parts["channels"] = [
            fit.channels | {"airing_id": ids[fit.channels["airing"]], "channel": names}
        ]
    if fit.clocks:
        parts["clocks"] = [fit.clocks | {"station": values["station"][fit.clocks["station"]]}]
    facts = fit.facts | {"brand": brand.name}
    cells = [
        _list_cell(parts.get(column.name, []), column.type.value_type)
        if pa.types.is_list(column.type)
        else pa.array([facts.get(column.name)], column.type)
        for column in SCHEMA
    ]
    return pa.table(cells, schema=SCHEMA)


def _list_cell(parts: list[dict[str, Any]], item: pa.StructType) -> pa.Array:
    """One list of structs. NaN and absent columns become nulls."""
    chunks = [pa.array([], item)]
    for part in filter(None, parts):
        length = len(next(iter(part.values())))
        columns = [
            pa.array(part.get(column.name, [None] * length), column.type, from_pandas=True)
            for column in item
        ]
        chunks.append(pa.StructArray.from_arrays(columns, fields=list(item)))
    rows = pa.concat_arrays(chunks)
    return pa.ListArray.from_arrays([0, len(rows)], rows)
