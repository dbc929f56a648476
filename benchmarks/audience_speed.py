"""Times a whole build of ten million simulated viewing rows."""

import tempfile
from pathlib import Path

import pandas as pd

from afterspot.simulate.viewing import DEPARTURES, PanelOptions, schedule_breaks, simulate_panel
from benchmarks.shared import parse_arguments, print_table, time_command

STATIONS, HOURS = 10, 580


def write_panel(folder: Path, stations: int = STATIONS) -> tuple[int, int]:
    """Write one file of viewing a station, and return the counts of stays and breaks."""
    (folder / "viewing").mkdir(parents=True)
    stay_count, breaks = 0, []
    for number in range(stations):
        breaks.append(schedule_breaks(f"Station {number}", HOURS, number))
        departure = list(DEPARTURES)[number % len(DEPARTURES)]
        options = PanelOptions(seed=number, departure=departure, weight_spread=0.5)
        viewing = simulate_panel(breaks[-1], options).viewing
        viewing.to_parquet(folder / "viewing" / f"{number}.parquet", index=False)
        stay_count += len(viewing)
    pd.concat(breaks).to_parquet(folder / "breaks.parquet", index=False)
    return stay_count, sum(map(len, breaks))


def main() -> None:
    parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        stays, breaks = write_panel(folder / "data")
        cost = time_command("afterspot", "build", folder / "data", "--out", folder / "out")
    print_table(
        ["Viewing rows", "Breaks", "Seconds", "Peak GB"],
        [[f"{stays:,}", f"{breaks:,}", f"{cost.seconds:.0f}", f"{cost.peak_gb:.1f}"]],
    )


if __name__ == "__main__":
    main()
