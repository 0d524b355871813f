"""`map_jobs`: run jobs that do not depend on each other, and give their results in order.

A job has an outcome only if a worker with this release of Saitan returned one. A lost job is sent
again, and if that keeps happening the run ends with a ClusterError. Jobs are sent in *chunks*, and
each chunk is one task for the executor.
"""

import queue
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from saitan.jobs.release import RELEASE
from saitan.jobs.worker import Call, Done, IsWanted, run_chunk
from saitan.models.errors import ClusterError
from saitan.processes.stops import Cause, Stop

Tag = TypeVar("Tag")
Settled = TypeVar("Settled")

CHUNKS_PER_SLOT = 4  # in flight, so that no worker waits for the caller
DEFAULT_CHUNKS_IN_FLIGHT = 256  # for an executor of unknown size
MAX_WAITING = 1000  # finished jobs queued behind a slow one; then no more jobs are read
MAX_RESENDS = 3
POLL = 0.1  # seconds
CHUNK_SECONDS = 0.4  # of work in a chunk, so that the scheduler's overhead is small
LARGEST_CHUNK = 32


class Workers(Protocol):
    """An executor, with its size, its health, and a way to cancel a running job."""

    is_wanted: IsWanted
    """Sent with each job, which polls it and stops once it returns False."""
    is_local: bool
    """Whether this is Saitan's own pool, where sending a job costs almost nothing."""

    @property
    def slots(self) -> int | None:
        """How many jobs can run at once, if that is known."""

    def submit(self, run: Callable[[], list[Done]]) -> Future[list[Done]]: ...

    def failure(self, has_lost_a_job: bool) -> str | None:
        """Why the workers can do no more, or None. This is called many times a second."""


def map_jobs(
    jobs: Iterable[tuple[Tag, Any]],
    workers: Workers,
    settle: Callable[[Tag, Any], Settled],
    on_poll: Callable[[], None] = lambda: None,
) -> Generator[Settled, None, None]:
    """Run the jobs on the workers, and yield a value for each, in the jobs' order.

    Each job is a pair of a tag and a Call, or of a tag and an outcome if it needs no worker.
    `settle` is called with each tag and outcome as soon as the outcome arrives, and returns the
    value to yield.

    Only a few jobs are read ahead, so `jobs` may be infinite. An exception from `jobs` is raised
    after the earlier jobs are yielded. A ClusterError is raised after the last job that has an
    outcome.
    """
    mapping = _Mapping(iter(jobs), workers, settle)
    try:
        while mapping.entries or mapping.unread:
            try:
                mapping.advance()
            except ClusterError as error:
                mapping.give_up(error)
            on_poll()
            yield from mapping.settled_at_the_front()
    finally:
        for future in mapping.in_flight:
            future.cancel()
    if mapping.error is not None:
        raise mapping.error


@dataclass
class _Entry:
    tag: Any
    call: Call | None
    """None once the job has its outcome."""
    settled: Any = None
    losses: int = 0


class _Mapping(Generic[Tag, Settled]):
    def __init__(
        self,
        jobs: Iterator[tuple[Tag, Any]],
        workers: Workers,
        settle: Callable[[Tag, Any], Settled],
    ) -> None:
        self.unread: Iterator[tuple[Tag, Any]] | None = jobs
        self.workers = workers
        self.settle = settle
        self.entries: deque[_Entry] = deque()
        """The jobs that have been read and not yet yielded, in order."""
        self.waiting = 0
        """How many of `entries` have their outcome."""
        self.unsent: deque[_Entry] = deque()
        self.in_flight: dict[Future[list[Done]], list[_Entry]] = {}
        self.ended: queue.SimpleQueue[Future[list[Done]]] = queue.SimpleQueue()
        self.recent_seconds: deque[float] = deque(maxlen=LARGEST_CHUNK)
        self.error: Exception | None = None

    def advance(self) -> None:
        """Read one more job if there is room for it, and otherwise wait for the workers."""
        self._check_the_workers(has_lost_a_job=False)
        if self.unread and self._has_room and self.waiting < MAX_WAITING:
            needs_a_worker = self._read_one(self.unread)
            self._send(at_least=self._chunk_size if needs_a_worker else 1)
            self._collect(timeout=0)
        else:
            self._send(at_least=1)
            self._collect(timeout=POLL)

    def settled_at_the_front(self) -> Iterator[Settled]:
        while self.entries and self.entries[0].call is None:
            self.waiting -= 1
            yield self.entries.popleft().settled

    def give_up(self, error: ClusterError) -> None:
        """Drop the jobs after the last one with an outcome. Earlier unfinished jobs get a Stop."""
        self.error = error
        self.unread = None
        for future, chunk in self.in_flight.items():
            if future.done() and _error_of(future) is None:
                self._take(chunk, future.result())
        while self.entries and self.entries[-1].call is not None:
            self.entries.pop()
        for entry in self.entries:
            if entry.call is not None:
                self._settle(entry, Stop(Cause.CLUSTER, str(error)))

    def _read_one(self, unread: Iterator[tuple[Tag, Any]]) -> bool:
        try:
            tag, job = next(unread)
        except Exception as error:  # noqa: BLE001 - it is raised later
            self.error = None if isinstance(error, StopIteration) else error
            self.unread = None
            return False
        entry = _Entry(tag, None)
        self.entries.append(entry)
        if isinstance(job, Call):
            entry.call = job
            self.unsent.append(entry)
        else:
            self._settle(entry, job)
        return entry.call is not None

    def _settle(self, entry: _Entry, outcome: Any) -> None:
        entry.settled = self.settle(entry.tag, outcome)
        entry.call = None
        self.waiting += 1

    @property
    def _has_room(self) -> bool:
        slots = self.workers.slots
        return len(self.in_flight) < (
            CHUNKS_PER_SLOT * slots if slots else DEFAULT_CHUNKS_IN_FLIGHT
        )

    @property
    def _chunk_size(self) -> int:
        """How many jobs to send together. One for the local pool, so each is saved at once."""
        if self.workers.is_local or not self.recent_seconds:
            return 1
        mean = sum(self.recent_seconds) / len(self.recent_seconds)
        return max(1, int(CHUNK_SECONDS / max(mean, CHUNK_SECONDS / LARGEST_CHUNK)))

    def _send(self, at_least: int) -> None:
        while len(self.unsent) >= at_least and self._has_room:
            chunk = [self.unsent.popleft() for _ in range(min(len(self.unsent), self._chunk_size))]
            calls = [entry.call for entry in chunk if entry.call]
            run = partial(run_chunk, RELEASE, calls, self.workers.is_wanted)
            try:
                future = self.workers.submit(run)
            except Exception as error:  # noqa: BLE001 - each executor raises its own type
                self._check_the_workers(has_lost_a_job=True)
                raise ClusterError(f"the executor takes no more work: {error}") from None
            self.in_flight[future] = chunk
            future.add_done_callback(self.ended.put)

    def _collect(self, timeout: float) -> None:
        """Collect each finished chunk. Wait up to `timeout` seconds for the first."""
        while self.in_flight:
            try:
                future = self.ended.get(timeout=timeout)
            except queue.Empty:
                return
            timeout = 0
            chunk = self.in_flight.pop(future)
            error = _error_of(future)
            self._take(chunk, [] if error else future.result())
            if error:
                self._count_a_loss(chunk[0], error)

    def _take(self, chunk: list[_Entry], done: list[Done]) -> None:
        """Settle a chunk's finished jobs, and queue its other jobs to be sent again."""
        for entry, (outcome, seconds) in zip(chunk, done, strict=False):
            self.recent_seconds.append(seconds)
            self._settle(entry, outcome)
        self.unsent.extendleft(reversed(chunk[len(done) :]))

    def _count_a_loss(self, entry: _Entry, cause: BaseException) -> None:
        self._check_the_workers(has_lost_a_job=True)
        if isinstance(cause, ClusterError):
            raise cause
        entry.losses += 1
        if entry.losses > MAX_RESENDS:
            why = f"{type(cause).__name__}: {cause}"
            raise ClusterError(f"a job was lost {entry.losses} times: {why}")

    def _check_the_workers(self, has_lost_a_job: bool) -> None:
        failure = self.workers.failure(has_lost_a_job)
        if failure is not None:
            raise ClusterError(failure)


def _error_of(future: Future[Any]) -> BaseException | None:
    return CancelledError("it was cancelled") if future.cancelled() else future.exception()
