"""Forecasts a batch of windows on all cores."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np
from scipy.special import gammaincinv

from afterspot.errors import InputError
from afterspot.impact.exact.compiled import Floats, Integers, kernel
from afterspot.impact.exact.mixture import summarise
from afterspot.impact.exact.posterior import (
    NOISE_PRIOR_WITHOUT_CONTROLS,
    STEP_VARIANCE_PRIOR,
    Posterior,
    PrePeriod,
    fit_posterior,
)
from afterspot.impact.windows import Forecast, Windows
from afterspot.parallel import map_tasks

MAX_CONTROLS = 15
FULL_SUM_CONTROLS = 7
WINDOWS_PER_TASK = 128
NOISE_NODES = 64


def forecast_exact(
    windows: Windows, interval_level: float, full_sum_controls: int = FULL_SUM_CONTROLS
) -> Forecast:
    """Sum over every set of up to `full_sum_controls` controls, and search among more."""
    count = len(windows.control_counts)
    bins = np.empty((3, len(windows.response) - count * windows.pre_bins))
    totals = np.empty((4, count))
    if count == 0:
        return Forecast(*bins, *totals)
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
    tail = (1 - interval_level) / 2
    interval = (tail, -NormalDist().inv_cdf(tail))
    map_tasks(
        lambda first: _forecast_windows(
            (first, min(first + WINDOWS_PER_TASK, count)),
            (offsets, control_counts, response, controls),
            pre_period,
            full_sum_controls + 1,
            interval,
            bins,
            totals,
        ),
        range(0, count, WINDOWS_PER_TASK),
    )
    unusable = np.flatnonzero(~np.isfinite(totals).all(axis=0))
    if len(unusable):
        raise ValueError(f"Window {unusable[0]} has a missing value or a flat pre-period.")
    return Forecast(*bins, *totals)


def _read_only(values: np.ndarray, dtype: type) -> np.ndarray:
    view: np.ndarray = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


@cache
def _pre_period(pre_bins: int) -> PrePeriod:
    frequencies = np.pi * np.arange(pre_bins) / pre_bins
    waves = np.cos(np.outer(np.arange(pre_bins) + 0.5, frequencies))
    # The level's mean takes one of the pre-period's degrees of freedom.
    shape = NOISE_PRIOR_WITHOUT_CONTROLS[0] + (pre_bins - 1) / 2
    return PrePeriod(
        waves=waves / np.linalg.norm(waves, axis=0),
        wave_variances=np.append(0.0, 0.25 / np.sin(frequencies[1:] / 2) ** 2),
        noise_nodes=shape / gammaincinv(shape, (np.arange(NOISE_NODES) + 0.5) / NOISE_NODES),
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
    posterior: Posterior,
    terms: Floats,
    walk_steps: float,
    interval: tuple[float, float],
    means: Floats,
    variances: Floats,
) -> tuple[float, float, float, float]:
    """Summarise the response summed over some bins; `means` and `variances` are work space.

    `terms` holds the sum of each control and then the number of bins. `walk_steps` is the variance
    of the same sum of a walk with unit steps.
    """
    weight_means, weight_covariances = posterior.weight_means, posterior.weight_covariances
    bins, walk = terms[-1], walk_steps * posterior.step_variance
    noise_multiple = bins * (1 + bins * posterior.last_level_variance)
    for index in range(len(means)):
        means[index] = bins * posterior.carried[-1]
        variances[index] = walk + noise_multiple * posterior.noise_variances[index]
    packed = 0
    for first in range(len(terms)):
        term = terms[first]
        for index in range(len(means)):
            means[index] += term * weight_means[first, index]
        for second in range(first + 1):
            product = term * terms[second]
            for index in range(len(means)):
                variances[index] += product * weight_covariances[packed, index]
            packed += 1

    variance = 0.0
    for index in range(len(means)):
        variance += posterior.probabilities[index] * variances[index]
    walk_share = walk / variance
    scale_kurtosis = 3 * (
        posterior.noise_dispersion * (1 - walk_share) ** 2
        + walk_share**2 / (STEP_VARIANCE_PRIOR[0] - 2)
    )
    tail, normal_bound = interval
    return summarise(posterior.probabilities, means, variances, scale_kurtosis, tail, normal_bound)


@kernel
def _forecast_windows(
    span: tuple[int, int],
    batch: tuple[Integers, Integers, Floats, Floats],
    pre_period: PrePeriod,
    full_sum_columns: int,
    interval: tuple[float, float],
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
        posterior = fit_posterior(series, pre_period, full_sum_columns)

        means = np.empty(len(posterior.probabilities), np.float64)
        variances = np.empty(len(means), np.float64)
        terms, summed_terms = np.empty(controls + 1, np.float64), np.zeros(controls + 1, np.float64)
        post_bins = stop - start - pre_bins
        for step in range(post_bins):
            for column in range(controls + 1):
                value = series[column, pre_bins + step] - posterior.carried[column]
                terms[column] = value if column < controls else 1.0
                summed_terms[column] += terms[column]
            mean, _, lower, upper = _predict(
                posterior, terms, step + 1.0, interval, means, variances
            )
            row = start - window * pre_bins + step
            bins[0, row] = origin + unit * mean
            bins[1, row] = origin + unit * lower
            bins[2, row] = origin + unit * upper

        walk_steps = post_bins * (post_bins + 1.0) * (2 * post_bins + 1.0) / 6
        mean, sd, lower, upper = _predict(
            posterior, summed_terms, walk_steps, interval, means, variances
        )
        totals[0, window] = post_bins * origin + unit * mean
        totals[1, window] = unit * sd
        totals[2, window] = post_bins * origin + unit * lower
        totals[3, window] = post_bins * origin + unit * upper
