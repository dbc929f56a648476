"""Designs each of a brand's tests around the others, some of which may be placebos."""

from dataclasses import dataclass, replace
from functools import cached_property

from afterspot.geo.design import Design, GeoTest, UnmeasurableError, design_test, overlaps
from afterspot.geo.matches import Profiles
from afterspot.geo.measure import Measurement, measure
from afterspot.geo.panel import Panel

# Fixed, so that `interval_level` moves no estimate.
SCREENING_LEVEL = 0.95
LEAST_UNTOUCHED_SHARE = 0.25


@dataclass(frozen=True)
class Schedule:
    panel: Panel
    tests: list[GeoTest]
    profiles: Profiles
    control_count: int

    def measure(self, test: GeoTest, level: float) -> tuple[Design, Measurement]:
        design = self._design(test)
        return design, measure(self.panel, design, level)

    def _design(self, test: GeoTest) -> Design:
        """Keep clear of every other test if that can be done, or else of all but the placebos."""
        shared = [other for other in self.tests if overlaps(test, other)]
        if shared and any(each.is_paid for each in (test, *shared)):
            raise UnmeasurableError("overlapping_test")
        try:
            design = self._around(test, self.tests)
        except UnmeasurableError:
            return replace(self._around(test, self._real_tests), shares_markets=True)
        if _is_starved(design):
            wider = self._around(test, self._real_tests)
            if len(wider.left_out) < len(design.left_out):
                return replace(wider, shares_markets=True)
        return replace(design, shares_markets=bool(shared))

    def _around(self, test: GeoTest, tests: list[GeoTest]) -> Design:
        others = [other for other in tests if other is not test]
        return design_test(self.panel, test, others, self.profiles, self.control_count)

    @cached_property
    def _real_tests(self) -> list[GeoTest]:
        """Those with a cost, and those whose markets rose against all that no paid test treats."""
        paid = [test for test in self.tests if test.is_paid]

        def may_have_risen(test: GeoTest) -> bool:
            try:
                design = self._around(replace(test, named_controls=()), paid)
                return measure(self.panel, design, SCREENING_LEVEL).lift_lower > 0
            except UnmeasurableError:
                return True

        return [test for test in self.tests if test.is_paid or may_have_risen(test)]


def _is_starved(design: Design) -> bool:
    taken = sum(why == "in_other_test" for why in design.left_out.values())
    left = len(design.controls if design.method == "named" else design.untreated)
    return left < LEAST_UNTOUCHED_SHARE * (left + taken)
