"""The phases before any engine runs: read the puzzle, compile it, reduce it and audit it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models import catalog
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce
from saitan.models.replay import task_audit
from saitan.processes.phases import begin_phase
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit


class Source(NamedTuple):
    """A puzzle that is yet to be read, so that reading it counts against the limits."""

    name: str
    read: Callable[[], Puzzle[Any]]


PuzzleLike = Puzzle[Any] | Source | str | Path | Mapping[str, Any]


def name_of(puzzle: PuzzleLike) -> str:
    """The puzzle's name in a result. This does not read the puzzle."""
    if isinstance(puzzle, Puzzle | Source):
        return puzzle.name
    return catalog.name_of(puzzle) if isinstance(puzzle, Mapping) else str(puzzle)


def read(supervisor: Supervisor, puzzle: PuzzleLike) -> Puzzle[Any]:
    """Load the puzzle. Raises LimitReachedError if that takes too much time or memory."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    load = puzzle.read if isinstance(puzzle, Source) else partial(catalog.load, puzzle)
    return supervisor.do("reading", load)


def frozen_words(puzzle: Puzzle[Any], reduction: Reduction) -> str | None:
    """The variables that the reduction froze, in the family's words. None if there is no text."""
    if not reduction.frozen:
        return None
    return puzzle.encoding.describe_frozen(reduction.frozen) or None


def reduced(supervisor: Supervisor, puzzle: Puzzle[Any]) -> Reduction:
    """Compile the puzzle, reduce its Task, and have separate code agree with the reduction."""

    def work() -> Reduction:
        task = puzzle.task
        begin_phase("reducing")
        reduction = reduce(task)
        begin_phase("justifying")
        audit.check_reduction(puzzle, reduction)
        return reduction

    return supervisor.do("compiling", work)


def survey(supervisor: Supervisor, puzzle: Puzzle[Any]) -> list[str]:
    """Compare the Task with the plain rules. Returns a note if a user's were only sampled."""
    is_whole = supervisor.do("justifying", partial(task_audit.survey, puzzle))
    if is_whole or not puzzle.plain.is_written_twice:
        return []
    return [
        "the actions were compared with the plain rules only near the start and along "
        "the plan; an engine that searches the plain rules would try them all"
    ]
