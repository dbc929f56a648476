"""Predicts a planned spot's retention from its station, program, break type and position."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import stdtrit

from afterspot.audience.curves import Floats

SLOT = ["break_type", "position"]
# How many breaks' worth of the wider group's scatter a group starts with.
BORROWED_BREAKS = 4
# Candidates for the number of panellists at which their chance equals breaks' real differences.
BALANCE_POINTS = 4.0 ** np.arange(7, -1, -1)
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
    rows = rows.assign(weight=_weights(rows))
    overall = _summarise(rows.assign(everything=0), ["everything"])
    overall["scatter"] = overall["squares"] / (overall["break_count"] - 1)
    overall["error"] = overall["scatter"] / overall["size"]
    overall["freedom"] = overall["break_count"] - 1
    # A station that is not listed is taken to be measured as well as the average break.
    overall["looseness"] = overall["break_count"] / overall["size"]
    stations = _summarise(rows, ["station"])
    stations = _shrink(stations, overall.iloc[np.zeros(len(stations), dtype=int)])
    programs = _summarise(rows, ["station", "program"])
    programs = _shrink(programs, stations.set_index("station").loc[programs["station"]])

    forecast = pd.concat([overall, stations, programs], ignore_index=True)
    quantile = stdtrit(forecast["freedom"].to_numpy(float), (1 + level) / 2)
    one_break = forecast["scatter"] * forecast["looseness"]
    margin = quantile * np.sqrt(one_break + forecast["error"])
    return forecast.assign(
        retention_lower=(forecast["retention"] - margin).clip(lower=0),
        retention_upper=forecast["retention"] + margin,
    )


def _weights(rows: pd.DataFrame) -> Floats:
    """Weigh each break by its precision, so that thinly measured stations do not blur the rest.

    A break's variance is a real part, plus chance that falls with its panellists. Their balance is
    found by restricted maximum likelihood, from how breaks differ within their station.
    """
    station = pd.factorize(rows["station"])[0]
    viewers, retention = rows[["viewer_count", "retention"]].to_numpy(float).T

    def cost(weight: Floats) -> float:
        sizes = np.bincount(station, weight)
        gaps = retention - (np.bincount(station, weight * retention) / sizes)[station]
        misfit = (len(rows) - len(sizes)) * np.log(weight @ (gaps**2 + 1e-12))
        return round(float(misfit + np.log(sizes).sum() - np.log(weight).sum()), 6)

    return min((viewers / (viewers + balance) for balance in BALANCE_POINTS), key=cost)


def _summarise(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`size` is the total weight. A typical break's variance is `looseness` times the scatter."""
    weight, retention = rows["weight"], rows["retention"]
    sums = (
        rows[keys]
        .assign(break_count=1, size=weight, first=weight * retention, second=weight * retention**2)
        .assign(inverse=1 / weight)
        .groupby(keys, as_index=False)
        .sum()
    )
    mean = sums["first"] / sums["size"]
    return sums[[*keys, "break_count", "size"]].assign(
        retention=mean,
        squares=(sums["second"] - mean * sums["first"]).clip(lower=0),
        looseness=sums["inverse"] / sums["break_count"],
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
