"""A Task as a coloured graph whose automorphisms are the Task's symmetries.

The first vertices are the facts. Every other vertex stands for a set of earlier vertices, its
children, and lies in a layer above them:

    sets of facts         a variable; the values that a condition allows a variable; the start
    conditional effects   the sets of its condition, and the fact that it makes true
    rules                 an action, with its precondition's sets, its facts and its conditional
                          effects; a forbidden condition; an alternative goal; `at_rest`

Whatever makes no difference is left out, so that it cannot hide a symmetry: a condition that allows
every value, an effect that changes nothing, a rule that never applies, and a repeated condition.
"""

from collections.abc import Collection, Iterable
from enum import IntEnum, auto
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Action, Condition, Task
from saitan.solvers.search.copies import possible_effects

MAX_EDGES = 500_000  # a larger graph takes too long to build, and its symmetries to verify
EDGES_PER_VERTEX = 4  # building a vertex takes about as long as this many edges


class Kind(IntEnum):
    """A vertex's colour is its kind, plus `len(Kind)` times a number such as an action's cost."""

    VARIABLE = 0
    ALLOWED = auto()
    START = auto()
    EFFECT = auto()
    ACTION = auto()
    FORBIDDEN = auto()
    GOAL = auto()
    AT_REST = auto()
    ROW = auto()
    COLUMN = auto()


class Layer(NamedTuple):
    vertices: NDArray[np.int64]
    colours: NDArray[np.uint64]
    parents: NDArray[np.int64]
    """For each edge, the place in `vertices` of its upper end."""
    children: NDArray[np.int64]
    """For each edge, the vertex at its lower end."""


class Graph(NamedTuple):
    variable_of: NDArray[np.int64]
    """For each fact."""
    start: list[int]
    """The start's facts, whether or not automorphisms must keep them."""
    layers: tuple[Layer, ...]

    @property
    def vertex_count(self) -> int:
        return len(self.variable_of) + sum(len(layer.vertices) for layer in self.layers)

    @property
    def edge_count(self) -> int:
        return sum(len(layer.children) for layer in self.layers)

    def with_rows(self, tables: Iterable[NDArray[np.int64]]) -> "Graph":
        """The graph whose automorphisms also map tables of facts to tables, keeping row order."""
        lines = _Vertices()
        numbers = count(self.vertex_count)
        for table in tables:
            for i, row in enumerate(table.tolist()):
                lines.add(next(numbers), _colour(Kind.ROW, i), row)
            for column in table.T.tolist():
                lines.add(next(numbers), Kind.COLUMN, column)
        return self._replace(layers=self.layers + _layers(lines))

    def with_distinct_rules(self) -> "Graph":
        """The graph whose automorphisms also map each rule to itself."""
        *lower, rules = self.layers
        distinct = rules._replace(colours=np.arange(len(rules.vertices), dtype=np.uint64))
        return self._replace(layers=(*lower, distinct))


def graph_of(task: Task, keep_start: bool) -> Graph | None:
    """The Task's graph, or None if it is too large."""
    least_edges = sum(
        EDGES_PER_VERTEX * (1 + len(action.conditional)) + len(action.pre) + len(action.effects)
        for action in task.actions
    )
    if least_edges > MAX_EDGES:
        return None
    try:
        return _Builder(task).build(keep_start)
    except _TooLargeError:
        return None


class _TooLargeError(Exception):
    pass


class _Vertices:
    """A layer that is being built. Flat lists give the garbage collector nothing to do."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.colours: list[int] = []
        self.degrees: list[int] = []
        self.children: list[int] = []

    def add(self, number: int, colour: int, children: Collection[int]) -> None:
        self.numbers.append(number)
        self.colours.append(colour)
        self.degrees.append(len(children))
        self.children += children


class _Builder:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.sizes = [len(variable.values) for variable in task.variables]
        self.first = [0, *accumulate(self.sizes)]
        self.vertex_count = self.first[-1]
        self.edges_left = MAX_EDGES
        self.sets = _Vertices()
        self.effects = _Vertices()
        self.rules = _Vertices()
        self.set_vertices: dict[tuple[int, frozenset[int]], int] = {}
        self.effect_vertices: dict[frozenset[int], int] = {}

    def build(self, keep_start: bool) -> Graph:
        task = self.task
        for v, size in enumerate(self.sizes):
            # Exchanging two constants would change no state, so each has a colour of its own.
            colour = _colour(Kind.VARIABLE, v + 1 if size == 1 else 0)
            self._add(self.sets, colour, range(self.first[v], self.first[v + 1]))
        start = [self.first[v] + x for v, x in enumerate(task.start)]
        if keep_start:
            self._add(self.sets, Kind.START, start)
        self._add_conditions(Kind.FORBIDDEN, task.forbidden)
        self._add_conditions(Kind.GOAL, task.goals)
        self._add_conditions(Kind.AT_REST, [task.at_rest])
        for action in task.actions:
            if all(action.pre.values()):
                self._add_action(action)
        variable_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return Graph(variable_of, start, _layers(self.sets, self.effects, self.rules))

    def _add(self, layer: _Vertices, colour: int, children: Collection[int]) -> int:
        self.edges_left -= EDGES_PER_VERTEX + len(children)
        if self.edges_left < 0:
            raise _TooLargeError
        layer.add(self.vertex_count, colour, children)
        self.vertex_count += 1
        return self.vertex_count - 1

    def _sets_of(self, condition: Condition) -> list[int]:
        """A vertex for each variable that the condition restricts."""
        vertices = []
        for item in condition.items():
            vertex = self.set_vertices.get(item)
            if vertex is None:
                v, allowed = item
                if len(allowed) == self.sizes[v]:
                    continue
                facts = [self.first[v] + x for x in allowed]
                vertex = self.set_vertices[item] = self._add(self.sets, Kind.ALLOWED, facts)
            vertices.append(vertex)
        return vertices

    def _add_conditions(self, kind: Kind, conditions: Iterable[Condition]) -> None:
        possible = [condition for condition in conditions if all(condition.values())]
        for children in dict.fromkeys(tuple(sorted(self._sets_of(c))) for c in possible):
            self._add(self.rules, kind, children)

    def _add_action(self, action: Action) -> None:
        before = self.task.before
        results = {self.first[v] + x for v, x in action.effects.items() if before(action, v) != {x}}
        for effects in possible_effects(self.task, action).values():
            for when, v, x in effects:
                if when.get(v, before(action, v)) != {x}:
                    results.add(self._effect(when, self.first[v] + x))
        children = [*self._sets_of(action.pre), *results]
        self._add(self.rules, _colour(Kind.ACTION, action.cost), children)

    def _effect(self, when: Condition, fact: int) -> int:
        if not when:
            return fact
        children = frozenset([*self._sets_of(when), fact])
        if children not in self.effect_vertices:
            self.effect_vertices[children] = self._add(self.effects, Kind.EFFECT, children)
        return self.effect_vertices[children]


_KINDS = len(Kind)


def _colour(kind: Kind, number: int) -> int:
    return kind + _KINDS * number


def _layers(*layers: _Vertices) -> tuple[Layer, ...]:
    """Those that have vertices, as arrays."""
    return tuple(
        Layer(
            vertices=np.array(layer.numbers),
            colours=np.array(layer.colours, np.uint64),
            parents=np.repeat(np.arange(len(layer.numbers)), layer.degrees),
            children=np.array(layer.children, np.int64),
        )
        for layer in layers
        if layer.numbers
    )
