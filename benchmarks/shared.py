"""What the benchmarks share: their arguments, their tables, and timing a whole command."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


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
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1e6)
