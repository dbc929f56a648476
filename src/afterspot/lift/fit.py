"""One brand's whole fit, as a pure function from arrays to arrays."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from afterspot.errors import InputError
from afterspot.inputs.words import listed
from afterspot.lift import curve
from afterspot.lift.arrays import Flags, Floats
from afterspot.lift.channels import channel_shares
from afterspot.lift.inputs import Brand
from afterspot.lift.misplaced import find_misplaced
from afterspot.lift.model import Model
from afterspot.lift.placebo import Placebo, check_placebo
from afterspot.lift.screening import Screening
from afterspot.lift.totals import group_intervals
from afterspot.lift.uncertainty import Lifts, estimate_lifts, interval

Columns = dict[str, Any]

FEWEST_BINS = 30
# An airing needs traffic for this share of its response, and some in the half hour before it.
LEAST_OBSERVED_SHARE = 0.7
MOST_OVERLAPPING_AIRINGS = 1000
CURVE_STEP_S = 10


@dataclass(frozen=True)
class BrandFit:
    """A brand's results. Each table is a dictionary of equally long columns."""

    facts: Columns
    airings: Columns
    totals: dict[str, Columns] = field(default_factory=dict)  # by dimension
    channels: Columns = field(default_factory=dict)
    clocks: Columns = field(default_factory=dict)
    curve: Columns = field(default_factory=dict)
    minutes: Columns = field(default_factory=dict)


def fit_brand(brand: Brand) -> BrandFit:
    """Estimate the lift of every airing that the traffic covers."""
    status = _coverage(brand)
    if not (status == "ok").any():
        return BrandFit({"status": "not_measured"}, {"status": status})
    # An airing that cannot be measured may still spill into traffic that is.
    traffic, since_start_s = brand.traffic, brand.airings.aired_at_s - brand.traffic.start_s
    is_modelled = (since_start_s > -curve.END_S) & (
        since_start_s < len(traffic.sessions) * traffic.bin_s
    )
    _refuse_pile_ups(brand, is_modelled)
    model = Model(traffic, brand.airings.only(is_modelled))
    screening = model.screen()
    _refuse_misplaced_log(brand, screening)
    model.run(screening)
    _refuse_misplaced_parts(brand, model, is_modelled)
    lifts = estimate_lifts(model, screening.has_response)
    placebo = check_placebo(model)

    observed = model.responses.match(model.timeline.observed.astype(float))
    status[np.flatnonzero(is_modelled)[observed < LEAST_OBSERVED_SHARE]] = "missing_traffic"
    status[_coverage(brand) == "outside_sessions"] = "outside_sessions"
    is_ok = status == "ok"
    if not is_ok.any():
        return BrandFit({"status": "not_measured"}, {"status": status})
    measured = is_ok[is_modelled]
    shares = channel_shares(model, list(traffic.channels.values()), lifts.lift)[measured]
    minutes = _minutes(model, lifts.lift * measured)
    lifts = lifts.only(measured)
    airings, level = brand.airings.only(is_ok), brand.interval_level
    widened = replace(lifts, errors=lifts.errors * np.float32(placebo.widening))
    cost = airings.amounts.get("cost", np.full(len(airings), np.nan))
    lower, upper = interval(lifts.lift, lifts.sd, lifts.dud_probability, level)
    estimates = {"lift": lifts.lift, "lift_lower": lower, "lift_upper": upper}
    return BrandFit(
        facts=_facts(model, screening, placebo, lifts),
        airings={"status": status} | {name: _scatter(is_ok, x) for name, x in estimates.items()},
        totals={
            dimension: group_intervals(widened, codes, cost, level)
            for dimension, codes in airings.labels.items()
        },
        channels={
            "airing": np.repeat(np.flatnonzero(is_ok), shares.shape[1]),
            "channel": np.tile(np.arange(shares.shape[1]), len(shares)),
            "lift": (shares * lifts.lift[:, None]).ravel(),
        },
        clocks=_clocks(model) if screening.has_response else {},
        curve=_curve(model, lifts, level) if screening.has_response else {},
        minutes=minutes,
    )


def _coverage(brand: Brand) -> Any:
    """Each airing's status, as far as it is known before the fit."""
    traffic, count = brand.traffic, len(brand.airings)
    observed = ~np.isnan(traffic.sessions)
    if not np.nansum(traffic.sessions) > 0:
        return np.full(count, "no_sessions", object)
    if observed.sum() < FEWEST_BINS:
        return np.full(count, "too_little_traffic", object)
    own_bin = ((brand.airings.aired_at_s - traffic.start_s) // traffic.bin_s).astype(int)
    seen_by = np.append(0, np.cumsum(observed))
    earlier, now, later = (
        seen_by[(own_bin + seconds // traffic.bin_s).clip(0, len(observed))]
        for seconds in (-curve.END_S, 0, curve.END_S)
    )
    status = np.where((earlier < now) & (now < later), "ok", "missing_traffic").astype(object)
    status[(own_bin < 0) | (own_bin >= len(observed))] = "outside_sessions"
    return status


def _refuse_pile_ups(brand: Brand, is_modelled: Flags) -> None:
    for market in np.unique(brand.airings.market):
        times_s = np.sort(brand.airings.aired_at_s[is_modelled & (brand.airings.market == market)])
        overlapping = np.searchsorted(times_s, times_s + curve.END_S) - np.arange(len(times_s))
        if overlapping.max(initial=0) > MOST_OVERLAPPING_AIRINGS:
            moment = np.datetime64(int(times_s[overlapping.argmax()]), "s")
            raise InputError(
                f"spots: brand {brand.name!r} has {overlapping.max():,} airings in the half hour "
                f"from {moment} UTC, and at most {MOST_OVERLAPPING_AIRINGS:,} can share one series "
                "of traffic. Check that `aired_at` holds the time of day, and give local airings "
                "and sessions a `market`."
            )


def _refuse_misplaced_log(brand: Brand, screening: Screening) -> None:
    if screening.is_misplaced:
        shows, zone = _describe_offset(screening.better_offset_h)
        raise InputError(
            f"spots: brand {brand.name!r} {shows}, so the log and the sessions are being read in "
            "different time zones. In afterspot.yml, set `inputs.spots.timezone` to the zone of "
            f"the log's clock, {zone}, or correct `timezone` if it is the sessions that are "
            "misread. Times that carry their own UTC offset must be corrected in the file."
        )


def _refuse_misplaced_parts(brand: Brand, model: Model, is_modelled: Flags) -> None:
    splits = [parts.only(is_modelled) for parts in brand.splits]
    if found := find_misplaced(model, brand.traffic, splits):
        shows, zone = _describe_offset(found[0].hours)
        others = [f"{part.name} ({part.hours:+d} h)" for part in found[1:]]
        also = f" Also out: {listed(others)}." if others else ""
        raise InputError(
            f"spots: for brand {brand.name!r}, {found[0].name} {shows}. Its clock is in another "
            f"zone, {zone}. In afterspot.yml, set `timezone` for its file under "
            f"`inputs.spots.files`, or give the file a time zone column if it mixes zones.{also}"
        )


def _describe_offset(hours: int) -> tuple[str, str]:
    return (
        f"shows no response at the logged times, and a decisive one {abs(hours)} "
        f"hour{'s' * (abs(hours) > 1)} {'later' if hours > 0 else 'earlier'} ({hours:+d} h)",
        f"which is {abs(hours)} h {'behind' if hours > 0 else 'ahead of'} the one it was read in",
    )


def _scatter(is_ok: Flags, values: Floats) -> Floats:
    spread = np.full(len(is_ok), np.nan)
    spread[is_ok] = values
    return spread


def _facts(model: Model, screening: Screening, placebo: Placebo, lifts: Lifts) -> Columns:
    verdict = placebo.verdict(lifts.lift.mean())
    if screening.better_offset_h and verdict == "pass":
        verdict = "review"
    facts = {
        "status": "ok" if screening.has_response else "no_clear_response",
        "dispersion": model.baseline.dispersion,
        "uses_controls": bool(model.controls.sessions.any()),
        "better_offset_h": screening.better_offset_h or None,
        "placebo_verdict": verdict,
        "placebo_count": placebo.count,
        "placebo_false_alarms": placebo.false_alarms,
        "placebo_lift_per_airing": placebo.lift_per_airing,
        "placebo_spread": placebo.spread,
        "interval_widening": placebo.widening,
    }
    if not screening.has_response:
        return facts
    return facts | {
        "time_to_peak_s": float(curve.LAGS_S[curve.density(model.shares).argmax()]),
        "time_to_half_s": curve.lag_reaching(model.shares, 0.5),
        "time_to_90_s": curve.lag_reaching(model.shares, 0.9),
    }


def _clocks(model: Model) -> Columns:
    stations = np.unique(model.airings.station)
    return {
        "station": stations,
        "clock_error_s": 0.0 - model.clocks.shift_s[stations],
        "clock_error_sd_s": np.hypot(model.clocks.sd_s[stations], model.clocks.common_sd_s),
    }


def _curve(model: Model, lifts: Lifts, level: float) -> Columns:
    steps = curve.basis().reshape(-1, CURVE_STEP_S, len(model.shares)).sum(axis=1)
    share = steps @ model.shares
    lower, upper = np.quantile(steps @ lifts.curve_draws.T, [0.5 - level / 2, 0.5 + level / 2], 1)
    return {
        "lag_s": curve.LAGS_S[::CURVE_STEP_S],
        "share": share,
        "share_lower": np.minimum(lower, share),
        "share_upper": np.maximum(upper, share),
    }


def _minutes(model: Model, lift: Floats) -> Columns:
    """The whole traffic and its two parts by the minute, or by the bin where bins are longer."""
    timeline, system = model.timeline, model.system
    levels = np.zeros(len(model.unknowns))
    levels[system.knots] = model.unknowns[system.knots]
    baseline = np.maximum(system.design.T @ levels + model.controls.sessions, 0)
    seen = np.flatnonzero(timeline.observed[: timeline.whole_bins])
    bins = np.arange(seen[0], seen[-1] + 1)
    step_s = timeline.bin_s * -(-60 // timeline.bin_s)
    steps, step = np.unique(
        (timeline.start_s + bins * timeline.bin_s) // step_s, return_inverse=True
    )
    missing = np.where(timeline.observed, 0, np.nan)
    series = {
        "actual_sessions": timeline.sessions + missing,
        "baseline_sessions": baseline + missing,
        "tv_sessions": model.whole_responses.series(lift, len(timeline)),
    }
    return {"start_s": steps * step_s, "duration_s": np.full(len(steps), step_s)} | {
        name: np.bincount(step, values[bins]) for name, values in series.items()
    }
