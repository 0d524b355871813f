"""From what a batch is given to its puzzles, one at a time. A bad one keeps its place."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from saitan.models import catalog
from saitan.models.errors import InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.processes.limits import Progress
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.preparing import Unread
from saitan.running.batching import Terms

T = TypeVar("T")
Given = Puzzle[Any] | Mapping[str, Any] | str | PathLike[str]
ONE_INPUT = (Puzzle, Mapping, str, PathLike)


class Refused(NamedTuple):
    """Something that is no puzzle."""

    name: str
    error: str

    def stand_in(self) -> Unread:
        return Unread(self.name, Stop(Cause.UNSUITED, self.error))


def _files_of(given: object) -> Iterable[str | Path]:
    """The files of one input, as far as they are known before it is read."""
    if isinstance(given, Puzzle):
        return given.files
    return [fspath(given)] if isinstance(given, str | PathLike) else []


class Inputs:
    """Reading each puzzle is held to that puzzle's limits."""

    def __init__(
        self,
        given: Given | Iterable[Given],
        reading: Mapping[str, Any],
        outputs: Sequence[Path],
        terms: Terms,
        progress: Progress,
    ) -> None:
        """`reading` is the keyword arguments of `load`. No input may be one of the `outputs`."""
        if isinstance(given, bytes) or not isinstance(given, (*ONE_INPUT, Iterable)):
            raise InputError(f"expected puzzles, or an iterable of them, not {quoted(given)}")
        self.given: Iterable[Given] = [given] if isinstance(given, ONE_INPUT) else given
        self.reading = reading
        self.outputs = outputs
        self.terms = terms
        self.progress = progress
        self.total = len(self.given) if isinstance(self.given, Sized) else None
        """How many puzzles there are, as far as is known. It grows as collections are opened."""
        files.distinct(outputs, (reading["goal"], reading["domain"]))
        if outputs and isinstance(self.given, Sequence):  # an iterator is checked as it is read
            files.distinct(outputs, (path for each in self.given for path in _files_of(each)))

    def __iter__(self) -> Iterator[Puzzle[Any] | Refused]:
        for given in self.given:
            files.distinct(self.outputs, _files_of(given))
            if isinstance(given, Puzzle):
                yield given
            elif isinstance(given, Mapping | str | PathLike):
                yield from self._named_by(given)
            else:
                error = f"expected a puzzle, its name, or a dict of its keys, not {quoted(given)}"
                yield Refused(quoted(given), error)

    def _named_by(
        self, given: Mapping[str, Any] | str | PathLike[str]
    ) -> Iterator[Puzzle[Any] | Refused]:
        named = given if isinstance(given, Mapping) else fspath(given)
        load = partial(catalog.load_all, named, **self.reading)
        # A collection is opened once for all its levels, so no one puzzle's limits apply to that.
        found = self._read(catalog.name_of(named), load, catalog.may_be_collection(named))
        if not isinstance(found, Refused):
            files.distinct(self.outputs, found.files)
        if not isinstance(found, catalog.Levels):
            yield found
            return
        if self.total is not None:
            self.total += found.count - 1
        for name, read in found:
            yield self._read(name, read)

    def _read(
        self, name: str, read: Callable[[], T], to_the_end: bool = False
    ) -> T | Unread | Refused:
        supervisor = Supervisor(self.terms.limits(), self.progress)
        try:
            return supervisor.do("reading", read, to_the_end=to_the_end)
        except LimitReachedError as error:
            return Unread(name, error.stop)
        except InputError as error:
            return Refused(name, str(error))
        except Exception as error:  # noqa: BLE001 - one puzzle must not stop the others
            return Unread(name, Stop(Cause.CRASH, f"crashed while reading: {error!r}"))
