"""How long the two reports take to write, and how large they are, on simulated marts."""

import tempfile
import time
from pathlib import Path

from afterspot.report import write_reports
from afterspot.simulate.marts import write_marts
from benchmarks.shared import parse_arguments, print_table

# Brands, stations, airings and days.
SIZES = [(1, 12, 600, 14), (11, 100, 300_000, 90), (11, 100, 1_200_000, 365)]


def measure(brands: int, stations: int, airings: int, days: int) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_marts(
            folder,
            [f"Brand {number}" for number in range(brands)],
            [f"Station {number}" for number in range(stations)],
            airings,
            days * 1440,
        )
        started = time.perf_counter()
        write_reports(folder)
        seconds = time.perf_counter() - started
        sizes = [(folder / name).stat().st_size / 1e6 for name in ("report.html", "report.xlsx")]
    counts = [f"{count:,}" for count in (brands, airings, brands * days * 1440)]
    return [*counts, *(f"{figure:.1f}" for figure in (seconds, *sizes))]


if __name__ == "__main__":
    parse_arguments(__doc__)
    header = ["Brands", "Airings", "Minutes", "Seconds", "Page, MB", "Workbook, MB"]
    print_table(header, (measure(*size) for size in SIZES))
