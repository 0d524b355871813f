"""A temporary folder in which the puzzles of one batch share their large pattern databases.

A database's file is named by a digest of all that fixes its entries, so it can only be found by a
puzzle that would compute the same bytes. A *mark* is just a hint of which size to begin with.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from saitan.models.task import Condition, Task

if TYPE_CHECKING:
    from saitan.solvers.search.kernels.compiler import Bytes


class DatabaseCache:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, or one on another machine, it keeps nothing."""
        self.folder = folder if folder is not None and folder.is_dir() else None

    def mark(self, task: Task, most_entries: int) -> None:
        """Say that databases of this size have served a Task."""
        if self.folder is not None:
            with suppress(OSError):
                (self.folder / f"{_shape(task)}.{most_entries}.mark").touch()

    def marked_size(self, task: Task) -> int:
        """The largest size that has served a Task of the same shape, or else 0."""
        if self.folder is None or not any(self.folder.glob("*.mark")):
            return 0
        marks = self.folder.glob(f"{_shape(task)}.*.mark")
        return max((int(path.suffixes[0][1:]) for path in marks), default=0)

    def missing(
        self, contents: Sequence[tuple[Task, object]], places: Sequence["Bytes"]
    ) -> Iterator[int]:
        """Read databases into their places, and yield the number of each that the caller must fill.

        One that another process is filling is left for last, and then waited for.
        """
        if self.folder is None:
            yield from range(len(places))
            return
        from filelock import FileLock, Timeout

        queue = [(number, False) for number in range(len(places))]
        for number, may_wait in queue:
            path = self.folder / _digest(*contents[number])
            try:
                with FileLock(path.with_suffix(".lock")).acquire(blocking=may_wait):
                    if not _read(path, places[number]):
                        yield number
                        _write(path, places[number])
            except Timeout:
                queue.append((number, True))


def _read(path: Path, entries: "Bytes") -> bool:
    """False if the file is missing or short, as it is if its writer was killed."""
    with suppress(OSError), path.open("rb") as file:
        return file.readinto(entries.data) == len(entries)
    return False


def _write(path: Path, entries: "Bytes") -> None:
    with suppress(OSError):  # on a full disk, the next puzzle builds its own
        path.write_bytes(entries.data)


def _shape(task: Task) -> str:
    """A digest of which variables the actions read and set. It is the same for any start."""
    actions = sorted((sorted(action.pre), sorted(action.effects)) for action in task.actions)
    return _hashed([[len(variable.values) for variable in task.variables], actions])


def _digest(task: Task, digits: object) -> str:
    """It covers all of a Task but its start, its names and the order of its actions."""

    def plain(condition: Condition) -> list[tuple[int, list[int]]]:
        return sorted((v, sorted(values)) for v, values in condition.items())

    actions = sorted(
        (plain(pre), sorted(effects.items()), cost, sorted((plain(c), v, x) for c, v, x in others))
        for _, pre, effects, cost, others in task.actions
    )
    sizes = [len(variable.values) for variable in task.variables]
    goals, forbidden = sorted(map(plain, task.goals)), sorted(map(plain, task.forbidden))
    return _hashed([sizes, actions, goals, forbidden, digits])


def _hashed(description: object) -> str:
    return hashlib.sha256(repr(description).encode()).hexdigest()
