"""The census: one breadth-first search from the start, and what is worked out from its layers."""

from collections.abc import Iterator
from typing import Any

from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census.goal_distances import goal_distances
from saitan.solvers.search.census.messages import Farthest, Layer, Message, Request, Status
from saitan.solvers.search.census.rules_space import RulesSpace
from saitan.solvers.search.census.shortest_plans import shortest_plans
from saitan.solvers.search.census.space import Space, routes_through


def run(request: Request[Puzzle[Any]]) -> Iterator[Message]:
    """The census of a puzzle's plain rules. That of a Task is in `of_a_task`."""
    yield from census(RulesSpace(request.subject), request)


def census(space: Space, request: Request[Any]) -> Iterator[Message]:
    found_goal = False
    while layer := space.layer(space.depth):
        if request.count_only:
            yield Status(f"depth {space.depth}", space.depth)
        else:
            yield Layer(space.positions_in(layer))
        if not found_goal and len(goals := space.goals(layer)):
            found_goal = True
            if request.plans:
                yield from shortest_plans(space.narrowed(goals), request)
            if request.count_only:
                return
        space.grow()
    space.check(found_goal=found_goal)
    if request.count_only:
        return

    farthest = routes_through(space, space.layer(space.depth - 1), lambda node: [])
    yield Farthest([route.path for route in farthest])
    if request.hardest and found_goal:
        counts_moves = request.subject.moves_in_steps or not request.subject.has_costs
        yield from goal_distances(space, counts_solutions=counts_moves)
