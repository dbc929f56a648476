"""How well simulated responses are attributed, beside the last-spot-in-30-minutes rule."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from afterspot.simulate.responses import ResponseOptions, Simulated, simulate_responses
from benchmarks.response_worlds import score_worlds
from benchmarks.shared import parse_arguments, print_table

RUNS = 5
FULL = ResponseOptions()
BARE = replace(FULL, keyed_per_day=0, markets=0, demographics=False)
WITH_TV = {
    "Keys, markets and demographics": FULL,
    "Markets and demographics": replace(FULL, keyed_per_day=0),
    "Times alone": BARE,
    "Web slower than phone": replace(FULL, lag="long_tail", keyed_lag="fast"),
    "200 spots a day": replace(FULL, spots_per_day=200),
    "Times alone, 200 spots a day": replace(BARE, spots_per_day=200),
    "Times alone, spots in the background's peaks": replace(BARE, rhythm="spiky", schedule="spiky"),
    "Times alone, office hours": replace(BARE, rhythm="office", schedule="office", lag="long_tail"),
    "Times alone, to the minute": replace(
        BARE, lag="fast", spot_precision_s=60, response_precision_s=60
    ),
    "Times alone, slow lags": replace(BARE, lag="slow"),
    "Times alone, two peaks": replace(BARE, lag="two_peaks"),
    "Times alone, lags that stop dead": replace(BARE, lag="flat"),
    "Times alone, 30% infomercials": replace(BARE, long_form_share=0.3),
    "Times alone, erratic sizes and background": replace(BARE, size_spread=1.2, drift=0.25),
}
WITHOUT_TV = {
    "No TV effect": replace(FULL, tv_per_day=0, keyed_per_day=0),
    "Only keyed responses come from TV": replace(FULL, tv_per_day=0),
    "No TV effect, spots in the background's peaks": replace(
        BARE, tv_per_day=0, rhythm="spiky", schedule="spiky"
    ),
}
WITH_BURST = {
    "Burst in one market": replace(FULL, burst=300),
    "Slow burst in one market": replace(FULL, burst=300, lag="slow"),
    "Burst, times alone": replace(BARE, burst=300),
    "Burst in one market, half with a live key": replace(FULL, burst=300, keyed_burst=150),
}


def over_real_traffic(world: Simulated, data: Path, seed: int) -> Simulated:
    """Retime the background to follow four weeks of the 1998 World Cup site, surges and all."""
    rng = np.random.default_rng(seed)
    counts = pd.read_csv(data / "real-traffic" / "requests_per_minute.csv")["count"].to_numpy()
    first = rng.integers(len(counts) // 1440 - 28) * 1440
    rate = counts[first : first + 28 * 1440]
    is_usual = world.truth["source_type"] == "background"
    minutes = rng.choice(len(rate), is_usual.sum(), p=rate / rate.sum())
    offsets = pd.to_timedelta(minutes * 60 + rng.integers(60, size=len(minutes)), unit="s")
    responses = world.responses.copy()
    responses.loc[is_usual, "responded_at"] = world.spots["aired_at"].min().normalize() + offsets
    order = responses["responded_at"].argsort(kind="stable")
    return replace(world, responses=responses.iloc[order], truth=world.truth.iloc[order])


def main() -> None:
    data = parse_arguments(__doc__).data
    with_tv, without_tv, with_burst = dict(WITH_TV), dict(WITHOUT_TV), dict(WITH_BURST)
    if data:
        with_tv["Times alone, real traffic"] = BARE
        without_tv["No TV effect, real traffic"] = replace(BARE, tv_per_day=0)
        with_burst["Burst in one market, real traffic"] = replace(FULL, burst=300)
    else:
        print("Real traffic is skipped: it needs --data.\n")
    names = np.repeat([*with_tv, *without_tv, *with_burst], RUNS)
    worlds = []
    for seed, name in enumerate(names, start=1000):
        options = (with_tv | without_tv | with_burst)[name]
        world = simulate_responses(replace(options, seed=seed, brand=f"World {seed}"))
        worlds.append(over_real_traffic(world, data, seed) if "real traffic" in name else world)
    scores = score_worlds(worlds).groupby(names)
    mean, worst = scores.mean(), scores.agg(lambda values: max(values, key=abs))

    header = ["Simulation", "Wrong causes", "Last spot", "Ratio", "Last spot in the market"]
    header += ["TV share error, mean", "Worst", "Calibration error, worst"]
    rows = [
        [
            name,
            f"{mean.wrong[name]:.1%}",
            f"{mean.last_spot_wrong[name]:.1%}",
            f"{mean.wrong[name] / mean.last_spot_wrong[name]:.2f}",
            f"{mean.last_local_wrong[name]:.1%}",
            f"{100 * mean.share_error[name]:+.1f}",
            f"{100 * worst.share_error[name]:+.1f}",
            f"{worst.calibration[name]:.3f}",
        ]
        for name in with_tv
    ]
    print_table(header, rows)
    print_table(
        ["Simulation", "TV share of unkeyed responses, mean", "Worst"],
        [[n, f"{mean.share_error[n]:.2%}", f"{worst.share_error[n]:.2%}"] for n in without_tv],
    )
    least = scores.min()
    print_table(
        ["Simulation", "Burst marked, mean", "Worst", "Background marked, worst"],
        [
            [
                n,
                f"{mean.burst_marked[n]:.1%}",
                f"{least.burst_marked[n]:.1%}",
                f"{worst.background_marked[n]:.2%}",
            ]
            for n in with_burst
        ],
    )
    covered = mean.loc[list(with_tv), ["total_covered", "stations_covered"]].mean()
    print_table(["95% intervals that cover: totals", "Stations"], [[f"{c:.1%}" for c in covered]])


if __name__ == "__main__":
    main()
