"""The paper's threshold table: the closest stations against the rest, at every cut."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import ndtr

OUTCOMES = ("orders_per_spot", "revenue_per_spot", "orders_per_cost")
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("brand", "score", "outcome", "last_station")),
        *((name, pa.int64()) for name in ("closer_count", "other_count")),
        *((name, pa.float64()) for name in ("closer_mean", "other_mean", "ratio", "p_value")),
        ("spend_share", pa.float64()),
    ]
)


def threshold_table(distance: np.ndarray, outcome: np.ndarray, cost: np.ndarray) -> pd.DataFrame:
    """Return a row per cut, indexed by the last station inside it. Ties are never cut apart.

    The p-value is the two-sided rank-sum test's, by the normal approximation with continuity and
    tie corrections.
    """
    order = np.argsort(distance, kind="stable")
    distance, outcome, cost = distance[order], outcome[order], np.nan_to_num(cost[order])
    total = len(order)
    closer = np.arange(1, total)
    other = total - closer
    closer_mean = np.cumsum(outcome)[:-1] / closer
    other_mean = np.cumsum(outcome[::-1])[::-1][1:] / other
    ranks = pd.Series(outcome).rank().to_numpy()
    excess = np.abs(np.cumsum(ranks - ranks.mean())[:-1])
    sd = np.sqrt(closer * other * ranks.var() / max(total - 1, 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        table = {
            "closer_count": closer,
            "other_count": other,
            "closer_mean": closer_mean,
            "other_mean": other_mean,
            "ratio": np.where(other_mean > 0, closer_mean / other_mean, np.nan),
            "p_value": np.minimum(2 * ndtr((0.5 - excess) / sd), 1),
            "spend_share": np.cumsum(cost)[:-1] / cost.sum(),
        }
    return pd.DataFrame(table, order[:-1])[np.diff(distance) > 0]


def threshold_tables(backtest: pa.Table) -> pa.Table:
    """Return the table of each brand, for each score and outcome."""
    tables = [SCHEMA.empty_table()]
    frame = backtest.to_pandas().dropna(subset="match_rank").sort_values(["brand", "station"])
    for brand, stations in frame.groupby("brand"):
        for score, rank in (("disparity", "disparity_rank"), ("match_score", "match_rank")):
            for outcome in OUTCOMES:
                known = stations.dropna(subset=outcome)
                if len(known) > 1:
                    table = threshold_table(*known[[rank, outcome, "cost"]].to_numpy(float).T)
                    table["last_station"] = known["station"].to_numpy()[table.index]
                    table = table.assign(brand=brand, score=score, outcome=outcome)
                    tables.append(pa.Table.from_pandas(table, SCHEMA, preserve_index=False))
    return pa.concat_tables(tables)
