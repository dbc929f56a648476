"""Windows per second of the exact engine, bsts-causalimpact and warm tfp-causalimpact.

Needs the [tfp] extra and benchmarks/requirements.txt. The peers are too slow for a whole campaign,
so each fits a random sample of its windows, with its own default settings, and `exact` is timed on
the same sample, repeated to the campaign's size. Nothing is timed on its first call.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from afterspot.impact.engines import forecast, require_engine
from afterspot.impact.tfp import window_tables
from afterspot.impact.windows import Windows
from afterspot.simulate.campaign import CampaignOptions
from afterspot.simulate.windows import stack_windows
from benchmarks.campaign_windows import Tables, campaign_windows, sample, simulated_windows

LEVEL = 0.95
EXACT_REPEATS = 21


def rates(fit: Callable[[Windows], object], windows: Windows, repeats: int) -> tuple[float, float]:
    """Return the median windows per second of the clock, and per second of CPU."""
    fit(windows)
    seconds = []
    for _ in range(repeats):
        clock, cpu = time.perf_counter(), time.process_time()
        fit(windows)
        seconds.append((time.perf_counter() - clock, time.process_time() - cpu))
    by_clock, by_cpu = len(windows.control_counts) / np.median(seconds, axis=0)
    return by_clock, by_cpu


def fit_bsts(windows: Windows) -> None:
    from causal_impact import CausalImpact

    for table in window_tables(windows):
        CausalImpact(table, [0, windows.pre_bins - 1], [windows.pre_bins, len(table) - 1])


fit_exact = partial(forecast, engine="exact", interval_level=LEVEL)
fit_tfp = partial(forecast, engine="tfp", interval_level=LEVEL)

# Name, fit, windows sampled, target. tfp-causalimpact takes seconds to trace each new shape.
PEERS: list[tuple[str, Callable[[Windows], object], int, int]] = [
    ("bsts-causalimpact", fit_bsts, 300, 100),
    ("tfp-causalimpact, warm", fit_tfp, 5, 2000),
]


def compare(name: str, tables: Tables, pre_bins: int) -> None:
    whole = stack_windows(tables, pre_bins)
    post_bins = np.diff(whole.offsets) - pre_bins
    print(
        f"\n{name}: {len(tables):,} windows of {pre_bins} bins before and {post_bins.mean():.0f} "
        f"after on average (longest {post_bins.max():,}). Windows with 0, 1, ... controls: "
        f"{np.bincount(whole.control_counts).tolist()}. On all of them, with {os.cpu_count()} "
        f"cores, `exact` fits {rates(fit_exact, whole, EXACT_REPEATS)[0]:,.0f} a second.\n"
    )
    print(
        "| Peer | Windows | Peer, a second | `exact`, a second | Times | Target | Times, by CPU |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for peer, fit, count, target in PEERS:
        chosen = sample(tables, count)
        repeated = stack_windows(chosen * (len(tables) // len(chosen)), pre_bins)
        ours, our_cpu = rates(fit_exact, repeated, EXACT_REPEATS)
        theirs, their_cpu = rates(fit, stack_windows(chosen, pre_bins), 1)
        print(
            f"| {peer} | {len(chosen)} | {theirs:,.1f} | {ours:,.0f} | {ours / theirs:,.0f} "
            f"| {target:,} | {our_cpu / their_cpu:,.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds real-campaign/")
    data = parser.parse_args().data
    require_engine("tfp")
    options = CampaignOptions(brands=2, days=14, grain_s=10)
    compare("Simulated, two brands, 10 s bins", *simulated_windows(options))
    # Few windows find controls at the default threshold, and controls are what cost `exact` time.
    compare("The same, with no threshold", *simulated_windows(options, correlation_threshold=0))
    if data:
        compare("Real campaign, minute bins", *campaign_windows(data / "real-campaign"))
    else:
        print("\nThe real campaign is skipped: no --data.")


if __name__ == "__main__":
    main()
