"""Which days and markets can measure a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from afterspot.geo.matches import Profiles
from afterspot.geo.panel import MOST_FILLED_SHARE, Flags, Ints, Panel, fill_gaps

LONGEST_PRE_DAYS = 84
SHORTEST_PRE_DAYS = 7
LOOK_BACK_DAYS = 365
CARRYOVER_DAYS = 7


@dataclass(frozen=True)
class GeoTest:
    """`treated` gives each market's first and last day, counted as `Panel.first_day` is."""

    treated: dict[str, tuple[int, int]]
    named_controls: tuple[str, ...] = ()
    is_paid: bool = False

    @property
    def first_day(self) -> int:
        return min(first for first, _ in self.treated.values())

    @property
    def last_day(self) -> int:
        return max(last for _, last in self.treated.values())

    def is_view_of(self, other: "GeoTest") -> bool:
        """Say if both read one experiment: with other controls, another end, or in part."""
        fewer, more = sorted((self.treated, other.treated), key=len)
        return all(market in more and more[market][0] == fewer[market][0] for market in fewer)


@dataclass(frozen=True)
class Design:
    """Rows and columns of the panel. `left_out` says why a market could not be a control."""

    method: str
    pre_rows: Ints
    test_rows: Ints
    treated: Ints
    controls: Ints
    untreated: Ints
    left_out: dict[str, str]
    shares_markets: bool = False


class UnmeasurableError(Exception):
    """The test has no estimate. The argument is its status."""


def overlaps(test: GeoTest, other: GeoTest) -> bool:
    """Say if a different experiment treats one of the test's markets while it runs."""
    return not test.is_view_of(other) and any(
        first <= test.last_day and last >= test.first_day
        for market, (first, last) in other.treated.items()
        if market in test.treated
    )


def design_test(
    panel: Panel, test: GeoTest, others: Sequence[GeoTest], profiles: Profiles, control_count: int
) -> Design:
    """Choose days and controls that none of the brand's `others` disturbs."""
    if not test.treated.keys() <= set(panel.markets):
        raise UnmeasurableError("unknown_market")
    is_treated = np.isin(panel.markets, list(test.treated))
    days = panel.first_day + np.arange(len(panel.values))
    during = (days >= test.first_day) & (days <= test.last_day)
    if test.first_day > days[-1]:
        raise UnmeasurableError("not_started")

    disturbed = _on_air(panel, others, CARRYOVER_DAYS)
    before = (days < test.first_day) & (days >= test.first_day - LOOK_BACK_DAYS)
    before &= ~disturbed[:, is_treated].any(axis=1)
    pre_rows, test_rows = _usable_rows(panel, before, during, is_treated)

    in_other_test = np.asarray(_on_air(panel, others, 0)[during].any(axis=0))
    wanted = np.isin(panel.markets, test.named_controls) if test.named_controls else ~is_treated
    faults = _faults(panel, pre_rows, test_rows, in_other_test | disturbed[pre_rows].any(axis=0))
    if not (wanted & (faults == "")).any():
        # Earlier tests touched every candidate, so give up their days and not their markets.
        before &= ~disturbed[:, wanted & ~in_other_test].any(axis=1)
        pre_rows, test_rows = _usable_rows(panel, before, during, is_treated)
        in_other_test |= disturbed[pre_rows].any(axis=0)
        faults = _faults(panel, pre_rows, test_rows, in_other_test)
    is_untreated = ~is_treated & (faults == "")
    if not (wanted & is_untreated).any():
        raise UnmeasurableError("no_controls")

    method, is_control = _choose(panel, test, wanted & is_untreated, profiles, control_count)
    pre_rows, test_rows = _usable_rows(
        panel, np.isin(days, days[pre_rows]), during, is_treated, is_control
    )
    return Design(
        method,
        pre_rows,
        test_rows,
        np.flatnonzero(is_treated),
        np.flatnonzero(is_control),
        np.flatnonzero(is_untreated),
        {panel.markets[i]: str(faults[i]) for i in np.flatnonzero(wanted & ~is_untreated)},
    )


def _on_air(panel: Panel, tests: Sequence[GeoTest], carryover_days: int) -> Flags:
    columns = {market: column for column, market in enumerate(panel.markets)}
    flags = np.zeros(panel.values.shape, dtype=bool)
    for test in tests:
        for market, (first, last) in test.treated.items():
            if market in columns:
                start, end = first - panel.first_day, last + carryover_days + 1 - panel.first_day
                flags[max(start, 0) : max(end, 0), columns[market]] = True
    return flags


def _usable_rows(panel: Panel, before: Flags, during: Flags, *groups: Flags) -> tuple[Ints, Ints]:
    known = np.all(
        [~np.isnan(fill_gaps(panel.values[:, group])).any(axis=1) for group in groups], axis=0
    )
    pre_rows = np.flatnonzero(before & known)[-LONGEST_PRE_DAYS:]
    test_rows = np.flatnonzero(during & known)
    if len(pre_rows) < SHORTEST_PRE_DAYS:
        raise UnmeasurableError("short_pre_period" if len(pre_rows) else "no_pre_period")
    if not len(test_rows):
        raise UnmeasurableError("no_outcomes")
    return pre_rows, test_rows


def _faults(panel: Panel, pre_rows: Ints, test_rows: Ints, in_other_test: Flags) -> np.ndarray:
    """Return why each market cannot be a control, or an empty string."""
    gaps = np.maximum(
        *(np.isnan(panel.values[rows]).mean(axis=0) for rows in (pre_rows, test_rows))
    )
    return np.select(
        [in_other_test, gaps > MOST_FILLED_SHARE, np.nansum(panel.values[pre_rows], axis=0) <= 0],
        ["in_other_test", "missing_days", "no_baseline"],
        "",
    )


def _choose(
    panel: Panel, test: GeoTest, eligible: Flags, profiles: Profiles, count: int
) -> tuple[str, Flags]:
    if test.named_controls:
        return "named", eligible
    names = {panel.markets[column] for column in np.flatnonzero(eligible)}
    closest = [
        list(islice((name for name, _ in profiles.nearest(market) if name in names), count))
        for market in test.treated
    ]
    if not all(closest):
        return "weighted_mix", eligible
    return "demographics", np.isin(panel.markets, np.concatenate(closest))
