"""The executor's side of `map_jobs`: each job goes to a worker process, which stays for the next.

So a job that crashes or hangs takes only its worker with it, and a pool of threads can fill every
core. A worker ends with its parent, however that ends.
"""

import math
import os
import pickle
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from saitan.jobs.release import RELEASE, mismatch
from saitan.models.errors import ClusterError, InputError, InternalError
from saitan.processes.child import Ended
from saitan.processes.limits import Limits
from saitan.processes.process import pickled_order
from saitan.processes.supervisor import Supervisor

# Seconds.
LONGEST = 1.0  # after this a chunk begins no more jobs, so that other workers can share them
HUNG = 30.0  # past its job's time limit, a worker is killed

IsWanted = Callable[[], bool]
"""Called many times a second, to ask whether the caller still waits for the job."""


class Call(NamedTuple):
    """A job for a worker."""

    pickled: bytes
    """A function of no arguments, which keeps to its own limits."""
    time_limit: float | None = None


class Done(NamedTuple):
    outcome: Any
    """What the function returned, the InputError or InternalError that it raised, or a Stop."""
    seconds: float


class CalledOffError(Exception):
    """The caller no longer wants the job."""


def run_chunk(release: str, calls: Sequence[Call], is_wanted: IsWanted) -> list[Done]:
    """Run the calls in order, and begin no more after LONGEST seconds."""
    if release != RELEASE:  # checked for each chunk, since a worker may join at any time
        worker = f"{socket.gethostname()} (process {os.getpid()})"
        raise ClusterError(mismatch(worker, RELEASE, release))
    done: list[Done] = []
    for call in calls:
        began = time.monotonic()
        done.append(Done(_outcome(call, is_wanted), time.monotonic() - began))
        if sum(each.seconds for each in done) > LONGEST:
            break
    return done


def _outcome(call: Call, is_wanted: IsWanted) -> Any:
    limits = Limits(None if call.time_limit is None else call.time_limit + HUNG, math.inf)
    order = pickled_order("worker", f"{__name__}:run_call", call.pickled, runs_programs=True)
    outcomes: list[Any] = []
    with Supervisor(limits, reuses_processes=True) as supervisor:
        if is_wanted():
            supervisor.start_order("worker", order)
        while is_wanted():
            try:
                _, message = supervisor.receive() or (None, None)
            except (InputError, InternalError) as error:
                return error
            if isinstance(message, Ended):
                return outcomes[0] if outcomes else message.stop
            if message is not None:
                outcomes.append(message)
    raise CalledOffError("it was called off")


def run_call(pickled: bytes) -> Iterator[Any]:
    """In the worker process. The bytes come from the caller, and never from a file."""
    yield pickle.loads(pickled)()
