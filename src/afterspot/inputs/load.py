"""Loads every input into the raw schema."""

import difflib
from dataclasses import dataclass, field

import pyarrow as pa
from duckdb import DuckDBPyConnection

from afterspot.errors import InputError
from afterspot.inputs import guards, limits
from afterspot.inputs.account import ACCOUNT_SCHEMA, Account, at_rows
from afterspot.inputs.aliases import load_aliases, targets_of
from afterspot.inputs.discovery import find_files, precedence
from afterspot.inputs.files import empty_query, read_file, read_table, with_advice
from afterspot.inputs.names import fill_brands, unify_names
from afterspot.inputs.overlaps import drop_overlaps, keep_session_starts, replaces
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.repeated_hour import place_repeated_hours, skip_breaks_in_repeated_hours
from afterspot.inputs.repeats import repeated_responses, repeated_sessions
from afterspot.inputs.schema import INPUTS, RAW_SCHEMA
from afterspot.inputs.settings import InputSettings
from afterspot.inputs.spot_overlaps import drop_repeated_airings, is_schedule
from afterspot.inputs.words import listed
from afterspot.settings import Settings

_MOST_PROBLEMS_SHOWN = 20


@dataclass
class Loaded:
    """`accounts` has each input's files, and under None the files that are no input."""

    parts: dict[str, list[Part]] = field(default_factory=lambda: {name: [] for name in INPUTS})
    accounts: dict[str | None, list[Account]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def refusal(self) -> str:
        more = len(self.problems) - _MOST_PROBLEMS_SHOWN
        rest = [f"There are {more:,} more problems."] if more > 0 else []
        return "\n".join(self.problems[:_MOST_PROBLEMS_SHOWN] + rest)


def load_inputs(connection: DuckDBPyConnection, settings: Settings) -> pa.Table:
    """Write each input to the raw schema, and return the account."""
    loaded = read_inputs(connection, settings)
    if loaded.problems:
        raise InputError(loaded.refusal())
    records = [
        {
            "input": name,
            "is_given": name in loaded.accounts and name is not None,
            "files": [account.as_record() for account in loaded.accounts.get(name, [])],
        }
        for name in [*INPUTS, None]
    ]
    return pa.Table.from_pylist(records, ACCOUNT_SCHEMA)


def read_inputs(connection: DuckDBPyConnection, settings: Settings) -> Loaded:
    """Read all that can be read. The raw schema is complete only if there are no problems."""
    _check_names(settings)
    connection.execute(
        f"set session timezone = 'UTC'; drop schema if exists {RAW_SCHEMA} cascade; "
        f"create schema {RAW_SCHEMA}"
    )
    store, loaded = Store(connection), Loaded()
    _read_files(store, settings, loaded)
    if not loaded.problems:
        try:
            _reconcile(store, settings, loaded)
        except InputError as error:
            loaded.problems.append(str(error))
    loaded.problems = _rejections(loaded, settings) + loaded.problems
    if not loaded.problems:
        _publish(store, loaded)
    return loaded


def _check_names(settings: Settings) -> None:
    for name, given in settings.inputs.items():
        if name not in INPUTS:
            near = difflib.get_close_matches(name, INPUTS, n=1) or list(INPUTS)
            raise InputError(f"inputs: unknown input `{name}`. Did you mean {listed(near, 20)}?")
        targets = targets_of(INPUTS[name])
        for options in (given, *given.files.values()):
            if unknown := [target for target in options.columns if target not in targets]:
                raise InputError(
                    f"inputs.{name}.columns: `{unknown[0]}` is not a column of {name}. Write "
                    f"`ours: yours`, where ours is one of {', '.join(targets)}."
                )


def _read_files(store: Store, settings: Settings, loaded: Loaded) -> None:
    found = find_files(settings.data_dir)
    for name, spec in INPUTS.items():
        given = settings.inputs.get(name, InputSettings())
        root = settings.data_dir
        paths = {p.relative_to(root).as_posix(): p for p in found.files.get(name, []) if root}
        if given.table:
            found.others |= dict.fromkeys(paths, f"Not read: inputs.{name}.table is set.")
        used = {key for source in paths for key in given.matching(source)}
        loaded.problems += [
            f"inputs.{name}.files: no file matches {key!r}. The files are {listed(list(paths))}."
            for key in given.files
            if key not in used
        ]
        sources = [given.table] if given.table else sorted(paths, key=precedence)
        if not sources:
            continue
        aliases, problem_count = load_aliases(spec, root), len(loaded.problems)
        for source in sources:
            how = aliases, given.for_file(source), settings.timezone
            try:
                parts, tableless = (
                    read_table(store, source, *how)
                    if given.table
                    else read_file(store, paths[source], source, *how)
                )
            except InputError as error:
                loaded.problems.append(str(error))
                continue
            loaded.parts[name] += parts
            loaded.accounts.setdefault(name, []).extend([p.account for p in parts] + tableless)
        loaded.parts[name].sort(key=lambda part: (not is_schedule(part), replaces(part)))
        if len(loaded.problems) == problem_count:
            loaded.problems += guards.absent_mappings(loaded.parts[name], given)
    if not loaded.accounts and not loaded.problems:
        others = f" It holds {listed(list(found.others))}." if found.others else ""
        raise InputError(
            f"{settings.data_dir} holds no input. Name each file or folder after its input, "
            f"such as spots.csv or sessions/.{others}"
        )
    if found.others:
        loaded.accounts[None] = [Account(name, notes=[why]) for name, why in found.others.items()]


def _reconcile(store: Store, settings: Settings, loaded: Loaded) -> None:
    inputs, problems = loaded.parts, loaded.problems
    every = [part for parts in inputs.values() for part in parts]
    problems += guards.mixed_clocks(every, settings)
    problems += guards.mixed_currencies(every)
    unify_names(store, every)
    fill_brands(every)
    for part in inputs["sessions"] + inputs["responses"]:
        place_repeated_hours(store, part)
    skip_breaks_in_repeated_hours(store, inputs["breaks"], inputs["viewing"])
    keep_session_starts(store, inputs["sessions"])
    for part in inputs["sessions"]:
        problems += guards.session_problems(store, part) + repeated_sessions(store, part)
    for part in inputs["responses"]:
        problems += repeated_responses(store, part)
    for part in inputs["spots"]:
        guards.reject_unknown_times(store, part)
    for name, parts in inputs.items():
        problems += guards.reject_strays(store, parts)
        if name == "spots":
            drop_repeated_airings(store, parts, settings.timezone or "UTC")
        else:
            drop_overlaps(store, parts)
    guards.note_spend(store, inputs["spots"])
    problems += guards.unmatched_names(store, inputs, settings.allow_rejected_rows)
    problems += guards.unknown_controls(inputs["sessions"], settings)


def _rejections(loaded: Loaded, settings: Settings) -> list[str]:
    """Allowing rejected rows never lets a whole file go unread."""
    problems = []
    for name, accounts in loaded.accounts.items():
        for account in accounts:
            is_read = account.loaded_count or account.count("duplicate")
            if name is None or (settings.allow_rejected_rows and is_read):
                continue
            groups = account.groups("rejected")
            problems += [
                with_advice(account.source_file, INPUTS[name], reason, at_rows(rows))
                for reason, rows in groups[:5]
            ]
            if len(groups) > 5:
                problems.append(
                    f"{account.source_file}: {account.count('rejected'):,} rows are unreadable."
                )
    if problems and not settings.allow_rejected_rows:
        problems.append("To build without unreadable rows, set `allow_rejected_rows: true`.")
    return problems


def _publish(store: Store, loaded: Loaded) -> None:
    statements, views = [], ""
    for name, spec in INPUTS.items():
        parts = loaded.parts[name]
        query = store.union([part.query for part in parts]) if parts else empty_query(spec)
        cells = sum(p.account.loaded_count * len(p.reading.layout.headers) for p in parts)
        is_large = cells > limits.COPIED_CELLS
        views += query if is_large else ""
        statements.append(
            f"create {'view' if is_large else 'table'} {RAW_SCHEMA}.{name} as {query}"
        )
    statements += [f"drop table if exists {table}" for table in store.tables if table not in views]
    store.connection.execute("; ".join(["begin", *statements, "commit"]))
