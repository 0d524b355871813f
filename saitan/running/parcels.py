"""A few puzzles of a batch, as one piece of work for an executor.

Whoever runs the piece hands each puzzle to a worker: a child process, which stays for the next. So
a puzzle that crashes or hangs takes only that worker with it, and threads can fill every core.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from saitan.models.errors import InputError, InternalError
from saitan.running.batching import Findings
from saitan.running.limits import Limits, Progress
from saitan.running.spares import Spares
from saitan.running.stops import Cause, Stop
from saitan.running.supervisor import Supervisor
from saitan.running.worker import Ended

TARGET = "saitan.running.batching:prove_order"

# Seconds.
LONGEST = 1.0  # after this a parcel begins no more puzzles, so that others can share them
HUNG = 30.0  # past its puzzle's time limit, a worker is killed
IDLE = 3.0  # with no parcel, a batch's workers end; a remote one hears of the end in no other way


class Parcel(NamedTuple):
    batch: str
    """Tells its batch from any other."""
    numbers: tuple[int, ...]
    """Its puzzles' places in the batch."""
    orders: tuple[bytes, ...]
    time_limit: float | None


class Outcome(NamedTuple):
    """What came of one puzzle."""

    found: Findings | Stop | Exception
    """Its findings, or why it was lost, or the InputError or InternalError that it met."""
    seconds: float = 0.0


def prove_some(parcel: Parcel, progress: Progress) -> list[Outcome]:
    """The outcomes of the first puzzles, which are all of them unless they take long."""
    began = time.monotonic()
    outcomes = []
    with _Pool.of(parcel.batch).in_use() as pool:
        for order in parcel.orders:
            outcomes.append(pool.outcome(order, parcel.time_limit))
            if time.monotonic() > began + LONGEST:
                break
    return outcomes


def end(batch: str) -> None:
    """Kill the workers that this process has for the batch, and wait until they are gone."""
    _Pool.of(batch).end()


class _Pool:
    """The workers that one process has for one batch."""

    changed = threading.Condition()
    by_batch: dict[str, "_Pool"] = {}  # noqa: RUF012 - one table for the whole process

    def __init__(self, batch: str) -> None:
        self.batch = batch
        self.workers = Spares()
        self.users = 0
        self.last_used = time.monotonic()
        self.has_ended = False
        self.watcher = threading.Thread(target=self._leave_when_idle, daemon=True)

    @classmethod
    def of(cls, batch: str) -> "_Pool":
        with cls.changed:
            if batch not in cls.by_batch:
                cls.by_batch[batch] = cls(batch)
            pool = cls.by_batch[batch]
            pool.last_used = time.monotonic()  # so that it does not leave before it is used
            return pool

    @contextmanager
    def in_use(self) -> Iterator["_Pool"]:
        with self.changed:
            self.users += 1
            if self.watcher.ident is None:
                self.watcher.start()
        try:
            yield self
        finally:
            with self.changed:
                self.users -= 1
                self.last_used = time.monotonic()
                self.changed.notify_all()

    def end(self) -> None:
        with self.changed:
            self.has_ended = True
            self.changed.wait_for(lambda: self.users == 0, timeout=IDLE)
        self.workers.stop_all()

    def _leave_when_idle(self) -> None:
        while True:
            time.sleep(IDLE / 4)
            with self.changed:
                if self.users == 0 and time.monotonic() > self.last_used + IDLE:
                    del self.by_batch[self.batch]
                    break
        self.workers.stop_all()

    def outcome(self, order: bytes, time_limit: float | None) -> Outcome:
        """The worker keeps the puzzle to its limits. This only ends one that hangs."""
        if self.has_ended:
            return Outcome(Stop(Cause.INTERRUPT))
        limits = Limits(None if time_limit is None else time_limit + HUNG, None)
        limits.memory_mb = math.inf
        found: Findings | Stop | Exception = Stop(Cause.INTERRUPT)
        with Supervisor(limits, spares=self.workers) as supervisor:
            supervisor.start("worker", TARGET, order, runs_programs=True)
            try:
                while supervisor.running and not self.has_ended:
                    _, message = supervisor.receive() or (None, None)
                    if isinstance(message, dict):
                        found = message
                    elif isinstance(message, Ended) and not isinstance(found, dict):
                        found = message.stop or found
            except (InputError, InternalError) as error:
                found = error
        return Outcome(found, time.monotonic() - limits.began)
