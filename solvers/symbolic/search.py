"""Uniform-cost search from both ends. Where every action costs 1, it is breadth-first search.

Whenever a side makes moves, the states that they lead to are compared with the other side's layers.
A state in both is a *meeting*: it lies on a plan. Let the sides' last layers be at distances F and
B. Each side has made all the moves from every state that is nearer than that.

**If a cheapest plan costs less than F + B, a meeting of that cost has been found.** Let u be the
last of its states that is nearer than F to the start, or the start itself if F is 0. If u ends the
plan, the move to it met the goal's own layer. Otherwise the next state v is at least F from the
start, and so nearer than B to the goal. The move from u to v, however costly, has then been made
backwards, and forwards too unless F is 0. When it was last made, its far end was in a layer.

So no plan costs less than both F + B and the best meeting. That is the bound, and the search stops
when it reaches the best meeting, which need not be the first. A side that is exhausted has made all
its moves, as if its distance were infinite: the best meeting is the answer, or there is no plan.

**If all actions have one cost c, the bound is F + B + c.** A cheapest plan of cost F + B, with c
above 0, has a state in both last layers, and the later of the two was compared with the other.

The side that starts at the goal leaves out states that no move leads to from the start: forbidden
ones, and those with a mutex. No state of a plan is among them, except perhaps a forbidden start.
That is still met, since states are compared before any is left out. And no meeting's plan enters a
forbidden state, since each state after its start is in a layer, and only the start is unfiltered.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from saitan.models.task import State, Task
from saitan.solvers.engine import Job, Report
from saitan.solvers.symbolic import mutexes
from saitan.solvers.symbolic.moves import by_cost
from saitan.solvers.symbolic.order import variable_order
from saitan.solvers.symbolic.side import Reached, Side, within
from saitan.solvers.symbolic.space import Diagram, Space, merged

MAX_FILTER_NODES = 20_000
MAX_SHOWN_COUNT = 10**18


class Meeting(NamedTuple):
    """A state on a plan, the plan's cost, and how each side came to the state."""

    state: State
    cost: int
    ways: dict[Side, Reached]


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
    # Undoing a path from a goal that leaves cells open asks which cells connect on every board
    # there could be, and that diagram is vast however small the goal's is.
    only_forward = task.moves_in_steps and len(task.goal) < len(task.variables)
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
    """Grow one side, and give the cheapest meeting for each cost of move that has any."""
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
    # The goal names every variable, so that it holds no code that stands for no value.
    anything = {v: frozenset(task.domain(v)) for v in range(len(task.variables))}
    goal = within(space.where({**anything, **task.goal}), possible)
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
    to_start = forward.trail(meeting.state, meeting.ways[forward])
    to_goal = backward.trail(meeting.state, meeting.ways[backward])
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
