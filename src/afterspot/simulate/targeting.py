"""Simulated customers and stations whose true response rates are known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

STARTS_AT = pd.Timestamp("2026-01-05", tz="UTC")
TRAITS = 6
VIEWERS_PER_STATION = 16_000
PROGRAMS = 4
DEMO_AREAS = 200
UNTRIED_STATIONS = [
    f"{theme} TV"
    for theme in ("Angling", "Baking", "Classics", "Finance", "Garden", "Junior", "Motor", "Travel")
]


@dataclass(frozen=True)
class WorldOptions:
    """People have hidden traits, which drive what they watch, what they buy and their demographics.

    `taste` is how buying depends on the traits: `exponential`, `saturating` (a logistic curve),
    `ideal_point` (it falls away on every side of one kind of person) or `none`.
    """

    seed: int = 0
    stations: int = 300
    brands: int = 6
    brands_per_station: int = 2
    demographics: int = 40
    fewest_buyers: int = 5
    most_buyers: int = 3_000
    listed_buyers: int = 2_000
    population: int = 10_000
    missing_share: float = 0.1
    taste: str = "exponential"
    station_spread: float = 0.4
    # Stations differ in only this many of the traits.
    station_traits: int = TRAITS
    spots_per_buy: int = 8
    # The spread, in logs, of what a station's price leaves unexplained by who watches it.
    price_noise: float = 0.3


@dataclass(frozen=True)
class World:
    """`truth` has each brand's response rate on each station, and its responses per unit spent."""

    inputs: dict[str, pd.DataFrame]
    truth: pd.DataFrame
    # The mean demographics of each station's viewers, in the form of `station_profiles`.
    audiences: pd.DataFrame


class _People:
    """Draws the demographics of people with given traits."""

    def __init__(self, options: WorldOptions, rng: np.random.Generator) -> None:
        self.options, self.rng = options, rng
        self.loadings = rng.normal(0, 0.45, (TRAITS, options.demographics))
        self.loadings[:, rng.random(options.demographics) < 0.25] = 0
        self.cuts = rng.normal(0.5, 0.6, options.demographics)

    def describe(self, traits: np.ndarray) -> pd.DataFrame:
        columns: dict[str, object] = {}
        for index, (loading, cut) in enumerate(zip(self.loadings.T, self.cuts, strict=True)):
            hidden = traits @ loading + self.rng.standard_normal(len(traits))
            is_missing = self.rng.random(len(traits)) < self.options.missing_share
            if index % 4 > 1:
                columns[_column_name(index)] = pd.arrays.BooleanArray(hidden > cut, is_missing)
            else:
                value = np.exp(0.3 * hidden) * 50 if index % 4 else 45 + 8 * hidden
                whole = value.round().astype(np.int16)
                columns[_column_name(index)] = pd.arrays.IntegerArray(whole, is_missing)
        return pd.DataFrame(columns)

    def average(self, centre: np.ndarray) -> dict[str, float]:
        """What `describe` gives on average for people spread about `centre`."""
        hidden, variance = centre @ self.loadings, 1 + (self.loadings**2).sum(axis=0)
        shares = ndtr((hidden - self.cuts) / np.sqrt(variance))
        kinds = [45 + 8 * hidden, 50 * np.exp(0.3 * hidden + 0.045 * variance), shares, shares]
        return {_column_name(index): kinds[index % 4][index] for index in range(len(hidden))}


def _column_name(index: int) -> str:
    return f"interest_{index}" if index % 4 > 1 else f"measure_{index}"


def _propensity(traits: np.ndarray, taste: np.ndarray, shape: str) -> np.ndarray:
    if shape == "ideal_point":
        return np.exp(-((traits - 2 * taste) ** 2).sum(axis=1) / 4)
    if shape == "saturating":
        return expit(2.5 * traits @ taste - 2)
    return np.exp(traits @ taste) if shape == "exponential" else np.ones(len(traits))


def simulate_world(options: WorldOptions) -> World:
    """Stations are bought by a few brands each. The brand `unaired` has only a buyer list."""
    rng = np.random.default_rng(options.seed)
    people = _People(options, rng)
    brands = [f"brand_{index}" for index in range(options.brands)]
    tastes = rng.standard_normal((options.brands + 1, TRAITS))
    tastes /= np.linalg.norm(tastes, axis=1, keepdims=True)
    taste_of = dict(zip([*brands, "unaired"], tastes, strict=True))
    centres = rng.normal(0, options.station_spread, (options.stations, TRAITS))
    centres[:, options.station_traits :] = 0
    sizes = np.geomspace(options.fewest_buyers, options.most_buyers, options.stations).round()

    truth, buys, traits, audiences = [], [], [], {}
    for index, (centre, size) in enumerate(zip(centres, rng.permutation(sizes), strict=True)):
        station = f"S{index:04}"
        viewers = centre + rng.standard_normal((VIEWERS_PER_STATION, TRAITS))
        chances = {b: _propensity(viewers, taste, options.taste) for b, taste in taste_of.items()}
        audiences[station] = people.average(centre)
        price = np.exp(rng.normal(0, options.price_noise))
        truth += [(b, station, p.mean(), p.mean() / price / 50) for b, p in chances.items()]
        bought = rng.choice(brands, min(options.brands_per_station, options.brands), replace=False)
        rates = np.array([chances[brand].mean() for brand in bought])
        cost = 50 * price * size / rates.sum() / options.spots_per_buy
        for brand, count in zip(bought, rng.multinomial(size, rates / rates.sum()), strict=True):
            buys.append((str(brand), station, cost, count))
            traits.append(rng.choice(viewers, count, p=chances[brand] / chances[brand].sum()))

    def anyone(count: int) -> np.ndarray:
        return rng.choice(centres, count) + rng.standard_normal((count, TRAITS))

    spots, responses = _air(
        pd.DataFrame(buys, columns=["brand", "station", "cost", "count"]), options
    )
    crowd = anyone(200_000)
    listed = [*brands, "unaired"] if options.listed_buyers else []
    for brand in listed:
        chance = _propensity(crowd, taste_of[brand], options.taste)
        traits.append(rng.choice(crowd, options.listed_buyers, p=chance / chance.sum()))
    customers = people.describe(np.concatenate(traits))
    customers.insert(0, "customer_id", "C" + customers.index.astype(str))
    lists = [None] * len(responses) + np.repeat(listed, options.listed_buyers).tolist()
    customers.insert(1, "brand", pd.array(lists, dtype="str"))
    inputs = {"spots": spots, "responses": responses, "customers": customers}
    if options.population:
        inputs["population"] = people.describe(anyone(options.population))
    columns = ["brand", "station", "response_rate", "responses_per_cost"]
    profiles = pd.DataFrame(audiences).T.rename_axis("station").reset_index()
    return World(inputs, pd.DataFrame(truth, columns=columns), profiles)


def _air(buys: pd.DataFrame, options: WorldOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    rng = np.random.default_rng([options.seed, 1])
    spots = buys.loc[buys.index.repeat(options.spots_per_buy)].reset_index(drop=True)
    slot = rng.integers(PROGRAMS, size=len(spots))
    seconds = rng.integers(56, size=len(spots)) * 86_400 + (10 + 3 * slot + (slot > 1)) * 3_600
    spots["aired_at"] = STARTS_AT + pd.to_timedelta(
        seconds + rng.integers(3_600, size=len(spots)), "s"
    )
    spots["program"] = "Show " + pd.Series(slot).astype(str)
    spots["tracking_key"] = spots["brand"] + "-" + spots["station"]
    first_spots = np.repeat(buys.index * options.spots_per_buy, buys["count"])
    causes = spots.iloc[first_spots + rng.integers(options.spots_per_buy, size=len(first_spots))]
    responses = causes[["brand", "tracking_key"]].reset_index(drop=True)
    lags = pd.to_timedelta(rng.exponential(400, len(causes)).round() + 1, "s")
    responses["responded_at"] = causes["aired_at"].array + lags
    responses["customer_id"] = "C" + responses.index.astype(str)
    responses["revenue"] = rng.gamma(4, 20, len(causes)).round(2)
    return spots.drop(columns="count"), responses


def demo_inputs(inputs: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Give the demo's customers postal areas, and add a population and some untried stations."""
    rng = np.random.default_rng(11)
    customers = inputs["customers"].copy()
    wealth = rng.standard_normal(DEMO_AREAS)
    areas = pd.DataFrame(
        {
            "postal_code": [f"{501 + 397 * index:05}" for index in range(DEMO_AREAS)],
            "median_rent": (1_200 * np.exp(0.3 * np.sort(wealth))).round(-1),
            "percent_urban": (100 * expit(rng.normal(0.8, 1, DEMO_AREAS))).round(),
        }
    )
    age, income, children, home = rng.standard_normal((4, 5_000))
    population = pd.DataFrame(
        {
            "age": (48 + 13 * age).clip(18, 95).round(),
            "income": (62_000 * np.exp(0.5 * income + 0.1 * age)).round(-2),
            "has_children": children - 0.3 * age > 0.3,
            "owns_home": home + 0.5 * income > -0.3,
        }
    )
    for people in (customers, population):
        # Richer people tend to live where rents are higher.
        standing = ndtr(np.log(people["income"] / 62_000) + rng.normal(0, 0.85, len(people)))
        area = (standing * (DEMO_AREAS - 1)).round().astype(int)
        people["postal_code"] = areas["postal_code"].to_numpy()[area]
    customers["email"] = customers["customer_id"].str.lower() + "@example.com"
    age, income, children, home = rng.normal(0, 0.5, (4, len(UNTRIED_STATIONS)))
    station_profiles = pd.DataFrame(
        {
            "station": UNTRIED_STATIONS,
            "age": (48 + 13 * age).round(1),
            "income": (70_000 * np.exp(0.5 * income)).round(-2),
            "has_children": ndtr(children - 0.3).round(3),
            "owns_home": ndtr(home + 0.3).round(3),
        }
    )
    return {
        "customers": customers,
        "areas": areas,
        "population": population,
        "station_profiles": station_profiles,
    }
