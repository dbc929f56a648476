"""Records tfp-causalimpact's forecasts of simulated windows in tfp_forecasts.jsonl.

Run with the [tfp] extra installed: python tests/recorded/record_tfp.py
"""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np

from afterspot.impact.tfp import forecast_tfp
from afterspot.simulate.windows import KINDS, simulate_window, stack_windows

# Monte Carlo error is then about 0.01 sd in a mean and 0.03 sd in a bound.
DRAWS = 10_000
INTERVAL_LEVEL = 0.95
# Kind, pre-period bins, post-period bins, controls.
CASES = [
    *((kind, 24, 30, controls) for controls in range(6) for kind in KINDS),
    ("related", 24, 300, 2),
    ("surge", 24, 5, 4),
    ("unrelated", 8, 5, 0),
    ("related", 8, 5, 1),
    ("trend", 90, 20, 3),
    ("trend", 32, 10, 1),
    ("trend", 60, 30, 0),
    ("related", 60, 30, 5),
    ("related", 24, 30, 10),
    ("twins", 24, 30, 15),
]


def main():
    with Path(__file__).with_name("tfp_forecasts.jsonl").open("w") as file:
        for seed, (kind, pre_bins, post_bins, controls) in enumerate(CASES):
            random = np.random.default_rng(seed)
            table = simulate_window(random, kind, pre_bins, post_bins, controls)
            forecast = forecast_tfp(stack_windows([table], pre_bins), INTERVAL_LEVEL, DRAWS)
            record = {
                "name": f"{kind}-{pre_bins}-{post_bins}-{controls}",
                "tfp_causalimpact": version("tfp-causalimpact"),
                "draws": DRAWS,
                "interval_level": INTERVAL_LEVEL,
                "pre_bins": pre_bins,
                "series": table.T.astype(int).tolist(),
                "forecast": {name: row.round(3).tolist() for name, row in asdict(forecast).items()},
            }
            print(json.dumps(record, separators=(",", ":")), file=file, flush=True)


if __name__ == "__main__":
    main()
