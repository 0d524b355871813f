"""`verify`: is this list of moves legal, does it solve the puzzle, and could it be shorter?"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from saitan.api.prove import PuzzleLike, as_puzzle, prove
from saitan.api.results import Interrupted, Result
from saitan.models.errors import InputError, InternalError, MoveError, at
from saitan.models.puzzle import Puzzle
from saitan.models.reading.text import MAX_TASK_FILE, is_file, read_text, tidy
from saitan.output.data import as_json
from saitan.running.limits import Limits, Progress, silent

SEARCH_SECONDS = 60
GLANCE_SECONDS = 3  # when the list is wrong, the optimum is only a courtesy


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
    Limits(time_limit, memory_limit)
    puzzle = as_puzzle(puzzle)
    if isinstance(moves, Path) or (isinstance(moves, str) and _names_a_file(puzzle, moves)):
        with at(moves):
            found = _play(puzzle, puzzle.notation.split(read_text(Path(moves), MAX_TASK_FILE)))
    elif isinstance(moves, str):
        found = _play(puzzle, puzzle.notation.split(tidy(moves)))
    else:  # already cut into moves, which are only tidied
        tidied = ((move, puzzle.notation.split(move)) for move in moves)
        found = _play(puzzle, [parts[0] if len(parts) == 1 else move for move, parts in tidied])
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


def _names_a_file(puzzle: Puzzle[Any], text: str) -> bool:
    like_a_name = re.fullmatch(r"[^\s,;]*[^\s,;\d]\d*\.[A-Za-z][A-Za-z0-9]{1,3}", text[:1000])
    return is_file(text) or bool(like_a_name and text not in dict(puzzle.moves(puzzle.start)))


def _play(puzzle: Puzzle[Any], written: list[str]) -> Verification:
    position, previous = puzzle.start, None
    illegal = reason = None
    for number, move in enumerate(written, 1):
        try:
            with at(f"move {number}"):
                previous = puzzle.notation.read(position, move, previous)
        except MoveError as error:
            shown = move[:60] if move.isprintable() else repr(move[:60])
            illegal, reason = number, f"move {number}, {shown}: {error}"
            break
        position = dict(puzzle.moves(position))[previous]
    if not illegal and not puzzle.solved(position):
        reason = "its moves are legal, but do not reach the goal" if written else "it has no moves"
    return Verification(
        puzzle.name, not reason, len(written), illegal, reason, puzzle.diagram(position)
    )


def _beside(found: Verification, best: Result) -> Verification:
    if found.solves and (best.status == "unsolvable" or best.lower_bound > found.length):
        raise InternalError(f"the list solves it in {found.length} moves, which the engines deny")
    optimum = best.length if best.status == "optimal" else None
    if found.solves and best.lower_bound == found.length:
        optimum = found.length
    return replace(found, optimum=optimum, lower_bound=best.lower_bound)
