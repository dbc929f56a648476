"""What a partition of simulated windows costs to fit, here and through a worker on this machine."""

import time
from functools import partial
from importlib.util import find_spec

import numpy as np
from distributed import LocalCluster

from afterspot.impact.engines import forecast
from afterspot.impact.fits import PARTITION_WINDOWS
from afterspot.parallel import map_tasks
from afterspot.simulate.windows import simulate_window, stack_windows
from benchmarks.shared import parse_arguments, print_table

PRE_BINS, POST_BINS, CONTROLS = 24, 27, 2
PARTITIONS = {"exact": 50, "tfp": 1}


def main() -> None:
    parse_arguments(__doc__)
    random = np.random.default_rng(0)
    rows = []
    for engine in ["exact", "tfp"] if find_spec("tensorflow") else ["exact"]:
        size, count = PARTITION_WINDOWS[engine], PARTITIONS[engine]
        tables = [
            simulate_window(random, "related", PRE_BINS, POST_BINS, CONTROLS) for _ in range(size)
        ]
        partition = stack_windows(tables, PRE_BINS)
        fit = partial(forecast, engine=engine, interval_level=0.95)
        with LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster:
            first = stack_windows(tables[:1], PRE_BINS)
            fit(first)
            map_tasks(fit, [first], cluster.scheduler_address)
            started = time.perf_counter()
            for _ in range(count):
                fit(partition)
            local = time.perf_counter()
            map_tasks(fit, [partition] * count, cluster.scheduler_address)
            remote = time.perf_counter()
        seconds = [(local - started) / count, (remote - local) / count]
        rows.append([f"`{engine}`", size, *(f"{each:.3g}" for each in seconds)])
    print_table(["Engine", "Windows a partition", "Seconds here", "Seconds on a worker"], rows)


if __name__ == "__main__":
    main()
