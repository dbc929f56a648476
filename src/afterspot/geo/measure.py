"""A test's lift."""

from dataclasses import dataclass

import numpy as np

from afterspot.geo.counterfactual import fit_counterfactual
from afterspot.geo.design import SHORTEST_PRE_DAYS, Design, UnmeasurableError
from afterspot.geo.panel import Floats, Ints, Panel, fill_gaps


@dataclass(frozen=True)
class Measurement:
    """The series run over the design's pre-period and test days. `weights` are the controls'."""

    days: Ints
    actual: Floats
    counterfactual: Floats
    control_total: Floats
    untreated_total: Floats
    weights: Floats
    lift: float
    lift_lower: float
    lift_upper: float


def measure(panel: Panel, design: Design, level: float) -> Measurement:
    rows = np.concatenate([design.pre_rows, design.test_rows])
    pre_count = len(design.pre_rows)
    treated, controls = (
        fill_gaps(panel.values[:, group])[rows] for group in (design.treated, design.controls)
    )
    actual = treated.sum(axis=1)
    if actual[:pre_count].sum() <= 0 or (controls[:pre_count].sum(axis=0) <= 0).any():
        raise UnmeasurableError("no_baseline")
    others = panel.values[np.ix_(rows, np.setdiff1d(design.untreated, design.controls))]
    # A sum with any gap is NaN, so this keeps only complete markets.
    others = others[:, (others[:pre_count].sum(axis=0) > 0) & ~np.isnan(others.sum(axis=0))]
    untreated = np.hstack([controls, others])
    # A day on which no market traded would pass for one that the controls predicted exactly.
    is_open = treated.any(axis=1) | untreated.any(axis=1)
    open_pre_count = int(is_open[:pre_count].sum())
    if open_pre_count < SHORTEST_PRE_DAYS:
        raise UnmeasurableError("short_pre_period")
    if not is_open[pre_count:].any():
        raise UnmeasurableError("no_outcomes")
    fit = fit_counterfactual(
        rows[is_open],
        open_pre_count,
        treated[is_open],
        controls[is_open],
        untreated[is_open],
        level,
    )
    counterfactual = np.zeros(len(rows))
    counterfactual[is_open] = fit.daily
    total = actual[pre_count:].sum()
    return Measurement(
        days=panel.first_day + rows,
        actual=actual,
        counterfactual=counterfactual,
        control_total=controls.sum(axis=1),
        untreated_total=untreated.sum(axis=1),
        weights=fit.weights,
        lift=total - counterfactual[pre_count:].sum(),
        lift_lower=total - fit.total_upper,
        lift_upper=total - fit.total_lower,
    )
