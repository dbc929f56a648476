"""Reads one file, or one table, into parts."""

import csv
import re
import zipfile
from pathlib import Path

import duckdb
import numpy as np

from afterspot.errors import InputError
from afterspot.inputs import bulk, casts, discovery, furniture, limits
from afterspot.inputs.account import Account
from afterspot.inputs.aliases import Aliases
from afterspot.inputs.blocks import Block, NoTableError, find_blocks, looks_like_data
from afterspot.inputs.careful import read_rows
from afterspot.inputs.cells import Grid
from afterspot.inputs.layout import Layout, resolve
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.reading import Reading
from afterspot.inputs.schema import Input
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.sheets import (
    SNIFFED_BYTES,
    Sheet,
    TypedSheet,
    open_bytes,
    open_text,
    open_typed,
    path_sql,
)
from afterspot.inputs.spot_logs import title_of
from afterspot.inputs.words import listed, sql_name, sql_text
from afterspot.inputs.workbooks import open_workbook

_BROKEN_FILE = (
    OSError,
    EOFError,
    csv.Error,
    zipfile.BadZipFile,
    duckdb.InvalidInputException,
    duckdb.IOException,
)


def with_advice(name: str, spec: Input, problem: object, rows: str = "") -> str:
    """Name the file, and say where a setting that the problem mentions goes."""
    text = f"{name}, {rows}: {problem}." if rows else f"{name}: {problem}."
    if re.search(r"[Ss]et `|`columns: ", text):
        file_name = name.rpartition("/")[2].partition("#")[0]
        place = f'inputs: {{{spec.name}: {{files: {{"{file_name}": {{...}}}}}}}}'
        text += f" That goes in afterspot.yml, as `{place}`."
    return text


def open_file(
    connection: duckdb.DuckDBPyConnection, path: Path, name: str, options: FileSettings
) -> list[Sheet]:
    if path.stat().st_size > limits.FILE_BYTES:
        raise InputError(f"{name} is over {limits.FILE_BYTES >> 30} GB. Split it into several.")
    with open_bytes(path) as stream:
        start = stream.read(SNIFFED_BYTES)
    if not start.strip():
        raise InputError(f"{name} is empty. Export it again, or remove it.")
    kind = discovery.extension(path)
    if kind in discovery.PARQUET:
        source = f"read_parquet({path_sql(path)}, hive_partitioning = true)"
        return [open_typed(connection, name, source, "file_row_number + 1")]
    if kind in discovery.JSON:
        # Formats that match nothing keep times as text. DuckDB would drop their offsets.
        source = f"read_json({path_sql(path)}, dateformat = '@%Y', timestampformat = '@%Y')"
        return [open_typed(connection, name, source)]
    # Station systems often give tab-separated text the extension .xls.
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return open_workbook(path, name, options)
    return [open_text(path, name, start, options)]


def read_file(
    store: Store, path: Path, name: str, aliases: Aliases, options: FileSettings, zone: str | None
) -> tuple[list[Part], list[Account]]:
    """Return the file's parts, and the accounts of its sheets that hold no table."""
    try:
        return _read_sheets(
            store, open_file(store.connection, path, name, options), name, aliases, options, zone
        )
    except UnicodeError as error:
        problem = f"it is not all in one encoding ({error}). Save it as UTF-8, or set `encoding`"
    except _BROKEN_FILE as error:
        problem = f"it cannot be read ({str(error).splitlines()[0]}). Export it again"
    raise InputError(with_advice(name, aliases.spec, problem))


def read_table(
    store: Store, table: str, aliases: Aliases, options: FileSettings, zone: str | None
) -> tuple[list[Part], list[Account]]:
    source = ".".join(sql_name(part.strip('"')) for part in table.split("."))
    try:
        sheet = open_typed(store.connection, table, source)
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.ParserException):
        raise InputError(
            f"inputs.{aliases.spec.name}.table: the database has no table {table}. Build it first."
        ) from None
    return _read_sheets(store, [sheet], table, aliases, options, zone)


def _read_sheets(
    store: Store,
    sheets: list[Sheet],
    name: str,
    aliases: Aliases,
    options: FileSettings,
    zone: str | None,
) -> tuple[list[Part], list[Account]]:
    def texts_of_file() -> list[str]:
        return [text for sheet in sheets for cells in sheet.head.columns for text in cells.distinct]

    parts, tableless, problems = [], [], []
    for sheet in sheets:
        account = Account(sheet.name if len(sheets) > 1 else name, notes=list(sheet.notes))
        reading = Reading(aliases.spec, sheet, options, zone, account, texts_of_file)
        try:
            parts.append(_read_sheet(store, reading, aliases))
        except NoTableError as error:
            problems.append(with_advice(account.source_file, aliases.spec, error))
            if looks_like_data(sheet.head):
                other = " Or choose the sheets to read with `sheets`." * (len(sheets) > 1)
                raise InputError(problems[-1] + other) from None
            account.row_count = len(sheet.head)
            account.leave_out(sheet.head.row_numbers, "skipped", "a sheet with no such table")
            tableless.append(account)
        except InputError as error:
            raise InputError(
                with_advice(account.source_file, aliases.spec, str(error).rstrip("."))
            ) from None
    if not parts:
        raise InputError(problems[0])
    if len(parts) == 1:
        parts[0].account.source_file = name
    for part in parts:
        part.query = _completed(store, part)
        part.take_census(store)
    return parts, tableless


def _read_sheet(store: Store, reading: Reading, aliases: Aliases) -> Part:
    sheet, account = reading.sheet, reading.account

    def blocks_of(grid: Grid) -> list[Block]:
        if isinstance(sheet, TypedSheet):
            layout = resolve(sheet.headers, sheet.head, aliases, reading.options)
            return [Block(layout, sheet.headers, 0, 0, len(grid))]
        return find_blocks(grid, aliases, reading.options)

    grid, blocks = sheet.head, blocks_of(sheet.head)
    reading.titles = [title_of(grid.row(position)) for position in range(blocks[0].header)]
    queries = []
    if not sheet.is_whole:
        reading.layout, start = blocks[0].layout, blocks[0].start
        plan = (
            casts.make_plan(grid.between(start, len(grid)), reading) if len(blocks) == 1 else None
        )
        if plan:
            plain, odd = bulk.load_plain_rows(store, plan, start)
            queries.append(plain)
            if len(odd):
                queries.append(f"from {store.keep(read_rows(odd, blocks[0].labels, reading))}")
        else:
            grid = sheet.whole()
            blocks = blocks_of(grid)
    account.leave_out(np.arange(blocks[0].header) + 1, "skipped", "above the header")
    is_loaded = bool(queries)
    for block in blocks:
        reading.layout = block.layout
        account.leave_out(np.arange(block.header, block.start) + 1, "skipped", "the header")
        _note_layout(block.layout, reading)
        if not is_loaded:
            account.row_count = len(grid)
            rows = read_rows(grid.between(block.start, block.stop), block.labels, reading)
            queries.append(f"from {store.keep(rows)}")
    account.stated_spend = furniture.stated_total(reading.totals)
    return Part(reading, store.union(queries))


def _note_layout(layout: Layout, reading: Reading) -> None:
    renamed = [
        f"{target.replace('.date', ' (date)')} is `{layout.header(target)}`"
        for target in layout.columns
        if layout.header(target) != target
    ]
    notes = [f"Columns: {', '.join(renamed)}."] * bool(renamed) + layout.notes
    if layout.others and reading.spec.others != "demographics":
        fate = "Kept as attributes" if reading.spec.others == "attributes" else "Not used"
        notes.append(f"{fate}: {listed([layout.headers[index] for index in layout.others])}.")
    for note in notes:
        reading.account.note(note)


def empty_query(spec: Input) -> str:
    columns = [f"null::{column.sql_type} as {sql_name(column.name)}" for column in spec.columns]
    if spec.name == "spots":
        columns += ["null::map(varchar, varchar) as attributes", "null::int as time_precision_s"]
        columns += ["null::varchar as currency"]
    columns += ["null::varchar as source_file", "null::bigint as source_row"]
    return f"select {', '.join(columns)} where false"


def _completed(store: Store, part: Part) -> str:
    """Give the part every column of its input, with the defaults and the file's own settings."""
    spec, options = part.reading.spec, part.reading.options
    present = store.types(part.query)
    columns = []
    for column in spec.columns:
        value = sql_name(column.name) if present.pop(column.name, None) else "null"
        if column.kind == "name" and (own := getattr(options, column.name, None)):
            value = sql_text(own)
        if column.default is not None:
            value = f"coalesce({value}, {column.default!r})"
        if column.name == "cost" and options.commission and part.reading.layout.is_net:
            part.account.note("Its cost is net already, so no commission is taken off.")
        elif column.name == "cost" and options.commission:
            value = f"({value} * {1 - options.commission!r}::double)"
            part.account.note(f"A commission of {options.commission:.1%} is taken off each cost.")
        columns.append(f"{value}::{column.sql_type} as {sql_name(column.name)}")
    columns += [sql_name(name) for name in present if name != "source_row"]
    columns += [f"{sql_text(part.name)} as source_file", "source_row::bigint as source_row"]
    return f"select {', '.join(columns)} from ({part.query})"
