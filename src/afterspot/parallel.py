"""Runs independent fits side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_tasks(function: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """Apply `function` to each task on all cores, and return the results in order.

    Threads suffice because the kernels release the GIL; numba's own `parallel=True` can abort dbt.
    """
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, tasks))
