"""Gathers the report once, and writes it as a page and as a workbook."""

from pathlib import Path

from afterspot.report.contents import gather
from afterspot.report.marts import open_marts
from afterspot.report.page import render_page
from afterspot.report.workbook import render_workbook


def write_reports(folder: Path) -> None:
    """Write `report.html` and `report.xlsx` beside the `afterspot.duckdb` in `folder`."""
    with open_marts(folder) as marts:
        contents = gather(marts)
        (folder / "report.html").write_bytes(render_page(contents, marts))
    (folder / "report.xlsx").write_bytes(render_workbook(contents))
