"""The shapes of departures and arrivals around a break.

Time is in seconds from the break's start. A shape is given by its running total: the cumulative
hazard for departures, and minutes' worth of usual arrivals for arrivals.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Values = Mapping[str, float]
Process = Literal["departure", "arrival"]


@dataclass(frozen=True)
class Parameter:
    """A parameter with a wide normal prior, which decides only what the data cannot."""

    typical: float
    spread: float
    scale: Literal["plain", "log", "logit"] = "log"

    def value(self, step: float) -> float:
        """Return the value `step` prior standard deviations from the typical one."""
        shift = self.spread * min(max(float(step), -6), 6)
        if self.scale == "plain":
            return self.typical + shift
        if self.scale == "log":
            return float(self.typical * np.exp(shift))
        return float(special.expit(special.logit(self.typical) + shift))


@dataclass(frozen=True)
class Family:
    parameters: dict[str, Parameter]
    running_total: Callable[[Values, Floats, Floats], Floats]

    def values(self, steps: Floats) -> dict[str, float]:
        pairs = zip(self.parameters.items(), steps, strict=True)
        return {name: parameter.value(step) for (name, parameter), step in pairs}


def _beta(values: Values, since_cue: Floats, span: Floats) -> Floats:
    return np.asarray(special.betainc(values["shape"], values["shape_b"], since_cue / span))


def _burst(values: Values, since_cue: Floats, span: Floats) -> Floats:
    """A beta curve that lasts a set time, however long the break is."""
    return _beta(values, np.minimum(since_cue / values["burst_s"], 1), np.ones(1))


def _gamma(values: Values, since_cue: Floats, span: Floats) -> Floats:
    return np.asarray(special.gammainc(values["shape"], since_cue / values["scale_s"]))


def _exponential(values: Values, since_cue: Floats, span: Floats) -> Floats:
    return -np.expm1(-since_cue / values["scale_s"])


def _hazard(share_per_minute: float) -> float:
    return float(-np.log1p(-share_per_minute) / 60)


def _departures(
    decay: Callable[[Values, Floats, Floats], Floats], values: Values, time: Floats, length: Floats
) -> Floats:
    cue = values["cue_s"]
    span = np.maximum(length + cue, 1)
    since_cue = np.clip(time + cue, 0, span)
    usual = _hazard(values["p1"])
    total = usual * time + (_hazard(values["p_break"]) - usual) * since_cue
    total -= np.log1p(-values["leaving_share"] * decay(values, since_cue, span))
    if "p2" in values:
        total += (_hazard(values["p2"]) - usual) * np.clip(time + cue, -values["exit_song_s"], 0)
        total += (_hazard(values["p3"]) - usual) * np.clip(time + cue - span, 0, 60)
    return np.asarray(total)


def _uniform(values: Values, time: Floats, length: Floats) -> Floats:
    return time / 60


def _peak(values: Values, since_end: Floats) -> Floats:
    past_peak = since_end - values["return_peak_s"]
    rise, fall = values["return_rise_s"], values["return_fall_s"]
    returned = rise * np.exp(np.minimum(past_peak, 0) / rise)
    returned -= fall * np.expm1(-np.maximum(past_peak, 0) / fall)
    return np.asarray(returned / (rise + fall))


def _wave(values: Values, since_end: Floats) -> Floats:
    width = values["return_width_s"]
    place = np.clip((since_end - values["return_end_s"]) / width + 1, 0, 1)
    return np.asarray(special.betainc(values["shape"], values["shape_b"], place))


def _returns(
    returned: Callable[[Values, Floats], Floats], values: Values, time: Floats, length: Floats
) -> Floats:
    """A ramp through the break, a new level after it, and those who come back near its end."""
    inside = np.clip(time, 0, length)
    slope = (values["closing_level"] - values["opening_level"]) / length
    steady = np.minimum(time, 0) + values["later_level"] * np.maximum(time - length, 0)
    steady += inside * (values["opening_level"] + slope * inside / 2)
    return np.asarray(steady / 60 + values["return_size"] * returned(values, time - length))


def families(process: Process, break_type: str) -> dict[str, Family]:
    """Return the candidate shapes. A break of unknown type may have an exit song."""
    if process == "arrival":
        returns = {
            "opening_level": Parameter(1, 0.7),
            "closing_level": Parameter(1, 0.7),
            "later_level": Parameter(1, 0.7),
            "return_size": Parameter(1, 2),
        }
        peak = {
            "return_peak_s": Parameter(0, 20, "plain"),
            "return_rise_s": Parameter(15, 0.8),
            "return_fall_s": Parameter(15, 0.8),
        }
        wave = {
            "return_end_s": Parameter(20, 25, "plain"),
            "return_width_s": Parameter(80, 0.6),
            "shape": Parameter(1.8, 0.5),
            "shape_b": Parameter(1.8, 0.5),
        }
        return {
            "uniform": Family({}, _uniform),
            "return_peak": Family(returns | peak, partial(_returns, _peak)),
            "return_wave": Family(returns | wave, partial(_returns, _wave)),
        }
    shared = {
        "cue_s": Parameter(0 if break_type == "between_shows" else 10, 8, "plain"),
        "leaving_share": Parameter(0.15, 1.5, "logit"),
        "p1": Parameter(0.02, 1.5, "logit"),
        "p_break": Parameter(0.02, 1.5, "logit"),
    }
    if break_type != "in_show":
        shared |= {
            "exit_song_s": Parameter(60, 0.4),
            "p2": Parameter(0.04, 1.5, "logit"),
            "p3": Parameter(0.03, 1.5, "logit"),
        }
    shape, scale = Parameter(1.2, 0.5), Parameter(40, 1)
    decays = {
        "beta": (_beta, {"shape": shape, "shape_b": Parameter(4, 1)}),
        "gamma": (_gamma, {"shape": shape, "scale_s": scale}),
        "exponential": (_exponential, {"scale_s": scale}),
        "burst": (
            _burst,
            {"shape": shape, "shape_b": Parameter(1.8, 0.6), "burst_s": Parameter(60, 0.6)},
        ),
    }
    return {
        name: Family(shared | own, partial(_departures, decay))
        for name, (decay, own) in decays.items()
    }


# The flexible curve multiplies a family's rate by a factor in each of these spans of time. They are
# counted from the break's start in its first part, and from its end in the rest.
START_EDGES = np.r_[-120:-30:15, -30:60:5, 60:120:10, 120:301:30]
END_EDGES = np.r_[-60:-40:10, -40:40:5, 40:80:10, 80:141:20]
SPAN_COUNT = len(START_EDGES) + len(END_EDGES) + 2
CORRELATION_S = 15
QUIET_ROOM = 0.1


def span_of(time: Floats, length: Floats) -> Ints:
    from_end = time >= np.maximum(length + END_EDGES[0], length / 2)
    return np.where(
        from_end,
        len(START_EDGES) + 1 + np.searchsorted(END_EDGES, time - length, side="right"),
        np.searchsorted(START_EDGES, time, side="right"),
    )


def factor_covariance(process: Process) -> Floats:
    """Close spans have similar factors, and the program's own rates have little room to move.

    Minute counts cannot show a pattern that repeats every minute. A steady rate away from the
    break is what rules one out.
    """
    time = _span_times(1000)
    if process == "departure":
        distance = np.maximum(-15 - time, (time - 90) / 4)
    else:
        distance = np.maximum(1000 - 70 - time, time - 1000 - 30)
    room = QUIET_ROOM + (1 - QUIET_ROOM) * np.exp(-np.maximum(distance, 0) / 20)
    return np.asarray(np.outer(room, room) * np.exp(-np.abs(time[:, None] - time) / CORRELATION_S))


def _span_times(length: float) -> Floats:
    """Return where each span starts in a long break."""
    return np.r_[START_EDGES[0] - 30, START_EDGES, length + np.r_[END_EDGES[0] - 10, END_EDGES]]


@dataclass(frozen=True)
class Curve:
    """A fitted shape. `log_factors` is zero unless the curve is flexible."""

    family: Family
    steps: Floats
    log_factors: Floats

    def usual_rate(self) -> float:
        """Return the rate per second well before a break."""
        return float(self.rates(np.array([-900.0]), np.array([180.0]))[0, 0])

    def span_rates(self) -> Floats:
        """Return a typical rate for each span."""
        return self.rates(_span_times(400), np.full(SPAN_COUNT, 400.0))[:, 2]

    def rates(self, minute_start: Floats, length: Floats) -> Floats:
        """Return the rate in each of the 60 seconds of each minute."""
        time, length = minute_start[:, None] + np.arange(61.0), length[:, None]
        total = self.family.running_total(self.family.values(self.steps), time, length)
        rates = np.maximum(np.diff(total), 1e-12)
        return np.asarray(rates * np.exp(self.log_factors)[span_of(time[:, :-1], length)])
