"""Opens text files, Parquet and tables as sheets of text."""

import csv
import gzip
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from glob import escape
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from duckdb import DuckDBPyConnection

from afterspot.errors import InputError
from afterspot.inputs import limits
from afterspot.inputs.cells import Cells, Grid
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.words import sql_name, sql_text

HEAD_ROWS = 2_000
# Windows-1254 is Windows-1252 with Turkish letters in place of Icelandic ones, so it reads both.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1254"]
SNIFFED_BYTES = 2**22
_CHUNK_ROWS = 50_000
# A true number such as 1.234 gains a 0, so that it cannot be taken for a thousand.
LOOKS_GROUPED = r"^(-?[1-9]\d{0,2}\.\d{3})$"


@dataclass
class Sheet:
    """`head` is the first rows, or all of them when `is_whole`."""

    name: str
    head: Grid
    is_whole: bool = True
    title: str = ""
    notes: list[str] = field(default_factory=list)

    def whole(self) -> Grid:
        return self.head


@dataclass(kw_only=True)
class TextSheet(Sheet):
    path: Path
    encoding: str
    delimiter: str

    def records(self) -> Iterator[list[str]]:
        with io.TextIOWrapper(open_bytes(self.path), self.encoding, newline="") as stream:
            yield from csv.reader(stream, delimiter=self.delimiter, skipinitialspace=True)

    def chunks(self) -> Iterator[Grid]:
        records, first_row = self.records(), 1
        while rows := list(islice(records, _CHUNK_ROWS)):
            require_width(self.name, max(map(len, rows)))
            yield Grid.of_rows(rows, first_row)
            first_row += len(rows)

    def whole(self) -> Grid:
        if self.is_whole:
            return self.head
        grids = []
        for grid in self.chunks():
            require_size(self.name, int(grid.row_numbers[-1]), len(grid.columns))
            grids.append(grid)
        return Grid.joined(grids)


@dataclass(kw_only=True)
class TypedSheet(Sheet):
    """Parquet, JSON or a table. `relation` gives the columns c0, c1, ... and `source_row`."""

    connection: DuckDBPyConnection
    relation: str
    headers: list[str]
    types: list[str]
    is_a_file: bool

    def grid(self, rest_of_query: str = "") -> Grid:
        texts = [as_text_sql(f"c{index}", kind) for index, kind in enumerate(self.types)]
        return fetch_grid(self.connection, texts, f"({self.relation}) {rest_of_query}")

    def whole(self) -> Grid:
        if self.is_whole:
            return self.head
        [(count,)] = self.connection.sql(f"select count(*) from ({self.relation})").fetchall()
        require_size(self.name, count, len(self.types))
        return self.grid()


def is_number_type(kind: str) -> bool:
    return bool(re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*\)", kind))


def as_text_sql(column: str, kind: str) -> str:
    if not is_number_type(kind) or "INT" in kind:
        return f"{column}::varchar"
    whole = rf"regexp_replace({column}::varchar, '\.0+$', '')"
    return rf"regexp_replace({whole}, '{LOOKS_GROUPED}', '\10')"


def fetch_grid(connection: DuckDBPyConnection, texts: list[str], source: str) -> Grid:
    table = connection.sql(f"select source_row, {', '.join(texts)} from {source}").to_arrow_table()
    row_numbers, *columns = (column.combine_chunks() for column in table.columns)
    return Grid([Cells.of(column) for column in columns], row_numbers.to_numpy().astype(np.int64))


def require_width(name: str, column_count: int) -> None:
    if column_count > limits.COLUMNS:
        raise InputError(
            f"{name} has {column_count:,} columns, and the limit is {limits.COLUMNS:,}. "
            "Remove the columns that are not needed."
        )


def require_size(name: str, row_count: int, column_count: int) -> None:
    if row_count > limits.CAREFUL_ROWS or row_count * column_count > limits.CAREFUL_CELLS:
        raise InputError(
            f"{name} is past the limit of {limits.CAREFUL_ROWS:,} rows or "
            f"{limits.CAREFUL_CELLS:,} cells that are not plain ISO times and numbers. "
            "Split it into several files, or write times as 2026-03-31 18:27:36."
        )


def open_bytes(path: Path) -> IO[bytes]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, "rb")


def path_sql(path: Path) -> str:
    return sql_text(escape(str(path)))


def open_typed(
    connection: DuckDBPyConnection, name: str, source: str, row_number: str | None = None
) -> TypedSheet:
    described = connection.sql(f"from {source}")
    leaves = list(_leaves(zip(described.columns, described.types, strict=True)))
    require_width(name, len(leaves))
    columns = [f"t.{'.'.join(map(sql_name, path))} as c{n}" for n, (path, _) in enumerate(leaves)]
    sheet = TypedSheet(
        name,
        Grid.of_rows([]),
        connection=connection,
        relation=f"select {row_number or 'row_number() over ()'} as source_row, "
        f"{', '.join(columns)} from {source} as t",
        headers=[".".join(path) for path, _ in leaves],
        types=[kind for _, kind in leaves],
        is_a_file=row_number is not None,
    )
    sheet.head = sheet.grid(f"limit {HEAD_ROWS}")
    sheet.is_whole = len(sheet.head) < HEAD_ROWS
    return sheet


def _leaves(columns: Any, parents: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Flatten nested records, as in GA4's export."""
    for name, kind in columns:
        if kind.id == "struct":
            yield from _leaves(kind.children, (*parents, name))
        else:
            yield (*parents, name), str(kind)


def open_text(path: Path, name: str, start: bytes, options: FileSettings) -> TextSheet:
    from charset_normalizer import from_bytes

    is_small = len(start) < SNIFFED_BYTES // 4
    if len(start) == SNIFFED_BYTES:
        # An even cut before an ASCII byte splits no character.
        start = start[: next((n for n in range(len(start) - 2, 0, -2) if start[n] < 128), 0)]
    encoding = options.encoding
    if encoding is None:
        guess = from_bytes(start, cp_isolation=_ENCODINGS, threshold=10).best()
        if guess is None:
            raise InputError(f"{name} is not text in a usual encoding. Set `encoding` for it.")
        encoding = guess.encoding
    is_utf8 = encoding in ("ascii", "utf_8", "utf-8")
    sheet = TextSheet(
        name,
        Grid.of_rows([]),
        notes=[] if is_utf8 else [f"Read as {encoding} text. Set `encoding` if names look wrong."],
        path=path,
        encoding="utf-8-sig" if is_utf8 else encoding,
        delimiter=",",
    )
    sheet.delimiter = _delimiter(start[:100_000].decode(sheet.encoding, "ignore"))
    rows = list(islice(sheet.records(), None if is_small else HEAD_ROWS))
    require_width(name, max(map(len, rows), default=0))
    sheet.head, sheet.is_whole = Grid.of_rows(rows), is_small or len(rows) < HEAD_ROWS
    return sheet


def _delimiter(text: str) -> str:
    """Choose the separator that splits the most rows, then the most evenly."""

    def merit(delimiter: str) -> tuple[int, int, int]:
        reader = csv.reader(io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True)
        rows = [row for row in islice(reader, 200) if row and not row[0].startswith("#")]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return (widths.total(), count, width) if count > 1 or len(rows) < 4 else (0, 0, 0)

    best = max("\t;|,", key=merit)
    return best if merit(best)[0] else ","
