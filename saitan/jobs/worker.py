"""The executor's side of `map_jobs`: each job runs in a worker process, which is then reused.

A job that crashes or hangs therefore kills only its own worker process, and a pool of threads can
use every core. A worker process exits when its parent does, even if the parent is killed.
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

MAX_CHUNK_SECONDS = 1.0  # then a chunk begins no more jobs, so that other workers can take them
HUNG_SECONDS = 30.0  # a worker is killed this long after its job's time limit

IsWanted = Callable[[], bool]
"""Called many times a second, to ask whether the caller still waits for the job."""


class Call(NamedTuple):
    """A job for a worker."""

    pickled: bytes
    """A pickled function of no arguments, which enforces its own limits."""
    time_limit: float | None = None


class Done(NamedTuple):
    outcome: Any
    """What the function returned, the InputError or InternalError that it raised, or a Stop."""
    seconds: float


class JobCancelledError(Exception):
    """The caller no longer wants the job."""


def run_chunk(release: str, calls: Sequence[Call], is_wanted: IsWanted) -> list[Done]:
    """Run the calls in order, and begin no more after MAX_CHUNK_SECONDS."""
    if release != RELEASE:  # checked for each chunk, since a worker may join at any time
        worker = f"{socket.gethostname()} (process {os.getpid()})"
        raise ClusterError(mismatch(worker, RELEASE, release))
    done: list[Done] = []
    for call in calls:
        began = time.monotonic()
        done.append(Done(_outcome(call, is_wanted), time.monotonic() - began))
        if sum(each.seconds for each in done) > MAX_CHUNK_SECONDS:
            break
    return done


def _outcome(call: Call, is_wanted: IsWanted) -> Any:
    limits = Limits(None if call.time_limit is None else call.time_limit + HUNG_SECONDS, math.inf)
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
    raise JobCancelledError("it was cancelled")


def run_call(pickled: bytes) -> Iterator[Any]:
    """Run a Call in the worker process. The pickle comes from the caller, never from a file."""
    yield pickle.loads(pickled)()
