"""The report as one HTML file that needs nothing else."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import jinja2

from afterspot.report import cells, parts, words
from afterspot.report.advice import ACTIONS
from afterspot.report.contents import Contents
from afterspot.report.marts import Marts
from afterspot.report.timeline import deflate, pack_timeline

ASSETS = Path(__file__).parent / "assets"
MOST_BYTES = 9_900_000
# The rows of one kind of table, for all brands together.
MOST_ROWS = 600
FEWEST_ROWS = 10
COARSENESS = [1, 2, 5, 15, 60]


def render_page(contents: Contents, marts: Marts) -> bytes:
    """Render at the finest detail that fits in `MOST_BYTES`, or else at the coarsest."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(cells=cells, parts=parts, words=words, actions=ACTIONS)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    for coarseness in COARSENESS:
        timelines = {
            brand.findings.brand: pack_timeline(marts.of(brand.findings.brand), coarseness)
            for brand in contents.brands
            if any(section.has_timeline for section in brand.sections)
        }
        most_rows = MOST_ROWS // max(len(contents.brands), 2) // max(coarseness // 2, 1)
        page = environment.get_template("page.html").render(
            contents=contents,
            timelines=timelines,
            most_rows=max(most_rows, FEWEST_ROWS),
            plotly=_plotly(),
        )
        encoded = page.encode()
        if len(encoded) <= MOST_BYTES:
            break
    return encoded


@cache
def _plotly() -> str:
    """The plotly package is installed only for this file, and never imported."""
    script = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return deflate(Path(str(script)).read_bytes())
