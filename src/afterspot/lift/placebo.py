"""The placebo check: move the whole schedule to times when it did not air, and measure it there."""

from dataclasses import dataclass

import numpy as np

from afterspot.lift import curve
from afterspot.lift.model import Model

DAY_S = 86_400
# The same clock time on other days shows a routine mistaken for a response; the rest show noise.
SAME_TIME_DAYS = (1, -1, 2, -2, 3, -3, 5, -5, 7, -7)
SCHEDULES = 24
SCHEDULES_AT_ONCE = 8
# The spread of honest z scores is one. These are its limits, then those of bias as a share of lift.
REVIEW_SPREAD, FAIL_SPREAD = 1.5, 2.5
REVIEW_BIAS, FAIL_BIAS = 0.1, 0.3


@dataclass(frozen=True)
class Placebo:
    lift_per_airing: float
    sd: float
    spread: float  # root mean square of the schedules' z scores
    false_alarms: int  # schedules whose 95% interval leaves out zero
    count: int

    @property
    def widening(self) -> float:
        """By how much to widen the intervals of totals, for spread beyond chance."""
        return float(np.sqrt(max(self.spread**2 - np.sqrt(2 / self.count), 1)))

    def verdict(self, real_lift_per_airing: float) -> str:
        is_biased = abs(self.lift_per_airing) > 3 * self.sd * self.widening
        bias = is_biased * abs(self.lift_per_airing) / max(real_lift_per_airing, 1e-9)
        if self.spread > FAIL_SPREAD or bias > FAIL_BIAS:
            return "fail"
        return "review" if self.spread > REVIEW_SPREAD or bias > REVIEW_BIAS else "pass"


def check_placebo(model: Model) -> Placebo:
    """Measure the moved schedules on the whole traffic, with the real airings still modelled."""
    timeline, system = model.timeline, model.system
    first_s = timeline.padding_bins * timeline.bin_s
    span_s = timeline.whole_bins * timeline.bin_s - 2 * first_s
    offsets_s = [days * DAY_S for days in SAME_TIME_DAYS if abs(days) * DAY_S < span_s / 2]
    rest = SCHEDULES - len(offsets_s)
    offsets_s += list((np.arange(rest) + 0.618) / (rest + 0.3) * span_s)

    shapes = model.shapes(curve.density(model.shares))
    sizes = model.plausible() / model.plausible().mean()
    left = system.weights * model.residuals
    evidence, precision = np.zeros((2, SCHEDULES))
    for start in range(0, SCHEDULES, SCHEDULES_AT_ONCE):
        batch = slice(start, start + SCHEDULES_AT_ONCE)
        starts_s = (
            (timeline.whole_position_s - first_s + offset_s) % span_s + first_s + model.shift_s
            for offset_s in offsets_s[batch]
        )
        columns = np.column_stack([shapes.at(s).series(sizes, len(timeline)) for s in starts_s])
        evidence[batch], precision[batch] = left @ columns, np.diag(system.information(columns))
    precision = np.maximum(precision, 1e-12)
    z_scores = evidence / np.sqrt(precision)
    return Placebo(
        lift_per_airing=evidence.sum() / precision.sum(),
        sd=precision.sum() ** -0.5,
        spread=float(np.sqrt(np.mean(z_scores**2))),
        false_alarms=int((np.abs(z_scores) > 1.96).sum()),
        count=SCHEDULES,
    )
