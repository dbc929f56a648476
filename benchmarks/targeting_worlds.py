"""Builds simulated worlds for the targeting benchmarks."""

import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from afterspot.runner import run_dbt

_TARGET = tempfile.TemporaryDirectory()


def build_marts(inputs: dict[str, pd.DataFrame], *marts: str) -> list[pd.DataFrame]:
    """Build the named marts through dbt, and return them."""
    with tempfile.TemporaryDirectory() as name:
        data = Path(name, "data")
        data.mkdir()
        for input_name, frame in inputs.items():
            frame.to_parquet(data / f"{input_name}.parquet", index=False)
        arguments = [f"--target-path={_TARGET.name}", "--exclude-resource-type=unit_test"]
        arguments += ["--indirect-selection=cautious", "--select", *(f"+{m}" for m in marts)]
        build = run_dbt(Path(name, "work"), {"data_dir": data}, arguments)
        with duckdb.connect(build.database, read_only=True) as connection:
            return [connection.sql(f"from {mart}").df() for mart in marts]
