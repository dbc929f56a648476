"""A fit as rows of one table: its responses, its airings, their totals and the lag curves."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import special

from afterspot.attribution.arrays import DAY_S, NONE, Flags, Floats, Ints, sum_by
from afterspot.attribution.mixture import Fit
from afterspot.attribution.streams import Stream
from afterspot.attribution.timeline import DUE_IN_A_HOLE
from afterspot.trickles import due_on_trickle_days

DIMENSIONS = ("total", "station", "daypart", "creative")
# Before any response, a station or creative is taken to lie this far from its like, in logs.
GROUP_SIZE_SD = 1.0
# An export starts with its first response, which may come this long after the first airing.
GRACE_S = 900
# The rates' curvature takes the airings' sizes and the priors' spreads as known. They are not,
# and in simulations the true error is up to this many times what it implies.
RATE_DOUBT_ALLOWANCE = 1.6
CREDIT = pa.struct([("airing_number", pa.int32()), ("credit", pa.float64())])
# `kind` says which of the columns a row uses.
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("kind", "brand", "dimension")),
        *((name, pa.int32()) for name in ("response_number", "airing_number", "unknown_source")),
        *((name, pa.float64()) for name in ("tv", "unknown", "best_credit", "keyed", "sd")),
        *((name, pa.float64()) for name in ("tv_lower", "tv_upper")),
        *((name, pa.float64()) for name in ("revenue", "revenue_lower", "revenue_upper")),
        *((name, pa.bool_()) for name in ("is_key_ignored", "is_covered", "is_long_form")),
        ("lag_minute", pa.int32()),
        ("credits", pa.list_(CREDIT)),
    ]
)


def as_table(
    fit: Fit, brand: str, aired: pd.DataFrame, responded: pd.DataFrame, level: float
) -> pa.Table:
    numbers = aired["airing_number"].to_numpy()
    parts = [
        _rows("response", brand, _responses(fit, stream, responded, numbers))
        for stream in fit.streams
    ]
    revenue = np.concatenate([stream.responses.revenue for stream in fit.streams])
    totals = _Totals(fit, revenue[np.isfinite(revenue)], level)
    airings = totals.by(np.arange(len(aired)), of_airings=True)
    aired_s = aired["aired_s"].to_numpy()
    starts_s, ends_s = fit.streams[0].timeline.span_after(aired_s)
    is_covered = (aired_s >= starts_s - GRACE_S) & (aired_s < ends_s) & ~_in_outage(fit, aired_s)
    parts.append(
        _rows("airing", brand, airings | {"airing_number": numbers, "is_covered": is_covered})
    )
    for dimension, group in zip(DIMENSIONS, fit.streams[0].airings.groupings.T, strict=True):
        codes, examples = np.unique(group, return_index=True)
        columns: dict[str, Any] = {name: sums[codes] for name, sums in totals.by(group).items()}
        columns["dimension"] = [dimension] * len(codes)
        columns["airing_number"] = numbers[examples]
        parts.append(_rows("group", brand, columns))
    return pa.concat_tables([*parts, *(_rows("lag", brand, curve) for curve in _lag_curves(fit))])


def _in_outage(fit: Fit, aired_s: Ints) -> Flags:
    """Flag the airings on days when the background, which they cannot move, all but vanished."""
    timeline = fit.streams[0].timeline
    day = timeline.local_s // DAY_S - timeline.local_s.min() // DAY_S
    daily = np.sum([sum_by(day[s.cell], s.background, day.max() + 1) for s in fit.streams], axis=0)
    due = due_on_trickle_days(daily)
    run = np.cumsum(due == 0)
    is_outage = (due > 0) & (np.bincount(run, due)[run] >= DUE_IN_A_HOLE)
    return np.asarray(is_outage[day[timeline.cell_of(aired_s).clip(0)]])


def _lag_curves(fit: Fit) -> Iterator[dict[str, Any]]:
    """Yield the share of TV responses in each minute, for short spots and for long-form ones."""
    basis, airings = fit.streams[0].basis, fit.streams[0].airings
    for is_long_form in (False, True):
        sizes = fit.sizes.size * ((airings.long_form_s > 0) == is_long_form)
        by_second = np.zeros(basis.position.shape[1])
        for stream in fit.streams:
            by_form = sum_by(basis.form, sizes * stream.exposure.any(axis=1), len(basis.position))
            by_second += by_form @ basis.density(stream.rates.curve)
        by_minute = np.trim_zeros(np.bincount(np.arange(len(by_second)) // 60, by_second), "b")
        if len(by_minute):
            yield {
                "is_long_form": [is_long_form] * len(by_minute),
                "lag_minute": np.arange(len(by_minute)),
                "tv": by_minute / by_minute.sum(),
            }


def _rows(kind: str, brand: str, columns: dict[str, Any]) -> pa.Table:
    count = len(columns["tv"])
    columns = columns | {"kind": pa.repeat(kind, count), "brand": pa.repeat(brand, count)}
    arrays = [
        pa.array(columns[field.name], from_pandas=True).cast(field.type)
        if field.name in columns
        else pa.nulls(count, field.type)
        for field in SCHEMA
    ]
    return pa.table(arrays, schema=SCHEMA)


def _responses(fit: Fit, stream: Stream, responded: pd.DataFrame, numbers: Ints) -> dict[str, Any]:
    tallies, source = stream.tallies, fit.unknown_source[stream.rows]
    ends = np.r_[0, tallies.listed_count.cumsum()]
    listed = [numbers[tallies.listed_airing[: ends[-1]]], tallies.listed_share[: ends[-1]]]
    return {
        "response_number": responded["response_number"].to_numpy()[stream.rows],
        "airing_number": pa.array(numbers[tallies.best], mask=tallies.best == NONE),
        "best_credit": tallies.best_share,
        "tv": stream.tv.clip(0, 1),
        "unknown": fit.unknown_share[stream.rows],
        "unknown_source": pa.array(source, mask=source == NONE),
        "is_key_ignored": fit.is_key_ignored[stream.rows],
        "credits": pa.ListArray.from_arrays(
            ends.astype(np.int32), pa.StructArray.from_arrays(listed, fields=list(CREDIT))
        ),
    }


class _Totals:
    """Sums of credit over groups of airings, with intervals for what they really caused."""

    def __init__(self, fit: Fit, revenues: Floats, level: float) -> None:
        self.fit, self.revenues, self.tails = fit, revenues, np.array([1 - level, 1 + level]) / 2
        self.rate_variances = [s.rates.tv_total(s.evidence(fit.sizes))[1] for s in fit.streams]
        credit = np.sum([stream.tallies.credit for stream in fit.streams], axis=0)
        square = np.sum([stream.tallies.credit_square for stream in fit.streams], axis=0)
        self.which = (credit - square).clip(0)
        self.size_variances = self.which**2 / (square + fit.sizes.steadiness)

    def by(self, group: Ints, of_airings: bool = False) -> dict[str, Floats]:
        streams, sizes, count = self.fit.streams, self.fit.sizes, group.max() + 1

        def total(values: list[Floats]) -> Floats:
            return sum_by(group, np.sum(values, axis=0), count)

        credit = total([stream.tallies.credit for stream in streams])
        # Which responses were the group's is in doubt even if every rate is known. An error in
        # an airing's size, or in the whole group's, then moves many of them together.
        variance = sum_by(group, self.size_variances, count)
        if of_airings:
            which = self.which
        else:
            square = np.sum([stream.tallies.group_square[:count] for stream in streams], axis=0)
            which = (credit - square).clip(0)
            # Credit that moves between two airings of the group leaves its total alone.
            variance *= which / (sum_by(group, self.which, count) + 1e-12)
            variance += which**2 / (square + 1 / GROUP_SIZE_SD**2) * (count > 1)
        variance += which
        hidden = np.zeros(count)
        for stream, rate_variance in zip(streams, self.rate_variances, strict=True):
            doubt = sum_by(group, stream.tallies.credit_doubt, count)
            variance += (
                RATE_DOUBT_ALLOWANCE**2 * rate_variance * (doubt / (doubt.sum() + 1e-12)) ** 2
            )
            reach = sum_by(group, sizes.size * stream.exposure.any(axis=1), count)
            hidden += self._undetected(stream) * reach / (reach.sum() + 1e-12)

        keyed = total([stream.tallies.credit * (stream.kind == "keyed") for stream in streams])
        lower, upper = self._interval(credit, variance)
        # Responses come whole, so a small credit must allow for none at all.
        least = np.minimum(lower.round(), credit)
        most = np.maximum((upper + hidden).round(), credit)
        columns = {"tv": credit, "keyed": keyed, "tv_lower": least, "tv_upper": most}
        columns["sd"] = np.sqrt(variance + (hidden / special.ndtri(self.tails[1])) ** 2)
        if len(self.revenues):
            revenue = total([stream.tallies.revenue for stream in streams])
            mean, spread = self.revenues.mean(), self.revenues.var()
            each = np.divide(revenue, credit, out=np.zeros(count), where=credit > 0)
            lower, upper = self._interval(np.abs(revenue), variance * each**2 + which * spread)
            lower *= least > 0
            columns["revenue"] = revenue
            columns["revenue_lower"] = np.where(revenue < 0, -upper, lower) + hidden * min(mean, 0)
            columns["revenue_upper"] = np.where(revenue < 0, -lower, upper) + hidden * max(mean, 0)
        return columns

    def _undetected(self, stream: Stream) -> float:
        """Return the most responses that TV may have caused in a channel with no sign of it."""
        credit, variance = stream.undetected_tv
        return float(self._interval(np.array([credit]), np.array([variance]))[1][0])

    def _interval(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """Return the ends of a gamma distribution's central interval, which is never negative."""
        safe_mean = mean.clip(1e-9)
        shape = (safe_mean**2 / variance.clip(1e-18)).clip(1e-9, 1e12)
        lower, upper = special.gammaincinv(shape, self.tails[:, None]) / shape * mean
        return np.minimum(lower, mean), np.maximum(upper, mean)
