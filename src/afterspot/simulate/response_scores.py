"""Scores the attribution marts, and the last-spot rule, against a simulation's truth."""

import numpy as np
import pandas as pd

from afterspot.simulate.responses import Simulated


def score(world: Simulated, named: pd.DataFrame, summary: pd.DataFrame) -> dict[str, float]:
    truth = world.truth.assign(
        last_spot=last_spot(world, by_market=False), last_local=last_spot(world, by_market=True)
    )
    rows = truth[~truth["is_keyed"]].merge(named, on="response_id", suffixes=("", "_named"))
    cause = rows["spot_id"].fillna(rows["source_type"])
    is_tv, is_marked = rows["source_type"] == "spot", rows["source_type_named"] == "unknown_source"
    gap = rows["tv_probability"] - is_tv

    caused = truth.merge(world.spots, on="spot_id")["station"].value_counts()
    caused["total"] = caused.sum()
    true_count = summary["value"].map(caused).fillna(0)
    covers = true_count.between(summary["tv_responses_lower"], summary["tv_responses_upper"] + 1e-6)
    return {
        "wrong": (rows["spot_id_named"].fillna(rows["source_type_named"]) != cause).mean(),
        "last_spot_wrong": (rows["last_spot"].fillna("background") != cause).mean(),
        "last_local_wrong": (rows["last_local"].fillna("background") != cause).mean(),
        "share_error": gap.mean(),
        "calibration": gap.groupby(np.floor(rows["tv_probability"] * 10)).sum().abs().sum()
        / len(gap),
        "total_covered": covers[summary["dimension"] == "total"].mean(),
        "stations_covered": covers[summary["dimension"] == "station"].mean(),
        "burst_marked": is_marked[rows["source_type"] == "unknown_source"].mean(),
        "background_marked": is_marked[rows["source_type"] == "background"].mean(),
    }


def last_spot(world: Simulated, by_market: bool) -> np.ndarray:
    """The usual rule: the last spot within 30 minutes, or the last that reached the market."""

    def latest(spots: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
        return pd.merge_asof(
            world.responses,
            spots.sort_values("aired_at"),
            left_on="responded_at",
            right_on="aired_at",
            by=by,
            tolerance=pd.Timedelta(minutes=30),
        )

    is_local = world.spots["market"].notna()
    if not by_market or not is_local.any():
        return latest(world.spots)["spot_id"].to_numpy()
    national, local = latest(world.spots[~is_local]), latest(world.spots[is_local], "market")
    is_later = local["aired_at"].notna() & ~(national["aired_at"] > local["aired_at"])
    return local["spot_id"].where(is_later, national["spot_id"]).to_numpy()
