"""The child process that runs one engine. `processes.Process` is the other end of its pipes."""

import os
import pickle
import queue
import threading
import traceback
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from pkgutil import resolve_name
from typing import Any, BinaryIO, NamedTuple

from saitan.models import disk
from saitan.models.errors import ClusterError, InputError, InternalError
from saitan.processes.stops import Cause, Stop

PIPE_THREAD = "pipe"  # the name of each thread that only carries messages
MOST_GROWTH = 48 * 2**20  # bytes; more would count too much against the next job's memory limit
TO_FINISH = 0.1  # seconds for a job's threads to end after it


class Ended(NamedTuple):
    """The last message about a piece of work."""

    stop: Stop | None = None
    """Why it stopped early. None if it ran to its end."""
    error: Exception | None = None
    """To be raised to the caller."""
    cpu_seconds: float | None = None
    """The processor time that it took, if that is known."""
    is_fit_for_more: bool = False
    """Whether its process can take another order."""


def messages(target: str, job: Any) -> Generator[Any, None, None]:
    """What the generator `module:function` yields for `job`, and then how it ended."""
    try:
        generator = resolve_name(target)
        if job is not None:  # an order with no job only loads the code
            yield from generator(job)
    except (InputError, InternalError, ClusterError) as error:
        yield Ended(error=error)
    except MemoryError:
        yield Ended(Stop(Cause.NO_MEMORY))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - one fault must not stop the others
        fault = _users_fault(error, target, job)
        if isinstance(error, OSError) and disk.is_full(error):
            yield Ended(Stop(Cause.FULL_DISK, disk.cause(error)))
        elif fault:
            yield Ended(Stop(Cause.USERS_ERROR, fault))
        else:
            yield Ended(Stop(Cause.CRASH, f"crashed: {_described(error)}"))
    else:
        yield Ended()


def _users_fault(error: BaseException, target: str, job: Any) -> str | None:
    """The error in words, if it came from the user's own formulation, rule or schedule."""
    # `saitan check` loads this file, and must load no solver.
    from saitan.solvers.bounded.user_code import UserPart
    from saitan.solvers.bounded.user_faults import users_fault
    from saitan.solvers.engine import ENGINES, Job, Takes

    if not isinstance(job, Job):
        return None
    parts = job.options.recipe.users_parts
    written = [*parts.values(), job.options.schedule]
    own = [part for part in written if isinstance(part, UserPart)]
    if not own:
        return None
    fault = users_fault(error, [part.lines for part in own])
    solvers = [_module_of(row.run) for row in ENGINES.values() if Takes.OPTIONS in row.takes]
    if fault is None and parts and _module_of(target) in solvers:
        # Their code has returned something that cannot be used, such as None for a literal.
        return f"with {' and '.join(parts)}: {_described(error)}"
    return fault


def _module_of(target: str) -> str:
    return target.partition(":")[0]


def _described(error: BaseException) -> str:
    """The error, with the last place outside OR-Tools that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if "ortools" not in frame.filename]
    place = (outside or frames)[-1]
    return f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})"


def main(folder: str | None, stays: bool) -> None:
    """Run the parent's order, and if it `stays`, each one after that.

    An engine that runs programs has a `folder` for their files.
    """
    inbox = os.fdopen(os.dup(0), "rb")
    outbox = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a print in a user's formulation must not land among the messages
    try:
        target, job = pickle.load(inbox)  # from the parent process, never from a file
        orders: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        listen = partial(_listen, inbox, job, orders, folder)
        threading.Thread(target=listen, name=PIPE_THREAD, daemon=True).start()
        size_when_new = _size_when_loaded(target) if stays else 0
        cpu_before = 0.0
        while True:
            for message in messages(target, job):
                if isinstance(message, Ended):
                    message = message._replace(
                        cpu_seconds=_cpu_seconds() - cpu_before,
                        is_fit_for_more=stays and not message.stop and _is_as_new(size_when_new),
                    )
                pickle.dump(message, outbox, pickle.HIGHEST_PROTOCOL)
                outbox.flush()
            if not stays:
                break
            target, job = orders.get()
            cpu_before = _cpu_seconds()
    finally:
        _end_programs(folder)
    os._exit(0)


def _size_when_loaded(target: str) -> int:
    with suppress(Exception):  # the job will meet the same error, and report it
        resolve_name(target)
    return _size()


def _is_as_new(size_when_new: int) -> bool:
    """Whether the jobs so far have left no work running, and little memory in use."""
    for thread in threading.enumerate():
        if thread is not threading.main_thread() and thread.name != PIPE_THREAD:
            thread.join(TO_FINISH)
            if thread.is_alive():
                return False
    return _size() <= size_when_new + MOST_GROWTH


def _size() -> int:
    from saitan.processes.limits import resident  # a process for one job should not wait for psutil

    return resident(os.getpid())


def _cpu_seconds() -> float:
    """Of all this process's threads, and of the programs that it has run."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def _listen(
    inbox: BinaryIO, job: Any, orders: queue.SimpleQueue[tuple[str, Any]], folder: str | None
) -> None:
    """Take further orders and changes to the job. End when the parent does, however it does."""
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
        traceback.print_exc()
    _end_programs(folder)
    os._exit(1)


def _end_programs(folder: str | None) -> None:
    """The parent does this too, but it may have been killed."""
    if folder is not None:
        from saitan.processes.programs import Programs

        Programs(os.getpid(), folder).end()
