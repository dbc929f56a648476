"""The windows that a build hands to its engine, for the engine benchmarks."""

import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pyarrow.compute as pc
import yaml
from numpy.typing import NDArray

from afterspot.bridge import read_settings
from afterspot.impact.fits import read_windows, select_windows
from afterspot.impact.tfp import window_tables
from afterspot.impact.timelines import read_timelines
from afterspot.runner import run_dbt
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign

Tables = list[NDArray[np.float64]]


def simulated_windows(options: CampaignOptions, **settings: object) -> tuple[Tables, int]:
    """Return a simulated campaign's windows, as `campaign_windows` does."""
    campaign = simulate_campaign(options)
    with tempfile.TemporaryDirectory() as folder:
        campaign.spots.to_parquet(Path(folder, "spots.parquet"))
        campaign.sessions.to_parquet(Path(folder, "sessions.parquet"))
        settings = {"timezone": "UTC", "control_channels": ["email"], **settings}
        Path(folder, "afterspot.yml").write_text(yaml.safe_dump(settings))
        return campaign_windows(Path(folder))


def campaign_windows(data_dir: Path) -> tuple[Tables, int]:
    """Return a table for each real and imaginary ad's window, and the pre-period's length."""
    selection = ["--select=+window_fits", "--exclude=window_fits"]
    kinds = ["--resource-type=model", "--resource-type=seed"]
    with tempfile.TemporaryDirectory() as work_dir:
        built = run_dbt(Path(work_dir), {"data_dir": data_dir.resolve()}, [*selection, *kinds])
        with duckdb.connect(built.database, read_only=True) as database:
            database.execute("set search_path = 'main,main_internal'")
            table = database.table
            settings = read_settings(table("settings"))
            ads = read_windows(table("int_windows"))
            batches = [
                select_windows(
                    brand, ads.filter(pc.field("brand") == brand.brand), settings
                ).windows
                for brand in read_timelines(
                    table("int_brand_grids"), table("int_baselines"), table("int_session_bins")
                )
            ]
    (pre_bins,) = {batch.pre_bins for batch in batches}
    return [frame.to_numpy() for batch in batches for frame in window_tables(batch)], pre_bins


def sample(tables: Tables, count: int) -> Tables:
    """Draw the same `count` windows on every run."""
    return [tables[index] for index in np.random.default_rng(0).permutation(len(tables))[:count]]
