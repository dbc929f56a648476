"""targeting_experiment.csv is the live test in Kitts et al., "Targeting Television Audiences"."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import mannwhitneyu

from afterspot.targeting.thresholds import threshold_table, threshold_tables

# Stations inside the cut, the two means, p, the ratio and the share of spend, as printed.
PUBLISHED = [
    (12, 0.7214, 0.1918, 0.1079, 3.76, 0.67),
    (13, 0.6902, 0.1841, 0.0839, 3.75, 0.69),
    (14, 0.6409, 0.1964, 0.1817, 3.26, 0.75),
    (15, 0.6297, 0.1766, 0.1080, 3.57, 0.76),
    (16, 0.6008, 0.1773, 0.1063, 3.39, 0.79),
    (17, 0.5654, 0.1921, 0.2149, 2.94, 0.82),
    (18, 0.5420, 0.1966, 0.2254, 2.76, 0.82),
    (19, 0.5134, 0.2162, 0.4049, 2.37, 0.84),
    (20, 0.4878, 0.2403, 0.6599, 2.03, 0.84),
    (21, 0.4645, 0.2703, 0.9798, 1.72, 0.84),
    (22, 0.4434, 0.3089, 0.7113, 1.44, 0.84),
    (23, 0.4467, 0.2740, 0.9555, 1.63, 0.87),
    (24, 0.4409, 0.2672, 0.8574, 1.65, 0.87),
    (25, 0.4233, 0.3340, 0.7678, 1.27, 0.90),
    (26, 0.4070, 0.4454, 0.3342, 0.91, 0.90),
    (27, 0.3919, 0.6681, 0.0549, 0.59, 0.95),
]


@pytest.fixture(scope="module")
def table():
    stations = pd.read_csv(Path(__file__).with_name("targeting_experiment.csv"))
    # The paper lists the stations closest first. Rounding has tied two of their disparities.
    backtest = stations.assign(
        brand="handyman",
        disparity_rank=stations.index + 1,
        match_rank=stations.index + 1,
        cost=stations["indexed_cost"],
        revenue_per_spot=np.nan,
        orders_per_cost=np.nan,
    )
    tables = threshold_tables(pa.Table.from_pandas(backtest)).to_pandas()
    return tables[tables["score"] == "disparity"].set_index("closer_count")


@pytest.mark.parametrize(("count", "closer", "other", "p_value", "ratio", "spend"), PUBLISHED)
def test_the_papers_table_is_reproduced(table, count, closer, other, p_value, ratio, spend):
    row = table.loc[count]
    # The stations' orders are printed to two decimals.
    assert [row.closer_mean, row.other_mean] == pytest.approx([closer, other], abs=0.005)
    assert row.ratio == pytest.approx(ratio, abs=0.02)
    assert row.spend_share == pytest.approx(spend, abs=0.006)
    assert row.p_value == pytest.approx(p_value, abs=1e-4)


def test_the_closest_three_give_the_papers_headline(table):
    assert table.loc[3, "ratio"] == pytest.approx(7.3, abs=0.05)
    assert table.loc[3, "spend_share"] == pytest.approx(0.36, abs=0.01)


def test_p_values_are_scipys_and_tied_stations_stay_together():
    rng = np.random.default_rng(0)
    distance, outcome = rng.integers(8, size=40).astype(float), rng.poisson(1, 40).astype(float)
    table = threshold_table(distance, outcome, np.ones(40))
    assert len(table) == 7
    for last, row in table.iterrows():
        inside = distance <= distance[last]
        assert row.closer_count == inside.sum()
        expected = mannwhitneyu(outcome[inside], outcome[~inside], method="asymptotic").pvalue
        assert row.p_value == pytest.approx(expected)
