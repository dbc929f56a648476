"""Whether capping each tree's sample costs accuracy in splitting group ads, on simulated data."""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import duckdb
import numpy as np

from afterspot.impact import forest
from afterspot.runner import run_dbt
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign
from benchmarks.shared import parse_arguments, print_table

CAMPAIGN = CampaignOptions(seed=21, brands=2, days=90, spots_per_day=300)
CAPS = [125, 250, 500, 1000, 10**9]


def main() -> None:
    parse_arguments(__doc__)
    campaign = simulate_campaign(CAMPAIGN)
    with tempfile.TemporaryDirectory() as folder:
        campaign.spots.to_parquet(Path(folder, "spots.parquet"))
        campaign.sessions.to_parquet(Path(folder, "sessions.parquet"))
        selection = [
            "--select=+int_forest_examples",
            "--resource-type=model",
            "--resource-type=seed",
        ]
        built = run_dbt(Path(folder, ".work"), {"data_dir": folder}, selection)
        with duckdb.connect(built.database, read_only=True) as database:
            examples = database.table("main_internal.int_forest_examples").to_arrow_table()
            ids = database.sql("select airing_id, spot_id from dim_airings").df()
    truth = ids.merge(campaign.truth).set_index("airing_id")["lift"]

    rows = []
    for cap in CAPS:
        started = time.process_time()
        with patch.object(forest, "MOST_ADS_PER_TREE", cap):
            predicted = forest.predict_grouped_airings(examples, forest.ForestOptions(500, 15))
        seconds = time.process_time() - started
        error = predicted["net_impact"].to_numpy() - truth[predicted["airing_id"].to_pylist()]
        label = "all" if cap == CAPS[-1] else str(cap)
        rows.append([label, f"{np.sqrt(np.mean(error**2)):.2f}", f"{seconds:.1f}"])
    print_table(["Ads per tree", "RMSE against true lift", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
