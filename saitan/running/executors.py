"""What pieces of work need of an executor beyond `submit`: its size, its health, and calling off.

This is for any executor. `dask_workers.py` does better where it is Dask's.
"""

import socket
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from saitan.models import disk

IsWanted = Callable[[], bool]
"""A piece calls it on its worker, many times a second, to ask whether it should go on."""

Call = Callable[[IsWanted], Any]


class Workers(Protocol):
    @property
    def slots(self) -> int | None:
        """How many pieces can run at once, if that is known."""

    def submit(self, call: Call) -> Future[Any]:
        """Raises RuntimeError if the executor takes no more."""

    def call_off(self, future: Future[Any]) -> None:
        """Stop a piece, whether it has begun or not. It does not wait."""

    def failure(self) -> str | None:
        """Why no more can be expected of the workers, if so. It is asked many times a second."""

    def close(self) -> None:
        """The executor itself is left as it is."""


class AnyWorkers:
    """A future that has begun cannot be cancelled, so a piece looks for a note in a folder.

    That reaches threads and processes of this machine. Elsewhere a piece runs to its time limit.
    """

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.slots: int | None = getattr(executor, "_max_workers", None)
        self.folder = TemporaryDirectory(prefix="saitan-", dir=disk.temporary_folder())
        self.numbers = count()
        self.notes: dict[Future[Any], Path] = {}
        """Where to write, to call off each piece that has not ended."""

    def submit(self, call: Call) -> Future[Any]:
        note = Path(self.folder.name, str(next(self.numbers)))
        future = self.executor.submit(call, partial(_is_wanted, socket.gethostname(), note))
        self.notes[future] = note
        future.add_done_callback(self.notes.pop)
        return future

    def call_off(self, future: Future[Any]) -> None:
        future.cancel()
        note = self.notes.get(future)
        if note is not None:
            # As Python exits the folder may be gone, which calls off every piece.
            with suppress(FileNotFoundError):
                note.touch()

    def failure(self) -> str | None:
        """A pool that is broken says so when a lost piece is sent again."""
        return None

    def close(self) -> None:
        self.folder.cleanup()


def _is_wanted(host: str, note: Path) -> bool:
    if socket.gethostname() != host:
        return True
    return not note.exists() and note.parent.exists()
