"""Predicts a planned spot's retention from its station, program, break type and position."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import stdtrit

SLOT = ["break_type", "position"]
# How many breaks' worth of the wider group's scatter a group starts with.
BORROWED_BREAKS = 4
SCHEMA = pa.schema(
    dict.fromkeys(("station", "program", "break_type"), pa.string())
    | dict.fromkeys(("position", "break_count"), pa.int64())
    | dict.fromkeys(("retention", "retention_lower", "retention_upper"), pa.float64())
)


def forecast_retention(slots: pd.DataFrame, level: float) -> pa.Table:
    """Shrink each program toward its station, and each station toward all of them.

    `slots` has a row per pod and position, with its `retention` and `viewer_count`. A row without
    a program is the forecast for a new program, and one without a station for a new station.
    """
    slots = slots.sort_values([*SLOT, "pod"])
    forecasts = [
        _forecast_slot(rows, level).assign(break_type=break_type, position=position)
        for (break_type, position), rows in slots.groupby(SLOT)
    ]
    if not forecasts:
        return SCHEMA.empty_table()
    return pa.Table.from_pandas(pd.concat(forecasts)[SCHEMA.names], SCHEMA, preserve_index=False)


def _forecast_slot(rows: pd.DataFrame, level: float) -> pd.DataFrame:
    overall = _summarise(rows.assign(everything=0), ["everything"])
    overall["scatter"] = overall["squares"] / (overall["break_count"] - 1)
    overall["error"] = overall["scatter"] / overall["size"]
    overall["freedom"] = overall["break_count"] - 1
    stations = _summarise(rows, ["station"])
    stations = _shrink(stations, overall.iloc[np.zeros(len(stations), dtype=int)])
    programs = _summarise(rows, ["station", "program"])
    programs = _shrink(programs, stations.set_index("station").loc[programs["station"]])

    forecast = pd.concat([overall, stations, programs], ignore_index=True)
    quantile = stdtrit(forecast["freedom"].to_numpy(float), (1 + level) / 2)
    margin = quantile * np.sqrt(forecast["scatter"] + forecast["error"])
    return forecast.assign(
        retention_lower=(forecast["retention"] - margin).clip(lower=0),
        retention_upper=forecast["retention"] + margin,
    )


def _summarise(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Weigh breaks by their panellists. `size` is the effective number of breaks."""
    weight, retention = rows["viewer_count"].astype(float), rows["retention"]
    sums = (
        rows[keys]
        .assign(break_count=1, weight=weight, weight_square=weight**2)
        .assign(first=weight * retention, plain=retention, second=retention**2)
        .groupby(keys, as_index=False)
        .sum()
    )
    mean = sums["first"] / sums["weight"]
    squares = sums["second"] - 2 * mean * sums["plain"] + sums["break_count"] * mean**2
    return sums[[*keys, "break_count"]].assign(
        retention=mean,
        squares=squares.clip(lower=0),
        size=sums["weight"] ** 2 / sums["weight_square"],
    )


def _shrink(groups: pd.DataFrame, wider: pd.DataFrame) -> pd.DataFrame:
    """Empirical Bayes, with the spread between groups found by the method of moments."""
    wider = wider.reset_index(drop=True)
    own_freedom = groups["break_count"] - 1
    scatter = (groups["squares"] + BORROWED_BREAKS * wider["scatter"]) / (
        own_freedom + BORROWED_BREAKS
    )
    noise = scatter / groups["size"] + 1e-12
    gap = groups["retention"] - wider["retention"]
    between = max(float(((gap**2 - noise) / noise).sum() / ((1 / noise).sum() + 1e-12)), 0)
    trust = (between / (between + noise)).fillna(0)
    return groups.assign(
        retention=wider["retention"] + trust * gap,
        scatter=scatter,
        error=trust * noise + (1 - trust) ** 2 * wider["error"],
        freedom=np.minimum(own_freedom + BORROWED_BREAKS, wider["freedom"]),
    )
