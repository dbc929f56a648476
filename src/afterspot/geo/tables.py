"""Turns the geo models' tables into panels, tests and profiles, and the results into tables."""

from collections import defaultdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from afterspot.errors import InputError
from afterspot.geo.design import GeoTest, UnmeasurableError
from afterspot.geo.matches import NO_PROFILES, Profiles, demographic_profiles, history_profiles
from afterspot.geo.panel import Panel, make_panel
from afterspot.settings import Settings

if TYPE_CHECKING:
    from afterspot.geo.schedule import Schedule

Row = dict[str, Any]

MOST_MARKETS = 5_000
MOST_MARKET_DAYS = 50_000_000
MOST_TEST_DAYS = 1_100
MOST_CATEGORIES = 20
FEWEST_MATCHES_LISTED = 10
SERIES = ("actual", "counterfactual", "control_total", "untreated_total")


def _fields(kind: pa.DataType, *names: str) -> list[pa.Field]:
    return [pa.field(name, kind) for name in names]


MARKET = pa.struct(
    [
        *_fields(pa.string(), "market", "status"),
        ("weight", pa.float64()),
        ("filled_days", pa.int64()),
    ]
)
DAY = pa.struct([("date", pa.date32()), *_fields(pa.float64(), *SERIES)])
FITS = pa.schema(
    [
        *_fields(pa.string(), "brand", "test", "status", "control_method"),
        *_fields(pa.int64(), "control_count", "pre_days", "measured_days"),
        *_fields(pa.float64(), "actual", "lift", "lift_lower", "lift_upper"),
        ("markets", pa.list_(MARKET)),
        ("days", pa.list_(DAY)),
    ]
)
MATCHES = pa.schema(
    [
        *_fields(pa.string(), "brand", "market", "matched_market"),
        ("match_rank", pa.int64()),
        ("distance", pa.float64()),
    ]
)


def fit_tests(
    test_markets: pa.Table, market_days: pa.Table, demographics: pa.Table, settings: Settings
) -> pa.Table:
    """Return a row per brand and test."""
    tests = read_tests(test_markets)
    if not tests:
        return FITS.empty_table()
    # Imported here so that a build with no test does not load SciPy.
    from afterspot.geo.schedule import Schedule

    panels, profiles = read_panels(market_days), read_profiles(demographics)
    schedules = {
        brand: Schedule(
            panel,
            [test for key, test in tests.items() if key[0] == brand and test.treated],
            profiles,
            settings.geo_control_count,
        )
        for brand, panel in panels.items()
    }
    rows = []
    for (brand, name), test in tests.items():
        panel = panels.get(brand)
        unknown = {*test.treated, *test.named_controls} - set(panel.markets if panel else ())
        try:
            row = _fit(schedules.get(brand), test, settings.interval_level)
        except UnmeasurableError as error:
            row = {"status": str(error), "markets": []}
        row["markets"] += [{"market": name, "status": "unknown_market"} for name in sorted(unknown)]
        rows.append(row | {"brand": brand, "test": name})
    return pa.Table.from_pylist(rows, FITS)


def _fit(schedule: "Schedule | None", test: GeoTest, level: float) -> Row:
    if not test.treated:
        raise UnmeasurableError("no_treated_markets")
    if schedule is None:
        raise UnmeasurableError("no_outcomes")
    panel = schedule.panel
    design, result = schedule.measure(test, level)
    status = "ok"
    if test.last_day >= panel.first_day + len(panel.values):
        status = "in_progress"
    elif len(design.test_rows) <= test.last_day - test.first_day:
        status = "missing_days"
    elif design.shares_markets:
        status = "shared_markets"
    weights = dict(zip(design.controls, result.weights, strict=True))
    gaps = np.isnan(panel.values[result.days - panel.first_day]).sum(axis=0)
    used = [
        {"market": panel.markets[i], "weight": weights.get(i), "filled_days": gaps[i]}
        for i in (*design.treated, *design.controls)
    ]
    return {
        "status": status,
        "control_method": design.method,
        "control_count": len(weights),
        "pre_days": len(design.pre_rows),
        "measured_days": len(design.test_rows),
        "actual": result.actual[len(design.pre_rows) :].sum(),
        "lift": result.lift,
        "lift_lower": result.lift_lower,
        "lift_upper": result.lift_upper,
        "markets": used
        + [{"market": market, "status": why} for market, why in design.left_out.items()],
        "days": [
            {"date": int(day)} | {name: getattr(result, name)[index] for name in SERIES}
            for index, day in enumerate(result.days)
        ],
    }


def match_markets(market_days: pa.Table, demographics: pa.Table, control_count: int) -> pa.Table:
    """Return each market's closest: by demographics, or else by each brand's recent outcomes."""
    by_brand: dict[str | None, Profiles] = {None: read_profiles(demographics)}
    if not by_brand[None].markets:
        by_brand = {
            brand: history_profiles(panel) for brand, panel in read_panels(market_days).items()
        }
    count = max(control_count, FEWEST_MATCHES_LISTED)
    rows = [
        dict(zip(MATCHES.names, (brand, market, match, rank, distance), strict=True))
        for brand, profiles in by_brand.items()
        for market in profiles.markets
        for rank, (match, distance) in enumerate(islice(profiles.nearest(market), count), 1)
    ]
    return pa.Table.from_pylist(rows, MATCHES)


def read_tests(test_markets: pa.Table) -> dict[tuple[str, str], GeoTest]:
    grouped: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in test_markets.sort_by("market").to_pylist():
        grouped[row["brand"], row["test"]].append(row)
    return {key: _read_test(grouped[key]) for key in sorted(grouped)}


def _read_test(rows: list[Row]) -> GeoTest:
    treated: dict[str, tuple[int, int]] = {}
    controls = {row["market"] for row in rows if row["role"] == "control"}
    for row in rows:
        where = f"{row['source_file']}, row {row['source_row']}: test {row['test']}"
        first, last = (
            int(np.datetime64(row[name], "D").astype(int)) for name in ("starts_on", "ends_on")
        )
        if last < first:
            raise InputError(f"{where} ends before it starts. Correct starts_on or ends_on.")
        if row["role"] == "control":
            continue
        if row["market"] in controls:
            raise InputError(
                f"{where} has {row['market']} as both treated and control. Remove one of its rows."
            )
        earlier = treated.get(row["market"], (first, last))
        treated[row["market"]] = (min(first, earlier[0]), max(last, earlier[1]))
        so_far = GeoTest(treated)
        if so_far.last_day - so_far.first_day >= MOST_TEST_DAYS:
            raise InputError(
                f"{where} lasts over {MOST_TEST_DAYS:,} days. Correct starts_on or ends_on."
            )
    is_paid = any(row["cost"] for row in rows if row["role"] != "control")
    return GeoTest(treated, tuple(sorted(controls)), is_paid)


def read_panels(market_days: pa.Table) -> dict[str, Panel]:
    panels = {}
    frame = market_days.select(["brand", "market", "value"]).to_pandas()
    frame["day"] = market_days["date"].cast(pa.int32()).to_numpy()
    for brand, rows in frame.dropna().groupby("brand"):
        first, last = int(rows["day"].min()), int(rows["day"].max())
        market_count = rows["market"].nunique()
        if (last - first) * market_count > MOST_MARKET_DAYS:
            raise InputError(
                f"{brand} has outcomes or responses in {market_count:,} markets from"
                f" {np.datetime64(first, 'D')} to {np.datetime64(last, 'D')}, which is over"
                f" {MOST_MARKET_DAYS:,} market days. Correct any stray date, or merge markets."
            )
        wide = rows.pivot(index="day", columns="market", values="value")
        reported = wide.reindex(range(first, last + 1)).to_numpy(dtype=float)
        panels[str(brand)] = make_panel(first, tuple(wide.columns), reported)
    return panels


def read_profiles(demographics: pa.Table) -> Profiles:
    """Read `markets`. A text column becomes a share for each of its values, if it has few."""
    frame = demographics.to_pandas().sort_values(["market", "source_file", "source_row"])
    if frame["market"].nunique() > MOST_MARKETS:
        raise InputError(
            f"{frame['source_file'].iloc[0]} has over {MOST_MARKETS:,} markets."
            " Give postal areas as `areas`, and the regions that media is bought in as `markets`."
        )
    frame = frame.drop(columns=["source_file", "source_row"]).set_index("market")
    features = []
    for name in sorted(frame):
        column = frame[name]
        numbers = pd.to_numeric(column, errors="coerce")
        if 2 * numbers.count() > column.count():
            features.append(numbers.astype(float).replace([np.inf, -np.inf], np.nan))
        elif column.nunique() <= min(MOST_CATEGORIES, column.count() - 1):
            features += [
                (column == value).astype(float).where(column.notna())
                for value in sorted(column.dropna().unique())
            ]
    if not features or frame.empty:
        return NO_PROFILES
    table = pd.concat(features, axis=1, ignore_index=True).groupby("market").mean()
    return demographic_profiles(list(table.index), table.to_numpy())
