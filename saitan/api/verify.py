"""`verify`: is this list of moves legal, does it solve the puzzle, and could it be shorter?"""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from saitan.api.prove import prove
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, InternalError, at
from saitan.models.formats.text import MAX_TASK_FILE, is_file, read_text, tidy
from saitan.models.puzzle import Puzzle
from saitan.models.replay.judge import Judgement, judge_list, judge_text
from saitan.output import notebook
from saitan.output.data import as_json
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Interrupted, LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.preparing import PuzzleLike
from saitan.proving.result import Result

SEARCH_SECONDS = 60
WRONG_MOVES_SECONDS = 3  # for the search for the optimum, if the moves do not solve the puzzle
_FILE_NAME = r"[^\s,;]*[^\s,;\d]\d*\.[A-Za-z][A-Za-z0-9]{1,3}"


@dataclass(frozen=True)
class Verification:
    """The result of `verify`."""

    puzzle: str
    solves: bool
    length: int
    """How many moves the list has."""
    first_illegal: int | None
    """Counted from 1."""
    reason: str | None
    """Why the list does not solve the puzzle."""
    position: str
    """A diagram of the position after the last legal move."""
    optimum: int | None = None
    lower_bound: int = 0
    cost: int | None = None
    """The cost of the moves, to compare with `optimum`. It is `length` if every move costs 1."""
    stopped: str = ""
    """The limit that was reached before the moves were played, if any."""
    assumed: tuple[str, ...] = ()
    """What the input did not say, and the answer depends on."""
    rests_on: tuple[str, ...] = ()
    """The user's estimate, if `optimum` and `lower_bound` depend on one."""
    _has_costs: bool = field(default=False, repr=False, compare=False)
    _describe_cost: Callable[[int], str] = field(default=str, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.solves

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def _repr_html_(self) -> str:
        heading = "Undecided" if self.stopped else "A solution" if self.solves else "Not a solution"
        picture = notebook.diagrams([("after the last legal move", self.position)])
        return notebook.card(self, heading, picture, drawn=("position",))


def verify(
    puzzle: PuzzleLike,
    moves: str | Path | Iterable[str],
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> Verification:
    """Play a solution on the plain rules. Then seek the optimum, in the time that is left.

    Args:
        puzzle, memory_limit, progress: as for `prove`.
        moves: text, a file's name, or a list of moves.
        time_limit: in seconds. With none, the search for the optimum gets 60.

    The result is true only if the moves solve the puzzle.
    """
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    expect_types(moves=moves)
    try:
        puzzle = preparing.read(supervisor, puzzle)
        judgement = supervisor.do("replaying", partial(_judged, puzzle, moves))
    except LimitReachedError as error:
        name = preparing.name_of(puzzle)
        return Verification(name, False, 0, None, None, "", stopped=str(error.stop))
    found = _verification(puzzle, judgement)

    seconds = (
        SEARCH_SECONDS if time_limit is None else supervisor.limits.deadline - time.monotonic()
    )
    if not found.solves:
        seconds = min(seconds, WRONG_MOVES_SECONDS)
    if seconds <= 0:
        return found

    def without_the_answer(who: str, text: str) -> None:
        if who != "answer":
            progress(who, text)

    try:
        best = prove(
            puzzle,
            time_limit=seconds,
            memory_limit=memory_limit,
            cross_check_time=0,
            progress=without_the_answer,
        )
    except InputError as error:
        if not puzzle.has_task:  # a fault in the very functions that judged the list
            raise
        progress("note", str(error))  # too large to search, which says nothing about the list
        return found
    except Interrupted as interrupt:
        raise Interrupted(_with_optimum(found, interrupt.result)) from None
    return _with_optimum(found, best)


def _verification(puzzle: Puzzle[Any], judgement: Judgement) -> Verification:
    return Verification(
        puzzle.name,
        solves=judgement.reason is None,
        length=judgement.length,
        first_illegal=judgement.first_illegal,
        reason=judgement.reason,
        position=judgement.position,
        cost=judgement.cost if puzzle.has_costs else judgement.length,
        assumed=puzzle.assumed,
        _has_costs=puzzle.has_costs,
        _describe_cost=puzzle.view.describe_cost,
    )


def _judged(puzzle: Puzzle[Any], moves: str | Path | Iterable[str]) -> Judgement:
    if not isinstance(moves, str | Path):
        return judge_list(puzzle, [str(move) for move in moves])
    if isinstance(moves, str) and not _names_a_file(puzzle, moves):
        return judge_text(puzzle, tidy(moves))
    with at(moves):
        return judge_text(puzzle, read_text(Path(moves), MAX_TASK_FILE))


def _names_a_file(puzzle: Puzzle[Any], text: str) -> bool:
    """Whether the text names a file, or looks so like a file's name that it must be a typo."""
    if is_file(text):
        return True
    return bool(re.fullmatch(_FILE_NAME, text[:1000])) and not puzzle.notation.is_name(text)


def _with_optimum(found: Verification, best: Result) -> Verification:
    """The verification, with what the engines know of the optimum."""
    optimum = best.cost if best.status == "optimal" else None
    if found.solves and found.cost is not None:
        if best.status == "unsolvable" or best.lower_bound > found.cost:
            fault = f"the list solves it in {found.cost}, which the engines deny"
            if best.rests_on:
                raise InputError(f"{found.puzzle}: {fault}, so the estimate is too high somewhere")
            raise InternalError(fault)
        if best.lower_bound == found.cost:
            optimum = found.cost
    return replace(found, optimum=optimum, lower_bound=best.lower_bound, rests_on=best.rests_on)
