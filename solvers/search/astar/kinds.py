"""Abstractions for puzzles with a variable for each cell: keep some kinds of piece, blank the rest.

The kinds are found from the actions alone. Any guess at them would be sound, since any merging of
values gives an abstraction.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from saitan.models.task import Action, Task
from saitan.solvers.search.astar.abstraction import Classes
from saitan.solvers.search.astar.graph import MAX_BITS
from saitan.solvers.search.copies import changes_of

Fact = tuple[int, int]
FAR = 100  # the distance between cells that no moves join
SHUFFLES = 30


class Kind(NamedTuple):
    """A piece that travels from cell to cell, or several that are alike."""

    facts: tuple[Fact, ...]
    pieces: int
    homes: tuple[int, ...]
    """The cells where the goal wants it."""


class Kinds:
    """The kinds that the goal asks for, and ways to deal them into groups."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.neighbours: defaultdict[int, set[int]] = defaultdict(set)
        self.kinds = self._find()
        homes = {kind.homes[0] for kind in self.kinds}
        self.steps = {home: self._steps_from(home) for home in homes}

    def _find(self) -> list[Kind]:
        """A kind is all the facts that actions turn into each other, in different cells."""
        task = self.task
        links: defaultdict[Fact, set[Fact]] = defaultdict(set)
        uses: Counter[Fact] = Counter()
        carriers = 0
        for action in task.actions:
            exchanged = _exchanged(action)
            uses.update(left for left, _ in exchanged)
            carried = exchanged + _copied(task, action)
            carriers += bool(carried)
            for left, arrived in carried:
                links[left].add(arrived)
                links[arrived].add(left)
                self.neighbours[left[0]].add(arrived[0])
        families = _components(links)
        if 2 * carriers < len(task.actions) or len(families) < 3:
            return []
        blank = max(families, key=lambda facts: sum(uses[fact] for fact in facts)) if uses else None
        kinds = []
        for facts in families:
            pieces = sum(task.start[v] == x for v, x in facts)
            homes = tuple(v for v, x in facts if task.goal.get(v) == frozenset([x]))
            if facts is not blank and pieces and homes:
                kinds.append(Kind(facts, pieces, homes))
        return kinds

    def _steps_from(self, home: int) -> dict[int, int]:
        steps = {home: 0}
        queue = [home]
        for cell in queue:
            for other in sorted(self.neighbours[cell] - steps.keys()):
                steps[other] = steps[cell] + 1
                queue.append(other)
        return steps

    def dealings(self, most_states: int, rng: random.Random) -> Iterator[list[Classes]]:
        """Ways to split the kinds into groups, with a table for each group.

        Neighbours at home get in each other's way most, so ways that keep them together come first.
        """
        if not self.kinds:
            return
        found = {self._dealt(most_states, rng) for _ in range(SHUFFLES)}
        used: set[tuple[Kind, ...]] = set()
        for groups in sorted(found, key=lambda groups: (len(groups), self._spread(groups), groups)):
            if used.isdisjoint(groups):
                used.update(groups)
                yield [self._classes(group) for group in groups]

    def _dealt(self, most_states: int, rng: random.Random) -> tuple[tuple[Kind, ...], ...]:
        left = [kind for kind in self.kinds if self._fits([kind], most_states)]
        rng.shuffle(left)
        groups = []
        while left:
            group = [left.pop()]
            while left:
                nearest = min(left, key=lambda kind: sum(self._apart(kind, k) for k in group))
                if not self._fits([*group, nearest], most_states):
                    break
                left.remove(nearest)
                group.append(nearest)
            groups.append(tuple(sorted(group)))
        return tuple(sorted(groups))

    def _apart(self, first: Kind, second: Kind) -> int:
        return self.steps[first.homes[0]].get(second.homes[0], FAR)

    def _spread(self, groups: Sequence[Sequence[Kind]]) -> int:
        return sum(self._apart(*pair) for group in groups for pair in combinations(group, 2))

    def _fits(self, group: Sequence[Kind], most_states: int) -> bool:
        """Whether the ways to place the group are few enough, and its states fit in one word."""
        values = Counter(v for kind in group for v, _ in kind.facts)
        states = 1
        placed = 0
        for kind in group:
            places = min(len(kind.facts), len(values) - placed)
            states *= comb(max(places, kind.pieces), kind.pieces)
            cells = {v for v, _ in kind.facts}
            ways_round = len(kind.facts) // len(cells)  # in one cell, as a cube's corner has three
            states *= ways_round**kind.pieces
            placed += kind.pieces
        bits = sum(count.bit_length() for count in values.values())
        return states <= most_states and bits <= MAX_BITS

    def _classes(self, group: Sequence[Kind]) -> Classes:
        """Each fact of the group stays apart, and a cell's other values are merged into one."""
        kept: defaultdict[int, list[int]] = defaultdict(list)
        for v, x in sorted(fact for kind in group for fact in kind.facts):
            kept[v].append(x)
        classes = {}
        for v, values in kept.items():
            numbers = {x: i for i, x in enumerate(values)}
            classes[v] = tuple(numbers.get(x, len(values)) for x in self.task.domain(v))
        return classes


def _exchanged(action: Action) -> list[tuple[Fact, Fact]]:
    """An action that changes two cells takes what was in each to the other."""
    _, pre, effects = action
    if len(effects) != 2 or any(len(pre.get(v, ())) != 1 for v in effects):
        return []
    u, v = effects
    return [((u, min(pre[u])), (v, effects[v])), ((v, min(pre[v])), (u, effects[u]))]


def _copied(task: Task, action: Action) -> list[tuple[Fact, Fact]]:
    """A copy takes whatever is in its source to its target."""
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
