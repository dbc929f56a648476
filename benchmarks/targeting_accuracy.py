"""Station matches against the true response rate, the coverage of intervals, and enrichment."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from afterspot.simulate.targeting import WorldOptions, simulate_world
from benchmarks.shared import parse_arguments, print_table
from benchmarks.targeting_worlds import build_marts

SINGLE = WorldOptions(brands=1, listed_buyers=0)
WORLDS = {
    "Six brands, 40 demographics": WorldOptions(seed=1),
    "400 demographics": WorldOptions(seed=3, demographics=400),
    "12 demographics": WorldOptions(seed=4, demographics=12),
    "Half of all values missing": WorldOptions(seed=5, missing_share=0.5),
    "Buying saturates": WorldOptions(seed=6, taste="saturating"),
    "Buying peaks at one kind of person": WorldOptions(seed=7, taste="ideal_point"),
    "One brand on each station": WorldOptions(seed=8, brands_per_station=1),
    "Audiences half as distinct": WorldOptions(seed=9, station_spread=0.2),
    "Audiences differ in two traits of six": WorldOptions(seed=13, station_traits=2),
    "No population": WorldOptions(seed=10, population=0),
    "One brand": replace(SINGLE, seed=11),
    "One brand, no population": replace(SINGLE, seed=12, population=0),
}
BUY_WORLDS = {
    "Six brands": WorldOptions(seed=21),
    "Buying peaks at one kind of person": WorldOptions(seed=22, taste="ideal_point"),
    "Demographics do not matter": WorldOptions(seed=23, taste="none"),
}


def unlimited_scores(options: WorldOptions, audiences: pd.DataFrame) -> pd.Series:
    """What the score estimates: a logistic model of far more buyers, on the true audiences."""
    from sklearn.linear_model import LogisticRegression

    large = replace(options, most_buyers=5, missing_share=0, listed_buyers=40_000)
    inputs = simulate_world(replace(large, population=40_000)).inputs
    population = inputs["population"].astype(float)
    centre, sd = population.mean(), population.std()
    stations = (audiences.set_index("station")[population.columns] - centre) / sd
    scores = {}
    for brand, buyers in inputs["customers"].groupby("brand"):
        people = (pd.concat([buyers[population.columns].astype(float), population]) - centre) / sd
        model = LogisticRegression(C=0.01).fit(people, np.arange(len(people)) < len(buyers))
        scores[brand] = (stations - stations.mean()) @ model.coef_[0]
    return pd.concat(scores, names=["brand"]).rename("unlimited")


def match_row(name: str, options: WorldOptions) -> list[str]:
    world = simulate_world(options)
    [matches] = build_marts(world.inputs, "fct_station_match")
    matches = matches.merge(world.truth)
    ranks = matches.groupby("brand")[["response_rate", "match_score", "disparity"]]
    correlations = ranks.corr("spearman").xs("response_rate", level=1)
    ours, paper = correlations["match_score"].mean(), -correlations["disparity"].mean()
    coverage = "-"
    if options.population and options.demographics < 100:
        matches = matches.join(unlimited_scores(options, world.audiences), on=["brand", "station"])
        bounds = matches["match_score_lower"], matches["match_score_upper"]
        coverage = f"{matches['unlimited'].between(*bounds).mean():.1%}"
    worst = correlations["match_score"].min()
    return [name, f"{ours:.3f}", f"{worst:.3f}", f"{paper:.3f}", f"{ours / paper:.1f}", coverage]


def buy_list_row(name: str, options: WorldOptions) -> list[str]:
    world = simulate_world(replace(options, most_buyers=300, fewest_buyers=1))
    buys, backtest = build_marts(world.inputs, "fct_buy_list", "fct_match_backtest")
    buys = buys.merge(world.truth)
    priced = buys[buys["status"] == "ok"]
    true_cost = 1 / priced["responses_per_cost"]
    bounds = (priced[f"expected_cost_per_response_{end}"] for end in ("lower", "upper"))
    guesses = priced["expected_cost_per_response"], priced["cost"] / (priced["orders"] + 0.5)
    rates = buys["response_rate"] / buys.groupby("brand")["response_rate"].transform("median")
    tests = rates[buys["recommendation"] == "test"]
    backtest = backtest.dropna(subset="match_rank")
    yields = (backtest["orders"] / backtest["cost"]).groupby(backtest["brand"]).rank(pct=True)
    foresight = -backtest.groupby("brand")["match_rank"].rank(pct=True).corr(yields)
    return [
        name,
        f"{true_cost.between(*bounds).mean():.1%} of {len(priced)}",
        *(f"{np.sqrt((np.log(guess / true_cost) ** 2).mean()):.2f}" for guess in guesses),
        f"{(tests > 1).sum()} of {len(tests)}",
        f"{foresight:.2f}",
    ]


def enrichment_rows(census: Path) -> list[list[str]]:
    """Customers bring only a ZIP code. Each station reaches areas of a different income."""
    areas = pd.read_csv(census, dtype={"region": str}).rename(columns={"region": "postal_code"})
    inputs = simulate_world(WorldOptions(stations=30, brands=1, listed_buyers=0)).inputs
    rng = np.random.default_rng(0)
    lived_in = areas.dropna(subset="per_capita_income").sort_values("per_capita_income")
    station = inputs["responses"]["tracking_key"].str[-2:].astype(int)
    standing = rng.beta(2 + station / 10, 2)
    homes = lived_in.iloc[(standing * (len(lived_in) - 1)).astype(int)]
    inputs["customers"] = inputs["customers"][["customer_id"]].assign(
        postal_code=homes["postal_code"].to_numpy()
    )
    inputs |= {"areas": areas, "population": areas[["postal_code"]]}
    columns, profiles = build_marts(inputs, "fct_demographic_columns", "fct_demographic_profiles")
    means = profiles[profiles["profile_type"] == "brand"].set_index("demographic")["mean"]
    return [
        [row.column_name, row.status, f"{row.known_count:,} of {len(homes):,}"]
        + [f"{values[row.column_name]:,.2f}" for values in (means, homes.mean(numeric_only=True))]
        for row in columns[columns["input"] == "areas"].itertuples()
    ]


def main() -> None:
    data = parse_arguments(__doc__).data
    print_table(
        ["World", "match_score", "Its worst brand", "L1 disparity", "Ratio", "Interval coverage"],
        [match_row(name, options) for name, options in WORLDS.items()],
    )
    header = ["World", "Cost interval coverage", "Log error", "Log error of cost / orders"]
    print_table(
        [*header, "Tests above the median rate", "Held-out score against orders per cost"],
        [buy_list_row(name, options) for name, options in BUY_WORLDS.items()],
    )
    if data is None:
        print("Enrichment from the Census is skipped: it needs --data.")
        return
    print_table(
        ["Census column", "Status", "Customers enriched", "Brand profile", "Computed directly"],
        enrichment_rows(data / "census" / "zip_demographics.csv"),
    )


if __name__ == "__main__":
    main()
