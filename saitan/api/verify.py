"""`verify`: is this list of moves legal, does it solve the puzzle, and could it be shorter?"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saitan.api.prove import PuzzleLike, as_puzzle, prove
from saitan.api.results import Interrupted, Result
from saitan.models.errors import InputError, InternalError, at
from saitan.models.puzzle import Puzzle
from saitan.models.reading.text import MAX_TASK_FILE, if_misread, is_file, read_text, tidy
from saitan.models.replay.judge import Judgement, NothingReadError, judge_list, judge_text
from saitan.output.data import as_json
from saitan.running.limits import Limits, Progress, silent

SEARCH_SECONDS = 60
GLANCE_SECONDS = 3  # when the list is wrong, the optimum is only a courtesy
_FILE_NAME = r"[^\s,;]*[^\s,;\d]\d*\.[A-Za-z][A-Za-z0-9]{1,3}"


@dataclass(frozen=True)
class Verification:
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

    def to_json(self) -> dict[str, Any]:
        return as_json(self)


def verify(
    puzzle: PuzzleLike,
    moves: str | Path | Iterable[str],
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> Verification:
    """Play `moves`: text, a file or a list. The limits bound the search for the optimum."""
    Limits(time_limit, memory_limit)  # refuses bad limits before any work
    puzzle = as_puzzle(puzzle)
    judgement = _judged(puzzle, moves)
    found = Verification(
        puzzle.name,
        solves=judgement.reason is None,
        length=judgement.length,
        first_illegal=judgement.first_illegal,
        reason=judgement.reason,
        position=judgement.position,
    )
    seconds = time_limit or SEARCH_SECONDS
    try:
        best = prove(
            puzzle,
            time_limit=seconds if found.solves else min(seconds, GLANCE_SECONDS),
            memory_limit=memory_limit,
            cross_check_time=0,
            progress=lambda who, text: None if who == "answer" else progress(who, text),
        )
    except InputError as error:  # too large to search, which says nothing about the list
        progress("note", str(error))
        return found
    except Interrupted as interrupt:
        raise Interrupted(_beside(found, interrupt.result)) from None
    return _beside(found, best)


def _judged(puzzle: Puzzle[Any], moves: str | Path | Iterable[str]) -> Judgement:
    if not isinstance(moves, str | Path):
        return judge_list(puzzle, [str(move) for move in moves])
    if isinstance(moves, str) and not _names_a_file(puzzle, moves):
        return judge_text(puzzle, tidy(moves))
    with at(moves):
        text = read_text(Path(moves), MAX_TASK_FILE)
        try:
            return judge_text(puzzle, text)
        except NothingReadError as error:
            raise InputError(f"{error}{if_misread(text)}") from None


def _names_a_file(puzzle: Puzzle[Any], text: str) -> bool:
    """Whether there is such a file, or the text is so like a file's name that it must be a slip."""
    if is_file(text):
        return True
    return bool(re.fullmatch(_FILE_NAME, text[:1000])) and not puzzle.notation.is_name(text)


def _beside(found: Verification, best: Result) -> Verification:
    """The verification, with what the engines know of the optimum."""
    if found.solves and (best.status == "unsolvable" or best.lower_bound > found.length):
        raise InternalError(f"the list solves it in {found.length} moves, which the engines deny")
    optimum = best.length if best.status == "optimal" else None
    if found.solves and best.lower_bound == found.length:
        optimum = found.length
    return replace(found, optimum=optimum, lower_bound=best.lower_bound)
