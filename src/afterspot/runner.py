"""Runs dbt in this process, with everything that it writes kept in one folder."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from afterspot import PROJECT_DIR
from afterspot.errors import BuildError, DataTestError, InputError

# DuckDB's prefix on the message that the `stop_on_input_error` post-hook raises.
REFUSAL_PREFIX = "Invalid Input Error: "
REFUSAL_HOOK = "stop_on_input_error"
# A Python model's stack, up to its error. dbt's log keeps it.
STACK = re.compile(r"^( *)Traceback \(most recent call last\):\n(\1  .*\n)*", re.MULTILINE)


@dataclass(frozen=True)
class Mart:
    name: str
    description: str
    column_descriptions: dict[str, str]


@dataclass(frozen=True)
class Build:
    database: Path
    marts: list[Mart]


def run_dbt(
    work_dir: Path,
    dbt_vars: dict[str, Any],
    arguments: Sequence[str] = (),
    on_event: Callable[[Any], None] = lambda event: None,
    log_dir: Path | None = None,
    target: str = "local",
) -> Build:
    """Run `dbt build` with any further `arguments`. Raise unless every model and test passes."""
    from dbt.cli.main import dbtRunner

    database = work_dir / "afterspot.duckdb"
    log_dir = log_dir or work_dir
    work_dir.mkdir(parents=True, exist_ok=True)
    options = {
        "--project-dir": PROJECT_DIR,
        "--profiles-dir": PROJECT_DIR,
        # DBT_PROFILE may be set for the user's other projects.
        "--profile": "afterspot",
        "--target": target,
        "--target-path": work_dir / "target",
        "--log-path": log_dir,
        "--log-level": "none",
        "--log-level-file": "info",
        "--vars": json.dumps(dbt_vars, default=str, ensure_ascii=False),
    }
    command = ["build", *(f"{name}={value}" for name, value in options.items())]
    with _using(database):
        outcome: Any = dbtRunner(callbacks=[on_event]).invoke(
            [*command, "--no-write-json", "--no-use-colors-file", *arguments]
        )
    if _is_interrupt(outcome.exception):
        raise KeyboardInterrupt
    if not outcome.success:
        raise _failure(outcome, log_dir / "dbt.log")
    nodes = [result.node for result in outcome.result]
    return Build(
        database, [_mart(node) for node in nodes if getattr(node, "access", None) == "public"]
    )


@contextmanager
def _using(database: Path) -> Iterator[None]:
    """Point profiles.yml at `database`, and close it afterwards."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    with tempfile.TemporaryDirectory(prefix="afterspot-") as spare:
        # dbt-duckdb reads the path as a URL, which a # would cut short.
        if "#" in str(database):
            Path(spare, "work").symlink_to(database.parent.resolve())
            database = Path(spare, "work", database.name)
        os.environ["AFTERSPOT_DATABASE"] = str(database)
        try:
            yield
        finally:
            DuckDBConnectionManager.close_all_connections()
            del os.environ["AFTERSPOT_DATABASE"]


def _is_interrupt(error: BaseException | None) -> bool:
    """dbt catches Ctrl-C, and can fail anew as it cancels its queries."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__context__)
    )


def _mart(node: Any) -> Mart:
    columns = {name: column.description.strip() for name, column in node.columns.items()}
    return Mart(node.name, node.description.strip(), columns)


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
    account = STACK.sub("", account)
    if "Out of Memory" in account:
        account += "Raise `memory_limit` in afterspot.yml: this step cannot spill all it holds.\n"
    kind = DataTestError if all(result.status == "fail" for result in failed) else BuildError
    return kind(f"{account}dbt's log is {log}")
