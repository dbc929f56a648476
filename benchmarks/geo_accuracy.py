"""Geo tests: Google's published example, false alarms on untreated markets, and coverage."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import stats

from afterspot.geo.design import GeoTest, design_test
from afterspot.geo.matches import NO_PROFILES, Profiles, demographic_profiles
from afterspot.geo.measure import Measurement, measure
from afterspot.geo.panel import Panel
from afterspot.geo.tables import read_panels
from afterspot.simulate.geo import MarketOptions, simulate_markets
from benchmarks.shared import parse_arguments, print_table

REPEATS = 300
LEVEL = 0.95
CONTROL_COUNT = 5
METHODS = ("named", "demographics", "weighted_mix")
PLAIN = "Plain regression"
GOOGLE_LIFT = 147_337
GOOGLE_DAYS = tuple(int(day) for day in np.array(["2015-02-16", "2015-03-15"], "M8[D]").astype(int))
SCENARIOS = {
    "Independent noise": MarketOptions(autocorrelation=0, shared_noise=0),
    "Autocorrelation 0.7": MarketOptions(),
    "Autocorrelation 0.95": MarketOptions(autocorrelation=0.95),
    "Random walks": MarketOptions(autocorrelation=1),
    "Markets with their own trends": MarketOptions(trend_spread=0.04),
    "Markets with their own weeks": MarketOptions(weekday_spread=0.15),
    "Like markets move together": MarketOptions(shared_noise=0.12, market_noise=0.02),
    "Sizes over four orders of magnitude": MarketOptions(size_spread=2.2),
    "About one order a day": MarketOptions(median_per_day=1),
    "National campaign triples sales": MarketOptions(national_rise=2),
    "14 days before the test": MarketOptions(pre_days=14),
    "Six markets": MarketOptions(markets=6),
}


def as_panel(outcomes: pd.DataFrame) -> Panel:
    return read_panels(pa.Table.from_pandas(outcomes.assign(brand="brand")))["brand"]


def run(
    panel: Panel, test: GeoTest, profiles: Profiles = NO_PROFILES
) -> tuple[Measurement, tuple[float, float, float]]:
    """Return our estimate, and the lift and bounds from a regression on the same controls."""
    design = design_test(panel, test, [], profiles, CONTROL_COUNT)
    result = measure(panel, design, LEVEL)
    pre_count = len(design.pre_rows)
    columns = np.column_stack([np.ones(len(result.days)), result.control_total])
    pre, during = columns[:pre_count], columns[pre_count:].sum(axis=0)
    inverse = np.linalg.pinv(pre.T @ pre)
    coefficients = inverse @ pre.T @ result.actual[:pre_count]
    variance = ((result.actual[:pre_count] - pre @ coefficients) ** 2).sum() / (pre_count - 2)
    lift = result.actual[pre_count:].sum() - during @ coefficients
    spread = np.sqrt(variance * (during[0] + during @ inverse @ during))
    return result, (lift, *stats.t.interval(LEVEL, pre_count - 2, lift, spread))


def choose(
    rng: np.random.Generator, panel: Panel, test: GeoTest, method: str, profiles: Profiles
) -> tuple[Panel, GeoTest, Profiles]:
    if method == "named":
        rest = [market for market in panel.markets if market not in test.treated]
        named = rng.choice(rest, min(len(test.treated), len(rest)), replace=False)
        test = replace(test, named_controls=tuple(named))
    return panel, test, profiles if method == "demographics" else NO_PROFILES


def real_data(folder: Path) -> None:
    sales = pd.read_csv(folder / "salesandcost.csv", dtype={"geo": str})
    groups = pd.read_csv(folder / "geoassignment.csv", dtype={"geo": str})
    outcomes = pd.DataFrame(
        {"market": sales["geo"], "date": pd.to_datetime(sales["date"]).dt.date}
    ).assign(value=sales["sales"])
    untreated, treated = (tuple(groups["geo"][groups["geo.group"] == group]) for group in (1, 2))
    test = GeoTest(dict.fromkeys(treated, GOOGLE_DAYS))
    ours, plain = run(as_panel(outcomes), test)
    estimates = {"Afterspot": (ours.lift, ours.lift_lower, ours.lift_upper), PLAIN: plain}
    print_table(
        ["Google's example", "Lift", "Interval", f"Covers {GOOGLE_LIFT:,}"],
        [
            [name, f"{lift:,.0f}", f"{low:,.0f} to {high:,.0f}", low <= GOOGLE_LIFT <= high]
            for name, (lift, low, high) in estimates.items()
        ],
    )
    print_table(
        ["Untreated markets called treated", "Controls", "Excludes zero", PLAIN],
        false_alarms(as_panel(outcomes[outcomes["market"].isin(untreated)])),
    )


def percentages(results: Iterable[Sequence[float]]) -> list[str]:
    return [f"{mean:.1%}" for mean in np.mean(list(results), axis=0)]


def false_alarms(panel: Panel) -> Iterator[list[object]]:
    rng = np.random.default_rng(1)
    for count in (1, 5, 25):
        for method in METHODS:
            alarms = []
            for _ in range(REPEATS):
                first = GOOGLE_DAYS[0] + int(rng.integers(-14, 22))
                markets = rng.choice(panel.markets, count, replace=False)
                placebo = GeoTest(dict.fromkeys(markets, (first, first + 27)))
                # The data has no demographics, and random ones are the least helpful kind.
                profiles = demographic_profiles(
                    panel.markets, rng.normal(size=(len(panel.markets), 3))
                )
                ours, (_, lower, upper) = run(*choose(rng, panel, placebo, method, profiles))
                alarms.append((ours.lift_lower * ours.lift_upper > 0, lower * upper > 0))
            yield [count, method, *percentages(alarms)]


def simulated_errors(options: MarketOptions) -> Iterator[list[float]]:
    for seed in range(1_000, 1_000 + REPEATS):
        treated = min((1, 5, 15)[seed // 3 % 3], options.markets // 2)
        world = simulate_markets(replace(options, seed=seed, treated=treated, effect=0.1))
        panel = as_panel(world.market_outcomes)
        first = panel.first_day + options.pre_days
        days = (first, first + options.test_days - 1)
        test = GeoTest(dict.fromkeys(world.geo_tests["market"], days))
        profiles = demographic_profiles(panel.markets, world.markets.iloc[:, 1:].to_numpy())
        rng = np.random.default_rng(seed)
        ours, (lift, lower, upper) = run(*choose(rng, panel, test, METHODS[seed % 3], profiles))
        truth, scale = world.true_lift, ours.actual[-options.test_days :].sum()
        yield [
            not ours.lift_lower <= truth <= ours.lift_upper,
            not lower <= truth <= upper,
            abs(ours.lift - truth) / max(scale, 1),
            abs(lift - truth) / max(scale, 1),
        ]


def main() -> None:
    if folder := parse_arguments(__doc__).data:
        real_data(folder / "geo-test")
    else:
        print("Skipped the real data: no --data.\n")
    print_table(
        ["Simulated markets", "Misses the truth", PLAIN, "Error", PLAIN],
        [[name, *percentages(simulated_errors(options))] for name, options in SCENARIOS.items()],
    )


if __name__ == "__main__":
    main()
