"""The census: one breadth-first search from the start, and what is worked out from its layers."""

from collections.abc import Iterator

from saitan.models.task import Task
from saitan.solvers.search.census.goal_distances import goal_distances
from saitan.solvers.search.census.messages import Farthest, Layer, Message, Request, Status
from saitan.solvers.search.census.rules_space import RulesSpace
from saitan.solvers.search.census.shortest_plans import shortest_plans
from saitan.solvers.search.census.space import POSITIONS_SHOWN
from saitan.solvers.search.census.task_space import TaskSpace


def run(request: Request) -> Iterator[Message]:
    subject = request.subject
    space = TaskSpace(subject) if isinstance(subject, Task) else RulesSpace(subject)
    if request.count_only:
        yield from space.skip_to_goal()

    found_goal = False
    while len(layer := space.layer(space.depth)):
        if request.count_only:
            yield Status(f"depth {space.depth}", space.depth)
        else:
            yield Layer(len(layer))
        if not found_goal and len(goals := space.goals(layer)):
            found_goal = True
            if request.plans:
                yield from shortest_plans(space, goals, request.plans)
            if request.count_only:
                return
        space.grow()
    space.check(found_goal=found_goal)
    if request.count_only:
        return

    farthest = space.layer(space.depth - 1)[:POSITIONS_SHOWN].tolist()
    yield Farthest([space.plan_along(space.path_to(state)) for state in farthest])
    if request.hardest and found_goal:
        yield from goal_distances(space)
