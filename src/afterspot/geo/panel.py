"""One brand's outcomes by day and market, with quiet days told apart from missing ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from afterspot.trickles import due_on_trickle_days

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

SILENCE_SDS = 4.0
ROWS_TO_JUDGE_SILENCE = 7
MOST_FILLED_SHARE = 0.2


@dataclass(frozen=True)
class Panel:
    """`values` has a row for each day from `first_day` on, and is NaN where data is missing."""

    first_day: int
    markets: tuple[str, ...]
    values: Floats


def make_panel(first_day: int, markets: tuple[str, ...], reported: Floats) -> Panel:
    """Read each NaN of `reported` as zero, unless the market is too busy for that to be chance."""
    absent = np.isnan(reported)
    values = np.where(absent, 0.0, reported)
    totals = np.where(absent.all(axis=1), np.nan, values.sum(axis=1))
    is_trickle = (due_on_trickle_days(totals) > 0) & (totals != 0)
    outage = _unlikely_silences(np.where(is_trickle, np.nan, totals), np.ones(len(values)))

    usual = np.array([_usual(column[~outage]) for column in reported.T])
    reporting = ~absent @ usual
    busyness = np.divide(totals, reporting, out=np.ones(len(values)), where=reporting > 0)
    busyness = np.maximum(busyness, 1e-9)
    busyness /= busyness[~outage].mean()
    open_days = np.flatnonzero(~outage)
    for market in np.flatnonzero(absent.any(axis=0)):
        silent = _unlikely_silences(reported[open_days, market], busyness[open_days])
        values[open_days[silent], market] = np.nan
    values[outage] = np.nan
    return Panel(first_day, markets, values)


def _usual(series: Floats) -> float:
    """Return the daily mean between the first row and the last, with absent days as zero."""
    steps = np.diff(np.flatnonzero(~np.isnan(series)))
    # The longest silence is left out, or a long outage would make itself look ordinary.
    return abs(float(np.nansum(series) / (steps.sum() - steps.max(initial=1) + 2)))


def _unlikely_silences(series: Floats, busyness: Floats) -> Flags:
    absent = np.isnan(series)
    unlikely = np.zeros(len(series), dtype=bool)
    if (~absent).sum() < ROWS_TO_JUDGE_SILENCE:
        return unlikely
    expected = _usual(series) * busyness
    # Whole orders at one price vary at least as much as a count does.
    steps = np.diff(np.unique(np.append(series[~absent], 0.0)))
    count_variance = expected.mean() * (steps.min() if len(steps) else 0.0)
    variance = max(np.mean((series - expected)[~absent] ** 2), count_variance)
    edges = np.flatnonzero(np.diff(absent, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        unlikely[start:end] = expected[start:end].sum() > SILENCE_SDS * np.sqrt(
            variance * (end - start)
        )
    return unlikely


def fill_gaps(values: Floats) -> Floats:
    """Fill a market's gap from the rest of its group that day. A day with too much gone is NaN."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    amounts = np.abs(np.where(missing, 0.0, values))
    level = np.ones(len(values))
    for _ in range(5):
        # Sizes are judged against the group, since a market may report only in a busy season.
        sizes = amounts.sum(axis=0) / np.maximum(level @ ~missing, 1e-9)
        reporting = ~missing @ sizes
        level = amounts.sum(axis=1) / np.maximum(reporting, 1e-9)
    usable = (reporting > 0) & (reporting >= (1 - MOST_FILLED_SHARE) * sizes.sum())
    return np.where(missing, np.outer(np.where(usable, level, np.nan), sizes), values)
