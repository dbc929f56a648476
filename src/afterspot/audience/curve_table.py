"""Fits the curves from the table of minutes, and stores and restores them."""

from typing import Any, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from afterspot.audience.convert import PodCurves, UsedCurve
from afterspot.audience.curves import SPAN_COUNT, Curve, Process, families
from afterspot.audience.pooling import GroupFit, fit_groups
from afterspot.parallel import map_tasks

DRAW_COUNT = 12
SCHEMA = pa.schema(
    dict.fromkeys(("process", "break_type", "station", "program", "family"), pa.string())
    | dict.fromkeys(("is_flexible", "is_best", "is_used"), pa.bool_())
    | {"break_count": pa.int64(), "parameters": pa.map_(pa.string(), pa.float64())}
    | dict.fromkeys(("event_count", "deviance", "dispersion", "clustering"), pa.float64())
    | dict.fromkeys(("chi_square", "degrees_of_freedom", "p_value"), pa.float64())
    | dict.fromkeys(("steps", "log_factors", "draws"), pa.list_(pa.float64()))
)


def fit_curve_table(minutes: pd.DataFrame, break_types: list[str]) -> pa.Table:
    """Return a row for each process, group of breaks and candidate curve."""
    minutes = minutes.sort_values(["pod", "minute_start"])

    def fit(task: tuple[Process, str]) -> list[dict[str, Any]]:
        process, break_type = task
        return [
            {"process": process, "break_type": break_type} | row
            for group in fit_groups(minutes[minutes["break_type"] == break_type], *task)
            for row in _rows(group)
        ]

    tasks = [(process, kind) for process in get_args(Process) for kind in sorted(break_types)]
    return pa.Table.from_pylist([row for rows in map_tasks(fit, tasks) for row in rows], SCHEMA)


def _rows(group: GroupFit) -> list[dict[str, Any]]:
    fit = group.fit
    noise = np.random.default_rng(0).standard_normal((DRAW_COUNT, SPAN_COUNT))
    draws = np.exp(noise @ np.linalg.cholesky(fit.doubt).T)
    return [
        vars(candidate)
        | dict(zip(("station", "program"), group.group, strict=False))
        | {
            "is_best": candidate.family == fit.best.family and not candidate.is_flexible,
            "is_used": candidate is fit.best and fit.is_used,
            "break_count": group.pod_count,
            "event_count": group.event_count,
            "dispersion": fit.dispersion,
            "clustering": fit.clustering,
            "parameters": candidate.curve.family.values(candidate.curve.steps),
            "steps": candidate.curve.steps,
            "log_factors": candidate.curve.log_factors,
            "draws": draws.ravel() if candidate is fit.best else None,
        }
        for candidate in fit.candidates
    ]


def read_curves(table: pa.Table, process: Process, pods: pd.DataFrame) -> PodCurves:
    """Give each pod the narrowest curve in use: its program's, its station's or the pooled one."""
    curves: list[UsedCurve] = []
    numbers = {}
    for row in table.filter(table["is_used"]).to_pylist():
        if row["process"] == process:
            numbers[row["break_type"], row["station"], row["program"]] = len(curves)
            family = families(process, row["break_type"])[row["family"]]
            curve = Curve(family, np.array(row["steps"]), np.array(row["log_factors"]))
            draws = np.reshape(row["draws"], (DRAW_COUNT, SPAN_COUNT))
            curves.append(UsedCurve(curve, draws, row["clustering"]))
    choice = [
        numbers.get(
            (kind, station, program), numbers.get((kind, station, None), numbers[kind, None, None])
        )
        for kind, station, program in pods[["break_type", "station", "program"]].to_numpy()
    ]
    return PodCurves(curves, np.array(choice, dtype=np.int64))
