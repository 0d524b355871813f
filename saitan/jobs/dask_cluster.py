"""Reach a Dask cluster, by its scheduler's address or through the caller's own executor."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any

import distributed

from saitan.jobs.dask_watch import DaskWorkers, close_quietly
from saitan.jobs.mapping import Workers
from saitan.models.errors import InputError
from saitan.processes.phases import Phase

CONNECT_SECONDS = 5
MIN_CONNECT_SECONDS = 1  # less cannot tell a wrong address from a slow one
CLOSE_SECONDS = 0.5
OWN_ERROR_SECONDS = 0.5  # extra time, so that Dask's more informative error comes first


@contextmanager
def dask_workers(
    scheduler: str | None, executor: Executor | None, time_limit: float | None
) -> Iterator[Workers]:
    with ExitStack() as stack:
        if executor is None:
            seconds = min(CONNECT_SECONDS, max(MIN_CONNECT_SECONDS, time_limit or CONNECT_SECONDS))
            client = stack.enter_context(_connected(scheduler or "", seconds))
            workers = DaskWorkers(client.get_executor(), client, uses_every_worker=True)
        else:
            workers = DaskWorkers(executor, _client_of(executor), uses_every_worker=False)
        with closing(workers):
            workers.watch()
            yield workers


def _client_of(executor: Any) -> Any:
    """Dask's current client, if it owns this executor. A probe task shows whether it does."""
    with suppress(ValueError, RuntimeError):  # there is none, or the executor is shut down
        client = distributed.Client.current()  # type: ignore[no-untyped-call]
        key = f"saitan-{os.urandom(8).hex()}"
        probe = executor.submit(int, key=key)
        is_the_executors = key in client.futures
        probe.cancel()
        if is_the_executors:
            return client
    return None


@contextmanager
def _connected(scheduler: str, seconds: float) -> Iterator[Any]:
    """A connected client. Waits up to `seconds` for the scheduler, and as long for a worker."""
    if not scheduler.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    try:
        connect = partial(distributed.Client, scheduler, timeout=seconds, set_as_default=False)
        client = _within(seconds, connect)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{scheduler}: cannot reach a Dask scheduler there: {error}") from None
    try:
        try:
            _within(seconds, lambda: client.wait_for_workers(1, timeout=seconds))
        except OSError:
            raise InputError(f"{scheduler}: the Dask scheduler has no workers") from None
        yield client
    finally:
        with suppress(OSError):
            _within(CLOSE_SECONDS, lambda: close_quietly(client))


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Call with a time-out. Dask's own do not cover a peer that connects and then stays silent."""
    phase = Phase("connecting", call)
    if not phase.done.wait(seconds + OWN_ERROR_SECONDS):
        raise TimeoutError(f"it did not answer in {seconds:g} s")
    return phase.result()
