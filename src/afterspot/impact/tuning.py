"""`afterspot tune`: the paper's tables 4 to 6 and its forest search, on the user's data."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow.compute as pc

from afterspot.errors import InputError
from afterspot.impact import forest
from afterspot.impact.fits import fit_windows, read_windows
from afterspot.impact.timelines import read_timelines
from afterspot.parallel import map_tasks
from afterspot.runner import run_dbt
from afterspot.settings import Settings

DURATIONS_S = [120, 180, 240, 360]
THRESHOLDS = [0.4, 0.5, 0.6]
LIMITS = [3, 5, 10, 15]
TREES = [100, 250, 500]
DEPTHS = [3, 5, 10, 15, 20]
FOLDS = 3

MODELS = "+fct_imaginary_ad_error +int_forest_examples"

GROUP_COUNTS = """
    select
        brand,
        $duration_s as impact_duration_s,
        count(*) filter (airing_count = 1) / any_value(days) as individual_ads_a_day,
        count(*) filter (airing_count > 1) / any_value(days) as group_ads_a_day,
        avg(airing_count) filter (airing_count > 1) as airings_per_group_ad
    from fct_ad_group_impact
    join (select brand, count(distinct aired_on) as days from dim_airings group by all)
        using (brand)
    group by all
"""
ERRORS = """
    select brand, $duration_s as impact_duration_s, imaginary_ad_count, rmse, mae
    from fct_imaginary_ad_error
"""


@dataclass(frozen=True)
class Table:
    """The best row is the one with the lowest `rmse`; `setting_names` are what it would set."""

    title: str
    rows: pd.DataFrame
    setting_names: list[str]


def tune(settings: Settings, on_step: Callable[[str], None]) -> list[Table]:
    """Vary one thing at a time from the user's settings, always on the `exact` engine."""
    settings = settings.model_copy(update={"engine": "exact"})
    counts, errors = [], []
    with tempfile.TemporaryDirectory() as work_dir:
        for duration_s in sorted({*DURATIONS_S, settings.impact_duration_s}):
            on_step(f"Impact duration {duration_s} s")
            changes = {"engine": "exact", "impact_duration_s": duration_s}
            built = run_dbt(
                Path(work_dir),
                {"data_dir": settings.data_dir, **changes},
                ["--select", MODELS, "--resource-type=model", "--resource-type=seed"],
            )
            with duckdb.connect(built.database, read_only=True) as database:
                database.execute("set search_path = 'main,main_internal'")
                counts.append(database.execute(GROUP_COUNTS, {"duration_s": duration_s}).df())
                errors.append(database.execute(ERRORS, {"duration_s": duration_s}).df())
                if counts[-1].empty:
                    raise InputError("Tuning needs both `spots` and `sessions`.")
                if duration_s == settings.impact_duration_s:
                    on_step("Control threshold and limit")
                    controls = pd.DataFrame(_control_errors(database, settings))
                    on_step("Random forest")
                    forests = pd.DataFrame(_forest_errors(database))
    return [
        Table("Ads by impact duration (the paper's table 4)", pd.concat(counts), []),
        Table(
            "Error on imaginary ads by impact duration (table 5)",
            pd.concat(errors),
            ["impact_duration_s"],
        ),
        Table(
            "Error on imaginary ads by threshold and limit (table 6)",
            controls,
            ["correlation_threshold", "control_limit"],
        ),
        Table(
            "Cross-validated error of the forest on individual ads",
            forests,
            ["forest_trees", "forest_depth"],
        ),
    ]


def _control_errors(
    database: duckdb.DuckDBPyConnection, settings: Settings
) -> Iterator[dict[str, object]]:
    sources = ["int_brand_grids", "int_baselines", "int_session_bins"]
    timelines = list(read_timelines(*map(database.table, sources)))
    windows = read_windows(database.table("int_windows"))
    imaginary = windows.filter(pc.field("is_imaginary"))
    for threshold, limit in product(THRESHOLDS, LIMITS):
        changes = {"correlation_threshold": threshold, "control_limit": limit}
        fits = fit_windows(timelines, imaginary, settings.model_copy(update=changes))
        scores = database.from_arrow(fits).filter("status = 'ok'")
        for brand, rmse, mae in scores.aggregate(
            "brand, sqrt(sum(squared_error) / sum(len(bins))), sum(absolute_error) / sum(len(bins))"
        ).fetchall():
            yield {"brand": brand, **changes, "rmse": rmse, "mae": mae}


def _forest_errors(database: duckdb.DuckDBPyConnection) -> Iterator[dict[str, object]]:
    examples = database.table("int_forest_examples").filter("is_individual").to_arrow_table()
    grid = [forest.ForestOptions(*pair) for pair in product(TREES, DEPTHS)]
    for airings in forest.split_by_brand(examples):
        if len(airings) >= forest.FEWEST_INDIVIDUAL_ADS:
            scores = map_tasks(partial(_cross_validate, airings), grid)
            for options, rmse in zip(grid, scores, strict=True):
                sizes = {"forest_trees": options.trees, "forest_depth": options.depth}
                yield {"brand": airings["brand"][0], **sizes, "rmse": rmse}


def _cross_validate(airings: pd.DataFrame, options: forest.ForestOptions) -> float:
    # The airings are in the order of their ids, which are hashes, so these folds are random.
    fold = np.arange(len(airings)) % FOLDS
    errors = [
        forest.fit_and_predict(airings, fold != held_out, options)
        - airings.loc[fold == held_out, forest.MEASURES].to_numpy()
        for held_out in range(FOLDS)
    ]
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def describe(tables: list[Table]) -> str:
    parts = []
    for table in tables:
        if table.rows.empty:
            parts.append(f"{table.title}\nToo few ads could be measured.")
            continue
        rows = table.rows.sort_values("brand", kind="stable").reset_index(drop=True)
        lines = [table.title, rows.to_string(index=False, float_format="{:.2f}".format)]
        if table.setting_names:
            for best in rows.loc[rows.groupby("brand")["rmse"].idxmin()].to_dict("records"):
                chosen = ", ".join(f"{name}: {best[name]}" for name in table.setting_names)
                lines.append(f"Lowest RMSE for {best['brand']}: {chosen}")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)
