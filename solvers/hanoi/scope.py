"""Which puzzles the theorem is about."""

from typing import Any

from saitan.models.puzzle import Puzzle


def classic_discs(puzzle: Puzzle[Any]) -> int | None:
    """The number of discs, if the puzzle is one whole tower on three free pegs."""
    from saitan.models.families.hanoi import Hanoi  # not needed to list the engines

    if isinstance(puzzle, Hanoi) and puzzle.classic():
        return len(puzzle.discs)
    return None
