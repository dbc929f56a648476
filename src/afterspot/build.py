"""`afterspot build`: from a data folder to a published set of outputs."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from afterspot.errors import InputError
from afterspot.export import export_marts
from afterspot.publish import STATE, next_set
from afterspot.report import write_reports
from afterspot.runner import run_dbt
from afterspot.settings import folder_settings

# The file that profiles.yml attaches for the incremental models.
REUSED = "afterspot.duckdb.reused"


def build(
    data_dir: Path, out: Path, overrides: dict[str, Any], on_step: Callable[[str], None]
) -> None:
    """Build and test every mart, and only then replace the outputs in `out`."""
    # A bad setting is refused here, before dbt takes its seconds to start.
    dbt_vars = {"data_dir": folder_settings(data_dir, **overrides).data_dir, **overrides}

    def on_event(event: Any) -> None:
        if event.info.name == "LogStartLine":
            on_step(f"{event.data.index}/{event.data.total} {event.data.node_info.node_name}")

    out = out.resolve()
    if "?" in str(out):
        raise InputError(f"DuckDB cannot write under {out}. Choose an --out with no ? in its path.")
    on_step(f"Waiting for another build into {out}")
    with next_set(out) as draft:
        on_step("Starting dbt")
        # Unit tests check the SQL on fixed rows, so they say nothing about this user's data.
        arguments = ["--exclude-resource-type=unit_test"]
        # The earlier work is moved in, so that a run that dies leaves none of it half written.
        work, kept = draft / "work", out / STATE / "reused.duckdb"
        work.mkdir()
        if kept.exists():
            kept.rename(work / REUSED)
        built = run_dbt(work, dbt_vars, arguments, on_event, out / STATE, "afterspot_build")
        (work / REUSED).rename(kept)
        on_step("Writing the marts")
        export_marts(built, draft)
        # The private database holds the raw inputs, which must not travel with the outputs.
        shutil.rmtree(work)
        on_step("Writing the reports")
        write_reports(draft)
