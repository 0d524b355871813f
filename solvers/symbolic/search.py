"""Breadth-first search from both ends, with each layer of states as one decision diagram.

Take a shortest plan. Its state after a moves is in layer a from the start, and its state b moves
from the end is in layer b from the goal. So while those two layers are disjoint no shortest plan
has a + b moves, and if either is empty, none has more.

The side that starts at the goal leaves out states that no move leads to from the start: forbidden
ones, and those with a mutex. No state of a plan is among them, except perhaps a forbidden start.
The first move is therefore always made from the start, and the two sides never need to meet there.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from saitan.models.task import State, Task
from saitan.solvers.engine import Job, Report
from saitan.solvers.symbolic import mutexes
from saitan.solvers.symbolic.moves import Moves, both_ways
from saitan.solvers.symbolic.order import variable_order
from saitan.solvers.symbolic.space import Diagram, Space, merged

MAX_FILTER_NODES = 20_000
MAX_SHOWN_COUNT = 10**18


class Side:
    """The states found from one end. Layer d holds those that are exactly d moves from it."""

    def __init__(self, end: Diagram, onward: Moves, back: Moves, filters: list[Diagram]) -> None:
        self.onward = onward
        self.back = back
        self.filters = filters
        """A state counts only if it is in each of these."""
        self.layers = [end]
        self.unseen = ~end
        self.nodes = end.node_count()
        """The size of the last layer's diagram, which foretells the cost of the next."""

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def frontier(self) -> Diagram:
        return self.layers[-1]

    def grow(self) -> None:
        """Find the next layer."""
        layer = _within(self.onward.of(self.frontier) & self.unseen, self.filters)
        self.unseen &= ~layer
        self.layers.append(layer)
        self.nodes = layer.node_count()

    def trail(self, space: Space, state: State) -> list[State]:
        """A shortest way from a state of the last layer to this side's end."""
        states = [state]
        for layer in reversed(self.layers[:-1]):
            neighbours = self.back.of(space.only(states[-1]))
            states.append(space.pick(neighbours & layer))
        return states


def run(job: Job) -> Iterator[Report]:
    task = job.task
    if task.is_goal(task.start):
        yield Report(plan=[])
        return
    yield Report("building the diagrams", 1)
    space = Space(task, variable_order(task), job.memory_mb)
    forward, backward = _sides(space)
    side = forward
    while True:
        side.grow()
        length = forward.depth + backward.depth
        meeting = forward.frontier & backward.frontier
        if meeting.satisfiable():
            yield Report("tracing the plan", length)
            yield _solved(space, forward, backward, space.pick(meeting))
            return
        if not forward.frontier.satisfiable():
            yield _exhausted(space, forward, "from the start")
            return
        if not backward.frontier.satisfiable():
            yield _exhausted(space, backward, "that could reach the goal")
            return
        nodes = forward.nodes + backward.nodes
        yield Report(f"depth {forward.depth} + {backward.depth}, {nodes:,} nodes", length + 1)
        side = forward if forward.nodes <= backward.nodes else backward


def _sides(space: Space) -> tuple[Side, Side]:
    """The side that begins at the start, and the side that begins at the goal."""
    task = space.task
    successors, predecessors = both_ways(space, task.actions)
    allowed = _filters(space, (~space.where(condition) for condition in task.forbidden))
    implied = (space.fact(v, x).imp(space.where(then)) for v, x, then in mutexes.implications(task))
    possible = allowed + _filters(space, implied)
    # The goal names every variable, so that it holds no code that stands for no value.
    anything = {v: frozenset(task.domain(v)) for v in range(len(task.variables))}
    goal = _within(space.where({**anything, **task.goal}), possible)
    forward = Side(space.only(task.start), successors, predecessors, allowed)
    backward = Side(goal, predecessors, successors, possible)
    return forward, backward


def _filters(space: Space, sets: Iterable[Diagram]) -> list[Diagram]:
    """A few diagrams of moderate size, with the same intersection as `sets`."""

    def both(first: Diagram, second: Diagram) -> Diagram | None:
        space.collect_garbage()
        common = first & second
        return common if common.node_count() <= MAX_FILTER_NODES else None

    return merged(sets, both)


def _within(states: Diagram, filters: Iterable[Diagram]) -> Diagram:
    for kept in filters:
        states &= kept
    return states


def _exhausted(space: Space, side: Side, which: str) -> Report:
    count = space.count(~side.unseen)
    states = f"{count:,} states" if count <= MAX_SHOWN_COUNT else "states"
    return Report(unsolvable=True, note=f"all {states} {which} were tried")


def _solved(space: Space, forward: Side, backward: Side, middle: State) -> Report:
    to_start = forward.trail(space, middle)
    to_goal = backward.trail(space, middle)
    plan = _actions_along(space.task, to_start[::-1] + to_goal[1:])
    note = f"all states to depth {forward.depth} from the start and {backward.depth} from the goal"
    return Report("", forward.depth + backward.depth, plan, note=note)


def _actions_along(task: Task, path: Sequence[State]) -> list[int]:
    plan = []
    for state, wanted in pairwise(path):
        plan.append(next(a for a, after in task.successors(state) if after == wanted))
    return plan
