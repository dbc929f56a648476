import shutil
from datetime import datetime, timedelta

import pytest

from afterspot.report import write_reports
from afterspot.simulate.marts import write_marts

pytestmark = pytest.mark.heavy

TIMELINE = ".brand:not([hidden]) .timeline"
ALL_DRAWN = """() => [...document.querySelectorAll('figure')]
    .every((figure) => figure.closest('[hidden]') || figure.dataset.state === 'drawn')"""
OUTAGE = """
    update fct_lift_timeline set actual_sessions = null, baseline_sessions = null
    where minute_at >= '2025-03-05 05:00:00Z' and minute_at < '2025-03-05 08:00:00Z';
    update fct_airing_lift set lift = null, lift_lower = null, lift_upper = null
    where airing_id = '0';
    update fct_lift_summary set cost_per_lift = null where value = 'A&E';
"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def folder(marts):
    folder = marts(OUTAGE)
    write_reports(folder)
    return folder


@pytest.fixture
def visit(browser):
    """Open a report. The test fails if it logs anything, opens a dialog or makes a request."""
    faults, pages = [], []

    def run(folder, **options):
        address = (folder / "report.html").as_uri()
        # The reader's own time zone must not show.
        page = browser.new_page(timezone_id="Asia/Tokyo", **options)
        pages.append(page)
        for event in ["console", "pageerror", "dialog"]:
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url == address or faults.append(request))
        page.goto(address)
        page.wait_for_function(ALL_DRAWN, timeout=120_000)
        return page

    yield run
    for page in pages:
        page.close()
    assert not faults


def plotted(page, name):
    return page.locator(f"{TIMELINE} .plot").evaluate(
        "(node, name) => node.data.find((trace) => trace.name === name)", name
    )


def view(page):
    ends = page.locator(f"{TIMELINE} .plot").evaluate("(node) => node.layout.xaxis.range")
    return [datetime.fromisoformat(end) for end in ends]


def check_zoom_to_largest_airing(page, folder, query, brand):
    [(aired_at, lift, cost)] = query(
        folder,
        "select timezone('America/New_York', aired_at), lift, cost from fct_airing_lift"
        f" where brand = '{brand}' order by lift desc limit 1",
    )
    button = page.locator(f"{TIMELINE} .airings button").first
    assert f"{aired_at:%H:%M:%S}, cost {cost:,.2f}" in button.inner_text()

    button.click()

    start, end = view(page)
    assert start < aired_at < end <= start + timedelta(minutes=20)
    assert plotted(page, "Airings")["y"][0] == pytest.approx(lift, abs=0.5)
    minutes = query(
        folder,
        "select timezone('America/New_York', minute_at) + interval 30 second as middle,"
        " actual_sessions, baseline_sessions from fct_lift_timeline"
        f" where brand = '{brand}' and middle between '{start}' and '{end}'",
    )
    assert len(minutes) >= 20
    for place, name in enumerate(["Actual sessions", "Baseline"], start=1):
        trace = plotted(page, name)
        drawn = dict(zip(trace["x"], trace["y"], strict=True))
        for minute in minutes:
            assert drawn[minute[0].isoformat()] == pytest.approx(minute[place], abs=0.5)


def test_the_picker_shows_one_brand_and_zooms_to_its_airing(visit, folder, query):
    page = visit(folder)
    assert page.locator(".eyebrow b:visible").all_inner_texts() == ["</script><b>Acme"]
    assert page.locator("nav").get_by_text("Geo tests").count() == 1

    page.select_option("#brand", label="=1+1")
    page.wait_for_function(ALL_DRAWN)

    assert page.locator(".eyebrow b:visible").all_inner_texts() == ["=1+1"]
    assert page.locator("nav").get_by_text("Geo tests").count() == 0
    check_zoom_to_largest_airing(page, folder, query, "=1+1")


def test_dragging_zooms_and_an_outage_is_a_gap(visit, folder):
    page = visit(folder)
    everything = view(page)
    trace = plotted(page, "Actual sessions")
    missing = [x for x, y in zip(trace["x"], trace["y"], strict=True) if y is None]
    assert "2025-03-05T01:15:00" in missing
    assert len(plotted(page, "Airings")["x"]) == 100

    area = page.locator(f"{TIMELINE} .nsewdrag").first
    area.hover(position={"x": 300, "y": 100})
    page.mouse.down()
    area.hover(position={"x": 350, "y": 100}, force=True)
    page.mouse.up()
    page.locator(TIMELINE).get_by_text("Sessions per minute").wait_for()

    start, end = view(page)
    assert everything[0] < start < end < start + timedelta(days=1)
    page.locator(TIMELINE).get_by_text("Show all").click()
    assert view(page) == everything


def test_names_stay_text_in_chart_labels(visit, folder):
    page = visit(folder)
    labels = page.locator(f"{TIMELINE} .plot").evaluate("""async (node) => {
        const curveNumber = node.data.length - 1, labels = [];
        const stations = node.data[curveNumber].text.map((text) => text.split(", Creative")[0]);
        for (const pointNumber of new Set(stations.map((name) => stations.indexOf(name)))) {
            Plotly.Fx.hover(node, [{ curveNumber, pointNumber }], "xy2");
            await new Promise((done) => setTimeout(done, 60));
            labels.push(node.querySelector(".hovertext .line").textContent);
        }
        return labels;
    }""")

    stations = {label.split(", Creative")[0] for label in labels}
    assert {"<script>", "</script>", "=1+1", "A&E", "<img src=x onerror=alert(1)>"} <= stations


def test_tables_sort_by_value_with_empty_cells_last(visit, folder):
    table = visit(folder).locator("details:visible", has_text="Lift by station")

    def sort(label, place):
        table.get_by_role("button", name=label).first.click()
        cells = table.locator(f"tbody td:nth-child({place})").all_inner_texts()
        return [cell.split("\n")[0].replace(",", "") for cell in cells]

    for is_descending in [True, False]:
        *prices, last = sort("Cost per extra session", 3)
        assert len(set(prices)) == 5
        assert prices == sorted(prices, key=float, reverse=is_descending)
        assert last == "\N{EN DASH}"
    assert sort("Station", 1) == sort("Station", 1)[::-1]


def test_it_fits_a_phone_and_a_sheet_of_paper(visit, folder):
    phone = visit(folder, viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360

    page = visit(folder, viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    assert not page.locator("nav").is_visible()


def test_300000_airings_fit_in_10_mb_and_still_zoom_to_the_minute(visit, tmp_path, query):
    brands = [f"Brand {number:02}" for number in range(11)]
    stations = [f"Station {number}" for number in range(100)]
    write_marts(tmp_path, brands, stations, airings=300_000, minutes=90 * 1440)

    write_reports(tmp_path)

    assert (tmp_path / "report.html").stat().st_size < 10_000_000
    check_zoom_to_largest_airing(visit(tmp_path), tmp_path, query, brands[0])
