"""How often the intervals of lift cover the truth, and what a station that never aired gets."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from afterspot.lift.fit import fit_brand
from afterspot.simulate.campaign import DELAYS, Campaign
from afterspot.simulate.campaign_arrays import as_brand
from benchmarks.lift_campaigns import (
    BUSY,
    ON_REAL_TRAFFIC,
    SMALL,
    Scenario,
    print_rows,
    runnable,
)
from benchmarks.shared import parse_arguments

RUNS = 40
FAKE_RUNS = 30
FORTNIGHT = replace(BUSY, days=14)
REAL_FORTNIGHT = replace(ON_REAL_TRAFFIC, days=14)
SCENARIOS = [
    Scenario("Busy brand", FORTNIGHT),
    Scenario("Small brand", SMALL),
    Scenario("Station clocks off, sd 75 s", replace(FORTNIGHT, clock_error_sd_s=75)),
    Scenario("Real traffic", REAL_FORTNIGHT, True),
    Scenario(
        "Surges, extra noise, two dead stations",
        replace(FORTNIGHT, surges_per_day=2, jitter=0.1, dead_stations=2),
    ),
    Scenario(
        "Erratic sizes, 15% duds, times to the minute",
        replace(FORTNIGHT, size_spread=0.9, dud_share=0.15, log_precision_s=60),
    ),
    Scenario("Eight markets", replace(FORTNIGHT, days=7, markets=8)),
    Scenario("Faint: 3 sessions a spot", replace(FORTNIGHT, sessions_per_spot=3)),
    Scenario("Busy brand, no effect", replace(FORTNIGHT, sessions_per_spot=0)),
    Scenario("Real traffic, no effect", replace(REAL_FORTNIGHT, sessions_per_spot=0), True),
]


def score(campaign: Campaign) -> dict[str, float]:
    brand = as_brand(campaign.spots, campaign.sessions)
    fit = fit_brand(brand)
    is_ok = fit.airings["status"] == "ok"
    truth, lift = campaign.truth["lift"].to_numpy()[is_ok], fit.airings["lift"][is_ok]

    def coverage(values: np.ndarray, bounds: dict, keep: np.ndarray | slice) -> float:
        return np.mean(
            (bounds["lift_lower"][keep] <= values) & (values <= bounds["lift_upper"][keep])
        )

    scores = {
        "truth": truth.mean(),
        "error": (lift - truth).mean(),
        "airing": coverage(truth, fit.airings, is_ok),
        "passes": fit.facts["placebo_verdict"] == "pass",
    }
    for dimension in ("total", "station", "creative"):
        sums = np.bincount(brand.airings.labels[dimension][is_ok], truth)
        scores[dimension] = coverage(sums, fit.totals[dimension], slice(None))
    return scores


def calibrate(scenario: Scenario, data: Path | None) -> dict[str, str]:
    curves = list(DELAYS)
    runs = pd.DataFrame(
        score(next(scenario.brands(data, 1000 + run, curves[run % len(curves)])))
        for run in range(RUNS)
    )
    has_effect = runs["truth"].any()
    errors = runs["error"] / (runs["truth"] if has_effect else 1)
    style = ".1%" if has_effect else ".2f"
    return {
        "Campaign": scenario.name,
        "Total: bias": f"{errors.mean():+{style}}",
        "Total: sd": f"{errors.std():{style}}",
        "Airings": f"{runs['airing'].mean():.1%}",
        "Stations": f"{runs['station'].mean():.1%}",
        "Creatives": f"{runs['creative'].mean():.1%}",
        "Totals": f"{runs['total'].sum():.0f} of {RUNS}",
        "Placebo passes": f"{runs['passes'].sum()} of {RUNS}",
    }


def fake_stations(data: Path) -> list[dict[str, str]]:
    """Add a station with real airings' costs and programs, at their times of day on other days."""
    names = {"network_code": "station", "spend": "cost", "creative_id": "creative"}
    spots = pd.read_csv(data / "real-campaign" / "spots.csv").rename(columns=names)
    spots["aired_at"] = pd.to_datetime(spots["time"], utc=True)
    sessions = pd.read_csv(data / "real-campaign" / "sessions.csv").query("value > 0")
    sessions = sessions.rename(columns={"traffic_source": "channel", "value": "sessions"})
    sessions["started_at"] = pd.to_datetime(sessions["time"], utc=True)
    first, span_s = sessions["started_at"].min(), 14 * 86_400

    rows = []
    for count in (20, 40, 80):
        lifts, buy_more, excludes_zero = [], 0, 0
        for seed in range(FAKE_RUNS):
            rng = np.random.default_rng([count, seed])
            fake = spots.sample(count, random_state=rng).assign(station="~ never aired")
            moved_s = rng.integers(1, 14, count) * 86_400 + rng.integers(-1800, 1800, count)
            since_s = ((fake["aired_at"] - first).dt.total_seconds() + moved_s) % span_s
            fake["aired_at"] = first + pd.to_timedelta(since_s, unit="s")
            fit = fit_brand(as_brand(pd.concat([spots, fake]), sessions, control="email"))
            lifts.append(np.nanmean(fit.airings["lift"][len(spots) :]))
            buy_more += fit.totals["station"]["relative_lower"][-1] > 1
            excludes_zero += fit.totals["station"]["lift_lower"][-1] > 0
        rows.append(
            {
                "Airings that never aired": str(count),
                "Mean lift a spot": f"{np.mean(lifts):.2f}",
                "Largest": f"{max(lifts):.2f}",
                "Under 3": f"{np.sum(np.array(lifts) < 3)} of {FAKE_RUNS}",
                "Interval leaves out zero": f"{excludes_zero} of {FAKE_RUNS}",
                "Buy more": f"{buy_more} of {FAKE_RUNS}",
            }
        )
    return rows


def main() -> None:
    data = parse_arguments(__doc__).data
    print_rows([calibrate(scenario, data) for scenario in runnable(SCENARIOS, data)])
    if data:
        print_rows(fake_stations(data))


if __name__ == "__main__":
    main()
