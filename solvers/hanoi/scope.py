"""Which puzzles the theorem is about."""

from typing import Any

from saitan.models.families.hanoi.rules import HanoiRules
from saitan.models.puzzle import Puzzle


def classic_discs(puzzle: Puzzle[Any]) -> int | None:
    """The number of discs, if the puzzle is one whole tower on three free pegs."""
    rules = puzzle.plain
    return len(rules.discs) if isinstance(rules, HanoiRules) and rules.classic() else None
