"""Abstractions for puzzles with a variable for each cell: keep some piece types, erase the rest.

These are domain abstractions, as in the classic pattern databases for sliding tiles. The piece
types are inferred from the actions. A wrong guess would only weaken the heuristic, since any
merging of values gives a valid abstraction.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from math import comb, prod
from typing import NamedTuple

from saitan.models.task import Action, Task
from saitan.solvers.search.astar.abstraction import Fact, ValueMaps, keeping
from saitan.solvers.search.astar.transition_system import MAX_BITS
from saitan.solvers.search.copies import changes_of

FAR = 100  # the distance between cells that no moves join
SHUFFLES = 30


class PieceType(NamedTuple):
    """A piece that travels from cell to cell, or several identical pieces.

    Types sort by their goal cells, so groups do not depend on how the start numbered the values.
    """

    goal_cells: tuple[int, ...]
    """The cells that it must occupy in the goal."""
    facts: tuple[Fact, ...]
    pieces: int


Grouping = tuple[tuple[PieceType, ...], ...]


class PieceTypes:
    """The piece types that the goal mentions, and ways to split them into groups."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.neighbours: defaultdict[int, set[int]] = defaultdict(set)
        self.gap: list[PieceType] = []
        """The blank, if there is just one. A database that tracks it gives higher estimates."""
        self.types = self._find()
        goal_cells = {piece_type.goal_cells[0] for piece_type in self.types}
        self.steps = {goal_cell: self._steps_from(goal_cell) for goal_cell in goal_cells}

    def _find(self) -> list[PieceType]:
        """A piece type is a connected set of facts, linked where an action moves a value."""
        task = self.task
        links: defaultdict[Fact, set[Fact]] = defaultdict(set)
        uses: Counter[Fact] = Counter()
        moving_actions = 0
        for action in task.actions:
            exchanged = _exchanged(action)
            uses.update(left for left, _ in exchanged)
            carried = exchanged + _copied(task, action)
            moving_actions += bool(carried)
            for left, arrived in carried:
                links[left].add(arrived)
                links[arrived].add(left)
                self.neighbours[left[0]].add(arrived[0])
        components = _components(links)
        if 2 * moving_actions < len(task.actions) or len(components) < 3:
            return []
        blank = (
            max(components, key=lambda facts: sum(uses[fact] for fact in facts)) if uses else None
        )
        types = []
        for facts in components:
            pieces = sum(task.start[v] == x for v, x in facts)
            goal_cells = tuple(v for v, x in facts if task.goal.get(v) == frozenset([x]))
            if facts is blank and pieces == 1:
                self.gap = [PieceType(goal_cells, facts, pieces)]
            elif facts is not blank and pieces and goal_cells:
                types.append(PieceType(goal_cells, facts, pieces))
        return sorted(types)

    def _steps_from(self, goal_cell: int) -> dict[int, int]:
        steps = {goal_cell: 0}
        queue = [goal_cell]
        for cell in queue:
            for other in sorted(self.neighbours[cell] - steps.keys()):
                steps[other] = steps[cell] + 1
                queue.append(other)
        return steps

    def groupings(self, most_states: int, rng: random.Random) -> Iterator[list[ValueMaps]]:
        """Ways to split the piece types into groups, with an abstraction for each group.

        Pieces with nearby goal cells interfere most, so groupings that keep them together go first.
        """
        if not self.types:
            return
        fits = partial(self._has_few_placements, most_states)
        found = {self._random_grouping(fits, rng) for _ in range(SHUFFLES)}
        used: set[tuple[PieceType, ...]] = set()
        for groups in sorted(found, key=self._rank):
            if used.isdisjoint(groups):
                used.update(groups)
                yield [self.value_maps(group) for group in groups]

    def numbered_grouping(self, most_entries: int) -> Grouping:
        """The best groups for large databases, with a digit for each piece. Empty if two are alike.

        Each database has a digit for the gap too. The last move is made by a piece beside the gap's
        goal cell, and only a database with all those pieces can use that. So they share a group.
        """
        if any(piece_type.pieces > 1 for piece_type in self.types):
            return ()

        def fits(group: Sequence[PieceType]) -> bool:
            return prod(len(piece_type.facts) for piece_type in [*self.gap, *group]) <= most_entries

        rng = random.Random(0)
        beside = {cell for gap in self.gap for v in gap.goal_cells for cell in self.neighbours[v]}
        first = [piece_type for piece_type in self.types if piece_type.goal_cells[0] in beside]
        first = first if fits(first) else []
        found = {self._random_grouping(fits, rng, first) for _ in range(SHUFFLES)}
        return min(found, key=self._rank)

    def _rank(self, groups: Grouping) -> tuple[int, int, Grouping]:
        return len(groups), self._spread(groups), groups

    def _random_grouping(
        self,
        fits: Callable[[Sequence[PieceType]], bool],
        rng: random.Random,
        first: Sequence[PieceType] = (),
    ) -> Grouping:
        left = [each for each in self.types if fits([each]) and each not in first]
        rng.shuffle(left)
        groups = []
        while left or first:
            group = list(first) or [left.pop()]
            first = ()
            while left:
                nearest = min(left, key=lambda new: sum(self._distance(new, old) for old in group))
                if not fits([*group, nearest]):
                    break
                left.remove(nearest)
                group.append(nearest)
            groups.append(tuple(sorted(group)))
        return tuple(sorted(groups))

    def _distance(self, first: PieceType, second: PieceType) -> int:
        return self.steps[first.goal_cells[0]].get(second.goal_cells[0], FAR)

    def _spread(self, groups: Sequence[Sequence[PieceType]]) -> int:
        return sum(self._distance(*pair) for group in groups for pair in combinations(group, 2))

    def _has_few_placements(self, most_states: int, group: Sequence[PieceType]) -> bool:
        """Whether the group has few enough placements, and an abstract state fits in one word."""
        values = Counter(v for piece_type in group for v, _ in piece_type.facts)
        states = 1
        placed = 0
        for piece_type in group:
            places = min(len(piece_type.facts), len(values) - placed)
            states *= comb(max(places, piece_type.pieces), piece_type.pieces)
            cells = {v for v, _ in piece_type.facts}
            orientations = len(piece_type.facts) // len(cells)  # a cube's corner has three
            states *= orientations**piece_type.pieces
            placed += piece_type.pieces
        bits = sum(count.bit_length() for count in values.values())
        return states <= most_states and bits <= MAX_BITS

    def value_maps(self, group: Sequence[PieceType]) -> ValueMaps:
        return keeping(self.task, chain.from_iterable(piece_type.facts for piece_type in group))


def _exchanged(action: Action) -> list[tuple[Fact, Fact]]:
    """Pairs of an old and a new fact, if the action is taken to swap the contents of two cells."""
    pre, effects = action.pre, action.effects
    if len(effects) != 2 or any(len(pre.get(v, ())) != 1 for v in effects):
        return []
    u, v = effects
    return [((u, min(pre[u])), (v, effects[v])), ((v, min(pre[v])), (u, effects[u]))]


def _copied(task: Task, action: Action) -> list[tuple[Fact, Fact]]:
    """Pairs of an old and a new fact, for each value that the action copies to another cell."""
    if not action.conditional:
        return []
    carried = []
    for v, (source, table) in changes_of(task, action).copies.items():
        if source != v:
            carried += [((source, old), (v, new)) for old, new in table.items()]
    return carried


def _components(links: dict[Fact, set[Fact]]) -> list[tuple[Fact, ...]]:
    components = []
    seen: set[Fact] = set()
    for first in sorted(links):
        if first in seen:
            continue
        seen.add(first)
        queue = [first]
        for fact in queue:
            queue += links[fact] - seen
            seen |= links[fact]
        components.append(tuple(sorted(queue)))
    return components
