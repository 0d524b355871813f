"""From what the user named to a checked, reduced Task: the phases before any engine runs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models import catalog
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce
from saitan.models.task import State, Task
from saitan.processes.phases import go_on_to
from saitan.processes.stops import LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit

USERS_POSITIONS = 5000  # compared, where the user wrote both the plain rules and the actions


class Source(NamedTuple):
    """A puzzle that is yet to be read, so that reading it counts against the limits."""

    name: str
    read: Callable[[], Puzzle[Any]]


PuzzleLike = Puzzle[Any] | Source | str | Path


class Unread(Puzzle[tuple[()]]):
    """Stands in a result for a puzzle that was not read within the limits. It has no rules."""

    def __init__(self, name: str, stop: Stop) -> None:
        self.name = name
        self.stop = stop
        self.files = frozenset([Path(name).absolute()])
        self.source = {}
        self.rules = "The puzzle was not read."
        self.start = ()

    def moves(self, position: tuple[()]) -> Iterator[tuple[str, tuple[()]]]:
        raise LimitReachedError(self.stop)

    def solved(self, position: tuple[()]) -> bool:
        raise LimitReachedError(self.stop)

    def compile(self) -> Task:
        raise LimitReachedError(self.stop)

    def encode(self, position: tuple[()]) -> State:
        raise LimitReachedError(self.stop)

    def diagram(self, position: tuple[()]) -> str:
        return "?"

    def goal_diagram(self) -> str:
        return "?"


def read(supervisor: Supervisor, puzzle: PuzzleLike) -> Puzzle[Any]:
    """The puzzle. Past a limit it is an Unread, and any work on that meets the limit again."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    if not isinstance(puzzle, Source):
        puzzle = Source(str(puzzle), partial(catalog.load, puzzle))
    try:
        return supervisor.do("reading", puzzle.read)
    except LimitReachedError as error:
        return Unread(puzzle.name, error.stop)


def frozen_words(puzzle: Puzzle[Any], reduction: Reduction) -> str | None:
    """What can never move, in the family's words, if that is anything worth saying."""
    if not reduction.frozen:
        return None
    return puzzle.describe_frozen(reduction.frozen) or None


def reduced(supervisor: Supervisor, puzzle: Puzzle[Any]) -> Reduction:
    """Compile the puzzle, reduce its Task, and have separate code agree with the reduction."""

    def work() -> Reduction:
        task = puzzle.task
        go_on_to("reducing")
        reduction = reduce(task)
        go_on_to("justifying")
        audit.check_reduction(puzzle, reduction)
        return reduction

    return supervisor.do("compiling", work)


def survey(supervisor: Supervisor, puzzle: Puzzle[Any]) -> list[str]:
    """Compare the Task with the plain rules. Returns a note if a user's were compared in part."""
    if not puzzle.has_users_rules:
        supervisor.do("justifying", partial(audit.survey, puzzle))
        return []
    if supervisor.do("justifying", partial(audit.survey, puzzle, USERS_POSITIONS)):
        return []
    return [
        "the actions were compared with the plain rules only near the start and along "
        "the plan; an engine that searches the plain rules would try them all"
    ]
