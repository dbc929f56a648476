"""Builds simulated responses through dbt, and scores the marts against the truth."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from afterspot.runner import run_dbt
from afterspot.simulate.responses import Simulated


def write_inputs(worlds: Sequence[Simulated], folder: Path) -> None:
    for name in ("spots", "responses", "customers"):
        frame = pd.concat([getattr(world, name) for world in worlds])
        frame.to_parquet(folder / f"{name}.parquet", index=False)


def score_worlds(worlds: Sequence[Simulated]) -> pd.DataFrame:
    """Return a row of scores for each world, indexed by its brand."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data").mkdir()
        write_inputs(worlds, folder / "data")
        arguments = ["--select=+fct_attribution_summary", "--resource-type=model"]
        arguments += ["--resource-type=seed"]
        build = run_dbt(folder / "work", {"data_dir": folder / "data"}, arguments)
        with duckdb.connect(build.database, read_only=True) as marts:
            named = marts.table("fct_response_attribution").df()
            summary = marts.table("fct_attribution_summary").df()
    scores = {}
    for world in worlds:
        brand = world.spots["brand"].iloc[0]
        scores[brand] = score(world, *(f[f["brand"] == brand] for f in (named, summary)))
    return pd.DataFrame(scores).T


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
