"""Times the reader on large clean session files, beside DuckDB's bare `read_csv`."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb

from afterspot.inputs.load import load_inputs
from afterspot.settings import folder_settings
from benchmarks.shared import print_table

REPEATS = 3
MOMENT = "timestamp '2026-01-01' + to_seconds(n * 3 // 4)"
FORMS = {
    "Local times, New York": MOMENT,
    "Times with an offset": f"strftime({MOMENT}, '%Y-%m-%dT%H:%M:%S-05:00')",
    "Epoch microseconds": f"epoch_us({MOMENT})",
}


def seconds_for(work: Callable[[duckdb.DuckDBPyConnection], object], folder: Path) -> float:
    """Return the best time, each try in a new database file, as in a build."""
    times = []
    for _ in range(REPEATS):
        database = folder / ".timing.duckdb"
        with duckdb.connect(database) as connection:
            connection.execute("set enable_progress_bar = false")
            started = time.perf_counter()
            work(connection)
            times.append(time.perf_counter() - started)
        database.unlink()
    return min(times)


def compare(moment: str, row_count: int, folder: Path) -> list[str]:
    path = folder / "sessions.csv"
    duckdb.execute(
        f"copy (select {moment} as started_at, ['Acme', 'Bolt'][n % 2 + 1] as brand, "
        "['direct', 'organic', 'email'][(hash(n) % 3)::int + 1] as channel "
        f"from range({row_count}) as rows(n)) to '{path}'"
    )
    settings = folder_settings(folder, timezone="America/New_York")
    bare = seconds_for(lambda c: c.execute(f"create table t as from read_csv('{path}')"), folder)
    ours = seconds_for(lambda c: load_inputs(c, settings), folder)
    return [f"{bare:.2f}", f"{ours:.2f}", f"{ours / bare:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--data", help="not used: the files are simulated")
    row_count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        rows = [[name, *compare(sql, row_count, Path(folder))] for name, sql in FORMS.items()]
    print_table([f"{row_count:,} sessions", "read_csv (s)", "Afterspot (s)", "Ratio"], rows)


if __name__ == "__main__":
    main()
