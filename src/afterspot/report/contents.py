"""The report's sections, in reading order. One with nothing to show is left out."""

from dataclasses import dataclass

from afterspot.report.attention import run_attention, skipped
from afterspot.report.findings import Findings, find
from afterspot.report.marts import Marts, Row
from afterspot.report.parts import Section
from afterspot.report.sections import audience, geo, lift, matches, quality, responses

BRAND_SECTIONS = [
    lift.timeline,
    lift.curve,
    lift.comparisons,
    responses.responses,
    geo.tests,
    matches.next_buys,
    audience.airings,
    quality.checks,
]
SHARED_SECTIONS = [audience.breaks, lift.all_brands, quality.inputs]


@dataclass(frozen=True)
class Brand:
    findings: Findings
    sections: list[Section]


@dataclass(frozen=True)
class Contents:
    run: Row
    brands: list[Brand]
    shared: list[Section]
    attention: list[str]
    skipped: list[tuple[str, str]]


def gather(marts: Marts) -> Contents:
    brands = [
        Brand(find(own), [section for make in BRAND_SECTIONS if (section := make(own))])
        for own in map(marts.of, marts.brands)
    ]
    shared = [section for make in SHARED_SECTIONS if (section := make(marts))]
    return Contents(marts.run, brands, shared, run_attention(marts), skipped(marts))
