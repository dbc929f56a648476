"""The random forest that learns from individual ads how to divide a group ad."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from afterspot.parallel import map_tasks

MEASURES = ["net_impact", "pos_impact", "cum_impact", "upper_impact"]
CATEGORIES = ["station", "market", "program", "creative", "daypart", "weekday"]
NUMBERS = ["local_time_s", "duration_s", "cost", "grp", "audience"]
SCHEMA = pa.schema({"airing_id": pa.string()} | dict.fromkeys(MEASURES, pa.float64()))

# Below this, a forest mostly repeats its examples' noise.
FEWEST_INDIVIDUAL_ADS = 30
# Each tree sees at most this many ads. That is quicker, and averages away more of their noise.
MOST_ADS_PER_TREE = 125
# A label seen less often than this, such as an order number, says nothing about other airings.
FEWEST_PER_LABEL = 3


@dataclass(frozen=True)
class ForestOptions:
    trees: int
    depth: int


def predict_grouped_airings(examples: pa.Table, options: ForestOptions) -> pa.Table:
    """Predict each measure for the airings in groups, with a forest for each brand that can."""
    brands = [
        airings
        for airings in split_by_brand(examples)
        if FEWEST_INDIVIDUAL_ADS <= airings["is_individual"].sum() < len(airings)
    ]
    tables = map_tasks(partial(_predict_brand, options=options), brands)
    return pa.concat_tables([SCHEMA.empty_table(), *tables])


def split_by_brand(examples: pa.Table) -> list[pd.DataFrame]:
    frame = examples.sort_by("airing_id").to_pandas(maps_as_pydicts="strict")
    return [airings.reset_index(drop=True) for _, airings in frame.groupby("brand")]


def fit_and_predict(
    airings: pd.DataFrame, is_training: NDArray[np.bool_], options: ForestOptions
) -> NDArray[np.float64]:
    """Train on some airings, and return a row of measures for each of the others."""
    from sklearn.ensemble import RandomForestRegressor

    features = _features(airings, is_training)
    forest = RandomForestRegressor(
        n_estimators=options.trees,
        max_depth=options.depth,
        max_samples=min(MOST_ADS_PER_TREE, int(is_training.sum())),
        random_state=0,
    )
    forest.fit(features[is_training], airings.loc[is_training, MEASURES].to_numpy())
    # Alike rows take the same branches, so in sorted order the processor foresees most of them.
    others = features[~is_training]
    order = np.lexsort(others.T[::-1])
    return forest.predict(others[order])[np.argsort(order)]


def _predict_brand(airings: pd.DataFrame, options: ForestOptions) -> pa.Table:
    is_individual = airings["is_individual"].to_numpy()
    predictions = fit_and_predict(airings, is_individual, options)
    return pa.table([airings["airing_id"][~is_individual].tolist(), *predictions.T], schema=SCHEMA)


def _features(airings: pd.DataFrame, is_training: NDArray[np.bool_]) -> NDArray[Any]:
    """Code each label by its mean impact, the order in which a tree splits categories best."""
    attributes = pd.DataFrame([given or {} for given in airings["attributes"]])
    labels = [airings[name] for name in CATEGORIES]
    labels += [attributes[name] for name in sorted(attributes)]
    impact = airings["net_impact"].where(is_training)
    coded = []
    for label in labels:
        alike = impact.groupby(label, dropna=False)
        means = alike.transform("mean").where(alike.transform("count") >= FEWEST_PER_LABEL)
        coded.append(means.fillna(impact.mean()))
    # Every number is positive, so an unknown one sorts apart.
    return np.column_stack([*coded, airings[NUMBERS].fillna(-1)]).astype(np.float32)
