"""How closely the exact engine agrees with tfp-causalimpact.

The recorded simulated windows need nothing more. The files of --data need the [tfp] extra.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from afterspot.impact.engines import forecast, require_engine
from afterspot.impact.tfp import forecast_tfp
from afterspot.impact.windows import Forecast
from afterspot.simulate.windows import stack_windows
from benchmarks.campaign_windows import campaign_windows, sample

LEVEL = 0.95
DRAWS = 10_000
WINDOWS_PER_CONTROL_COUNT = 3
RECORDED = Path(__file__).parents[1] / "tests" / "recorded" / "tfp_forecasts.jsonl"
# Each file's pre-period, in rows, as tfcausalimpact's README and tfp-causalimpact's tests have it.
FILES = {"comparison_data.csv": 90, "tfp_data.csv": 60}
# The mean effect and its interval from R's CausalImpact, from tfcausalimpact's README.
R_EFFECTS = {"comparison_data.csv": (-657, -2076, 832)}


def print_gaps(name: str, pairs: list[tuple[Forecast, Forecast]]) -> None:
    """Print the largest gaps between pairs of `exact` and tfp forecasts."""
    gaps = []
    for ours, theirs in pairs:
        bin_sd = (theirs.upper - theirs.lower) / (2 * 1.96)
        gaps.append(
            [
                np.max(abs(ours.total_mean - theirs.total_mean) / theirs.total_sd),
                np.max(abs(ours.total_sd / theirs.total_sd - 1)),
                np.max(np.abs([ours.lower - theirs.lower, ours.upper - theirs.upper]) / bin_sd),
            ]
        )
    mean, sd, bound = np.max(gaps, axis=0)
    count = sum(len(ours.total_mean) for ours, _ in pairs)
    print(f"| {name} | {count} | {mean:.3f} | {sd:.1%} | {bound:.3f} |", flush=True)


def both(tables: list[np.ndarray], pre_bins: int) -> tuple[Forecast, Forecast]:
    windows = stack_windows(tables, pre_bins)
    return forecast(windows, "exact", LEVEL), forecast_tfp(windows, LEVEL, DRAWS)


def compare_recorded() -> None:
    groups: dict[str, list[tuple[Forecast, Forecast]]] = {"0 to 5": [], "10 and 15": []}
    for record in map(json.loads, RECORDED.read_text().splitlines()):
        windows = stack_windows([np.transpose(record["series"])], record["pre_bins"])
        theirs = Forecast(**{name: np.array(row) for name, row in record["forecast"].items()})
        group = "0 to 5" if windows.control_counts[0] <= 5 else "10 and 15"
        groups[group].append((forecast(windows, "exact", record["interval_level"]), theirs))
    for group, pairs in groups.items():
        print_gaps(f"Simulated, {group} controls", pairs)


def compare_files(folder: Path) -> None:
    effects = []
    for name, pre_bins in FILES.items():
        table = pd.read_csv(folder / name, index_col=0).to_numpy(np.float64)
        fits = both([table], pre_bins)
        print_gaps(name, [fits])
        actual = table[pre_bins:, 0]
        for engine, fit in zip(("exact", "tfp"), fits, strict=True):
            totals = np.concatenate([fit.total_mean, fit.total_upper, fit.total_lower])
            effects.append((name, f"`{engine}`", *(actual.mean() - totals / len(actual))))
        if name in R_EFFECTS:
            effects.append((name, "R, as published", *R_EFFECTS[name]))
    print("\n| File | Engine | Mean effect | 95% interval |\n|---|---|--:|--:|")
    for name, engine, mean, lower, upper in effects:
        print(f"| {name} | {engine} | {mean:,.1f} | {lower:,.1f} to {upper:,.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="holds causalimpact/ and real-campaign/")
    data = parser.parse_args().data
    print(
        "| Largest gap | Windows | Cumulative prediction, in sds | Its sd | A bin's bound, in sds |"
    )
    print("|---|--:|--:|--:|--:|\n| Target | | 0.15 | 10% | |")
    compare_recorded()
    if data is None:
        print("\nThe real campaign and the CausalImpact files are skipped: no --data.")
        return
    require_engine("tfp")
    tables, pre_bins = campaign_windows(data / "real-campaign")
    chosen = []
    for width in sorted({table.shape[1] for table in tables}):
        alike = [table for table in tables if table.shape[1] == width]
        chosen += sample(alike, WINDOWS_PER_CONTROL_COUNT)
    print_gaps("Real campaign", [both(chosen, pre_bins)])
    compare_files(data / "causalimpact")


if __name__ == "__main__":
    main()
