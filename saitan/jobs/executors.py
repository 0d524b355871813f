"""Where jobs run: in a pool of this machine, on the caller's executor, or on a Dask cluster."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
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


class ExecutorWorkers:
    """The `Workers` of any executor but Dask's."""

    def __init__(self, executor: Executor, is_wanted: IsWanted, is_local: bool) -> None:
        self.executor = executor
        self.is_wanted = is_wanted
        self.is_local = is_local
        self.slots: int | None = getattr(executor, "_max_workers", None)

    def submit(self, run: Callable[[], list[Done]]) -> Future[list[Done]]:
        return self.executor.submit(run)

    def failure(self, has_lost_a_job: bool) -> str | None:
        """Always None: a broken pool raises when a lost job is submitted again."""
        return None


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

    Leaving the block cancels every job. A scheduler is not waited for past the time limit.
    """
    with ExitStack() as stack:
        stack.callback(POOL.clear)
        if scheduler is not None or type(executor).__module__.startswith("distributed."):
            try:
                from saitan.jobs.dask_cluster import dask_workers
            except ImportError:
                advice = 'run pip install ".[dask]" in the project\'s folder'
                raise InputError(f"a cluster needs an extra: {advice}") from None
            yield stack.enter_context(dask_workers(scheduler, executor, time_limit))
        elif executor is None:
            pool = stack.enter_context(futures.ThreadPoolExecutor(usable_cores()))
            cancelled = threading.Event()
            _cancel_on_exit(stack, cancelled.set)
            yield ExecutorWorkers(pool, lambda: not cancelled.is_set(), is_local=True)
        else:
            flag = stack.enter_context(NamedTemporaryFile(dir=disk.temporary_folder()))
            _cancel_on_exit(stack, flag.close)
            is_wanted = partial(_caller_is_waiting, socket.gethostname(), os.getpid(), flag.name)
            yield ExecutorWorkers(executor, is_wanted, is_local=False)


def _cancel_on_exit(stack: ExitStack, cancel: Callable[[], None]) -> None:
    """Cancel the jobs when the block ends, or when Python exits with a batch still open.

    Python waits for an executor's jobs before it runs `atexit`. This hook runs before that wait.
    """
    stack.callback(cancel)
    with suppress(RuntimeError):  # Python is exiting already
        threading._register_atexit(cancel)  # type: ignore[attr-defined]


def _caller_is_waiting(host: str, caller: int, flag: str) -> bool:
    """Whether the caller is alive and its flag file exists. A job polls this, and stops if not.

    A running future cannot be cancelled in any other way. This works for threads and processes on
    the caller's machine. On another machine a job runs to its time limit.
    """
    return socket.gethostname() != host or (os.path.exists(flag) and psutil.pid_exists(caller))
