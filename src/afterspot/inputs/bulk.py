"""Loads a large sheet's plain rows at DuckDB's own speed, and hands the others to `careful`."""

import duckdb
import numpy as np
import pyarrow as pa

from afterspot.inputs import limits, sheets
from afterspot.inputs.careful import OTHER_EVENT
from afterspot.inputs.casts import Plan
from afterspot.inputs.cells import Cells, Grid
from afterspot.inputs.parts import Store
from afterspot.inputs.sheets import TextSheet, TypedSheet
from afterspot.inputs.words import sql_text


def _line_count(sheet: TextSheet) -> tuple[int, int]:
    """Return the number of lines, and how many at the end are blank."""
    count, ending = 0, b""
    with sheets.open_bytes(sheet.path) as stream:
        while chunk := stream.read(2**18):
            count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            ending = (ending + chunk[-256:])[-256:]
    line_ends = ending[len(ending.rstrip(b"\r\n")) :].count(b"\n")
    return count + (line_ends == 0), max(line_ends - 1, 0)


def _load_directly(
    store: Store, plan: Plan, sheet: TextSheet, skipped: int
) -> tuple[str, str] | None:
    """Load with DuckDB's parallel reader, if it keeps one row for each line."""
    if sheet.encoding != "utf-8-sig":
        return None
    columns = ", ".join(f"c{index}: 'varchar'" for index in range(len(plan.types)))
    source = (
        f"read_csv({sheets.path_sql(sheet.path)}, auto_detect = false, header = false, "
        f"skip = {skipped}, delim = {sql_text(sheet.delimiter)}, quote = '\"', escape = '\"', "
        f"hive_partitioning = false, columns = {{{columns}}})"
    )
    try:
        table = store.keep(plan.select(f"select * from {source}"))
    except duckdb.InvalidInputException:
        return None
    line_count, blank_count = _line_count(sheet)
    if store.value(f"select count(*) from {table}") != line_count - blank_count - skipped:
        store.connection.execute(f"drop table {table}")
        return None
    account = plan.reading.account
    account.row_count = line_count
    account.leave_out(np.arange(line_count - blank_count, line_count) + 1, "skipped", "a blank row")
    return (
        f"select *, rowid + {skipped + 1} as source_row from {table}",
        f"select row_number() over () + {skipped} as source_row, * from {source}",
    )


def _stage(store: Store, plan: Plan, sheet: TextSheet, skipped: int) -> str:
    """Copy a file that is ragged, or not UTF-8, into a table of text."""
    # One column more holds whatever runs past the header.
    names = [f"c{index}" for index in range(len(plan.types) + 1)]
    empty = ", ".join(f"null::varchar as {name}" for name in names)
    table = store.keep(f"select 0::bigint as source_row, {empty} limit 0")
    for grid in sheet.chunks():
        texts = [grid.column(index).texts for index in range(len(names))]
        chunk = pa.table([grid.row_numbers, *texts], ["source_row", *names])
        rows = store.connection.from_arrow(chunk).filter(f"source_row > {skipped}")
        rows.select("source_row, nullif(columns('^c'), '')").insert_into(table)
        plan.reading.account.row_count = int(grid.row_numbers[-1])
    plan.checks += [f"{names[-1]} is null", f"coalesce({', '.join(names)}) is not null"]
    plan.types = [*plan.types, "VARCHAR"]
    return f"select source_row, {', '.join(names)} from {table}"


def load_plain_rows(store: Store, plan: Plan, skipped: int) -> tuple[str, Grid]:
    """Return a query of the plain rows, and the text of the others."""
    sheet, account = plan.reading.sheet, plan.reading.account
    if isinstance(sheet, TypedSheet):
        cells, loaded = sheet.relation, plan.select(sheet.relation)
        size = store.value(f"select count(*) from ({cells})") * len(plan.types)
        if not sheet.is_a_file or size <= limits.COPIED_CELLS:
            loaded = f"from {store.keep(loaded)}"
    else:
        assert isinstance(sheet, TextSheet)
        if direct := _load_directly(store, plan, sheet, skipped):
            loaded, cells = direct
        else:
            cells = _stage(store, plan, sheet, skipped)
            loaded = f"from {store.keep(plan.select(cells))}"
    counts = dict(store.rows(f"select _state, count(*) from ({loaded}) group by all"))
    account.row_count = account.row_count or sum(counts.values())
    if 2 in counts:
        others = store.row_numbers(f"select source_row from ({loaded}) where _state = 2")
        account.leave_out(others, "skipped", OTHER_EVENT)
    odd = Grid([Cells.of([])], np.arange(0))
    if 1 in counts:
        sheets.require_size(sheet.name, counts[1], len(plan.types))
        texts = [sheets.as_text_sql(f"c{index}", kind) for index, kind in enumerate(plan.types)]
        wanted = f"source_row in (select source_row from ({loaded}) where _state = 1)"
        odd = sheets.fetch_grid(
            store.connection, texts, f"({cells}) where {wanted} order by source_row"
        )
    condition = " where _state = 0" if set(counts) - {0} else ""
    return f"select * exclude (_state) from ({loaded}){condition}", odd
