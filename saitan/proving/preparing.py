"""From what the user named to a checked, reduced Task: the phases before any engine runs."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models import catalog
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce
from saitan.processes.phases import go_on_to
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit

USERS_POSITIONS = 5000  # compared, where the user wrote both the plain rules and the actions


class Source(NamedTuple):
    """A puzzle that is yet to be read, so that reading it counts against the limits."""

    name: str
    read: Callable[[], Puzzle[Any]]


PuzzleLike = Puzzle[Any] | Source | str | Path | Mapping[str, Any]


def name_of(puzzle: PuzzleLike) -> str:
    """What a result calls the puzzle, even if it is never read."""
    if isinstance(puzzle, Puzzle | Source):
        return puzzle.name
    return catalog.name_of(puzzle) if isinstance(puzzle, Mapping) else str(puzzle)


def read(supervisor: Supervisor, puzzle: PuzzleLike) -> Puzzle[Any]:
    """Raises LimitReachedError if it is not read within the limits."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    load = puzzle.read if isinstance(puzzle, Source) else partial(catalog.load, puzzle)
    return supervisor.do("reading", load)


def frozen_words(puzzle: Puzzle[Any], reduction: Reduction) -> str | None:
    """What can never move, in the family's words, if that is anything worth saying."""
    if not reduction.frozen:
        return None
    return puzzle.encoding.describe_frozen(reduction.frozen) or None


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
    if not puzzle.plain.users_functions:
        supervisor.do("justifying", partial(audit.survey, puzzle))
        return []
    if supervisor.do("justifying", partial(audit.survey, puzzle, USERS_POSITIONS)):
        return []
    return [
        "the actions were compared with the plain rules only near the start and along "
        "the plan; an engine that searches the plain rules would try them all"
    ]
