"""Opens workbooks as sheets of text."""

import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from afterspot.errors import InputError
from afterspot.inputs import limits
from afterspot.inputs.cells import Grid
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.sheets import LOOKS_GROUPED, Sheet, require_size, require_width
from afterspot.inputs.words import listed

# The library allocates a sheet's whole rectangle, which one stray cell can make enormous.
_FAR_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]{3}\d{6,})"')


def open_workbook(path: Path, name: str, options: FileSettings) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _require_small_workbook(path, name)
    sheets = []
    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        if absent := [title for title in options.sheets or [] if title not in book.sheet_names]:
            raise InputError(
                f"{name} has no sheet {listed(absent)}. It has {listed(book.sheet_names)}."
            )
        notes = []
        for about in book.sheets_metadata:
            is_shown = about.visible == SheetVisibleEnum.Visible
            if about.name not in options.sheets if options.sheets else not is_shown:
                why = "is not in `sheets`" if options.sheets else "is hidden"
                notes.append(f"Sheet {about.name!r} {why}, and was not read.")
            elif about.typ == SheetTypeEnum.WorkSheet:
                has_merges = path.suffix.lower() != ".ods"
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                rows = _rows_of(sheet, name, sheet.merged_cell_ranges if has_merges else [])
                if any(map(any, rows)):
                    sheets.append(
                        Sheet(f"{name}#{about.name}", Grid.of_rows(rows), title=about.name)
                    )
    except CalamineError as error:
        raise InputError(f"{name} cannot be opened ({error}). Save it again as XLSX.") from None
    if not sheets:
        raise InputError(f"{name} is empty. Export it again, or remove it.")
    sheets[0].notes = notes
    return sheets


def _require_small_workbook(path: Path, name: str) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            for member in archive.namelist():
                with archive.open(member) as stream:
                    corner = _FAR_CORNER.search(stream.read(2048))
                if corner and member.startswith("xl/worksheets/"):
                    raise InputError(
                        f"{name} has a sheet that reaches cell {corner[1].decode()}. Delete the "
                        "rows and columns beyond the table."
                    )
    if size > limits.WORKBOOK_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to over 1 GB. Save it as CSV.")


def _rows_of(sheet: Any, name: str, merges: Any) -> list[list[str]]:
    require_width(name, sheet.width)
    require_size(name, sheet.height, sheet.width)
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_cell_text(value) for value in row] for row in cells]
    for (top, left), (bottom, _) in merges or []:
        # A value merged down several rows belongs to each of them.
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _cell_text(value: Any) -> str:
    """Write a cell as the sheet shows it, in a form that has one reading."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 1e19
        return str(int(value)) if whole else re.sub(LOOKS_GROUPED, r"\g<1>0", repr(value))
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    if isinstance(value, datetime):
        value = (value + timedelta(milliseconds=500)).replace(microsecond=0)
        return str(value.time() if value.year <= 1904 else value)
    if isinstance(value, date) and value.year <= 1904:
        return "00:00:00"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(value, "value", value))
