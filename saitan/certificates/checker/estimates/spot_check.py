"""Spot-check the Task on the plain rules, along the plan and near the start.

A move that the Task lacks, or a cost that is too high in it, would give a false lower bound. This
proves nothing of other positions: there the Task's compiler is trusted.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from saitan.certificates.checker.claim import Claim
from saitan.certificates.checker.rejection import Rejected, require
from saitan.models.task import State

ALONG_THE_PLAN = 2000  # positions, evenly spaced if the plan is longer
NEAR_THE_START = 100


def compare_task_with_rules(claim: Claim) -> None:
    puzzle = claim.puzzle
    starts_alike = puzzle.encoding.encode(puzzle.plain.start) == puzzle.task.start
    require(starts_alike, "the Task and the plain rules differ on the start")
    plan = claim.plan or []
    stride = len(plan) // ALONG_THE_PLAN + 1
    along_the_plan = islice(puzzle.plain.positions(plan), 0, None, stride)
    for count, position in enumerate(chain(along_the_plan, _near_the_start(claim))):
        claim.tick("positions compared with the Task", count)
        _compare(claim, position)


def _near_the_start(claim: Claim) -> Iterator[Any]:
    queue = [claim.puzzle.plain.start]
    for position in queue:  # it grows as it is read
        yield position
        for _, after in claim.moves(position):
            if len(queue) == NEAR_THE_START:
                break
            if after not in queue:
                queue.append(after)


def _compare(claim: Claim, position: Any) -> None:
    puzzle = claim.puzzle
    task = puzzle.task
    state = puzzle.encoding.encode(position)
    agree_on_goal = task.is_goal(state) == puzzle.plain.solved(position)
    require(agree_on_goal, "the Task and the plain rules differ on the goal")
    plain = (
        (puzzle.encoding.encode(to), puzzle.plain.cost(move)) for move, to in claim.moves(position)
    )
    compiled = ((to, task.actions[a].cost) for a, to in task.moves(state))
    by_the_rules = _cheapest(state, plain)
    by_the_task = _cheapest(state, compiled)
    if by_the_rules.keys() != by_the_task.keys():
        raise Rejected("the Task and the plain rules differ on the moves from a position")
    require(by_the_rules == by_the_task, "the Task and the plain rules differ on a move's cost")


def _cheapest(state: State, moves: Iterable[tuple[State, int]]) -> dict[State, int]:
    """The least cost of a move to each other state. No plan needs a move that changes nothing."""
    cheapest: dict[State, int] = {}
    for after, cost in moves:
        if after != state:
            cheapest[after] = min(cost, cheapest.get(after, cost))
    return cheapest
