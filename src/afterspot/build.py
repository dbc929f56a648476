"""`afterspot build`: from a data folder to a published set of outputs."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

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
        work = draft / "work"
        work.mkdir()
        with borrowed(out / STATE / "reused.duckdb", work / REUSED):
            built = run_dbt(work, dbt_vars, arguments, on_event, out / STATE, "afterspot_build")
        on_step("Writing the marts")
        export_marts(built, draft)
        # The private database holds the raw inputs, which must not travel with the outputs.
        shutil.rmtree(work)
        on_step("Writing the reports")
        write_reports(draft)


@contextmanager
def borrowed(kept: Path, in_use: Path) -> Iterator[None]:
    """Move the earlier work in if it is as the last build left it, and keep the block's result.

    It is moved, so that a run that dies leaves none of it half written.
    """
    seal = kept.with_suffix(".seal")
    if kept.exists() and seal.exists() and seal.read_bytes() == _seal_of(kept):
        kept.rename(in_use)
    yield
    seal.write_bytes(_seal_of(in_use))
    in_use.replace(kept)


def _seal_of(database: Path) -> bytes:
    with database.open("rb") as stream:
        return f"{duckdb.__version__} {hashlib.file_digest(stream, 'sha1').hexdigest()}".encode()
