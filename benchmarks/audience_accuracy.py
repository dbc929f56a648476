"""Scores the second-by-second audience on simulated panels, each built on its own."""

import tempfile
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from afterspot.runner import run_dbt
from afterspot.simulate import viewing_truth as truth
from afterspot.simulate.viewing import PanelOptions, epoch_s, schedule_breaks, simulate_panel
from benchmarks.shared import parse_arguments, print_table

SEED = 100
MARTS = ("fct_break_audience", "fct_break_reach")
BUSY = PanelOptions()
CALM = PanelOptions(leaving_rate=0.015, joining_rate=0.04, zapping=0.2, coming_back=0.25)
# Hours of television, with four breaks to the hour, and the panel. The starred shapes were added
# after the estimator was finished.
PANELS = {
    "Lognormal, bell": (40, BUSY),
    "Step, block": (40, replace(BUSY, departure="step", returning="block")),
    "Power law, slow climb": (40, replace(BUSY, departure="power_law", returning="slow_climb")),
    "Two waves, bell": (40, replace(BUSY, departure="two_waves")),
    "Cauchy*, long tail*": (40, replace(BUSY, departure="cauchy", returning="long_tail")),
    "Stairs*, two peaks*": (40, replace(BUSY, departure="stairs", returning="two_peaks")),
    "Every ad*, even": (40, replace(BUSY, departure="every_ad", returning="even")),
    "Calm: stairs*, even": (40, replace(CALM, departure="stairs", returning="even")),
    "Calm: Cauchy*, bell, 25 s cue": (40, replace(CALM, departure="cauchy", cue_s=25)),
    "Uneven weights": (40, replace(BUSY, departure="power_law", weight_spread=0.8)),
    "Households of two": (40, replace(BUSY, household_size=2)),
    "Only 40 breaks": (10, replace(BUSY, returning="block")),
    "Five viewers": (40, replace(BUSY, panellists=8)),
}


def build(work: Path, inputs: dict[str, pd.DataFrame], marts: tuple[str, ...]) -> Path:
    """Build `marts` from `inputs`, and return the database."""
    folder = Path(tempfile.mkdtemp(dir=work))
    for name, frame in inputs.items():
        frame.to_parquet(folder / f"{name}.parquet", index=False)
    arguments = [f"--target-path={work / 'target'}", "--indirect-selection=empty", "--select"]
    arguments += [f"+{mart}" for mart in marts]
    return run_dbt(Path(tempfile.mkdtemp(dir=work)), {"data_dir": folder}, arguments).database


def score(work: Path, hours: int, options: PanelOptions) -> tuple[dict[str, str], dict[str, str]]:
    breaks = schedule_breaks("One", hours, options.seed)
    panel = simulate_panel(breaks, options)
    with duckdb.connect(build(work, {"viewing": panel.viewing, "breaks": breaks}, MARTS)) as built:
        seconds, reach = (built.table(mart).df() for mart in MARTS)
    second = epoch_s(seconds["second_at"]) - panel.first_s
    actual = truth.true_audience(panel)[second]
    ours, floor, lines, minutes = (
        np.abs(estimate - actual).mean()
        for estimate in (
            seconds["audience"],
            truth.true_hazard_audience(panel)[second],
            truth.straight_lines(panel)[second],
            seconds["minute_audience"],
        )
    )
    reached = truth.true_reach(panel, reach)
    errors = {
        "Viewers": f"{actual.mean():.0f}",
        "Afterspot": f"{ours:.2f}",
        "True hazard": f"{floor:.2f}",
        "Above it": f"{ours / floor - 1:.1%}",
        "Straight lines": f"{lines:.2f} ({ours / lines:.2f})",
        "Minutes": f"{minutes:.2f} ({ours / minutes:.3f})",
        "Coverage": _coverage(seconds, "audience", actual),
    }
    reaches = {}
    for label, column in (("Seconds", "reach"), ("Minutes", "minute_reach")):
        error = reach[column] - reached
        reaches[f"{label}: MSE"] = f"{(error**2).mean():.1f}"
        reaches[f"{label}: MAPE"] = f"{(error.abs() / reached)[reached > 0].mean():.2%}"
        reaches[f"{label}: mean error"] = f"{error.mean():+.2f}"
    return errors, reaches | {"Coverage": _coverage(reach, "reach", reached)}


def score_forecast(work: Path, seed: int) -> dict[str, dict[str, str]]:
    """Forecast from 12 hours of six stations, and score on the true retention of the next 12."""
    viewing, breaks, futures = [], [], []
    for number in range(6):
        options = PanelOptions(seed=seed + number, panellists=300, zapping=0.1 + 0.05 * number)
        schedule = schedule_breaks(f"Station {number}", 24, options.seed)
        panel = simulate_panel(schedule, options)
        viewing.append(panel.viewing)
        breaks.append(schedule[:48])
        audience = truth.true_audience(panel)
        future = schedule[48:]
        start, end = (epoch_s(future[name]) - panel.first_s for name in ("starts_at", "ends_at"))
        before = (start - np.where(future["break_type"] == "in_show", 15, 60)) // 60 * 60
        for position, first in ((1, start), (2, start + 30), (3, start + 60), (-1, end - 30)):
            slot = audience[first[:, None] + np.arange(30)].mean(axis=1)
            futures.append(future.assign(position=position, actual=slot / audience[before]))
    inputs = {"viewing": pd.concat(viewing), "breaks": pd.concat(breaks)}
    with duckdb.connect(build(work, inputs, ("fct_retention_forecast",))) as built:
        forecast = built.table("fct_retention_forecast").df()
    slot_keys = ["break_type", "position"]
    tables = {
        "Station and program": (forecast, ["station", "program", *slot_keys]),
        "Position alone": (forecast[forecast["station"].isna()], slot_keys),
    }
    rows = {}
    for name, (table, keys) in tables.items():
        joined = pd.concat(futures).merge(table, on=keys)
        rows[name] = {
            "Mean absolute error": f"{(joined['retention'] - joined['actual']).abs().mean():.3f}",
            "Coverage": _coverage(joined, "retention", joined["actual"]),
        }
    return rows


def _coverage(frame: pd.DataFrame, name: str, actual: np.ndarray) -> str:
    inside = (frame[f"{name}_lower"] - 1e-6 <= actual) & (actual <= frame[f"{name}_upper"] + 1e-6)
    return f"{inside.mean():.1%}"


def _print(title: str, rows: dict[str, dict[str, str]]) -> None:
    header = [title, *next(iter(rows.values()))]
    print_table(header, ([name, *row.values()] for name, row in rows.items()))


def main() -> None:
    parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        scores = {
            name: score(Path(folder), hours, replace(options, seed=SEED + number))
            for number, (name, (hours, options)) in enumerate(PANELS.items())
        }
        _print("Error per second", {name: pair[0] for name, pair in scores.items()})
        _print("Reach", {name: pair[1] for name, pair in scores.items()})
        _print("Retention forecast", score_forecast(Path(folder), SEED))


if __name__ == "__main__":
    main()
