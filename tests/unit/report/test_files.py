import re
from datetime import datetime
from html.parser import HTMLParser

import openpyxl
import pytest

from afterspot.report import charts, headlines, page, parts, write_reports


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.sections, self.texts = [], [], set()
        self.source = (folder / "report.html").read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "section":
            self.sections.append(dict(attributes)["data-title"])

    def handle_data(self, data):
        self.texts.add(data.strip())


def written(folder):
    write_reports(folder)
    return folder


def sheet_rows(folder, name):
    header, *rows = list(openpyxl.load_workbook(folder / "report.xlsx")[name].values)[2:]
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(scope="module")
def folder(marts):
    return written(marts())


def test_names_stay_text_in_the_page(folder):
    found = Page(folder)

    assert {"<script>", "</script>", "=1+1", "</script><b>Acme", "<b>Spring</b>"} <= found.texts
    assert "img" not in found.tags
    assert found.tags.count("script") == found.tags.count("figure") + 2
    assert charts.label("<b>A&E") == "&lt;b&gt;A&amp;E"


def test_names_stay_text_in_the_workbook(folder):
    book = openpyxl.load_workbook(folder / "report.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]

    assert {"<script>", "=1+1", "<r>&</r>"} <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_the_workbook_holds_the_marts_figures_and_local_times(folder, query):
    stations = query(
        folder,
        "select brand, value, lift, lift_lower, cost from fct_lift_summary"
        " where dimension = 'station'",
    )
    found = {(row["Brand"], row["Station"]): row for row in sheet_rows(folder, "Lift by station")}
    assert len(found) == len(stations)
    for brand, station, *figures in stations:
        labels = ["Extra sessions", "Extra sessions, 95% low", "Cost"]
        assert [found[brand, station][label] for label in labels] == pytest.approx(figures)

    times = query(folder, "select timezone('America/New_York', aired_at) from dim_airings")
    aired = sorted(row["Aired at"] for row in sheet_rows(folder, "Airings"))
    assert aired == sorted(time for (time,) in times)
    assert aired[0] < datetime(2025, 3, 9) < aired[-1]


def test_a_brand_gets_only_the_sections_that_it_has_data_for(folder):
    lift = ["Summary", "Timeline", "Speed of response", "What worked"]

    assert Page(folder).sections == [
        *lift,
        *["Orders and calls", "Geo tests", "Stations to buy", "Audience", "Data quality"],
        *lift,
        *["Audience", "Data quality"],
        *["Breaks", "All brands", "Inputs"],
    ]


@pytest.mark.parametrize(
    ("kept", "sections"),
    [
        ("^$", ["Inputs"]),
        ("dim_airings", ["Summary", "Summary", "Inputs"]),
        ("geo", ["Summary", "Geo tests", "Inputs"]),
        ("break", ["Breaks", "Inputs"]),
    ],
)
def test_any_area_can_stand_alone(marts, folder, query, kept, sections):
    names = [name for (name,) in query(folder, "show tables")]
    emptied = [name for name in names if not re.search(f"{kept}|dim_run", name)]

    alone = written(marts("".join(f"delete from {name};" for name in emptied)))

    assert Page(alone).sections == sections
    assert "lift" not in re.split("Skipped|Outputs", headlines(alone))[0].lower()


def test_a_failed_placebo_check_withholds_every_verdict(marts):
    folder = written(marts("update fct_lift_check set placebo_verdict = 'fail'"))

    assert not {"Buy more", "Buy less"} & Page(folder).texts
    assert "Verdict" not in sheet_rows(folder, "Lift by station")[0]


def test_a_logs_headers_can_name_sheets(marts):
    headers = ["a/b", "a:b", "'?", "x" * 40, "x" * 41, "STATION", "brand"]
    folder = marts(f"""
        insert into fct_lift_summary by name
        select * replace (unnest({[header.replace("'", "") for header in headers]}) as dimension)
        from fct_lift_summary where dimension = 'daypart'
    """)

    book = openpyxl.load_workbook(written(folder) / "report.xlsx")

    assert {f"Lift by {header}".replace("'", "") for header in headers} <= {
        sheet["A1"].value for sheet in book
    }


def test_row_order_does_not_change_the_files(marts, folder, query):
    shuffle = "create or replace table {0} as from {0} order by hash(rowid);"
    shuffled = written(
        marts("".join(shuffle.format(*name) for name in query(folder, "show tables")))
    )

    for name in ["report.html", "report.xlsx"]:
        assert (shuffled / name).read_bytes() == (folder / name).read_bytes()


def test_a_page_that_would_be_too_large_gets_a_coarser_timeline(marts, folder, monkeypatch):
    most_bytes = (folder / "report.html").stat().st_size - 1
    monkeypatch.setattr(page, "MOST_BYTES", most_bytes)

    coarser = written(marts())

    assert (coarser / "report.html").stat().st_size <= most_bytes
    assert '"step_s":120' in Page(coarser).source


def test_a_sheet_that_is_cut_short_says_so(marts, monkeypatch):
    monkeypatch.setattr(parts, "MOST_ROWS", 100)

    cut = written(marts())

    assert len(sheet_rows(cut, "Airings")) == 100
    assert "fct_airing_lift" in openpyxl.load_workbook(cut / "report.xlsx")["Airings"]["A2"].value
