"""A simulated TV campaign: a spot log, site traffic, and what each spot really caused."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

DAY_S = 86_400
CHANNELS = ("direct", "search", "app", "email")
USUAL_CHANNEL_MIX = (0.35, 0.35, 0.15, 0.15)
TV_CHANNEL_MIX = (0.45, 0.45, 0.10, 0.0)
STATION_PLACES = ("Harbor", "Summit", "Prairie", "Beacon", "Canyon", "Meadow", "Orbit", "Lantern")
STATION_GENRES = ("News", "Sports", "Movies", "Life", "Comedy")
PROGRAMS = ("Early", "Morning", "Noon", "Afternoon", "Evening", "Late")
CREATIVES = {"Launch": 1.25, "Testimonial": 1.0, "Reminder": 0.75}

# Each draws the seconds from a spot's start to the sessions that it causes.
DELAYS: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "typical": lambda rng, count: rng.lognormal(np.log(95), 0.8, count),
    "fast": lambda rng, count: 8 + rng.exponential(40, count),
    "slow": lambda rng, count: rng.gamma(2.0, 130, count),
    "long_tail": lambda rng, count: 15 + rng.exponential(rng.choice([50, 50, 50, 350], count)),
    "two_peaks": lambda rng, count: np.where(
        rng.random(count) < 0.65, rng.gamma(3, 20, count), rng.gamma(16, 22, count)
    ),
}


@dataclass(frozen=True)
class CampaignOptions:
    """What to simulate. Rates are for each brand."""

    seed: int = 0
    brands: int = 1
    days: int = 14
    sessions_per_day: float = 60_000
    spots_per_day: float = 200
    sessions_per_spot: float = 27
    grain_s: int = 60
    starts_on: str = "2025-03-03"
    stations: int = 12
    curve: str = "typical"
    size_spread: float = 0.3  # log sd of the part of a spot's size that the log cannot explain
    dud_share: float = 0.0  # spots that do nothing, whatever the log says
    dead_stations: int = 0
    clock_error_sd_s: float = 0.0
    log_precision_s: int = 1
    markets: int = 0
    local_share: float = 0.5
    drift: float = 0.06  # log sd of the slow wander in traffic
    jitter: float = 0.0  # log sd of minute-to-minute noise beyond Poisson
    surges_per_day: float = 0.0
    missing_share: float = 0.03


@dataclass(frozen=True)
class Campaign:
    """The `spots` and `sessions` inputs, with each spot's true lift and clock error."""

    spots: pd.DataFrame
    sessions: pd.DataFrame
    truth: pd.DataFrame


def simulate_campaign(options: CampaignOptions) -> Campaign:
    """Simulate every brand into one set of frames."""
    brands = list(simulate_brands(options))
    return Campaign(
        spots=pd.concat([brand.spots for brand in brands], ignore_index=True),
        sessions=pd.concat([brand.sessions for brand in brands], ignore_index=True),
        truth=pd.concat([brand.truth for brand in brands], ignore_index=True),
    )


def simulate_brands(options: CampaignOptions, usual: Floats | None = None) -> Iterator[Campaign]:
    """Yield one brand at a time. `usual` replaces the simulated sessions per minute without TV."""
    for number in range(options.brands):
        rng = np.random.default_rng([options.seed, number])
        brand = f"Brand {chr(ord('A') + number % 26)}{number // 26 or ''}"
        spots = _draw_spots(rng, options, brand)
        sessions, lift = _draw_sessions(rng, options, spots, usual)
        sessions.insert(1, "brand", pd.Series(brand, index=sessions.index, dtype="str"))
        truth = spots[["spot_id", "clock_error_s"]].assign(lift=lift)
        hidden = ["true_start_s", "expected_lift", "clock_error_s", "market_number"]
        yield Campaign(spots.drop(columns=hidden), sessions, truth)


def station_names(count: int) -> list[str]:
    """Made-up station names. The last `dead_stations` of them cause nothing."""
    return [
        f"{STATION_PLACES[number % 8]} {STATION_GENRES[number % 5]} {number // 40 or ''}".strip()
        for number in range(count)
    ]


def market_names(count: int) -> list[str]:
    """Made-up market names, largest first."""
    return [f"Market {number + 1:02d}" for number in range(count)]


def _market_shares(options: CampaignOptions) -> Floats:
    weights = 1 / np.sqrt(np.arange(1, max(options.markets, 1) + 1))
    return np.asarray(weights / weights.sum())


def _daily_rhythm(hours: Floats) -> Floats:
    """Quiet before dawn and busiest in the evening, averaging one."""
    angle = 2 * np.pi * hours / 24
    return np.asarray(1 + 0.6 * np.cos(angle - 4.6) + 0.22 * np.cos(2 * angle - 4.9))


def _instants(options: CampaignOptions, seconds: Ints) -> pd.DatetimeIndex:
    start = np.datetime64(options.starts_on, "s")
    return pd.DatetimeIndex(start + seconds.astype("timedelta64[s]"), tz="UTC").as_unit("us")


def _draw_spots(rng: np.random.Generator, options: CampaignOptions, brand: str) -> pd.DataFrame:
    count = round(options.spots_per_day * options.days)
    hour_weights = _daily_rhythm(np.arange(24.0))
    hour = rng.choice(24, count, p=hour_weights / hour_weights.sum())
    day = rng.integers(options.days, size=count)
    start_s = np.sort(day * DAY_S + hour * 3600 + rng.integers(3600, size=count))
    hour = start_s % DAY_S // 3600

    station = rng.integers(options.stations, size=count)
    slot = hour // 4
    creative = rng.integers(len(CREATIVES), size=count)
    duration_s = rng.choice([15, 30, 60], count, p=[0.35, 0.55, 0.1])
    is_local = rng.random(count) < (options.local_share if options.markets else 0)
    market = np.where(is_local, rng.integers(max(options.markets, 1), size=count), -1)

    impressions = 150_000 * rng.lognormal(0, 0.6, options.stations)[station]
    impressions *= _daily_rhythm(hour.astype(float) + 0.5) * rng.lognormal(0, 0.35, count)
    impressions *= np.where(is_local, np.sqrt(_market_shares(options)[market]), 1)
    cost = impressions * 0.003 * (duration_s / 30) ** 0.8
    cost *= rng.lognormal(0, 0.25, options.stations)[station] * rng.lognormal(0, 0.15, count)

    size = impressions * rng.lognormal(0, 0.4, options.stations)[station]
    size *= rng.lognormal(0, 0.2, (options.stations, len(PROGRAMS)))[station, slot]
    size *= np.array(list(CREATIVES.values()))[creative] * (duration_s / 30) ** 0.5
    size *= rng.lognormal(0, options.size_spread, count) * (rng.random(count) >= options.dud_share)
    size *= station < options.stations - options.dead_stations
    if size.any():
        size *= options.sessions_per_spot / size.mean()

    clock_error_s = np.rint(rng.normal(0, options.clock_error_sd_s, options.stations))[station]
    logged_s = start_s + clock_error_s.astype(np.int64)
    names = np.array(station_names(options.stations))[station]
    spots = pd.DataFrame(
        {
            "spot_id": [f"{brand.split()[-1]}-{number:06d}" for number in range(count)],
            "brand": brand,
            "aired_at": _instants(options, logged_s - logged_s % options.log_precision_s),
            "station": names,
            "duration_s": duration_s,
            "cost": cost.round(2),
            "impressions": impressions.round(),
            "program": np.char.add(np.array(PROGRAMS)[slot], np.char.add(" ", names)),
            "creative": np.array(list(CREATIVES))[creative],
            "market": np.array([*market_names(options.markets), None])[market],
            "true_start_s": start_s,
            "expected_lift": size,
            "clock_error_s": clock_error_s,
            "market_number": market,
        }
    )
    for column in ("cost", "impressions", "program"):
        spots[column] = spots[column].mask(rng.random(count) < options.missing_share)
    return spots if options.markets else spots.drop(columns="market")


def _usual_sessions(rng: np.random.Generator, options: CampaignOptions) -> Ints:
    """Sessions in each minute had there been no TV."""
    minute = np.arange(options.days * 1440)
    rate = _daily_rhythm(minute / 60) * options.sessions_per_day / 1440
    rate *= np.where(minute // 1440 % 7 >= 5, 1.1, 0.96)
    for period in (1440, 180, 30):
        knots = np.arange(0, len(minute) + period, period)
        spread = options.drift * (period / 1440) ** 0.2
        rate *= np.exp(np.interp(minute, knots, rng.normal(0, spread, len(knots))))
    rate *= rng.lognormal(0, options.jitter, len(minute))
    for start in rng.integers(len(minute), size=rng.poisson(options.surges_per_day * options.days)):
        after = rate[start : start + 240]
        after *= 1 + rng.uniform(0.5, 4) * np.exp(-np.arange(len(after)) / rng.uniform(2, 30))
    return rng.poisson(rate)


def _draw_sessions(
    rng: np.random.Generator, options: CampaignOptions, spots: pd.DataFrame, usual: Floats | None
) -> tuple[pd.DataFrame, Ints]:
    """Draw every session, then count them by time, channel and market."""
    per_minute = _usual_sessions(rng, options) if usual is None else usual.astype(np.int64)
    usual_s = np.repeat(np.arange(len(per_minute)) * 60, per_minute)
    usual_s += rng.integers(60, size=len(usual_s))

    cause = np.repeat(np.arange(len(spots)), rng.poisson(spots["expected_lift"]))
    delay_s = DELAYS[options.curve](rng, len(cause)).astype(np.int64)
    caused_s = spots["true_start_s"].to_numpy()[cause] + delay_s

    shares = _market_shares(options)
    seconds = np.concatenate([usual_s, caused_s])
    channel = np.concatenate(
        [
            rng.choice(len(CHANNELS), len(usual_s), p=USUAL_CHANNEL_MIX),
            rng.choice(len(CHANNELS), len(cause), p=TV_CHANNEL_MIX),
        ]
    )
    market = rng.choice(len(shares), len(seconds), p=shares)
    aired_in = spots["market_number"].to_numpy()[cause]
    market[len(usual_s) :][aired_in >= 0] = aired_in[aired_in >= 0]

    cell = (seconds // options.grain_s * len(CHANNELS) + channel) * len(shares) + market
    cell, counts = np.unique(cell[seconds < len(per_minute) * 60], return_counts=True)
    cell, market = np.divmod(cell, len(shares))
    step, channel = np.divmod(cell, len(CHANNELS))
    sessions = pd.DataFrame(
        {
            "started_at": _instants(options, step * options.grain_s),
            "channel": pd.array(CHANNELS, dtype="str").take(channel),
            "sessions": counts,
        }
    )
    if options.markets:
        sessions["market"] = pd.array(market_names(options.markets), dtype="str").take(market)
    return sessions, np.bincount(cause, minlength=len(spots))
