"""The buyer's tables as a workbook: a summary, then a sheet for each table, with every brand."""

import io
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

import xlsxwriter

from afterspot.report import words
from afterspot.report.contents import Contents
from afterspot.report.findings import Findings
from afterspot.report.marts import Row
from afterspot.report.parts import Column, Table

BRAND = Column("Brand", "brand")
HEADER_ROW = 2
LONGEST_SHEET_NAME = 31
PROSE_WIDTH = 120
LINE_HEIGHT = 15
STYLES: dict[str, Row] = {
    "title": {"bold": True, "font_size": 14, "font_color": "#1D3557"},
    "note": {"italic": True, "font_color": "#5C6773"},
    "label": {"bold": True, "valign": "top"},
    "prose": {"text_wrap": True, "valign": "top"},
}
HEADER = {
    "bold": True,
    "font_color": "white",
    "bg_color": "#1D3557",
    "text_wrap": True,
    "valign": "top",
}
VERDICT_COLORS = {"Buy more": "#D9F2DF", "Buy less": "#FCE0DE"}


def render_workbook(contents: Contents) -> bytes:
    # Written in memory, so that a full disk raises a plain OSError and leaves no temporary files.
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # A fixed date keeps the same marts giving the same file.
        book.set_properties({"title": "Afterspot report", "created": datetime(2000, 1, 1)})
        styles = {name: book.add_format(style) for name, style in STYLES.items()}
        _summary(book.add_worksheet("Summary"), styles, contents)
        for title, tables in _tables_by_title(contents).items():
            _table_sheet(book, styles, title, tables, words.level(contents.run))
    return file.getvalue()


def _summary(sheet: Any, styles: Row, contents: Contents) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, 1, PROSE_WIDTH)
    about = [
        ("Data", "This campaign is simulated.") if contents.run["is_simulated"] else None,
        ("Lift", words.SCOPE),
        ("Units", words.units(contents.run)),
        *(("Attention", note) for note in contents.attention),
    ]
    blocks = [
        *(
            (words.title(brand.findings.brand), list(_findings(brand.findings)))
            for brand in contents.brands
        ),
        ("About these figures", list(filter(None, about))),
    ]
    at = 0
    for title, lines in blocks:
        sheet.write_string(at, 0, title, styles["title"])
        for offset, (label, text) in enumerate(lines, start=1):
            sheet.write_string(at + offset, 0, label, styles["label"])
            sheet.write_string(at + offset, 1, text, styles["prose"])
            sheet.set_row(at + offset, LINE_HEIGHT * (1 + len(text) // (PROSE_WIDTH - 15)))
        at += len(lines) + 2


def _findings(findings: Findings) -> Iterator[tuple[str, str]]:
    yield from (
        line for line in [("Period", findings.period), ("In short", findings.conclusion)] if line[1]
    )
    yield from findings.lines(most_names=20)


def _tables_by_title(contents: Contents) -> dict[str, list[tuple[str | None, Table]]]:
    owners = [
        *((brand.findings.brand, brand.sections) for brand in contents.brands),
        (None, contents.shared),
    ]
    found = defaultdict(list)
    for brand, sections in owners:
        for table in (table for section in sections for table in section.tables):
            found[table.title].append((brand if len(contents.brands) > 1 else None, table))
    return dict(sorted(found.items(), key=lambda item: item[1][0][1].place == "workbook"))


def _table_sheet(
    book: Any, styles: Row, title: str, tables: list[tuple[str | None, Table]], level: str
) -> None:
    sheet = book.add_worksheet(_sheet_name(book, title))
    sheet.write_string(0, 0, title, styles["title"])
    sheet.write_string(1, 0, _note(tables), styles["note"])
    columns = _sheet_columns(tables, level)
    rows: list[Row] = []
    for brand, table in tables:
        keys = {column.label: column.key for column in _split(table, level)}
        rows += [
            {BRAND.label: brand} | {label: row[key] for label, key in keys.items()}
            for row in table.rows
        ]
    for place, column in enumerate(columns):
        values = [row.get(column.label) for row in rows]
        align = {"align": "right" if column.kind.sheet_format else "left", "indent": 1}
        style = book.add_format({"num_format": column.kind.sheet_format or "@"} | align)
        sheet.write_string(HEADER_ROW, place, column.label, book.add_format(HEADER | align))
        shown = [column.kind.show(value) for value in values[:200] if value is not None]
        widest = max(map(len, shown), default=0)
        sheet.set_column(place, place, min(max(widest + 5, 16), 60))
        for at, value in enumerate(values, start=HEADER_ROW + 1):
            _write(sheet, at, place, column, value, style)
    area = (HEADER_ROW, 0, HEADER_ROW + len(rows), len(columns) - 1)
    for verdict, color in VERDICT_COLORS.items():
        rule = {"type": "cell", "criteria": "==", "value": f'"{verdict}"'}
        sheet.conditional_format(*area, rule | {"format": book.add_format({"bg_color": color})})
    sheet.autofilter(*area)
    sheet.set_row(HEADER_ROW, 4 * LINE_HEIGHT)
    sheet.freeze_panes(HEADER_ROW + 1, 2 if tables[0][0] else 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(HEADER_ROW)


def _write(sheet: Any, at: int, place: int, column: Column, value: Any, style: Any) -> None:
    """Write by type: left to guess, the library would turn `=1+1` into a formula."""
    if value is None:
        return
    if not column.kind.sheet_format:
        sheet.write_string(at, place, column.kind.show(value), style)
    elif isinstance(value, date):
        sheet.write_datetime(at, place, value, style)
    else:
        sheet.write_number(at, place, value, style)


def _split(table: Table, level: str) -> list[Column]:
    """Give each end of an interval a column of its own."""
    ends = {"": "", "_lower": f", {level} low", "_upper": f", {level} high"}
    return [
        Column(column.label + label, column.key + suffix, column.kind)
        for column in table.columns
        for suffix, label in ends.items()
        if column.has_interval or not suffix
    ]


def _sheet_columns(tables: list[tuple[str | None, Table]], level: str) -> list[Column]:
    fullest_first = sorted((_split(table, level) for _, table in tables), key=len, reverse=True)
    columns = {column.label: column for split in fullest_first for column in split}
    return [*([BRAND] if tables[0][0] else []), *columns.values()]


def _note(tables: list[tuple[str | None, Table]]) -> str:
    _, first = tables[0]
    notes = [
        f"Warning for {brand}: {table.warning}" if brand else table.warning
        for brand, table in tables
        if table.warning
    ]
    if any(table.is_cut for _, table in tables):
        notes.append(f"Cut short: every row is in the mart {first.mart}.")
    return " ".join([*notes, first.note]).strip()


def _sheet_name(book: Any, title: str) -> str:
    """A title may hold a header from the user's log, and Excel refuses some names."""
    name = "".join(letter if letter.isalnum() else " " for letter in title)[
        :LONGEST_SHEET_NAME
    ].strip()
    taken = [sheet.name.lower() for sheet in book.worksheets()]
    return f"{name[:25]} {len(taken) + 1}" if name.lower() in taken else name
