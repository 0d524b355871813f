"""Reach a Dask cluster, as a plain `concurrent.futures` executor."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError
from saitan.processes.phases import Phase

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Seconds.
CONNECT_SECONDS = 5
LEAST_SECONDS = 1  # even at the time limit, since less cannot tell a wrong address from a slow one
CLOSE_SECONDS = 0.5
TO_EXPLAIN = 0.5  # for Dask's own error, which says more


@contextmanager
def connected(
    scheduler: str | None, executor: "Executor | None", deadline: float = math.inf
) -> Iterator["Executor | None"]:
    """The scheduler's executor, or the caller's own, or None for this machine alone.

    It does not wait past the `deadline` for a scheduler, or for its first worker.
    """
    expect_types(scheduler=scheduler)
    if scheduler is None:
        yield executor
        return
    if executor is not None:
        raise InputError("give a scheduler or an executor, not both")
    try:
        import distributed
    except ImportError:
        raise InputError(
            'a cluster needs an extra: run pip install ".[dask]" in the project\'s folder'
        ) from None
    if not scheduler.strip():  # Dask would start a cluster of its own
        raise InputError("the scheduler's address is empty")
    client = _reach(distributed.Client, scheduler, _patience(deadline))
    try:
        _expect_a_worker(client, scheduler, _patience(deadline))
        yield client.get_executor()
    finally:
        with suppress(OSError):
            _within(CLOSE_SECONDS, lambda: _close(client))


def _patience(deadline: float) -> float:
    return min(CONNECT_SECONDS, max(LEAST_SECONDS, round(deadline - time.monotonic(), 1)))


def _reach(connect: Any, scheduler: str, seconds: float) -> Any:
    try:
        return _within(seconds, lambda: connect(scheduler, timeout=seconds, set_as_default=False))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{scheduler}: cannot reach a Dask scheduler there: {error}") from None


def _expect_a_worker(client: Any, scheduler: str, seconds: float) -> None:
    try:
        _within(seconds, lambda: client.wait_for_workers(1, timeout=seconds))
    except OSError:
        raise InputError(f"{scheduler}: the Dask scheduler has no workers") from None


def _close(client: Any) -> None:
    """A client that is still calling a dead scheduler logs a traceback when it is closed."""
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        client.close()
    finally:
        log.setLevel(level)


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Dask's own time-outs do not cover a peer that takes the connection and says nothing."""
    phase = Phase("connecting", call)
    if not phase.done.wait(seconds + TO_EXPLAIN):
        raise TimeoutError(f"it did not answer in {seconds:g} s")
    return phase.result()
