"""Read a batch's puzzles one at a time. A bad puzzle gives a Result, so it keeps its row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeVar

from saitan.models import builtin, catalog
from saitan.models.errors import InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.limits import Limits, Progress
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.preparing import PuzzleLike
from saitan.proving.race import unread
from saitan.proving.result import Result
from saitan.solvers.settings import Settings

T = TypeVar("T")
Named = Mapping[str, Any] | str | PathLike[str]
ONE_INPUT = (Puzzle, Mapping, str, PathLike)


def _files_of(given: object) -> Iterable[str | Path]:
    """The files of one input, as far as they are known before it is read."""
    if isinstance(given, Puzzle):
        return given.files
    return [fspath(given)] if isinstance(given, str | PathLike) else []


class Inputs:
    """Iterating yields each Puzzle or, if it cannot be read, a Result that says why."""

    def __init__(
        self,
        given: PuzzleLike | Iterable[PuzzleLike],
        reading: Mapping[str, Any],
        outputs: Sequence[Path],
        settings: Settings,
        progress: Progress,
    ) -> None:
        """`reading` is the keyword arguments of `load`. No input may be one of the `outputs`."""
        if isinstance(given, bytes) or not isinstance(given, (*ONE_INPUT, Iterable)):
            raise InputError(f"expected puzzles, or an iterable of them, not {quoted(given)}")
        self.given: Iterable[object] = [given] if isinstance(given, ONE_INPUT) else given
        self.reading = reading
        self.outputs = outputs
        self.settings = settings
        self.progress = progress
        self.total = len(self.given) if isinstance(self.given, Sized) else None
        """How many puzzles there are, as far as is known. It grows as collections are opened."""
        files.distinct(outputs, (reading["goal"], reading["domain"]))
        if outputs and isinstance(self.given, Sequence):  # an iterator is checked as it is read
            files.distinct(outputs, (path for each in self.given for path in _files_of(each)))

    def __iter__(self) -> Iterator[Puzzle[Any] | Result]:
        for given in self.given:
            files.distinct(self.outputs, _files_of(given))
            if isinstance(given, Puzzle):
                yield given
            elif isinstance(given, Mapping | str | PathLike):
                yield from self._in_range(given)
            else:
                error = f"expected a puzzle, its name, or a dict of its keys, not {quoted(given)}"
                yield Result(quoted(given), error=error)

    def _in_range(self, given: Named) -> Iterator[Puzzle[Any] | Result]:
        try:
            names = builtin.in_range(given)
        except InputError as error:
            yield Result(str(given), error=str(error))
            return
        if self.total is not None:
            self.total += len(names) - 1
        for name in names:
            yield from self._named_by(name)

    def _named_by(self, given: Named) -> Iterator[Puzzle[Any] | Result]:
        named = given if isinstance(given, Mapping) else fspath(given)
        load = partial(catalog.load_all, named, **self.reading)
        # A collection is opened once for all its levels, so no one puzzle's limits apply to that.
        found = self._read(catalog.name_of(named), load, catalog.may_be_collection(named))
        if not isinstance(found, Result):
            files.distinct(self.outputs, found.files)
        if not isinstance(found, catalog.Levels):
            yield found
            return
        if self.total is not None:
            self.total += found.count - 1
        for name, read in found:
            yield self._read(name, read)

    def _read(self, name: str, read: Callable[[], T], to_the_end: bool = False) -> T | Result:
        settings = self.settings
        supervisor = Supervisor(Limits(settings.time_limit, settings.memory_limit), self.progress)
        try:
            return supervisor.do("reading", read, to_the_end=to_the_end)
        except LimitReachedError as error:
            return unread(name, settings, error.stop)
        except InputError as error:
            return Result(name, error=str(error))
        except Exception as error:  # noqa: BLE001 - one puzzle must not stop the others
            return unread(name, settings, Stop(Cause.CRASH, f"crashed while reading: {error!r}"))
