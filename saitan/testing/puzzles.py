"""The test of a puzzle: its Task and its plain rules must allow the same moves."""

import random
from pathlib import Path
from typing import Any

from saitan.models.argument_types import expect_types
from saitan.models.catalog import load
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.replay import task_audit
from saitan.proving import audit

RESTART_CHANCE = 0.01  # at each step of a walk


def check_puzzle(puzzle: Puzzle[Any] | str | Path, *, positions: int = 1000, seed: int = 0) -> None:
    """Compare a puzzle's Task with its plain rules: nearest the start, then on random walks.

    Args:
        puzzle: a Puzzle, a built-in's name or a path.
        positions: how many to compare near the start, and how many on the walks.
        seed: for the walks.
    """
    expect_types(positions=positions)
    if not isinstance(puzzle, Puzzle):
        puzzle = load(puzzle)
    if not puzzle.plain.is_independent:
        raise InputError(f"{puzzle.name} has no plain rules to compare its Task with")
    try:
        task_audit.survey(puzzle, positions)
        _compare_on_walks(puzzle, positions, random.Random(seed))
        audit.checked_reduction(puzzle)
    except InternalError as error:
        raise AssertionError(str(error)) from None


def _compare_on_walks(puzzle: Puzzle[Any], steps: int, rng: random.Random) -> None:
    position = puzzle.plain.start
    for _ in range(steps):
        onward = [after for _, after in puzzle.plain.moves(position)]
        walks_on = bool(onward) and rng.random() > RESTART_CHANCE
        position = rng.choice(onward) if walks_on else puzzle.plain.start
        task_audit.compare_moves(puzzle, position)
