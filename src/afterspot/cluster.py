"""Sends tasks to a Dask cluster. Nothing here is reached unless the user names a scheduler."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from afterspot.errors import InputError

CONNECT_TIMEOUT_S = 5
# Long enough for a worker that died to be restarted.
WORKER_TIMEOUT_S = 30


def require_cluster(scheduler: str) -> None:
    """Refuse a cluster that cannot take work, before any time is spent preparing it."""
    with _connect(scheduler) as client:
        _require_workers(client, scheduler, CONNECT_TIMEOUT_S)


def map_on_cluster(function: Callable[[Any], Any], tasks: list[Any], scheduler: str) -> list[Any]:
    with _connect(scheduler) as client:
        # The scheduler keeps each task's data, so it can give a dead worker's tasks to another.
        futures = [client.submit(function, task, pure=False) for task in tasks]
        for future in futures:
            while not future.done():
                try:
                    future.exception(timeout=CONNECT_TIMEOUT_S)
                except TimeoutError:
                    _require_workers(client, scheduler, WORKER_TIMEOUT_S)
        return client.gather(futures)


def _connect(scheduler: str) -> Any:
    if find_spec("distributed") is None:
        raise InputError(
            "`scheduler` is set, but Dask is not installed. Install Afterspot with its [cluster]"
            " extra (in its folder: pip install '.[cluster]'), or remove the setting."
        )
    from distributed import Client

    try:
        return Client(scheduler, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler} ({error})."
            " Start it, correct `scheduler`, or remove that setting to run on this machine."
        ) from None


def _require_workers(client: Any, scheduler: str, timeout_s: float) -> None:
    try:
        client.wait_for_workers(1, timeout=timeout_s)
    except TimeoutError:
        raise InputError(
            f"The Dask scheduler at {scheduler} has no workers. Start one: dask worker {scheduler}"
        ) from None
