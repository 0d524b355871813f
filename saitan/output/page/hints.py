"""The precomputed data for a page's hints. From any other state, the page itself searches."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any, cast

from saitan.exploring.census import census
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.task import State
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.result import Result
from saitan.solvers.search.census.messages import OnShortest

SEARCHED_BY_THE_PAGE = 200_000  # positions
MAX_NUMBERS = 300_000  # in the list of known states, which is then about a megabyte
MAX_STATES = 50_000

Known = tuple[State, int, int]
"""A state, the least cost from there to the goal, and the moves of one solution of that cost."""


def hints(
    result: Result, puzzle: Puzzle[Any], supervisor: Supervisor, searches: bool
) -> dict[str, Any]:
    """The dead-end facts, and the states that are on shortest solutions.

    If the search for those states passes a limit, or `searches` is false, only the plan's states
    are given.
    """
    dead: list[list[int]] = []
    known = None
    with suppress(LimitReachedError):
        reduction = preparing.reduced(supervisor, puzzle)
        dead = [[v, x] for v, values in enumerate(reduction.dead) for x in sorted(values)]
        is_small = puzzle.encoding.count_arrangements([*reduction.kept]) <= SEARCHED_BY_THE_PAGE
        if searches and result.status == "optimal" and not (is_small or puzzle.has_costs):
            known = _packed(puzzle, _on_shortest(result, puzzle, reduction, supervisor))
    return {"dead": dead, "known": known or _packed(puzzle, _on_the_plan(result, puzzle)) or []}


def _on_shortest(
    result: Result, puzzle: Puzzle[Any], reduction: Reduction, supervisor: Supervisor
) -> Iterator[Known]:
    if result.moves is None:  # too long to list, so the states are too many
        return
    asked = {"plans": 1, "count_only": True, "most_on_shortest": MAX_STATES}
    for message in census(puzzle, reduction, supervisor, **asked):
        if isinstance(message, OnShortest) and message.depths:
            length = max(message.depths.values())
            if length != result.length:
                raise InternalError(f"the search for hints finds a solution of {length} moves")
            for state, depth in message.depths.items():
                yield reduction.lift(cast(State, state)), length - depth, length - depth


def _on_the_plan(result: Result, puzzle: Puzzle[Any]) -> Iterator[Known]:
    if result.status != "optimal" or result.moves is None or result.cost is None:
        return
    spent = accumulate(puzzle.plain.costs_along(result.moves), initial=0)
    positions = puzzle.plain.positions(result.moves)
    for played, (position, cost) in enumerate(zip(positions, spent, strict=True)):
        yield puzzle.encoding.encode(position), result.cost - cost, len(result.moves) - played


def _packed(puzzle: Puzzle[Any], known: Iterator[Known]) -> list[list[int]] | None:
    """Each state as its cost, its moves, and the facts that differ from the previous state.

    None if that takes more than MAX_NUMBERS.
    """
    packed = []
    numbers = 0
    before = puzzle.task.start
    for state, cost, moves in known:
        changes = [n for v, x in enumerate(state) if x != before[v] for n in (v, x)]
        packed.append([cost, moves, *changes])
        numbers += len(packed[-1])
        if numbers > MAX_NUMBERS:
            return None
        before = state
    return packed
