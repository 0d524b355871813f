"""A few puzzles of a batch, as one piece of work for an executor.

Whoever runs the piece hands each puzzle to a worker: a child process, which stays for the next. So
a puzzle that crashes or hangs takes only that worker with it, and threads can fill every core.
"""

import math
import time
from typing import NamedTuple

from saitan.models.errors import InputError, InternalError
from saitan.processes.child import Ended
from saitan.processes.limits import Limits, Progress
from saitan.processes.process import packed
from saitan.processes.stops import Cause, Stop
from saitan.processes.supervisor import Supervisor
from saitan.running.batching import Findings, Order
from saitan.running.pools import Pool

WORKER = "worker"
TARGET = "saitan.running.batching:prove_order"

# Seconds.
LONGEST = 1.0  # after this a parcel begins no more puzzles, so that others can share them
HUNG = 30.0  # past its puzzle's time limit, a worker is killed


class Parcel(NamedTuple):
    batch: str
    """Tells its batch from any other."""
    numbers: tuple[int, ...]
    """Its puzzles' places in the batch."""
    orders: tuple[bytes, ...]
    time_limit: float | None


class PuzzleOutcome(NamedTuple):
    """What came of one puzzle."""

    found: Findings | Stop | Exception
    """Its findings, or why it was lost, or the InputError or InternalError that it met."""
    seconds: float = 0.0


def prove_some(parcel: Parcel, progress: Progress) -> list[PuzzleOutcome]:
    """The outcomes of the first puzzles, which are all of them unless they take long."""
    began = time.monotonic()
    outcomes = []
    with Pool.of(parcel.batch).in_use() as pool:
        for order in parcel.orders:
            outcomes.append(_outcome(pool, order, parcel.time_limit))
            if time.monotonic() > began + LONGEST:
                break
    return outcomes


def _outcome(pool: Pool, order: bytes, time_limit: float | None) -> PuzzleOutcome:
    """The worker keeps the puzzle to its limits. This only ends one that hangs."""
    if pool.has_ended:
        return PuzzleOutcome(Stop(Cause.INTERRUPT))
    limits = Limits(None if time_limit is None else time_limit + HUNG, None)
    limits.memory_mb = math.inf
    found: Findings | Stop | Exception = Stop(Cause.INTERRUPT)
    with Supervisor(limits, spares=pool.spares) as supervisor:
        job = packed(WORKER, TARGET, Order(order))
        supervisor.start_packed(WORKER, TARGET, job, runs_programs=True)
        try:
            while supervisor.running and not pool.has_ended:
                _, message = supervisor.receive() or (None, None)
                if isinstance(message, dict):
                    found = message
                elif isinstance(message, Ended) and not isinstance(found, dict):
                    found = message.stop or found
        except (InputError, InternalError) as error:
            found = error
    return PuzzleOutcome(found, time.monotonic() - limits.began)
