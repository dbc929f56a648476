"""The text that a run ends with."""

import textwrap
from itertools import groupby
from pathlib import Path

from afterspot.report import words
from afterspot.report.attention import run_attention, skipped
from afterspot.report.findings import Findings, break_lines, find
from afterspot.report.marts import open_marts

WIDTH = 100
LABEL_WIDTH = 26
OUTPUTS = {
    "Report": "report.html",
    "Workbook": "report.xlsx",
    "Marts for BI tools": "afterspot.duckdb",
    "Marts as Parquet": "marts",
}


def headlines(out: Path) -> str:
    with open_marts(out) as marts:
        brands = [find(marts.of(brand)) for brand in marts.brands]
        blocks = [_brand(findings) for findings in brands]
        if not brands:
            blocks.append(_lines([("Breaks", line) for line in break_lines(marts)]))
        if any(findings.has_lift for findings in brands):
            blocks.append(textwrap.wrap(words.SCOPE, WIDTH))
        if notes := run_attention(marts):
            blocks.append(["Inputs", *_lines([("Attention", note) for note in notes])])
        if areas := skipped(marts):
            blocks.append(["Skipped, so their marts are empty", *_lines(areas)])
    # Paths are never wrapped, so that they can be copied.
    paths = [f"  {label}".ljust(LABEL_WIDTH) + str(out / name) for label, name in OUTPUTS.items()]
    return "\n\n".join("\n".join(block) for block in [*blocks, ["Outputs", *paths]] if block)


def _brand(findings: Findings) -> list[str]:
    block = [_printable(", ".join(filter(None, [words.title(findings.brand), findings.period])))]
    if findings.conclusion:
        block.append(f"  {findings.conclusion}")
    return block + _lines(findings.lines(most_names=3))


def _lines(labelled: list[tuple[str, str]]) -> list[str]:
    """A label that repeats is shown once."""
    return [
        _line("" if place else label, text)
        for label, lines in groupby(labelled, key=lambda line: line[0])
        for place, (_, text) in enumerate(lines)
    ]


def _line(label: str, text: str) -> str:
    return textwrap.fill(
        _printable(text),
        WIDTH,
        initial_indent=f"  {label}".ljust(LABEL_WIDTH),
        subsequent_indent=" " * LABEL_WIDTH,
        break_on_hyphens=False,
    )


def _printable(text: str) -> str:
    """A name from a log must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
