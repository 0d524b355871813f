"""A plan of the plain rules' moves, as a list of the Task's actions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task


def actions_for(puzzle: Puzzle[Any], moves: Sequence[str]) -> list[int]:
    """The moves must be legal. Raises InternalError if the Task lacks one of them."""
    states = map(puzzle.encoding.encode, puzzle.plain.positions(moves))
    actions = []
    for move, (before, after) in zip(moves, pairwise(states), strict=True):
        steps = _steps(puzzle.task, before, after, puzzle.plain.cost(move))
        if steps is None:
            raise InternalError(f"the plain rules allow {move} and the Task does not")
        actions += steps
    return actions


def _steps(task: Task, before: State, after: State, cost: int) -> list[int] | None:
    """One action or, where moves are in steps, a run of them."""
    runs: list[tuple[State, list[int]]] = [(before, [])]
    under_way = set()
    for state, steps in runs:  # it grows as it is read
        for a, reached in task.successors(state):
            if reached == after and task.cost_of([*steps, a]) == cost:
                return [*steps, a]
            if reached not in under_way and not task.is_at_rest(reached):
                under_way.add(reached)
                runs.append((reached, [*steps, a]))
    return None
