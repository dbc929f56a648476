"""Forecasts a batch of windows on all cores."""

import math
from functools import cache

import numpy as np
from scipy.special import ndtri, stdtrit

from afterspot.errors import InputError
from afterspot.impact.exact.compiled import Floats, Integers, kernel
from afterspot.impact.exact.mixture import Interval, summarise
from afterspot.impact.exact.posterior import (
    NOISE_PRIOR_WITH_CONTROLS,
    NOISE_PRIOR_WITHOUT_CONTROLS,
    NOISE_VARIANCE,
    PROBABILITY,
    SHORT_PRE_BINS,
    STEP_VARIANCE,
    STEP_VARIANCE_PRIOR,
    WEIGHTS,
    PrePeriod,
    fit_posterior,
)
from afterspot.impact.windows import Forecast, Windows
from afterspot.parallel import map_tasks

MAX_CONTROLS = 15
MIN_PRE_BINS = 8  # With fewer, the noise variance is too uncertain for the shortcuts taken here.
FULL_SUM_CONTROLS = 7
WINDOWS_PER_TASK = 128


def forecast_exact(
    windows: Windows, interval_level: float, full_sum_controls: int = FULL_SUM_CONTROLS
) -> Forecast:
    """Sum over every set of up to `full_sum_controls` controls, and search among more."""
    count = len(windows.control_counts)
    bins = np.empty((3, len(windows.response) - count * windows.pre_bins))
    totals = np.empty((4, count))
    if count == 0:
        return Forecast(*bins, *totals)
    if windows.pre_bins < MIN_PRE_BINS:
        raise ValueError(f"A pre-period needs at least {MIN_PRE_BINS} bins.")
    if windows.control_counts.max() > MAX_CONTROLS:
        raise InputError(
            f"A window has {windows.control_counts.max()} controls, and the exact engine takes at "
            f"most {MAX_CONTROLS}. Lower the limit on controls."
        )

    # One type for each argument, so that the kernel is compiled once.
    offsets, control_counts, response, controls = (
        _read_only(windows.offsets, np.int64),
        _read_only(windows.control_counts, np.int64),
        _read_only(windows.response, np.float64),
        _read_only(windows.controls, np.float64),
    )
    pre_period = _pre_period(windows.pre_bins)
    intervals = (
        _interval(interval_level, NOISE_PRIOR_WITHOUT_CONTROLS[0], windows.pre_bins),
        _interval(interval_level, NOISE_PRIOR_WITH_CONTROLS[0], windows.pre_bins),
    )
    map_tasks(
        lambda first: _forecast_windows(
            (first, min(first + WINDOWS_PER_TASK, count)),
            (offsets, control_counts, response, controls),
            pre_period,
            full_sum_controls + 1,
            intervals,
            bins,
            totals,
        ),
        range(0, count, WINDOWS_PER_TASK),
    )
    forecast = Forecast(*bins, *totals)
    unusable = np.flatnonzero(~(forecast.total_sd > 0))
    if len(unusable):
        raise ValueError(f"Window {unusable[0]} has a missing value or a flat pre-period.")
    return forecast


def _read_only(values: np.ndarray, dtype: type) -> np.ndarray:
    view: np.ndarray = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def _interval(level: float, noise_shape: float, pre_bins: int) -> Interval:
    tail = (1 - level) / 2
    # The level's mean takes one of the pre-period's degrees of freedom.
    freedom = 2 * noise_shape + pre_bins - 1
    if pre_bins > SHORT_PRE_BINS:
        freedom += 2 * STEP_VARIANCE_PRIOR[0]
    normal_bound = -float(ndtri(tail))
    student_bound = -float(stdtrit(freedom, tail)) * math.sqrt(1 - 2 / freedom)
    return Interval(tail, normal_bound, student_bound - normal_bound)


@cache
def _pre_period(pre_bins: int) -> PrePeriod:
    frequencies = np.pi * np.arange(pre_bins) / pre_bins
    waves = np.cos(np.outer(np.arange(pre_bins) + 0.5, frequencies))
    return PrePeriod(
        waves=waves / np.linalg.norm(waves, axis=0),
        wave_variances=np.append(0.0, 0.25 / np.sin(frequencies[1:] / 2) ** 2),
    )


@kernel
def _standardise(values: Floats, pre_bins: int, standardised: Floats) -> float:
    """Fill `standardised` by the pre-period's mean and sd, and return that sd."""
    total, squares = 0.0, 0.0
    for row in range(pre_bins):
        total += values[row]
    mean = total / pre_bins
    for row in range(pre_bins):
        squares += (values[row] - mean) ** 2
    sd = math.sqrt(squares / (pre_bins - 1))
    for row in range(len(values)):
        standardised[row] = (values[row] - mean) / sd
    return sd


@kernel
def _predict(
    mixture: Floats,
    terms: Floats,
    walk_steps: float,
    interval: Interval,
    means: Floats,
    variances: Floats,
) -> tuple[float, float, float, float]:
    """Summarise the response summed over some bins; `means` and `variances` are work space.

    `terms` holds the sum of each control and then the number of bins. `walk_steps` is the variance
    of the same sum of a walk with unit steps.
    """
    bins = terms[-1]
    for index in range(len(means)):
        means[index] = 0.0
        variances[index] = (
            walk_steps * mixture[STEP_VARIANCE, index] + bins * mixture[NOISE_VARIANCE, index]
        )
    packed = WEIGHTS + len(terms)
    for first in range(len(terms)):
        term = terms[first]
        for index in range(len(means)):
            means[index] += term * mixture[WEIGHTS + first, index]
        for second in range(first + 1):
            product = term * terms[second]
            for index in range(len(means)):
                variances[index] += product * mixture[packed, index]
            packed += 1
    return summarise(mixture[PROBABILITY], means, variances, interval)


@kernel
def _forecast_windows(
    span: tuple[int, int],
    batch: tuple[Integers, Integers, Floats, Floats],
    pre_period: PrePeriod,
    full_sum_columns: int,
    intervals: tuple[Interval, Interval],
    bins: Floats,
    totals: Floats,
) -> None:
    """Fill the columns of `bins` and `totals` that belong to the windows in `span`."""
    offsets, control_counts, response, control_values = batch
    pre_bins = len(pre_period.waves)
    for window in range(span[0], span[1]):
        start, stop, controls = offsets[window], offsets[window + 1], control_counts[window]
        series = np.empty((controls + 1, stop - start), np.float64)
        for column in range(controls + 1):
            values = (
                control_values[start:stop, column] if column < controls else response[start:stop]
            )
            unit = _standardise(values, pre_bins, series[column])
        # The level's prior is centred on the first response, so measure from there.
        origin = response[start]
        for row in range(pre_bins):
            series[controls, row] = (response[start + row] - origin) / unit
        mixture = fit_posterior(series, pre_period, full_sum_columns)
        interval = intervals[min(controls, 1)]

        means = np.empty(mixture.shape[1], np.float64)
        variances = np.empty(len(means), np.float64)
        terms, summed_terms = np.empty(controls + 1, np.float64), np.zeros(controls + 1, np.float64)
        post_bins = stop - start - pre_bins
        for step in range(post_bins):
            for column in range(controls + 1):
                terms[column] = series[column, pre_bins + step] if column < controls else 1.0
                summed_terms[column] += terms[column]
            mean, _, lower, upper = _predict(mixture, terms, step + 1.0, interval, means, variances)
            row = start - window * pre_bins + step
            bins[0, row] = origin + unit * mean
            bins[1, row] = origin + unit * lower
            bins[2, row] = origin + unit * upper

        walk_steps = post_bins * (post_bins + 1.0) * (2 * post_bins + 1.0) / 6
        mean, sd, lower, upper = _predict(
            mixture, summed_terms, walk_steps, interval, means, variances
        )
        totals[0, window] = post_bins * origin + unit * mean
        totals[1, window] = unit * sd
        totals[2, window] = post_bins * origin + unit * lower
        totals[3, window] = post_bins * origin + unit * upper
