"""Turns the models' tables into arrays, and the fits into one table."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from afterspot.attribution import results
from afterspot.attribution.arrays import HOUR_S, NONE, Airings, Ints, Options, Responses
from afterspot.attribution.mixture import fit_brand
from afterspot.parallel import map_tasks
from afterspot.settings import Settings

MOST_DEMOGRAPHICS = 40
RESPONSE_COLUMNS = """
    response_number, brand, latest_s, grain_s, first_airing_number, last_airing_number, match_key,
    key_status = 'on_air' as is_on_air, market, channel, customer_row, revenue,
    md5_number_lower(coalesce(customer_id, '')) % 1000 as customer
"""


def attribute(
    windows: DuckDBPyRelation,
    candidates: DuckDBPyRelation,
    customers: DuckDBPyRelation,
    settings: Settings,
) -> pa.Table:
    """Fit every brand that has responses with usable times."""
    usable = candidates.filter(f"grain_s < {HOUR_S}").select(RESPONSE_COLUMNS).to_arrow_table()
    if not len(usable):
        return results.SCHEMA.empty_table()
    airings = windows.order("airing_number").df()
    customer_rows, z_scores = _read_demographics(customers)
    responses = usable.drop_columns("customer_row").to_pandas()
    person = pc.index_in(usable["customer_row"], customer_rows, skip_nulls=True)
    responses["person"] = person.fill_null(NONE).to_numpy()
    options = Options(
        settings.min_response_lag_s,
        settings.max_response_lag_s,
        settings.vigilance,
        settings.timezone or "UTC",
    )

    def attribute_brand(group: tuple[object, pd.DataFrame]) -> pa.Table:
        brand, responded = group[0], group[1].sort_values("response_number")
        aired = airings[airings["brand"] == brand]
        if aired.empty:
            return results.SCHEMA.empty_table()
        arrays = _arrays(aired, responded, z_scores[responded["person"]])
        fit = fit_brand(*arrays, options)
        return results.as_table(fit, str(brand), aired, responded, settings.interval_level)

    return pa.concat_tables(map_tasks(attribute_brand, responses.groupby("brand")))


def _read_demographics(customers: DuckDBPyRelation) -> tuple[pa.Array, np.ndarray]:
    """Return the best-filled demographics, with a last row of NaN for an unknown customer."""
    names = [name for name in customers.columns if name.startswith("z_")]
    if names:
        counts = customers.aggregate(", ".join(f"count({name})" for name in names)).fetchall()[0]
        best = np.argsort(-np.array(counts), kind="stable")[:MOST_DEMOGRAPHICS]
        names = [names[column] for column in sorted(best)]
    table = customers.select(", ".join(["customer_row", *names])).to_arrow_table()
    z_scores = np.full((len(table) + 1, len(names)), np.nan, np.float32)
    for column, name in enumerate(names):
        z_scores[:-1, column] = pc.cast(table[name], pa.float32()).to_numpy()
    return table["customer_row"].combine_chunks(), z_scores


def _codes(labels: pd.Series, known: pd.Series | None = None) -> Ints:
    """Number the labels by their sorted place among the `known` ones."""
    names = pd.Index(sorted((labels if known is None else known).dropna().unique()), dtype=object)
    return np.asarray(names.get_indexer(labels.astype(object)), dtype=np.int64)


def _arrays(
    aired: pd.DataFrame, responded: pd.DataFrame, demographics: np.ndarray
) -> tuple[Airings, Responses]:
    def whole(frame: pd.DataFrame, column: str) -> Ints:
        return np.array(frame[column], dtype=np.int64)

    labels = {name: _codes(aired[name]) for name in ("station", "daypart", "creative", "program")}
    groupings = [np.zeros(len(aired), np.int64)]
    for name in results.DIMENSIONS[1:]:
        groupings.append(labels[name] + groupings[-1].max() + 2)
    key, market = _codes(aired["match_key"]), _codes(aired["market"], responded["market"])
    airings = Airings(
        aired_s=whole(aired, "aired_s"),
        long_form_s=whole(aired, "long_form_s"),
        key=key,
        # With no response from an airing's market, it can only be treated as national.
        market=market,
        station=labels["station"],
        groupings=np.stack(groupings, axis=1),
        traits=np.c_[
            *labels.values(),
            _codes(aired["market"]),
            aired["market"].isna(),
            key == NONE,
            aired["long_form_s"] > 0,
        ],
        measures=aired[["audience", "grp", "cost", "duration_s"]].to_numpy(float, na_value=np.nan),
    )
    offset = aired["airing_number"].min()
    responses = Responses(
        latest_s=whole(responded, "latest_s"),
        grain_s=whole(responded, "grain_s"),
        first=(whole(responded, "first_airing_number") - offset).clip(0),
        stop=(whole(responded, "last_airing_number") - offset + 1).clip(0),
        key=_codes(responded["match_key"], aired["match_key"]),
        is_on_air=responded["is_on_air"].to_numpy(bool),
        market=_codes(responded["market"]),
        channel=_codes(responded["channel"]),
        customer=whole(responded, "customer"),
        revenue=responded["revenue"].to_numpy(float, na_value=np.nan),
        demographics=demographics,
    )
    return airings, responses
