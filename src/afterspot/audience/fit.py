"""Fits every candidate curve to one group of breaks, and tests each."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from afterspot.audience.curves import (
    SPAN_COUNT,
    Curve,
    Family,
    Floats,
    span_of,
)
from afterspot.audience.likelihood import Counts, Maximum, maximise

NO_FACTORS = np.zeros(SPAN_COUNT)
# Prior standard deviations of the flexible curve's log factors. The evidence picks one.
FLEXIBILITIES = (0.35, 0.8)
# A station's or program's prior is centred on the wider fit, with this share of the usual spread.
GROUP_SPREAD = 0.5
TIMING_PARAMETERS = ("cue_s", "return_peak_s", "return_end_s")


@dataclass(frozen=True)
class Candidate:
    family: str
    is_flexible: bool
    curve: Curve
    cost: float
    deviance: float
    chi_square: float | None
    degrees_of_freedom: float | None
    p_value: float | None


@dataclass(frozen=True)
class Fit:
    """`doubt` is the covariance of one break's log factors about the best curve.

    The last candidate is the flexible curve on the best family, and is the one applied. A fit is
    used unless the wider group's curve, which comes free, has the higher evidence.
    """

    candidates: list[Candidate]
    dispersion: float
    clustering: float
    doubt: Floats
    is_used: bool

    @property
    def best(self) -> Candidate:
        return self.candidates[-1]


def fit_curves(
    counts: Counts, families: dict[str, Family], covariance: Floats, wider: Fit | None = None
) -> Fit:
    """Fit each family, then a flexible curve on the best, with log factors of that `covariance`."""
    centres = {c.family: c.curve.steps for c in wider.candidates} if wider else {}
    # A first pass finds how much pods differ. Within a wider fit, its best family will do for that.
    first = {
        name: _fit_family(counts, families[name], centres.get(name), 1)
        for name in ([wider.best.family] if wider else families)
    }
    starts = centres | {name: found.point for name, found in first.items()}
    leader = min(first, key=lambda name: first[name].cost)
    rough = first[leader]
    usual = Curve(families[leader], rough.point, NO_FACTORS).usual_rate()
    counts, strength_spread = counts.with_pod_effects(rough.total, rough.total - 60 * usual)
    dispersion = counts.dispersion(rough.total)
    maxima = {
        name: _fit_family(counts, family, centres.get(name), dispersion, starts[name])
        for name, family in families.items()
    }
    base = min(maxima, key=lambda name: maxima[name].cost)
    inherits = wider is not None and wider.best.family == base
    factors = wider.best.curve.log_factors if wider and inherits else NO_FACTORS
    covariance = covariance * (GROUP_SPREAD**2 if inherits else 1)
    rigid = maxima[base]
    by_span = _totals_by_span(counts, Curve(families[base], rigid.point, NO_FACTORS))
    flexible = _fit_factors(counts, by_span, factors, covariance, dispersion)

    candidates = [
        Candidate(
            name,
            False,
            Curve(families[name], found.point, NO_FACTORS),
            found.cost,
            found.deviance,
            *chi_square_test(counts, found.total, found.free_parameters, dispersion),
        )
        for name, found in maxima.items()
    ]
    free = rigid.free_parameters + flexible.free_parameters
    candidates.append(
        Candidate(
            base,
            True,
            Curve(families[base], rigid.point, flexible.point),
            flexible.cost + rigid.cost - rigid.deviance / dispersion,
            flexible.deviance,
            *chi_square_test(counts, flexible.total, free, dispersion),
        )
    )
    quiet = (counts.minute_start < -120) | (counts.minute_start > counts.length + 60)
    clustering = counts.dispersion(flexible.total, np.flatnonzero(quiet))
    # The evidence picks the stiffest prior when the minutes cannot show the shape at all, so the
    # doubt starts from the loosest.
    prior = covariance * (max(FLEXIBILITIES) / (GROUP_SPREAD if inherits else 1)) ** 2
    doubt = _doubt(counts, by_span, flexible, prior, clustering)
    # A stronger break raises the spans that stand above the usual rate, and leaves the others.
    rates = Curve(families[base], rigid.point, flexible.point).span_rates()
    strength = strength_spread * np.clip(1 - usual / rates, 0, 1)
    doubt += np.outer(strength, strength)
    is_used = wider is None or candidates[-1].cost < (
        counts.deviance(_totals_by_span(counts, wider.best.curve).sum(axis=1)) / dispersion
    )
    return Fit(candidates, dispersion, clustering, doubt, is_used)


def _fit_family(
    counts: Counts,
    family: Family,
    centre: Floats | None,
    dispersion: float,
    start: Floats | None = None,
) -> Maximum:
    size = len(family.parameters)
    time, length, edges = counts.edges

    def totals(steps: Floats) -> Floats:
        before, after = family.running_total(family.values(steps), time, length)[edges]
        return np.asarray(after - before)

    def slopes(steps: Floats, total: Floats) -> Floats:
        nudged = [totals(steps + nudge) - total for nudge in 1e-3 * np.eye(size)]
        return np.reshape(nudged, (size, len(total))).T / 1e-3

    if centre is None:
        prior: tuple[Floats, Floats] = np.zeros(size), np.eye(size)
        # The likelihood can have several peaks in the timing.
        timing = np.isin(list(family.parameters), TIMING_PARAMETERS)
        starts = [shift * timing for shift in (0.0, -1.0, 1.5)]
    else:
        prior, starts = (centre, np.eye(size) / GROUP_SPREAD**2), [centre]
    maxima = [
        maximise(counts, totals, slopes, prior, point, dispersion)
        for point in (starts if start is None else [start])
    ]
    return min(maxima, key=lambda found: found.cost)


def _totals_by_span(counts: Counts, curve: Curve) -> Floats:
    """Split each minute's total among the spans that it covers."""
    rows = len(counts.pod)
    spans = span_of(counts.minute_start[:, None] + np.arange(60), counts.length[:, None])
    cells = np.arange(rows)[:, None] * SPAN_COUNT + spans
    rates = curve.rates(counts.minute_start, counts.length)
    totals = np.bincount(cells.ravel(), rates.ravel(), rows * SPAN_COUNT)
    return totals.astype(float).reshape(rows, SPAN_COUNT)


def _fit_factors(
    counts: Counts, by_span: Floats, centre: Floats, covariance: Floats, dispersion: float
) -> Maximum:
    precision = np.linalg.inv(covariance)
    point, found = centre, []
    for flexibility in FLEXIBILITIES:
        maximum = maximise(
            counts,
            lambda factors: by_span @ np.exp(factors),
            lambda factors, _: by_span * np.exp(factors),
            (centre, precision / flexibility**2),
            point,
            dispersion,
        )
        point = maximum.point
        found.append(maximum)
    return min(found, key=lambda maximum: maximum.cost)


def _doubt(
    counts: Counts, by_span: Floats, flexible: Maximum, prior: Floats, clustering: float
) -> Floats:
    """What the minutes leave unknown of the mean curve, plus how much breaks differ from it."""
    dispersion = counts.dispersion(flexible.total)
    _, design = counts.standardised(flexible.total, by_span * np.exp(flexible.point))
    precision = design.T @ counts.unshared(design) / dispersion + np.linalg.inv(prior)
    mean, variance = counts.moments(flexible.total)
    wander = max(dispersion - clustering, 0) * variance.sum() / ((mean**2).sum() + 1)
    return np.asarray(np.linalg.inv(precision) + min(wander, 1) * prior / prior.max())


def chi_square_test(
    counts: Counts, total: Floats, free_parameters: float, dispersion: float
) -> tuple[float | None, float | None, float | None]:
    """Pearson's test on minutes pooled by their place in the break, in steps of ten seconds."""
    middle = counts.minute_start + 30
    from_end = middle > counts.length / 2
    _, cell = np.unique(
        (middle - from_end * counts.length) // 10 * 2 + from_end, return_inverse=True
    )
    mean, _ = counts.moments(total)
    surprise, variance = counts.surprises(total)
    large = (np.bincount(cell, mean) >= 5) & (np.bincount(cell, variance) > 0)
    freedom = float(large.sum() - free_parameters)
    if freedom < 1:
        return None, None, None
    gaps = np.bincount(cell, surprise)[large]
    statistic = float((gaps**2 / np.bincount(cell, variance)[large]).sum() / dispersion)
    return statistic, freedom, float(chdtrc(freedom, statistic))
