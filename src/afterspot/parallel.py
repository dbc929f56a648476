"""Runs independent fits side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from afterspot.cluster import map_on_cluster

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], scheduler: str | None = None
) -> list[Result]:
    """Apply `function` to each task on all cores, or on the scheduler's cluster, in order.

    Threads suffice because the kernels release the GIL; numba's own `parallel=True` can abort dbt.
    """
    if scheduler is not None:
        return map_on_cluster(function, list(tasks), scheduler)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, tasks))
