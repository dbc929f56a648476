"""The campaigns that the lift benchmarks share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from afterspot.simulate.campaign import Campaign, CampaignOptions, simulate_brands
from benchmarks.shared import print_table

REAL_SESSIONS_PER_DAY = 70_000
# The first full day of the World Cup series starts at this row.
FIRST_MIDNIGHT = 150

BUSY = CampaignOptions(days=28)
SMALL = CampaignOptions(days=28, sessions_per_day=6000, spots_per_day=40, sessions_per_spot=14)
ON_REAL_TRAFFIC = CampaignOptions(days=28, spots_per_day=80, sessions_per_spot=54)


@dataclass(frozen=True)
class Scenario:
    name: str
    options: CampaignOptions
    on_real_traffic: bool = False

    def brands(self, data: Path, seed: int, curve: str) -> Iterator[Campaign]:
        options = replace(self.options, seed=seed, curve=curve)
        if not self.on_real_traffic:
            return simulate_brands(options)
        # Each seed takes its own stretch: the quiet weeks, the build-up or the tournament.
        rng = np.random.default_rng(seed)
        requests = pd.read_csv(data / "real-traffic" / "requests_per_minute.csv")["count"]
        start = FIRST_MIDNIGHT + seed * 23 % (86 - options.days) * 1440
        stretch = requests.to_numpy()[start : start + options.days * 1440]
        kept = REAL_SESSIONS_PER_DAY * options.days / stretch.sum()
        return simulate_brands(options, rng.binomial(stretch, kept))


def runnable(scenarios: list[Scenario], data: Path | None) -> list[Scenario]:
    if data is None:
        print("Real traffic and the real campaign are skipped: pass --data.\n")
    return [each for each in scenarios if data or not each.on_real_traffic]


def print_rows(rows: list[dict[str, str]]) -> None:
    print_table(list(rows[0]), [list(row.values()) for row in rows])
