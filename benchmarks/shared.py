"""What the benchmarks share: their arguments, their tables, and timing a whole command."""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

# A child's peak memory starts at its parent's, so a small process stands in between.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def parse_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="the public data sets of docs/benchmarks.md")
    return parser.parse_args()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float


def time_command(program: str, *arguments: object, **options: object) -> Cost:
    """Run a program of this environment, such as `afterspot` or `dbt`, in a process of its own."""
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    started = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-c", PEAK_OF, *command], stdout=subprocess.PIPE, check=True, **options
    )
    return Cost(time.perf_counter() - started, int(run.stdout) / 1e6)
