"""Reach a Dask cluster, as a plain `concurrent.futures` executor."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 5


@contextmanager
def connected(scheduler: str | None, executor: "Executor | None") -> Iterator["Executor | None"]:
    """The scheduler's executor, or the caller's own, or None for this machine alone."""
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
    connect: Any = distributed.Client
    try:
        client = connect(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{scheduler}: cannot reach a Dask scheduler there: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"{scheduler}: the Dask scheduler has no workers") from None
        yield client.get_executor(pure=False)
