"""Simulated markets: their demographics, their daily outcomes, and a test with a known lift."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

DEMOGRAPHICS = {"median_age": (38, 4), "median_income": (65_000, 12_000), "urban_share": (0.6, 0.1)}


@dataclass(frozen=True)
class MarketOptions:
    """Spreads and noises are standard deviations of logs."""

    seed: int = 0
    markets: int = 40
    pre_days: int = 56
    test_days: int = 28
    starts_on: str = "2025-03-03"
    treated: int = 5
    effect: float = 0.0
    median_per_day: float = 200
    size_spread: float = 1.2
    market_noise: float = 0.05
    autocorrelation: float = 0.7  # of each market's own noise; at 1 it is a random walk
    shared_noise: float = 0.03  # moves markets with like demographics together
    trend_spread: float = 0.0  # of each market's own growth over four weeks
    weekday_spread: float = 0.0  # of each market's own pattern over the week
    national_rise: float = 0.0  # in every market, while the test runs


@dataclass(frozen=True)
class Markets:
    """The three inputs, and the outcomes that the test really caused."""

    markets: pd.DataFrame
    market_outcomes: pd.DataFrame
    geo_tests: pd.DataFrame
    true_lift: float


def simulate_markets(options: MarketOptions) -> Markets:
    rng = np.random.default_rng(options.seed)
    count, day_count = options.markets, options.pre_days + options.test_days
    names = np.array([f"Market {number:02}" for number in range(1, count + 1)])
    traits = rng.normal(size=(count, len(DEMOGRAPHICS)))
    sizes = options.median_per_day * rng.lognormal(0, options.size_spread, count)
    days = np.arange(day_count)[:, None]
    during = days >= options.pre_days
    log_rate = (
        0.2 * np.sin(2 * np.pi * days / 7)
        + 0.08 * _correlated(rng, day_count, 1, 0.9)
        + options.shared_noise * _correlated(rng, day_count, len(DEMOGRAPHICS), 0.9) @ traits.T
        + options.market_noise * _correlated(rng, day_count, count, options.autocorrelation)
        + rng.normal(0, options.trend_spread, count) * days / 28
    )
    if options.weekday_spread:
        log_rate += rng.normal(0, options.weekday_spread, (7, count))[days[:, 0] % 7]
    rate = sizes * np.exp(log_rate) * (1 + options.national_rise * during)
    treated = np.sort(rng.choice(count, options.treated, replace=False))
    values = rng.poisson(rate)
    caused = rng.poisson(rate[:, treated] * options.effect * during)
    values[:, treated] += caused

    start = pd.Timestamp(options.starts_on)
    dates = pd.date_range(start - pd.Timedelta(days=options.pre_days), periods=day_count).date
    demographics = {
        name: (mean + sd * trait).round(2)
        for (name, (mean, sd)), trait in zip(DEMOGRAPHICS.items(), traits.T, strict=True)
    }
    outcomes = {
        "market": np.tile(names, day_count),
        "date": np.repeat(dates, count),
        "value": values.ravel().astype(float),
    }
    test = {
        "test": "Local flight",
        "market": names[treated],
        "starts_on": start.date(),
        "ends_on": dates[-1],
        "cost": (sizes[treated] * options.test_days * 0.1).round(2),
    }
    return Markets(
        pd.DataFrame({"market": names} | demographics),
        pd.DataFrame(outcomes),
        pd.DataFrame(test),
        float(caused.sum()),
    )


def _correlated(rng: np.random.Generator, days: int, count: int, correlation: float) -> np.ndarray:
    series = rng.normal(size=(days, count))
    step = np.sqrt(1 - correlation**2) if correlation < 1 else 0.2
    for day in range(1, days):
        series[day] = correlation * series[day - 1] + step * series[day]
    return series


def demo_inputs(inputs: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Return daily sales for the first brand, with a test from the campaign's second week on."""
    spots = inputs["spots"]
    start = pd.to_datetime(spots["aired_at"]).min() + pd.Timedelta(days=7)
    simulated = simulate_markets(
        MarketOptions(
            seed=11,
            markets=20,
            test_days=12,
            starts_on=f"{start:%Y-%m-%d}",
            treated=4,
            effect=0.25,
            median_per_day=3_000,
            size_spread=0.6,
        )
    )
    brand = {"brand": spots["brand"].min()} if "brand" in spots else {}
    return {
        "markets": simulated.markets,
        "market_outcomes": simulated.market_outcomes.assign(**brand),
        "geo_tests": simulated.geo_tests.assign(**brand),
    }
