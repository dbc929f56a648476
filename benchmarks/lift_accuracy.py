"""Per-airing and total lift from whole builds, beside spotlift and the paper's measures."""

import contextlib
import io
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import spotlift

from afterspot.runner import run_dbt
from afterspot.simulate.campaign import Campaign
from benchmarks.lift_campaigns import (
    BUSY,
    ON_REAL_TRAFFIC,
    SMALL,
    Scenario,
    print_rows,
    runnable,
)
from benchmarks.shared import parse_arguments

CURVES = ("typical", "fast", "slow", "long_tail")
PAPER_MEASURES = ["net_impact", "pos_impact", "cum_impact", "upper_impact"]
BY_THE_SECOND = replace(BUSY, grain_s=1)
SCENARIOS = [
    Scenario("Three busy brands", replace(BY_THE_SECOND, brands=3)),
    Scenario("One small brand, minute counts", SMALL),
    Scenario("Station clocks off, sd 75 s", replace(BY_THE_SECOND, clock_error_sd_s=75)),
    Scenario("Responses added to real traffic", ON_REAL_TRAFFIC, True),
    Scenario("Three busy brands, no effect", replace(BY_THE_SECOND, brands=3, sessions_per_spot=0)),
    Scenario("Real traffic, no effect", replace(ON_REAL_TRAFFIC, sessions_per_spot=0), True),
]


def build(brands: list[Campaign], work: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return fct_airing_lift, and the totals of fct_lift_summary."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("spots", "sessions"):
            frame = pd.concat([getattr(brand, name) for brand in brands])
            frame.to_parquet(Path(folder, f"{name}.parquet"), index=False)
        arguments = ["--select", "+fct_airing_lift +fct_lift_summary"]
        arguments += ["--exclude-resource-type=test", "--exclude-resource-type=unit_test"]
        database = run_dbt(work, {"data_dir": folder}, arguments).database
    with duckdb.connect(database) as connection:
        return (
            connection.sql("select * exclude (aired_at) from fct_airing_lift").df(),
            connection.sql("from fct_lift_summary where dimension = 'total'").df(),
        )


def run_spotlift(brand: Campaign) -> pd.Series:
    """spotlift's lift by spot, at its defaults. It takes one brand's sessions by the minute."""
    spots, sessions = brand.spots, brand.sessions
    airings = spots.rename(
        columns={
            "aired_at": "timestamp",
            "station": "channel",
            "creative": "creative_id",
            "duration_s": "duration_sec",
        }
    ).assign(
        cost=spots["cost"].fillna(spots["cost"].median()),
        grp=spots["impressions"].fillna(spots["impressions"].median()) / 1e6,
    )
    minutes = sessions.set_index("started_at")["sessions"].resample("min").sum()
    telemetry = pd.DataFrame({"timestamp": minutes.index, "value": minutes.to_numpy(float)})
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        result = spotlift.analyze_spots(
            airings, telemetry.assign(channel_source="ga4_direct_organic_sessions")
        )
    return result.set_index("spot_id")["incremental_lift"].astype(float)


def measure(brands: list[Campaign], work: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each airing's truth beside every method's figure, and each brand's total with its truth."""
    airings, totals = build(brands, work)
    truth = pd.concat([brand.truth for brand in brands]).set_index("spot_id")["lift"]
    peer = pd.concat(map(run_spotlift, brands))
    airings = airings.set_index("spot_id").assign(truth=truth, spotlift=peer).dropna(subset="lift")
    return airings, totals.join(airings.groupby("brand")["truth"].sum(), on="brand")


def summarise(name: str, runs: list[tuple[pd.DataFrame, pd.DataFrame]]) -> dict[str, str]:
    airings, totals = (pd.concat(part) for part in zip(*runs, strict=True))
    # Each method is scored on the airings that it gives a figure for.
    rmse = {
        method: np.sqrt(((airings[method] - airings["truth"]) ** 2).mean())
        for method in ["lift", "spotlift", *PAPER_MEASURES]
    }
    paper = min(PAPER_MEASURES, key=rmse.__getitem__)
    has_effect = airings["truth"].any()

    def total_errors(method: str) -> str:
        errors = [
            (run[method] - run["truth"]).mean() / (run["truth"].mean() if has_effect else 1)
            for run, _ in runs
        ]
        return ", ".join(f"{error:+.1%}" if has_effect else f"{error:+.2f}" for error in errors)

    def covers(frame: pd.DataFrame) -> pd.Series:
        return frame["truth"].between(frame["lift_lower"], frame["lift_upper"])

    return {
        "Campaign": name,
        "RMSE": f"{rmse['lift']:.1f}",
        "spotlift's": f"{rmse['spotlift']:.1f} ({rmse['spotlift'] / rmse['lift']:.1f}x)",
        "Paper's best": f"{rmse[paper]:.1f} ({rmse[paper] / rmse['lift']:.1f}x, {paper})",
        "Error in the total": total_errors("lift"),
        "spotlift's error": total_errors("spotlift"),
        "Airings covered": f"{covers(airings).mean():.1%}",
        "Totals covered": f"{covers(totals).sum()} of {len(totals)}",
    }


def main() -> None:
    data = parse_arguments(__doc__).data
    scenarios = runnable(SCENARIOS, data)
    print(f"Totals are for the curves {', '.join(CURVES)}; with no effect, in sessions a spot.\n")
    rows = []
    with tempfile.TemporaryDirectory() as work:
        for scenario in scenarios:
            curves = CURVES if scenario.options.sessions_per_spot else CURVES[:2]
            runs = [
                measure(list(scenario.brands(data, seed, curve)), Path(work))
                for seed, curve in enumerate(curves, start=1)
            ]
            rows.append(summarise(scenario.name, runs))
    print_rows(rows)


if __name__ == "__main__":
    main()
