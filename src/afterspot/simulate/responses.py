"""Simulated orders and calls, with the true cause of each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from afterspot.simulate.campaign import DAY_S, Floats, Ints, market_names, station_names

BACKGROUND, UNLOGGED = -1, -2
EPOCH = pd.Timestamp("1970-01-01", tz="UTC")

# Each draws the seconds from a spot's start to the responses that it causes.
LAGS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "typical": lambda rng, count: rng.lognormal(np.log(240), 1.0, count),
    "fast": lambda rng, count: 15 + rng.exponential(120, count),
    "slow": lambda rng, count: rng.gamma(1.5, 700, count),
    "long_tail": lambda rng, count: rng.exponential(np.where(rng.random(count) < 0.7, 150, 1500)),
    "two_peaks": lambda rng, count: np.where(
        rng.random(count) < 0.6, rng.gamma(3, 40, count), rng.gamma(25, 45, count)
    ),
    "flat": lambda rng, count: rng.uniform(60, 1200, count),
}
# Each gives the relative rate at an hour of the day.
RHYTHMS: dict[str, Callable[[Floats], Floats]] = {
    "evening": lambda hour: np.exp(0.9 * np.cos((hour - 19) * np.pi / 12)),
    "office": lambda hour: np.where((hour >= 8.5) & (hour < 17.25), 1.0, 0.08),
    "spiky": lambda hour: 0.2 + np.exp(-((hour - 12.5) ** 2)) + 3 * np.exp(-2 * (hour - 20.7) ** 2),
    "level": np.ones_like,
}


@dataclass(frozen=True)
class ResponseOptions:
    """What to simulate for one brand."""

    seed: int = 0
    brand: str = "Brand A"
    days: int = 28
    spots_per_day: float = 40
    stations: int = 12
    schedule: str = "evening"  # the rhythm of the airings
    local_share: float = 0.3
    long_form_share: float = 0.0
    background_per_day: float = 360
    rhythm: str = "evening"
    drift: float = 0.08  # log sd of the background from day to day, and within a day
    tv_per_day: float = 360  # unkeyed
    keyed_per_day: float = 150
    lag: str = "typical"
    keyed_lag: str | None = None
    size_spread: float = 0.4
    markets: int = 20
    demographics: bool = True
    spot_precision_s: int = 1
    response_precision_s: int = 1
    burst: int = 0  # responses to an airing in one market that the log lacks
    keyed_burst: int = 0  # how many of those show the key of the last logged airing


@dataclass(frozen=True)
class Simulated:
    """Three inputs, and each response's true `source_type` and `spot_id`."""

    spots: pd.DataFrame
    responses: pd.DataFrame
    customers: pd.DataFrame
    truth: pd.DataFrame


def simulate_responses(options: ResponseOptions) -> Simulated:
    """Simulate a schedule and the responses to it."""
    rng = np.random.default_rng([options.seed, 0])
    count = round(options.spots_per_day * options.days)
    start_s = int(pd.Timestamp("2025-03-03", tz="UTC").timestamp())
    aired_s = start_s + np.sort(_draw_times(rng, count, _rates(options.schedule, options.days)))
    station = rng.integers(options.stations, size=count)
    is_local = rng.random(count) < options.local_share * bool(options.markets)
    market = np.where(is_local, rng.integers(max(options.markets, 1), size=count), -1)
    impressions = 1e5 * rng.lognormal(0, 0.6, options.stations)[station]
    impressions *= rng.lognormal(0, 0.5, count) * np.where(is_local, 0.4, 1)
    spots = pd.DataFrame(
        {
            "spot_id": [f"{options.brand}-{number}" for number in range(count)],
            "brand": options.brand,
            "aired_at": _instants(aired_s),
            "station": np.array(station_names(options.stations))[station],
            "duration_s": np.where(rng.random(count) < options.long_form_share, 1710, 30),
            "cost": (impressions * 0.004 * rng.lognormal(0, 0.3, count)).round(2),
            "impressions": impressions.round(),
            "creative": rng.choice(["Launch", "Reminder"], count),
            "market": pd.array([*market_names(options.markets), None], "str").take(market),
        }
    )
    return respond_to(spots, options)


def respond_to(
    spots: pd.DataFrame, options: ResponseOptions, visits: Floats | None = None
) -> Simulated:
    """Simulate the responses to one brand's spots, over `days` from the first one's midnight.

    They follow each spot's audience, or its `visits` if those are given.
    """
    rng = np.random.default_rng([options.seed, 1])
    aired_s = ((spots["aired_at"] - EPOCH) // pd.Timedelta(seconds=1)).to_numpy()
    start_s = aired_s.min() // DAY_S * DAY_S
    station, stations = pd.factorize(spots["station"], sort=True)
    keys = np.array([f"800-555-{100 + number:04d}" for number in range(len(stations))])
    # A station's audience is the same whichever brand it hears from.
    audiences = np.random.default_rng(len(stations)).normal(0, 0.5, (len(stations), 4))
    taste = rng.normal(0, 0.4, 4)
    size = spots["impressions"].fillna(spots["impressions"].median()).to_numpy()
    size = size * np.exp(audiences @ taste + rng.normal(0, 0.3, len(stations)))[station]
    if visits is not None:
        size = visits * np.exp(audiences @ taste)[station]
    size *= rng.lognormal(0, options.size_spread, len(spots))

    per_day = [options.keyed_per_day, options.tv_per_day, options.background_per_day]
    keyed, unkeyed, usual = rng.poisson(np.array(per_day) * options.days)
    cause = rng.choice(len(spots), keyed + unkeyed, p=size / size.sum())
    lag_s = np.r_[
        LAGS[options.keyed_lag or options.lag](rng, keyed), LAGS[options.lag](rng, unkeyed)
    ]
    duration_s = spots["duration_s"].to_numpy()[cause]
    lag_s += (duration_s > 300) * duration_s * rng.beta(2, 1.2, len(cause))
    burst_s = start_s + (options.days // 2 + rng.uniform(0.3, 0.9)) * DAY_S
    seconds = np.r_[
        aired_s[cause] + lag_s,
        start_s + _draw_times(rng, usual, _background_rates(rng, options)),
        burst_s + LAGS[options.lag](rng, options.burst),
    ].astype(np.int64)
    source = np.r_[cause, np.full(usual, BACKGROUND), np.full(options.burst, UNLOGGED)]
    is_tv, is_keyed = source >= 0, np.arange(len(source)) < keyed
    shown = station[source.clip(0)]
    shown[source == UNLOGGED] = station[np.where(aired_s < burst_s, aired_s, 0).argmax()]
    has_key = is_keyed | (np.arange(len(source)) >= len(source) - options.keyed_burst)
    ids = (
        pd.Series(np.arange(len(source))).astype("str").radd(f"{options.brand[-1]}{options.seed}-")
    )

    responses = pd.DataFrame(
        {
            "response_id": ids,
            "brand": options.brand,
            "responded_at": _instants(seconds - seconds % options.response_precision_s),
            "channel": np.where(is_keyed, "phone", "web"),
            "market": _draw_markets(rng, options, spots, source),
            "tracking_key": pd.Series(keys[shown]).where(has_key),
            "customer_id": "C" + ids,
            "revenue": rng.lognormal(np.log(60), 0.5, len(source)).round(2),
        }
    )
    leaning = taste + audiences[station[source.clip(0)]] * is_tv[:, None]
    leaning[source == UNLOGGED] += (0.8, -0.5, 0, 0)
    customers = _draw_customers(rng, leaning).assign(customer_id=responses["customer_id"])
    truth = pd.DataFrame(
        {
            "response_id": ids,
            "brand": options.brand,
            "source_type": np.array(["unknown_source", "background", "spot"])[
                source.clip(max=0) + 2
            ],
            "spot_id": pd.Series(spots["spot_id"].to_numpy()[source.clip(0)]).where(is_tv),
            "is_keyed": is_keyed,
        }
    )
    logged = spots.assign(aired_at=_instants(aired_s - aired_s % options.spot_precision_s))
    if keyed:
        logged["tracking_key"] = keys[station]
    kept = np.flatnonzero(seconds < start_s + options.days * DAY_S)
    kept = kept[np.argsort(seconds[kept], kind="stable")]
    responses, customers, truth = (
        frame.iloc[kept].reset_index(drop=True) for frame in (responses, customers, truth)
    )
    return Simulated(logged, responses, customers[: len(kept) * options.demographics], truth)


def demo_inputs(spots: pd.DataFrame, lift: pd.Series) -> dict[str, pd.DataFrame]:
    """Return the demo's spots with tracking keys, and the responses and customers that follow."""
    aired_at = spots["aired_at"]
    days = (aired_at.max() - aired_at.min().normalize()).days + 1
    brands = [
        respond_to(
            own,
            ResponseOptions(
                seed=number,
                brand=str(brand),
                days=days,
                background_per_day=160,
                tv_per_day=160,
                keyed_per_day=100,
                burst=0 if number else 150,
            ),
            lift[own.index].to_numpy(float),
        )
        for number, (brand, own) in enumerate(spots.groupby("brand"))
    ]
    return {
        name: pd.concat([getattr(brand, name) for brand in brands], ignore_index=True)
        for name in ("spots", "responses", "customers")
    }


def _instants(seconds: Ints) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(seconds.astype("datetime64[s]"), tz="UTC").as_unit("us")


def _rates(rhythm: str, days: int) -> Floats:
    """The relative rate in each minute."""
    return RHYTHMS[rhythm](np.arange(days * 1440) / 60 % 24)


def _background_rates(rng: np.random.Generator, options: ResponseOptions) -> Floats:
    minute = np.arange(options.days * 1440)
    rate = _rates(options.rhythm, options.days) * np.where(minute // 1440 % 7 >= 5, 0.7, 1.1)
    knots = np.arange(0, len(minute) + 170, 170)
    wander = np.interp(minute, knots, rng.normal(0, options.drift, len(knots)))
    return np.asarray(
        rate * np.exp(wander + rng.normal(0, options.drift, options.days).repeat(1440))
    )


def _draw_times(rng: np.random.Generator, count: int, rates: Floats) -> Ints:
    return rng.choice(len(rates), count, p=rates / rates.sum()) * 60 + rng.integers(60, size=count)


def _draw_markets(
    rng: np.random.Generator, options: ResponseOptions, spots: pd.DataFrame, source: Ints
) -> pd.api.extensions.ExtensionArray:
    names = market_names(options.markets)
    if not names:
        return pd.array([None] * len(source), "str")
    weights = 1 / np.arange(2, len(names) + 2)
    market = rng.choice(len(names), len(source), p=weights / weights.sum())
    if "market" in spots:
        aired_in = pd.Index(names).get_indexer(spots["market"])[source.clip(0)]
        stays = (source >= 0) & (aired_in >= 0) & (rng.random(len(source)) < 0.93)
        market[stays] = aired_in[stays]
    market[source == UNLOGGED] = min(4, len(names) - 1)
    return pd.array(names, "str").take(market)


def _draw_customers(rng: np.random.Generator, leaning: Floats) -> pd.DataFrame:
    age, income, children, home = (leaning + rng.normal(size=leaning.shape)).T
    return pd.DataFrame(
        {
            "age": (48 + 13 * age).clip(18, 95).round(),
            "income": (62_000 * np.exp(0.5 * income + 0.1 * age)).round(-2),
            "has_children": (children - 0.3 * age > 0.3).astype(np.int64),
            "owns_home": (home + 0.5 * income > -0.3).astype(np.int64),
        }
    )
