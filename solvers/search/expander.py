"""The moves of a Task on packed states: out of many states at once, and along a path."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, product

import numpy as np

from saitan.models.task import Action, State, Task
from saitan.solvers.search.actions import LARGE_BATCH, packed_actions, room_for_successors
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.kernels.compiler import Ints, Rows
from saitan.solvers.search.kernels.paths import follow
from saitan.solvers.search.kernels.successors import expand
from saitan.solvers.search.packing import Packing


class Expander:
    """Applies actions, or inverse actions, and drops the results that are forbidden."""

    def __init__(
        self, task: Task, packing: Packing, actions: Sequence[Action], whole_moves: bool = False
    ) -> None:
        """With `whole_moves`, a successor is the end of a run of steps. See `Task.at_rest`."""
        self.task = task
        self.packing = packing
        self.is_in_steps = whole_moves and task.moves_in_steps
        self.actions = packed_actions(task, packing, actions, whole_moves)
        self.out = room_for_successors(self.actions)
        self.steps_between = cache(self._steps_between)

    def expand(self, states: Rows) -> Iterator[tuple[Ints, Ints, Rows]]:
        """For each legal move: its state's index, its action, and its result.

        Each state's moves are in one batch, and the batches are in the states' order. The next
        batch overwrites these arrays. Several threads can call this at once.
        """
        out = room_for_successors(self.actions, LARGE_BATCH)
        begin = 0
        while begin < len(states):
            begin, count = expand(self.actions, states, begin, len(states), out)
            yield out.origins[:count], out.actions[:count], out.states[:count]

    def real_paths(self, path: Rows, classes: Classes) -> Iterator[tuple[Rows, list[int]]]:
        """Each path from the Task's start through the classes of these states, with its actions.

        Only the cheapest moves are taken. Symmetric states have equally many ways on, so the number
        of options at each step does not depend on the choices before it.
        """
        moves = len(path) - 1
        options = np.empty(moves, np.int64)
        scratch = np.empty_like(self.out.states)

        def taking(choices: Ints) -> tuple[Rows, list[int]]:
            real = path.copy()
            real[0] = self.packing.pack([self.task.start])
            plan = np.empty(moves, np.int64)
            follow(
                self.actions, classes.symmetries, self.out, scratch, real, choices, options, plan
            )
            return real, self._in_steps(real) if self.is_in_steps else plan.tolist()

        choices = np.zeros(moves, np.int64)
        yield taking(choices)
        forks = np.flatnonzero(options > 1)
        for chosen in islice(product(*map(range, options[forks])), 1, None):
            choices[forks] = chosen
            yield taking(choices)

    def plan_along(self, path: Rows, classes: Classes) -> list[int]:
        """The actions of one real path."""
        _, plan = next(self.real_paths(path, classes))
        return plan

    def _in_steps(self, path: Rows) -> list[int]:
        pairs = pairwise(self.packing.unpack(path))
        return [a for before, after in pairs for a in self.steps_between(before, after)]

    def _steps_between(self, before: State, after: State) -> list[int]:
        """The fewest steps of one move between two states. A plan has few, so Python will do."""
        steps: dict[State, list[int]] = {before: []}
        queue = [before]
        for state in queue:
            for a, reached in self.task.successors(state):
                if reached == after:
                    return [*steps[state], a]
                if reached not in steps and not self.task.is_at_rest(reached):
                    steps[reached] = [*steps[state], a]
                    queue.append(reached)
        raise LookupError("no move joins two states of a path")
