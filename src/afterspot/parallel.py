"""Runs independent fits side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from afterspot.cluster import map_on_cluster

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], scheduler: str | None = None
) -> list[Result]:
    """Apply `function` to each task on all cores, or on the scheduler's cluster, in order.

    Threads suffice because the kernels release the GIL; numba's own `parallel=True` can abort dbt.
    """
    run = partial(_run, function)
    if scheduler is not None:
        return map_on_cluster(run, list(tasks), scheduler)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(run, tasks))


def _run(function: Callable[[Task], Result], task: Task) -> Result:
    use_one_blas_thread()
    return function(task)


@cache
def use_one_blas_thread() -> None:
    """Keep BLAS to one thread for the rest of the process.

    Its own threads fight the tasks' for the cores, which triples a fit's time, and its sums follow
    their number, which the marts must not. The limit is never lifted: dbt runs models at once.
    """
    import scipy.linalg  # noqa: F401  SciPy has its own BLAS, and only a loaded one is limited.

    threadpool_limits(1, "blas")
