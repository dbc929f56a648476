"""Turns the minutes of breaks into seconds, with the variance of each."""

from dataclasses import dataclass

import numpy as np

from afterspot.audience.curves import Curve, Floats, Ints, span_of
from afterspot.audience.presence import PATTERN_COUNT, change_weights, presence, running_sum

# A neighbouring pod's curve is flat, and so ignored, this far from it.
NEIGHBOUR_REACH_S = 120


@dataclass(frozen=True)
class UsedCurve:
    """`draws` holds plausible factors by which one break's rates differ from the curve."""

    curve: Curve
    draws: Floats
    clustering: float


@dataclass(frozen=True)
class PodCurves:
    """One process's curves, and the number of the one that each pod uses."""

    curves: list[UsedCurve]
    choice: Ints


@dataclass(frozen=True)
class Pods:
    """Runs of back-to-back breaks, sorted by station and time."""

    station: Ints
    start_s: Ints
    end_s: Ints
    departure: PodCurves
    arrival: PodCurves


@dataclass(frozen=True)
class Minutes:
    """Minutes of breaks. The break covers instants `first` to `last` of each.

    `weights` and `squares` sum the viewers' weights and squared weights by pattern.
    """

    pod: Ints
    start_s: Ints
    first: Ints
    last: Ints
    opening: Floats
    weights: Floats
    squares: Floats


@dataclass(frozen=True)
class Seconds:
    """By minute and instant; `missed` is by minute and pattern. `doubt` is the curves' variance."""

    audience: Floats
    variance: Floats
    doubt: Floats
    least: Floats
    most: Floats
    missed: Floats
    clustering: Floats


def convert(minutes: Minutes, pods: Pods) -> Seconds:
    """Return the expected audience at each instant of each minute."""
    leaving, arriving = change_weights(
        _rates(minutes, pods, pods.departure), _rates(minutes, pods, pods.arrival)
    )
    stayers = np.maximum(minutes.opening - minutes.weights[:, 1::2].sum(axis=1), 0)
    audience = np.repeat(stayers[:, None], 60, axis=1)
    variance = np.zeros_like(audience)
    missed = np.zeros((len(stayers), PATTERN_COUNT))
    for pattern in range(PATTERN_COUNT):
        rows = np.flatnonzero(minutes.weights[:, pattern])
        present, missed[rows, pattern] = presence(
            pattern, leaving[rows], arriving[rows], minutes.first[rows], minutes.last[rows]
        )
        audience[rows] += minutes.weights[rows, pattern, None] * present
        variance[rows] += minutes.squares[rows, pattern, None] * present * (1 - present)

    doubt = minutes.weights[:, 1, None] ** 2 * _doubt(minutes, pods, pods.departure, leaving)
    doubt += minutes.weights[:, 0, None] ** 2 * _doubt(minutes, pods, pods.arrival, arriving)
    by_curve = np.array([used.clustering for used in pods.departure.curves])
    clustering = by_curve[pods.departure.choice[minutes.pod]]
    most = stayers + minutes.weights.sum(axis=1)
    variance = variance * clustering[:, None] + doubt
    return Seconds(audience, variance, doubt, stayers, most, missed, clustering)


def _rates(minutes: Minutes, pods: Pods, process: PodCurves) -> Floats:
    """Where two pods are close, each second follows the one that moves more viewers."""
    rates = np.zeros((len(minutes.pod), 60))
    for shift in (0, -1, 1):
        pod = np.clip(minutes.pod + shift, 0, len(pods.station) - 1)
        since_start = (minutes.start_s - pods.start_s[pod]).astype(float)
        length = (pods.end_s - pods.start_s)[pod].astype(float)
        near = (pod == minutes.pod + shift) & (pods.station[pod] == pods.station[minutes.pod])
        near &= (since_start > -60 - NEIGHBOUR_REACH_S) & (since_start < length + NEIGHBOUR_REACH_S)
        for number in np.unique(process.choice[pod[near]]):
            rows = np.flatnonzero(near & (process.choice[pod] == number))
            own = process.curves[number].curve.rates(since_start[rows], length[rows])
            rates[rows] = np.maximum(rates[rows], own)
    return rates


def _doubt(minutes: Minutes, pods: Pods, process: PodCurves, weights: Floats) -> Floats:
    """Return the variance, over the curve's draws, of the share of changes made by each instant."""
    time = (minutes.start_s - pods.start_s[minutes.pod])[:, None] + np.arange(60.0)
    spans = span_of(time, (pods.end_s - pods.start_s)[minutes.pod, None].astype(float))
    draws = np.stack([used.draws for used in process.curves], axis=1)
    spans += process.choice[minutes.pod, None] * draws.shape[2]

    def share(drawn: Floats) -> Floats:
        sums = running_sum(drawn)
        return sums[:, :60] / sums[:, 60:]

    expected = share(weights)
    squares = sum((share(weights * draw.ravel()[spans]) - expected) ** 2 for draw in draws)
    return np.asarray(squares / len(draws))
