"""The state space of a puzzle's plain rules, for a puzzle that has no Task."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census.space import START, UNKNOWN, Moves, Space
from saitan.solvers.search.packed import Indices

CHUNK = 2**12  # states whose moves make one batch


class RulesSpace(Space):
    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.rules = puzzle.plain
        self.numbers: dict[Hashable, int] = {puzzle.plain.start: START}
        self.positions: list[Hashable] = [None, puzzle.plain.start]
        """By number."""
        self.parents = [UNKNOWN, UNKNOWN]
        self.bounds = [START, self.end]
        """Layer d is numbered from `bounds[d]` up to `bounds[d + 1]`."""
        self.move_between = cache(self._move_between)

    @property
    def depth(self) -> int:
        return len(self.bounds) - 2

    @property
    def end(self) -> int:
        return len(self.positions)

    def grow(self) -> None:
        for origin in range(self.bounds[-2], self.bounds[-1]):
            for _, after in self.rules.moves(self.positions[origin]):
                if after not in self.numbers:
                    self.numbers[after] = len(self.positions)
                    self.positions.append(after)
                    self.parents.append(origin)
        self.bounds.append(self.end)

    def layer(self, depth: int) -> Indices:
        return np.arange(self.bounds[depth], self.bounds[depth + 1])

    def goals(self, states: Indices) -> Indices:
        solved = self.rules.solved
        return np.array([s for s in states.tolist() if solved(self.positions[s])], np.intp)

    def moves_from(self, states: Indices) -> Iterator[Moves]:
        rules = self.rules
        for begin in range(0, len(states), CHUNK):
            found: list[int] = []
            for origin in states[begin : begin + CHUNK].tolist():
                for move, after in rules.moves(self.positions[origin]):
                    cost = rules.cost(move) if rules.has_costs else 1
                    found += origin, self.numbers.get(after, UNKNOWN), cost
            yield Moves(*np.array(found, np.intp).reshape(-1, 3).T)

    def parent(self, state: int) -> int:
        return self.parents[state]

    def plan_along(self, path: Sequence[int]) -> list[str]:
        return [self.move_between(origin, target) for origin, target in pairwise(path)]

    def _move_between(self, origin: int, target: int) -> str:
        moves = self.rules.moves(self.positions[origin])
        joining = (move for move, after in moves if self.numbers.get(after) == target)
        return min(joining, key=self.rules.cost)

    def check(self, *, found_goal: bool) -> None:
        self.rules.check_positions(self.numbers)
        if not found_goal:
            self.rules.check_unsolvable()
