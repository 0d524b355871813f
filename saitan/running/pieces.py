"""Run whole pieces of work that do not depend on each other, here or through an executor.

A piece has an outcome only if a worker of this release returned one. One that is lost is sent
again, and if that keeps happening the run ends with a ClusterError.
"""

import math
import os
import pickle
import queue
import socket
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from typing import Any, Generic, NamedTuple, Self, TypeVar

from saitan.jobs.pickling import shipped
from saitan.jobs.release import RELEASE, mismatch
from saitan.models.errors import ClusterError, InputError, InternalError
from saitan.processes.limits import Progress, silent
from saitan.processes.supervisor import IS_WANTED, CalledOff
from saitan.running.executors import AnyWorkers, Call, IsWanted, Workers

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

PER_SLOT = 3  # pieces under way for each that can run, so that no worker waits for the caller
WINDOW = 256  # pieces under way on an executor of unknown size
MOST_RESENDS = 3
POLL = 0.1  # seconds


class _Sent(NamedTuple, Generic[Piece]):
    piece: Piece
    call: Call
    losses: int = 0


class UnderWay(Generic[Piece, Outcome]):
    """The pieces that an executor has been sent. Leaving the `with` block calls off the rest.

    `work` must wait through a Supervisor, which is what stops when its piece is called off.
    """

    def __init__(self, work: Callable[[Piece, Progress], Outcome], executor: Executor) -> None:
        self.work = work
        self.workers = _workers_of(executor)
        self.sent: dict[Future[Outcome], _Sent[Piece]] = {}
        self.ended: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        self.error: BaseException | None = None
        """To be raised once the outcomes in hand have been handed over."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for future in self.sent:
            self.workers.call_off(future)
        self.workers.close()

    def __len__(self) -> int:
        """An error counts as one, since it has yet to arrive."""
        return len(self.sent) + (self.error is not None)

    @property
    def has_room(self) -> bool:
        """Whether another piece may be sent. A caller that heeds this needs constant memory."""
        slots = self.workers.slots
        return self.error is None and len(self) < (PER_SLOT * slots if slots else WINDOW)

    def send(self, piece: Piece) -> None:
        self._submit(_Sent(piece, partial(_do, RELEASE, shipped((self.work, piece)))))

    def call_off(self, piece: Piece) -> None:
        """Stop it, on its worker too. Its outcome will not arrive."""
        for future in [future for future, sent in self.sent.items() if sent.piece is piece]:
            del self.sent[future]
            self.workers.call_off(future)

    def arrived(self, timeout: float | None = None) -> list[tuple[Piece, Outcome]]:
        """Each finished piece with its outcome. It waits up to `timeout` seconds for the first.

        Raises ClusterError if the rest will never come, and a piece's InputError or InternalError.
        """
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        found = self._collect(0)
        while not found:
            self._check_the_workers()
            if self.error is not None:
                raise self.error
            left = deadline - time.monotonic()
            if left <= 0 or not self.sent:
                break
            found = self._collect(min(left, POLL))
        return found

    def _check_the_workers(self) -> None:
        failure = self.workers.failure()
        if failure is not None:
            self._fail(ClusterError(failure))

    def _fail(self, error: BaseException) -> None:
        """The first cause stands."""
        self.error = self.error or error

    def _submit(self, sent: _Sent[Piece]) -> None:
        self._check_the_workers()
        if self.error is not None:
            return
        try:
            future = self.workers.submit(sent.call)
        except RuntimeError as error:  # it is broken, or has been shut down
            self._fail(ClusterError(f"the executor takes no more work: {error}"))
            return
        self.sent[future] = sent
        future.add_done_callback(self.ended.put)

    def _collect(self, timeout: float) -> list[tuple[Piece, Outcome]]:
        ended = []
        with suppress(queue.Empty):
            ended.append(self.ended.get(timeout=timeout))
            while True:
                ended.append(self.ended.get_nowait())
        found = []
        for future in filter(self.sent.__contains__, ended):
            sent = self.sent.pop(future)
            error = _error_of(future)
            if error is None:
                found.append((sent.piece, future.result()))
            elif isinstance(error, InputError | InternalError | ClusterError):
                self._fail(error)
            else:
                self._send_again(sent._replace(losses=sent.losses + 1), error)
        return found

    def _send_again(self, sent: _Sent[Piece], cause: BaseException) -> None:
        if sent.losses <= MOST_RESENDS:
            self._submit(sent)
            return
        self._check_the_workers()
        why = str(cause) if isinstance(cause, LostError) else f"{type(cause).__name__}: {cause}"
        self._fail(ClusterError(f"a piece of work was lost {sent.losses} times: {why}"))


class LostError(Exception):
    """A piece came to nothing, and another try may do better."""


def _error_of(future: Future[Any]) -> BaseException | None:
    return LostError("it was cancelled") if future.cancelled() else future.exception()


def _workers_of(executor: Executor) -> Workers:
    if type(executor).__module__ != "distributed.cfexecutor":
        return AnyWorkers(executor)
    from saitan.jobs.dask_watch import DaskWorkers

    return DaskWorkers(executor)


def finished(
    work: Callable[[Piece, Progress], Outcome],
    pieces: Iterable[Piece],
    executor: Executor | None,
    progress: Progress,
) -> Generator[tuple[Piece, Outcome], None, None]:
    """Each piece with its outcome, as they arrive. Closing this calls off the rest.

    With no executor, a piece begins only when the caller asks for it, so it has the machine alone.
    """
    if executor is None:
        for piece in pieces:
            yield piece, work(piece, progress)
        return
    with UnderWay(work, executor) as under_way:
        for piece in pieces:
            while not under_way.has_room:
                yield from under_way.arrived()
            under_way.send(piece)
        while under_way:
            yield from under_way.arrived()


def _do(release: str, order: bytes, is_wanted: IsWanted) -> Any:
    """What a worker runs. Each piece checks the release, since a worker may join at any time."""
    if release != RELEASE:
        worker = f"{socket.gethostname()} (process {os.getpid()})"
        raise ClusterError(mismatch(worker, RELEASE, release))
    before = IS_WANTED.set(is_wanted)
    try:
        if is_wanted():
            work, piece = pickle.loads(order)  # from the caller, never from a file
            return work(piece, silent)
    except CalledOff:
        pass
    finally:
        IS_WANTED.reset(before)
    raise LostError("it was called off")
