"""Which engines run."""

from typing import Any

from saitan.models.families.hanoi import Hanoi
from saitan.models.puzzle import Puzzle

CPSAT_DISCS, BFS_DISCS = 8, 14  # the most that each engine proves in a few seconds


def first_engines(puzzle: Puzzle[Any]) -> tuple[str, ...]:
    if not (isinstance(puzzle, Hanoi) and puzzle.classic()) or len(puzzle.discs) <= CPSAT_DISCS:
        return "cpsat", "bfs"
    return ("theorem", "bfs") if len(puzzle.discs) <= BFS_DISCS else ("theorem",)
