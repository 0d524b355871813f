"""The child process that runs one engine. `process.Process` is the other end of its pipes."""

import gc
import os
import pickle
import queue
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, BinaryIO, NamedTuple

from saitan.models.collector import collect_rarely
from saitan.models.errors import InputError, InternalError
from saitan.processes.stops import Cause, Stop

PIPE_THREAD = "pipe"  # the name of each housekeeping thread, which does no work for a job
JOIN_SECONDS = 0.1  # for a job's threads to end after it

# Bytes by which a process may grow and still be reused. More would count against the next job.
MAX_GROWTH = 48 * 2**20
MAX_IMPORT_GROWTH = 160 * 2**20  # for imports, which a new process would only repeat


class Ended(NamedTuple):
    """The last message about a job."""

    stop: Stop | None = None
    """Why it stopped early. None if it ran to its end."""
    error: Exception | None = None
    """To be raised to the caller."""
    cpu_seconds: float | None = None
    """The processor time that it took, if that is known."""
    is_reusable: bool = False
    """Whether its process can run another job."""


def messages(target: str, job: Any) -> Generator[Any, None, None]:
    """Yield what the generator `module:function` yields for `job`, and then an Ended."""
    try:
        generator = resolve_name(target)
        if job is not None:  # an order with no job only loads the code
            yield from generator(job)
    except (InputError, InternalError) as error:
        yield Ended(error=error)
    except MemoryError:
        yield Ended(Stop(Cause.NO_MEMORY))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - one fault must not stop the others
        from saitan.processes.crashes import cause_of  # an engine starts sooner without it

        yield Ended(cause_of(error, getattr(job, "settings", None)))
    else:
        yield Ended()


def main(folder: str | None, reusable: bool) -> None:
    """Run the job that the parent sends. With `reusable`, wait for more jobs after it.

    `folder` holds the temporary files of any programs that the engine runs.
    """
    inbox = os.fdopen(os.dup(0), "rb")
    outbox = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print in a user's formulation must not land among the messages
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    collect_rarely()
    try:
        target, job = pickle.load(inbox)  # from the parent process, never from a file
        # On Windows, the first import of NumPy can hang while another thread reads stdin.
        _import_while_the_parent_lives(target)
        orders: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        listen = partial(_listen, inbox, job, orders, folder)
        threading.Thread(target=listen, name=PIPE_THREAD, daemon=True).start()
        growth_so_far = _MemoryGrowth() if reusable else None
        cpu_before = 0.0
        while True:
            for message in messages(target, job):
                if isinstance(message, Ended):
                    message = message._replace(
                        cpu_seconds=_cpu_seconds() - cpu_before,
                        is_reusable=growth_so_far is not None
                        and growth_so_far.allows_reuse(job, message),
                    )
                pickle.dump(message, outbox, pickle.HIGHEST_PROTOCOL)
                outbox.flush()
            if not reusable:
                break
            target, job = orders.get()
            cpu_before = _cpu_seconds()
    finally:
        _end_programs(folder)
    os._exit(0)


def _import_while_the_parent_lives(target: str) -> None:
    """Import the target, which may compile kernels for long. Exit if the parent dies meanwhile."""
    parent = os.getppid()
    imported = threading.Event()

    def watch() -> None:
        while not imported.wait(JOIN_SECONDS):
            if os.getppid() != parent:
                os._exit(1)

    threading.Thread(target=watch, name=PIPE_THREAD, daemon=True).start()
    gc.disable()  # an import makes many objects, and no garbage
    with suppress(Exception):  # the job will meet the same error, and report it
        resolve_name(target)
    gc.freeze()
    gc.enable()
    imported.set()


class _MemoryGrowth:
    """Tracks the memory that finished jobs have left allocated in this process."""

    def __init__(self) -> None:
        self.size_when_new = _size()
        self.modules = len(sys.modules)

    def allows_reuse(self, job: Any, ended: Ended) -> bool:
        # A user's code may remember things about one puzzle that are false of the next.
        ran_users_code = hasattr(job, "settings") and job.settings.users_code
        if ended.stop or ran_users_code or _has_a_thread_at_work():
            return False
        if _size() - self.size_when_new > MAX_GROWTH:
            gc.collect()  # a search's tables may be held only by a cycle
        growth = _size() - self.size_when_new
        if len(sys.modules) > self.modules and growth <= MAX_IMPORT_GROWTH:
            self.size_when_new += growth
            self.modules = len(sys.modules)
            return True
        return growth <= MAX_GROWTH


def _has_a_thread_at_work() -> bool:
    for thread in threading.enumerate():
        if thread is not threading.main_thread() and thread.name != PIPE_THREAD:
            thread.join(JOIN_SECONDS)
            if thread.is_alive():
                return True
    return False


def _size() -> int:
    from saitan.processes.limits import resident  # a process for one job needs no psutil

    return resident(os.getpid())


def _cpu_seconds() -> float:
    """The processor time of all this process's threads, and of the programs that it has run."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def _listen(
    inbox: BinaryIO, job: Any, orders: queue.SimpleQueue[tuple[str, Any]], folder: str | None
) -> None:
    """Receive further jobs, and changes to the current job. Exit when the parent's pipe closes."""
    try:
        while True:
            received = pickle.load(inbox)
            if isinstance(received, tuple):
                _, job = received
                orders.put(received)
            else:
                vars(job).update(received)
    except (EOFError, pickle.UnpicklingError):
        pass
    except Exception:  # noqa: BLE001 - an order cannot be loaded; the parent shows the last line
        sys.excepthook(*sys.exc_info())
    _end_programs(folder)
    os._exit(1)


def _end_programs(folder: str | None) -> None:
    """Kill the programs that the engine started. The parent does so too, unless it was killed."""
    if folder is not None:
        from saitan.processes.programs import Programs

        Programs(os.getpid(), folder).end()
