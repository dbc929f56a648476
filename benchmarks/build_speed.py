"""Whole builds of simulated campaigns, small and large, beside spotlift's analysis alone."""

import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from afterspot import PROJECT_DIR
from afterspot.simulate.campaign import Campaign, CampaignOptions, simulate_brands
from benchmarks.lift_accuracy import run_spotlift
from benchmarks.shared import Cost, parse_arguments, print_table, time_command

MEDIA_GROUP = CampaignOptions(seed=31, brands=11, days=90, spots_per_day=300)
BY_THE_SECOND = replace(MEDIA_GROUP, grain_s=1)


def write_campaign(brands: Iterable[Campaign], folder: Path) -> None:
    (folder / "sessions").mkdir(parents=True)
    spots = []
    for number, brand in enumerate(brands):
        brand.sessions.to_parquet(folder / f"sessions/{number}.parquet", index=False)
        spots.append(brand.spots)
    pd.concat(spots).to_parquet(folder / "spots.parquet", index=False)
    (folder / "afterspot.yml").write_text("timezone: UTC\ncontrol_channels: [email]\n")


def without_last_day(brand: Campaign) -> Campaign:
    spots, sessions = brand.spots, brand.sessions
    last_day = sessions["started_at"].max().floor("D")
    return replace(
        brand,
        spots=spots[spots["aired_at"] < last_day],
        sessions=sessions[sessions["started_at"] < last_day],
    )


def daily_build(options: CampaignOptions, today: Path) -> Cost:
    """Build all but the last day, then time a build of `today` into the same output."""
    with tempfile.TemporaryDirectory() as name:
        yesterday, out = Path(name, "yesterday"), Path(name, "out")
        write_campaign(map(without_last_day, simulate_brands(options)), yesterday)
        time_command("afterspot", "build", yesterday, "--out", out)
        return time_command("afterspot", "build", today, "--out", out)


def build(data_dir: Path) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        return time_command("afterspot", "build", data_dir, "--out", out)


def dbt_build(data_dir: Path) -> Cost:
    with tempfile.TemporaryDirectory() as work:
        project = [f"--{name}-dir={PROJECT_DIR}" for name in ("project", "profiles")]
        paths = [f"--{name}-path={work}" for name in ("target", "log")]
        return time_command(
            "dbt", "build", *project, *paths, f"--vars={{data_dir: {data_dir}}}", cwd=work
        )


def spotlift_seconds(options: CampaignOptions) -> float:
    seconds = 0.0
    for brand in simulate_brands(options):
        started = time.perf_counter()
        run_spotlift(brand)
        seconds += time.perf_counter() - started
    return seconds


def main() -> None:
    data = parse_arguments(__doc__).data
    costs = {}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        # The first run compiles the kernels, which later runs load from the cache.
        time_command("afterspot", "demo", "--out", work / "demo")
        costs["Demo"] = time_command("afterspot", "demo", "--out", work / "demo")
        if data:
            costs["Real campaign"] = build(data.resolve() / "real-campaign")
            costs["Real campaign, `dbt build`"] = dbt_build(data.resolve() / "real-campaign")
        for label, options in {
            "1 brand, minute counts": replace(MEDIA_GROUP, brands=1),
            "11 brands, minute counts": MEDIA_GROUP,
            "11 brands, by the second": BY_THE_SECOND,
        }.items():
            write_campaign(simulate_brands(options), work / label)
            costs[label] = build(work / label)
        costs["The same, with one day new"] = daily_build(BY_THE_SECOND, work / label)
    print_table(
        ["Build", "Seconds", "Peak GB"],
        ([label, f"{cost.seconds:.0f}", f"{cost.peak_gb:.1f}"] for label, cost in costs.items()),
    )
    peer = spotlift_seconds(MEDIA_GROUP)
    ratio = costs["11 brands, minute counts"].seconds / peer
    print(f"spotlift's analysis of the 11 brands: {peer:.0f} s. The build takes {ratio:.2f} of it.")


if __name__ == "__main__":
    main()
