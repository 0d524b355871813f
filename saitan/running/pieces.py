"""Run whole pieces of work that do not depend on each other, here or through an executor."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any, Generic, Self, TypeVar

import cloudpickle

from saitan.running.limits import Progress, silent

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

WINDOW = 256  # pieces under way at once, which is enough to keep a hundred workers busy


class UnderWay(Generic[Piece, Outcome]):
    """The pieces that an executor has been sent. Leaving the `with` block cancels the rest."""

    def __init__(self, work: Callable[[Piece, Progress], Outcome], executor: Executor) -> None:
        self.work = work
        self.executor = executor
        self.sent: dict[Future[Outcome], Piece] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for future in self.sent:
            future.cancel()

    def __len__(self) -> int:
        return len(self.sent)

    @property
    def has_room(self) -> bool:
        """Whether another piece may be sent. A caller that heeds this needs constant memory."""
        return len(self) < WINDOW

    def send(self, piece: Piece) -> None:
        # A user's own classes and functions must travel by value, whatever the executor would do.
        self.sent[self.executor.submit(_do, cloudpickle.dumps((self.work, piece)))] = piece

    def arrived(self, timeout: float | None = None) -> list[tuple[Piece, Outcome]]:
        """Each finished piece with its outcome. It waits up to `timeout` seconds for the first."""
        done, _ = wait(self.sent, timeout, FIRST_COMPLETED)
        return [(self.sent.pop(future), future.result()) for future in done]


def finished(
    work: Callable[[Piece, Progress], Outcome],
    pieces: Iterable[Piece],
    executor: Executor | None,
    progress: Progress,
) -> Generator[tuple[Piece, Outcome], None, None]:
    """Each piece with its outcome, as they arrive. Closing this cancels the rest.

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


def _do(order: bytes) -> Any:
    work, piece = cloudpickle.loads(order)
    return work(piece, silent)
