"""Builds simulated responses through dbt, and scores the marts against the truth."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb
import pandas as pd

from afterspot.runner import run_dbt
from afterspot.simulate.response_scores import score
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
