"""Run whole pieces of work that do not depend on each other, here or through an executor."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, as_completed
from typing import Any, TypeVar

import cloudpickle

from saitan.running.limits import Progress, silent

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")


def finished(
    work: Callable[[Piece, Progress], Outcome],
    pieces: Sequence[Piece],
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
    # A user's own classes and functions must travel by value, whatever the executor would do.
    sent = {executor.submit(_do, cloudpickle.dumps((work, piece))): piece for piece in pieces}
    try:
        for future in as_completed(sent):
            yield sent[future], future.result()
    finally:
        for future in sent:
            future.cancel()


def _do(order: bytes) -> Any:
    work, piece = cloudpickle.loads(order)
    return work(piece, silent)
