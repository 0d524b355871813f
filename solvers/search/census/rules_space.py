"""The state space of a puzzle's plain rules, for a puzzle that has no Task.

The rules are a user's functions, and a position that changed after it was stored would falsify the
counts. So each layer is checked for changes once it is expanded, and all of them before a result.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from saitan.models.families.declared.bare import refuse_if_swapped
from saitan.models.families.declared.mutation import Kept, Watch, check_all
from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census.space import START, UNKNOWN, Moves, Space
from saitan.solvers.search.packed import Indices

CHUNK = 2**12  # states whose moves make one batch


class RulesSpace(Space):
    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.watch = Watch(puzzle.start)
        self.numbers: dict[Hashable, int] = {puzzle.start: START}
        self.positions: list[Hashable] = [None, puzzle.start]
        """By number."""
        self.parents = [UNKNOWN, UNKNOWN]
        self.layers = [Kept(puzzle.name, self.watch, [puzzle.start])]
        self.bounds = [START, self.end]
        """Layer d is numbered from `bounds[d]` up to `bounds[d + 1]`."""
        self.move_between = cache(self._move_between)

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def end(self) -> int:
        return len(self.positions)

    def grow(self) -> None:
        layer = Kept(self.puzzle.name, self.watch)
        for origin, position in enumerate(self.layers[-1].positions, self.bounds[-2]):
            for _, after in self.puzzle.moves(position):
                if after not in self.numbers:
                    self.numbers[after] = len(self.positions)
                    self.positions.append(after)
                    self.parents.append(origin)
                    layer.add(after)
        self.layers.append(layer)
        self.bounds.append(self.end)
        check_all(self.layers[-2:])

    def layer(self, depth: int) -> Indices:
        return np.arange(self.bounds[depth], self.bounds[depth + 1])

    def goals(self, states: Indices) -> Indices:
        solved = self.puzzle.solved
        return np.array([s for s in states.tolist() if solved(self.positions[s])], np.intp)

    def moves_from(self, states: Indices) -> Iterator[Moves]:
        puzzle = self.puzzle
        for begin in range(0, len(states), CHUNK):
            found: list[int] = []
            for origin in states[begin : begin + CHUNK].tolist():
                for move, after in puzzle.moves(self.positions[origin]):
                    cost = puzzle.cost(move) if puzzle.has_costs else 1
                    found += origin, self.numbers.get(after, UNKNOWN), cost
            yield Moves(*np.array(found, np.intp).reshape(-1, 3).T)

    def parent(self, state: int) -> int:
        return self.parents[state]

    def plan_along(self, path: Sequence[int]) -> list[str]:
        return [self.move_between(origin, target) for origin, target in pairwise(path)]

    def _move_between(self, origin: int, target: int) -> str:
        moves = self.puzzle.moves(self.positions[origin])
        joining = (move for move, after in moves if self.numbers.get(after) == target)
        return min(joining, key=self.puzzle.cost)

    def check(self, *, found_goal: bool) -> None:
        check_all(self.layers)
        if not found_goal:
            refuse_if_swapped(self.puzzle)
