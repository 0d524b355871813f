"""The hints for Lean: a plan and the reduction's arguments, numbered as in the unreduced Task.

Lean checks both, so a mistake here can only make the file fail.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from saitan.certificates.checker.justification import justify
from saitan.certificates.task_data import for_the_checker
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.task import State, Task


class Argument(NamedTuple):
    """Some facts that no state of any plan has, and why. See `reduction.lean`."""

    kind: Literal["trap", "unreachable"]
    facts: list[tuple[int, int]]


def arguments(reduction: Reduction) -> Iterator[Argument]:
    """Each trap, and then what it puts out of reach. No fact is listed twice."""
    task = reduction.full
    live = {(v, x) for v in range(len(task.variables)) for x in task.domain(v)}
    for count, trap in enumerate(reduction.traps, 1):
        trapped = {(v, x) for v, x in live if x in trap[v]}
        live -= trapped
        kept = justify(for_the_checker(task), reduction.traps[:count]).kept
        reached = {(v, x) for v, first in enumerate(task.start) for x in kept.get(v, (first,))}
        if trapped:
            yield Argument("trap", sorted(trapped))
        if not live <= reached:
            yield Argument("unreachable", sorted(live - reached))
        live &= reached


def actions_of(puzzle: Puzzle[Any], moves: Sequence[str]) -> list[int]:
    """The Task's actions for these moves of the plain rules. Their names need not be the same."""
    states = map(puzzle.encoding.encode, puzzle.plain.positions(moves))
    return [
        a
        for before, after in pairwise(states)
        if before != after
        for a in _one_move(puzzle.task, before, after)
    ]


def _one_move(task: Task, before: State, after: State) -> list[int]:
    """The cheapest action between two states or, if moves are in steps, a run of actions."""
    runs: dict[State, list[int]] = {before: []}
    queue = [before]
    for state in queue:  # it grows as it is read
        successors = sorted(task.successors(state), key=lambda move: task.actions[move[0]].cost)
        for a, reached in successors:
            if reached == after:
                return [*runs[state], a]
            if reached not in runs and not task.is_at_rest(reached):
                runs[reached] = [*runs[state], a]
                queue.append(reached)
    raise InternalError("the Task lacks a move of the plan")
