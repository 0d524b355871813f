"""IDA*: depth-first searches with a rising threshold on f, in memory that hardly grows.

An *iteration* visits every node whose f, and whose ancestors' f, are within the threshold, less
those that `move_pruning` excludes. The canonical plan is never pruned. So the iteration either
finds it, or cuts it off at a node whose f is at most its cost. The least f that was cut off, or the
cost of the best plan if that is less, is therefore a lower bound. No path repeats a state at the
same g, so an iteration ends even if free moves form a cycle.

With many different costs, each iteration might add only a few nodes. The threshold then rises by
more than it must, and a plan that is found lowers it again.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from saitan.solvers.search.actions import room_for_successors
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.move_pruning import pruned_pairs
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels import depth_first
from saitan.solvers.search.kernels.conditions import Conditions
from saitan.solvers.search.kernels.depth_first import (
    ACTION,
    DEPTH,
    END,
    LEAST_CUT_OFF,
    NONE,
    PARENT,
    WIDTH,
    Stack,
)
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.state_set import enlarged
from saitan.solvers.search.threads import on_each_core

PARTS = 16  # into which a large iteration is split, for the threads to share
SPLIT_WIDTH = 1024  # it is split at the first depth that had so many nodes in the last iteration
SPLIT_SIZE = 2**19  # and only if that iteration generated so many
COUNTED_DEPTHS = 256


class _Iteration(NamedTuple):
    threshold: int
    waiting: deque[Stack]
    """The parts that are not finished, and that no thread is working on."""
    finished: list[Stack]


class DepthFirst:
    """The start must not be a goal."""

    def __init__(self, expander: Expander, goals: Conditions, heuristic: Heuristic) -> None:
        self.expander = expander
        self.task = expander.task
        self.goals = goals
        self.heuristic = heuristic
        """It may be changed at any time, since every estimate is admissible."""
        self.pruned = pruned_pairs(self.task)
        self.window = 2 * max((action.cost for action in self.task.actions), default=0)
        """Cycles up to this cost are pruned. That includes any move followed by its inverse."""
        self.lower_bound = 0
        """INFINITE if there is no plan."""
        self.plans: list[list[int]] = []
        self.generated = 0
        self.sizes = [0]
        """The successors of each iteration so far."""
        self.overshoot = 0
        """How far the threshold is set above the lower bound."""
        self.iteration = self._iteration(0, split_depth=None)

    @property
    def best_cost(self) -> int:
        return min(map(self.task.cost_of, self.plans), default=INFINITE)

    def plan(self) -> list[int]:
        return min(self.plans, key=self.task.cost_of)

    def step(self, budget: int, cores: int) -> None:
        """Generate about so many successors on each core, or finish the iteration."""
        cores = min(cores, len(self.iteration.waiting))
        generated = sum(on_each_core(cores, lambda: self._work(budget)))
        self.generated += generated
        self.sizes[-1] += generated
        if not self.iteration.waiting and self.lower_bound < self.best_cost:
            self._next_iteration()

    def _work(self, budget: int) -> int:
        threshold, waiting, finished = self.iteration
        actions = self.expander.actions
        out = room_for_successors(actions)
        estimator = self.heuristic.estimator(len(out.states))
        generated = 0
        while generated < budget and self.lower_bound < (best_cost := self.best_cost):
            try:
                stack = waiting.popleft()
            except IndexError:
                break
            stack = _with_room(stack, len(out.states))
            limit = min(threshold, best_cost - 1)
            more, goal = depth_first.search(
                actions, self.pruned, out, estimator, self.goals, stack, limit, budget - generated
            )
            generated += more
            if goal != NONE:
                self.plans.append(_actions_to(stack, goal))
            if stack.counters[DEPTH] == NONE:
                finished.append(stack)
            else:
                waiting.appendleft(stack)
        return generated

    def _next_iteration(self) -> None:
        finished = self.iteration.finished
        least_cut_off = min(int(stack.counters[LEAST_CUT_OFF]) for stack in finished)
        rise = min(least_cut_off, self.best_cost) - self.lower_bound
        self.lower_bound += rise
        grows_slowly = len(self.sizes) > 1 and self.sizes[-1] < 2 * self.sizes[-2]
        self.overshoot = max(2 * self.overshoot, rise) if grows_slowly else self.overshoot // 2
        threshold = min(self.lower_bound + self.overshoot, INFINITE - 1)

        split_depth = None
        widths = np.max([stack.frames[:COUNTED_DEPTHS, WIDTH] for stack in finished], axis=0)
        if self.sizes[-1] >= SPLIT_SIZE and (widths >= SPLIT_WIDTH).any():
            split_depth = int(np.argmax(widths >= SPLIT_WIDTH))
        self.sizes.append(0)
        self.iteration = self._iteration(threshold, split_depth)

    def _iteration(self, threshold: int, split_depth: int | None) -> _Iteration:
        parts = 1 if split_depth is None else PARTS
        stacks: deque[Stack] = deque()
        for part in range(parts):
            frames = np.zeros((COUNTED_DEPTHS, 3), np.int64)
            frames[0, END] = 1
            stacks.append(
                Stack(
                    states=self.expander.packing.pack([self.task.start]),
                    nodes=np.array([[0, NONE, NONE]]),
                    frames=frames,
                    counters=np.array([0, INFINITE, part, parts, split_depth or NONE, self.window]),
                    h=np.empty(len(self.expander.out.states), np.int64),
                )
            )
        return _Iteration(threshold, stacks, [])

    def in_words(self) -> str:
        return f"{self.generated:,} nodes generated by IDA*"


def _with_room(stack: Stack, more_nodes: int) -> Stack:
    """The stack, or a larger copy, with room for one more frame."""
    states, nodes, frames, counters, _ = stack
    needed = frames[counters[DEPTH], END] + more_nodes
    if needed > len(states):
        states, nodes = enlarged(states, 4 * needed), enlarged(nodes, 4 * needed)
    if counters[DEPTH] + 1 == len(frames):
        frames = enlarged(frames, 2 * len(frames))
    return stack._replace(states=states, nodes=nodes, frames=frames)


def _actions_to(stack: Stack, node: int) -> list[int]:
    plan = []
    while stack.nodes[node, PARENT] != NONE:
        plan.append(int(stack.nodes[node, ACTION]))
        node = stack.nodes[node, PARENT]
    return plan[::-1]
