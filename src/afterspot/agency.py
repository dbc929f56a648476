"""`afterspot build-all`: many advertisers' folders, a task each."""

import subprocess
import sys
import textwrap
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from afterspot.cluster import require_cluster
from afterspot.errors import InputError
from afterspot.parallel import map_tasks


@dataclass(frozen=True)
class Outcome:
    name: str
    exit_code: int
    text: str


def build_all(folders: list[Path], out: Path, scheduler: str | None) -> list[Outcome]:
    folders = [folder.resolve() for folder in folders]
    [(name, count)] = Counter(folder.name.casefold() for folder in folders).most_common(1)
    if count > 1:
        raise InputError(f"{count} folders are named {name}, and would share one output folder.")
    build_one = partial(_build_one, out=out.resolve())
    if scheduler is None:
        # Each build uses every core.
        return [build_one(folder) for folder in folders]
    require_cluster(scheduler)
    return map_tasks(build_one, folders, scheduler)


def _build_one(folder: Path, out: Path) -> Outcome:
    """Build in a process of its own, because dbt keeps global state.

    The fits stay local: a task that waited on other tasks could hold the cluster's last worker.
    """
    command = ["build", str(folder), "--out", str(out / folder.name), "--local"]
    # With -P, a script in the current folder, such as csv.py, is never taken for a module.
    program = [sys.executable, "-P", "-m", "afterspot"]
    run = subprocess.run([*program, *command], capture_output=True, text=True, check=False)
    return Outcome(folder.name, run.returncode, run.stderr if run.returncode else run.stdout)


def describe(outcomes: list[Outcome]) -> str:
    return "\n".join(
        f"{outcome.name}: {'FAILED' if outcome.exit_code else 'built'}\n"
        + textwrap.indent(outcome.text, "  ")
        for outcome in outcomes
    )
