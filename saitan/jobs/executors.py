"""Where jobs run: in a pool of this machine, on the caller's executor, or on a Dask cluster."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from tempfile import NamedTemporaryFile

import psutil

from saitan.jobs.mapping import Workers
from saitan.jobs.worker import Done, IsWanted
from saitan.models import disk
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, quoted
from saitan.processes.limits import usable_cores
from saitan.processes.process_pool import POOL

# At exit Python waits for a thread pool's work before it runs `atexit`, so a batch that a script
# has forgotten would run to its end. This hook runs first; `concurrent.futures` uses it too.
_EXITING = threading.Event()
threading._register_atexit(_EXITING.set)  # type: ignore[attr-defined]


class AnyWorkers:
    """A future that has begun cannot be cancelled, so its job watches a file of the caller's.

    That reaches threads and processes of this machine. Elsewhere a job runs to its time limit.
    """

    def __init__(self, executor: Executor, flag: str, is_local: bool) -> None:
        self.executor = executor
        self.is_wanted: IsWanted = partial(_is_wanted, socket.gethostname(), os.getpid(), flag)
        self.is_local = is_local
        self.slots: int | None = getattr(executor, "_max_workers", None)

    def submit(self, run: Callable[[], list[Done]]) -> Future[list[Done]]:
        return self.executor.submit(run)

    def failure(self, has_lost_a_job: bool) -> str | None:
        """A pool that is broken says so when a lost job is sent again."""
        return None


def _is_wanted(host: str, caller: int, flag: str) -> bool:
    if socket.gethostname() != host:
        return True
    return os.path.exists(flag) and psutil.pid_exists(caller) and not _EXITING.is_set()


def check_destination(scheduler: str | None, executor: Executor | None) -> None:
    expect_types(scheduler=scheduler)
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {quoted(executor)}")
    if scheduler is not None and executor is not None:
        raise InputError("give a scheduler or an executor, not both")


@contextmanager
def workers_at(
    scheduler: str | None, executor: Executor | None, time_limit: float | None
) -> Iterator[Workers]:
    """A Dask scheduler's workers, the caller's executor, or else a worker for each core.

    Leaving the block calls off every job. A scheduler is not waited for past the time limit.
    """
    with ExitStack() as stack:
        stack.callback(POOL.clear)
        is_dask = type(executor).__module__.startswith("distributed.")
        if scheduler is not None or is_dask:
            from saitan.jobs.dask_cluster import dask_workers

            yield stack.enter_context(dask_workers(scheduler, executor, time_limit))
            return
        pool = executor or stack.enter_context(ThreadPoolExecutor(usable_cores()))
        flag = stack.enter_context(
            NamedTemporaryFile(prefix="saitan-", dir=disk.temporary_folder())
        )
        yield AnyWorkers(pool, flag.name, is_local=executor is None)
