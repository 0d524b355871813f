"""Bidirectional uniform-cost search. Where every action costs 1, it is breadth-first search.

Whenever a side expands states, their successors are compared with the other side's layers. A state
in both is a *meeting*: it lies on a plan. Let the forward and backward sides' last layers be at
distances F and B. Each side has expanded every state that is nearer than that.

**If a cheapest plan costs less than F + B, a meeting of that cost has been found.** Let u be the
plan's last state whose distance from the start is below F, or the start itself if F is 0. If u is
the plan's final state, the move into it met the backward side's first layer. Otherwise the next
state v is at least F from the start, and so less than B from the goal. So the backward side has
expanded v, and the forward side has expanded u unless F is 0. Whichever of the two came later found
the other state already in a layer, whatever the move from u to v costs.

So the optimum is at least the smaller of F + B and the best meeting's cost. The search stops when
F + B reaches the best meeting, which need not be the first one. An exhausted side has expanded all
its states, as if its distance were infinite: the best meeting is optimal, or there is no plan.

**If all actions have one cost c, the bound is F + B + c.** A cheapest plan of cost F + B, with c
above 0, has a state in both last layers, and the later of the two was compared with the other.

The backward side prunes states that no move from the start can reach: forbidden ones, and those
that contain a mutex. The only state of a plan that could be pruned is a forbidden start, and that
is still met, since successors are compared before they are pruned. A meeting's plan never enters a
forbidden state, since each state after its start is in a layer, and those layers are all pruned.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saitan.models.task import State, Task
from saitan.solvers.engine import Job, Report
from saitan.solvers.symbolic import mutexes
from saitan.solvers.symbolic.order import variable_order
from saitan.solvers.symbolic.side import Reached, Side, within
from saitan.solvers.symbolic.space import Diagram, Space, merged
from saitan.solvers.symbolic.transitions import by_cost

MAX_FILTER_NODES = 20_000
MAX_SHOWN_COUNT = 10**18


class Meeting(NamedTuple):
    """A state on a plan, the plan's cost, and how each side came to the state."""

    state: State
    cost: int
    paths: dict[Side, Reached]


def run(job: Job) -> Iterator[Report]:
    task = job.task
    if task.is_goal(task.start):
        yield Report(plan=[])
        return
    costs = {action.cost for action in task.actions}
    bound = min(costs, default=1)
    common_cost = bound if len(costs) == 1 else 0
    yield Report("building the diagrams", bound)
    space = Space(task, variable_order(task), job.memory_mb)
    forward, backward = _sides(space)
    measure = "cost" if task.has_costs else "depth"
    # If the goal leaves cells unspecified, a backward move in steps must encode which cells are
    # connected on every possible board. That diagram is huge, however small the goal's is.
    only_forward = task.moves_in_steps and min(map(len, task.goals)) < len(task.variables)
    best = None
    side, other = forward, backward
    while True:
        for meeting in _grow_towards(side, other, bound):
            if best is None or meeting.cost < best.cost:
                best = meeting
        bound = max(bound, forward.distance + backward.distance + common_cost)
        exhausted = forward.exhausted or backward.exhausted
        if best is not None and (exhausted or best.cost <= bound):
            yield Report("tracing the plan", best.cost)
            yield _solved(task, forward, backward, best)
            return
        if forward.exhausted:
            yield _exhausted(space, forward, "from the start")
            return
        if backward.exhausted:
            yield _exhausted(space, backward, "that could reach the goal")
            return
        nodes = forward.nodes + backward.nodes
        yield Report(f"{measure} {forward.distance} + {backward.distance}, {nodes:,} nodes", bound)
        if only_forward or forward.nodes <= backward.nodes:
            side, other = forward, backward
        else:
            side, other = backward, forward


def _grow_towards(side: Side, other: Side, bound: int) -> Iterator[Meeting]:
    """Grow one side, and yield the cheapest meeting, if any, for each action cost."""
    for reached in side.grow():
        # No plan costs less than the bound, so the layers nearer than this can hold no meeting.
        met = other.nearest(reached.states, at_least=bound - reached.cost)
        if met is not None:
            state = side.space.pick(met.states)
            yield Meeting(state, reached.cost + met.cost, {side: reached, other: met})


def _sides(space: Space) -> tuple[Side, Side]:
    """The side that begins at the start, and the side that begins at the goal."""
    task = space.task
    successors, predecessors = by_cost(space)
    allowed = _filters(space, (~space.where(condition) for condition in task.forbidden))
    implied = (space.fact(v, x).imp(space.where(then)) for v, x, then in mutexes.implications(task))
    possible = allowed + _filters(space, implied)
    solved = space.nothing
    for alternative in task.goals:
        solved |= space.where(alternative)
        space.collect_garbage()
    # Restrict every variable to its domain, so that the goal holds no unused bit pattern.
    anything = {v: frozenset(task.domain(v)) for v in range(len(task.variables))}
    goal = within(space.where(anything) & solved, possible)
    forward = Side(space, space.only(task.start), successors, predecessors, allowed)
    backward = Side(space, goal, predecessors, successors, possible)
    return forward, backward


def _filters(space: Space, sets: Iterable[Diagram]) -> list[Diagram]:
    """A few diagrams of moderate size, with the same intersection as `sets`."""

    def both(first: Diagram, second: Diagram) -> Diagram | None:
        space.collect_garbage()
        common = first & second
        return common if common.node_count() <= MAX_FILTER_NODES else None

    return merged(sets, both)


def _exhausted(space: Space, side: Side, which: str) -> Report:
    count = space.count(~side.unseen)
    states = f"{count:,} states" if count <= MAX_SHOWN_COUNT else "states"
    return Report(unsolvable=True, note=f"all {states} {which} were tried")


def _solved(task: Task, forward: Side, backward: Side, meeting: Meeting) -> Report:
    to_start = forward.path_back(meeting.state, meeting.paths[forward])
    to_goal = backward.path_back(meeting.state, meeting.paths[backward])
    plan = _actions_along(task, to_start[::-1] + to_goal[1:])
    extent = "below cost" if task.has_costs else "to depth"
    ends = f"{forward.distance} from the start and {backward.distance} from the goal"
    return Report("", meeting.cost, plan, note=f"all states {extent} {ends}")


def _actions_along(task: Task, path: Sequence[State]) -> list[int]:
    """The cheapest action between each state and the next."""
    plan = []
    for state, wanted in pairwise(path):
        joining = [a for a, after in task.successors(state) if after == wanted]
        plan.append(min(joining, key=lambda a: task.actions[a].cost))
    return plan
