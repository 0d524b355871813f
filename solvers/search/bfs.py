"""Breadth-first search on packed states, from both ends where the goal allows.

While all states within a moves of the start and all within b moves of the goal are known and
disjoint, no plan has a + b moves or fewer. So the first meeting gives a shortest plan.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import prod

import numpy as np

from saitan.models.task import Action, Task
from saitan.solvers.engine import Evidence, Job, Report
from saitan.solvers.search.packed import Batch, Expander, Matcher, Packing
from saitan.solvers.search.stateset import StateSet

MAX_GOAL_STATES = 4096
MAX_UNDO_FACTOR = 8
FORWARD_FIRST = 100_000  # a checker tests forward evidence on the plain rules, so prefer that


class Side:
    """The states found from one end, numbered layer by layer."""

    def __init__(self, expander: Expander, seeds: Batch) -> None:
        self.expander = expander
        self.seen = StateSet(len(seeds))
        self.seen.add(seeds, np.zeros(seeds.shape[1], np.intp))
        self.edges = [1, self.seen.end]  # layer d is the numbers from edges[d] up to edges[d + 1]

    @property
    def depth(self) -> int:
        return len(self.edges) - 2

    @property
    def frontier(self) -> int:
        return self.edges[-1] - self.edges[-2]

    def grow(self) -> Iterator[slice]:
        """Find the next layer, yielding new states' numbers. It counts only if this runs out."""
        seen = self.seen
        for chunk in self.expander.chunks(*self.edges[-2:]):
            origins, _, after = self.expander.expand(seen.states[:, chunk])
            begin = seen.end
            seen.add(after, origins + chunk.start)
            yield slice(begin, seen.end)
        self.edges.append(seen.end)

    def actions_along(self, path: Batch) -> list[int]:
        plan = np.full(path.shape[1] - 1, -1)
        for chunk in self.expander.chunks(0, len(plan)):
            origins, actions, after = self.expander.expand(path[:, chunk])
            origins += chunk.start
            right = (after == path[:, origins + 1]).all(axis=0)
            plan[origins[right]] = actions[right]
        return [int(a) for a in plan]


def run(job: Job) -> Iterator[Report]:
    task, packing = job.task, Packing(job.task)
    if task.is_goal(task.start):
        yield Report(plan=[])
        return
    forward = Side(Expander(task, packing, task.actions), packing.pack([task.start]))
    backward, goal = _backward(task, packing), Matcher(packing, [task.goal])
    sides = [forward, backward] if backward else [forward]

    def evidence() -> Iterator[Report]:
        """After the verdict, which must not be lost if there is no memory for this."""
        if job.evidence:
            moved = backward and (backward.depth or not backward.frontier)
            behind = _layers(task, packing, backward) if backward and moved else []
            ends = {"forward": _layers(task, packing, forward), "backward": behind}
            sizes = {end: [size for size, _ in layers] for end, layers in ends.items()}
            members = {f"{end}.bin": [rows for _, rows in layers] for end, layers in ends.items()}
            yield Report(evidence=Evidence("layers", sizes, members))

    while not forward.depth or all(side.frontier for side in sides):
        depths = [side.depth for side in sides]
        states = sum(side.seen.end - 1 for side in sides)
        yield Report(f"depth {' + '.join(map(str, depths))}, {states:,} states", sum(depths) + 1)
        # The backward side never holds a forbidden state, so it cannot meet a forbidden start.
        must_lead = not forward.depth or (job.evidence and forward.seen.end < FORWARD_FIRST)
        side = forward if must_lead else min(sides, key=lambda side: side.frontier)
        for new in side.grow():
            batch = side.seen.states[:, new]
            other = backward if side is forward else forward
            met = np.flatnonzero(other.seen.find(batch) if other else goal.any(batch))
            if len(met):
                middle = batch[:, met[:1]]
                ahead, *behind = (s.seen.trail(s.seen.find(middle).item()) for s in sides)
                path = np.hstack([ahead[:, ::-1], *(trail[:, 1:] for trail in behind)])
                states = sum(side.seen.end - 1 for side in sides)
                ends = zip(depths, ("from the start", "from the goal"), strict=False)
                note = f"{states:,} states, with all those to depth " + " and ".join(
                    f"{d} {e}" for d, e in ends
                )
                plan = forward.actions_along(path)
                yield Report("", sum(depths) + 1, plan, note=note)
                yield from evidence()
                return
    end = "from the start" if not forward.frontier else "that could reach the goal"
    count = min(side.seen.end - 1 for side in sides if not side.frontier)
    yield Report(unsolvable=True, note=f"all {count:,} states {end} were tried")
    yield from evidence()


def _backward(task: Task, packing: Packing) -> Side | None:
    """The search from the goal, unless the goal states or the actions' undoings are too many."""
    options = [sorted(task.goal.get(v, task.domain(v))) for v in range(len(task.variables))]
    undoings = sum(prod(len(task.before(a, v)) for v in a.effects) for a in task.actions)
    if prod(map(len, options)) > MAX_GOAL_STATES or undoings > MAX_UNDO_FACTOR * len(task.actions):
        return None
    goals = [state for state in product(*options) if not task.is_forbidden(state)]
    return Side(Expander(task, packing, _undone(task)), packing.pack(goals))


def _undone(task: Task) -> Sequence[Action]:
    """Each action backwards, once for each choice of the values that it overwrote."""
    return [
        Action(
            action.name,
            {**action.pre, **{v: frozenset([x]) for v, x in action.effects.items()}},
            dict(zip(action.effects, values, strict=True)),
        )
        for action in task.actions
        for values in product(*(sorted(task.before(action, v)) for v in action.effects))
    ]


def _layers(task: Task, packing: Packing, side: Side) -> list[tuple[int, bytes]]:
    wide = any(len(variable.values) > 256 for variable in task.variables)
    layers = []
    for begin, end in pairwise(side.edges):
        batch = side.seen.states[:, begin:end]
        rows = np.empty((end - begin, len(task.variables)), ">u4" if wide else "u1")
        for v in range(len(task.variables)):
            rows[:, v] = packing.values(batch, v)
        layers.append((len(rows), rows[np.lexsort(rows.T[::-1])].tobytes()))  # sorted, to compress
    return layers
