"""The state space of a puzzle's plain rules, for a puzzle that has no Task."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from saitan.models.puzzle import Puzzle
from saitan.solvers.search.census.messages import Route
from saitan.solvers.search.census.space import START, UNKNOWN, Moves, Nodes, Space

CHUNK = 2**12  # states whose moves make one batch


class RulesSpace(Space):
    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.rules = puzzle.plain
        self.numbers: dict[Hashable, int] = {puzzle.plain.start: START}
        self.positions: list[Hashable] = [None, puzzle.plain.start]
        """By number."""
        self.parents = [UNKNOWN, UNKNOWN]
        self.bounds = [START, START + 1]
        """Layer d is numbered from `bounds[d]` up to `bounds[d + 1]`."""
        self.move_between = cache(self._move_between)

    @property
    def depth(self) -> int:
        return len(self.bounds) - 2

    def grow(self) -> None:
        for origin in range(self.bounds[-2], self.bounds[-1]):
            for _, after in self.rules.moves(self.positions[origin]):
                if after not in self.numbers:
                    self.numbers[after] = len(self.positions)
                    self.positions.append(after)
                    self.parents.append(origin)
        self.bounds.append(len(self.positions))

    def layer(self, depth: int) -> range:
        return range(self.bounds[depth], self.bounds[depth + 1])

    def goals(self, nodes: range) -> Nodes:
        solved = self.rules.solved
        return np.array([node for node in nodes if solved(self.positions[node])], np.int64)

    def moves_from(self, nodes: Nodes) -> Iterator[Moves]:
        rules = self.rules
        for begin in range(0, len(nodes), CHUNK):
            found: list[int] = []
            for origin in nodes[begin : begin + CHUNK].tolist():
                for _, after, cost in rules.priced_moves(self.positions[origin]):
                    found += origin, self.numbers.get(after, UNKNOWN), cost
            yield Moves(*np.array(found, np.int64).reshape(-1, 3).T)

    def successors(self, nodes: Nodes) -> Iterator[tuple[Nodes, Nodes]]:
        for origins, targets, _ in self.moves_from(nodes):
            _, firsts = np.unique(origins << 32 | targets, return_index=True)
            distinct = np.sort(firsts)
            yield origins[distinct], targets[distinct]

    def members(self, nodes: Nodes) -> Iterator[tuple[Hashable, int]]:
        return ((self.positions[node], node) for node in nodes.tolist())

    def path_to(self, node: int) -> list[int]:
        path = []
        while node != UNKNOWN:
            path.append(node)
            node = self.parents[node]
        return path[::-1]

    def plans_along(self, path: Sequence[int]) -> Iterator[list[str]]:
        yield [self.move_between(origin, target) for origin, target in pairwise(path)]

    def routes(self, path: Sequence[int], stop: int) -> Iterator[Route]:
        for plan in self.plans_along(path):
            yield Route(plan[:stop], plan)

    def _move_between(self, origin: int, target: int) -> str:
        moves = self.rules.priced_moves(self.positions[origin])
        joining = {move: cost for move, after, cost in moves if self.numbers.get(after) == target}
        return min(joining, key=joining.__getitem__)

    def check(self, *, found_goal: bool) -> None:
        self.rules.check_positions(self.numbers)
        if not found_goal:
            self.rules.check_unsolvable()
