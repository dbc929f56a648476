"""`afterspot build` at the size of the paper: 1.7 million customers by 400 demographics."""

import multiprocessing
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

from afterspot.simulate.targeting import WorldOptions, simulate_world
from benchmarks.shared import parse_arguments, print_table, time_command

PAPER = WorldOptions(stations=1_400, demographics=400, most_buyers=9_000, listed_buyers=3_000)


def write_world(options: WorldOptions, data: Path) -> None:
    data.mkdir(exist_ok=True)
    for name, frame in simulate_world(options).inputs.items():
        frame.to_parquet(data / f"{name}.parquet", index=False, row_group_size=122_880)


def main() -> None:
    parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as name:
        data = Path(name, "data")
        # In a process of its own, or its memory would count towards the build's peak.
        writer = multiprocessing.Process(target=write_world, args=(PAPER, data))
        writer.start()
        writer.join()
        customers = pq.read_metadata(data / "customers.parquet").num_rows
        cost = time_command("afterspot", "build", data, "--out", Path(name, "out"))
    size = [f"{count:,}" for count in (customers, PAPER.demographics, PAPER.stations)]
    print_table(
        ["Customers", "Demographics", "Stations", "Seconds", "Peak GB"],
        [[*size, f"{cost.seconds:.0f}", f"{cost.peak_gb:.1f}"]],
    )


if __name__ == "__main__":
    main()
