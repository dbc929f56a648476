"""Runs dbt in this process, with everything that it writes kept in one folder."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from afterspot import PROJECT_DIR
from afterspot.errors import InputError

# DuckDB's prefix on the message that the `stop_on_input_error` post-hook raises.
REFUSAL_PREFIX = "Invalid Input Error: "
REFUSAL_HOOK = "stop_on_input_error"


class DataTestError(Exception):
    """The marts were built and a test of them failed."""


class BuildError(Exception):
    """A model failed for a reason that is not in the user's input."""


def run_dbt(
    work_dir: Path,
    dbt_vars: dict[str, Any],
    arguments: Sequence[str] = (),
    on_event: Callable[[Any], None] = lambda event: None,
) -> Path:
    """Run `dbt build` with any further `arguments`, and return the database that it built."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    database = work_dir / "afterspot.duckdb"
    work_dir.mkdir(parents=True, exist_ok=True)
    os.environ["AFTERSPOT_DATABASE"] = str(database)
    options = {
        "--project-dir": PROJECT_DIR,
        "--profiles-dir": PROJECT_DIR,
        "--target": "local",
        "--target-path": work_dir / "target",
        "--log-path": work_dir,
        "--log-level": "none",
        "--log-level-file": "info",
        "--vars": json.dumps(dbt_vars, default=str, ensure_ascii=False),
    }
    command = ["build", *(f"{name}={value}" for name, value in options.items())]
    try:
        outcome = dbtRunner(callbacks=[on_event]).invoke(
            [*command, "--no-write-json", "--no-use-colors-file", *arguments]
        )
    finally:
        DuckDBConnectionManager.close_all_connections()
        del os.environ["AFTERSPOT_DATABASE"]
    if not outcome.success:
        raise _failure(outcome, work_dir / "dbt.log")
    return database


def _failure(outcome: Any, log: Path) -> Exception:
    if outcome.exception is not None:
        return BuildError(f"{outcome.exception}\ndbt's log is {log}")
    failed = [result for result in outcome.result if result.status in ("error", "fail")]
    for result in failed:
        hooks = getattr(result.node.config, "post_hook", [])
        can_refuse = any(REFUSAL_HOOK in hook.sql for hook in hooks)
        if can_refuse and REFUSAL_PREFIX in result.message and "Traceback" not in result.message:
            message = result.message.partition(REFUSAL_PREFIX)[2]
            return InputError(message.replace("\n  ", "\n"))
    account = "".join(f"{result.node.name}: {result.message}\n" for result in failed)
    kind = DataTestError if all(result.status == "fail" for result in failed) else BuildError
    return kind(f"{account}dbt's log is {log}")
