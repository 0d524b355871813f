"""A sliding puzzle as a Task: each cell is a variable, whose value is a part of a block."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, cached_property
from itertools import product
from math import comb, factorial, prod

from saitan.models.errors import InputError
from saitan.models.families.paths import NOTHING, RouteFinder, Step, in_steps
from saitan.models.families.sliding.rules import Block, Cell, Layout, SlidingRules, cell_name
from saitan.models.outline import Outline, Piece
from saitan.models.parts.encoding import Encoding
from saitan.models.task import (
    MAX_ACTIONS,
    WITHOUT_LOSING,
    Action,
    State,
    Task,
    Unreachable,
    Variable,
    bounded,
)

MAX_ROUTES = 200_000  # this picks the encoding of paths, so stored certificates rely on it
_SHIFTS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}

Place = tuple[Cell, str]
"""Where a block has come to, and the directions in which its move may go on."""


class SlidingEncoding(Encoding[Layout]):
    """Value 0 is an empty cell. Each kind of block has a value for each of its parts."""

    def __init__(self, rules: SlidingRules) -> None:
        self.rules = rules
        self.index = {cell: v for v, cell in enumerate(sorted(rules.floor))}
        self.kinds: dict[int, Block] = {}
        self.first: dict[int, int] = {}  # a kind's first value; its other parts follow
        self.values = ["empty"]
        for block in rules.blocks:
            if block.kind not in self.kinds:
                self.kinds[block.kind] = block
                self.first[block.kind] = len(self.values)
                self.values += [f"{block.name}.{part}" for part in range(len(block.shape))]
        self.gaps = len(rules.floor) - sum(len(block.shape) for block in rules.blocks)

    def _facts(self, block: Block, anchor: Cell) -> dict[int, int]:
        """What is true when a block is at `anchor`; nothing if it does not fit there."""
        cells = [(anchor[0] + row, anchor[1] + column) for row, column in block.shape]
        if any(cell not in self.index for cell in cells):
            return {}
        return {self.index[cell]: self.first[block.kind] + part for part, cell in enumerate(cells)}

    @cached_property
    def moves_in_steps(self) -> bool:
        return self.rules.metric == "path" and self.task.moves_in_steps

    def encode(self, position: Layout) -> State:
        cells = self._cells(position)
        return (*cells, NOTHING) if self.moves_in_steps else cells

    def _cells(self, layout: Layout) -> State:
        state = [0] * len(self.index)
        for block, anchor in zip(self.rules.blocks, layout.anchors, strict=True):
            for v, x in self._facts(block, anchor).items():
                state[v] = x
        return tuple(state)

    def _places(self, block: Block) -> dict[Cell, dict[int, int]]:
        """Each anchor at which a block fits, with what is then true."""
        facts = {cell: self._facts(block, cell) for cell in self.index}
        return {cell: facts[cell] for cell in facts if facts[cell]}

    def _moves(self, metric: str, most_routes: int) -> Iterator[Step]:
        """An action for each route that is one move under a metric."""
        finder = RouteFinder(self.gaps, most_routes)
        for block in self.kinds.values():
            yield from self._moves_of(block, metric, finder)

    def _moves_of(self, block: Block, metric: str, finder: RouteFinder) -> Iterator[Step]:
        places = self._places(block)
        only = [frozenset([x]) for x in range(len(self.values))]  # shared, to save memory

        @cache
        def onward(place: Place) -> list[tuple[Place, Set[int]]]:
            (row, column), ways = place
            steps: list[tuple[Place, Set[int]]] = []
            for way in ways:
                there = row + _SHIFTS[way][0], column + _SHIFTS[way][1]
                next_ways = {"step": "", "slide": way, "path": block.ways}[metric]
                if there in places:
                    steps.append(((there, next_ways), frozenset(places[there])))
            return steps

        for origin, here in places.items():
            for route in finder.routes((origin, block.ways), frozenset(here), onward):
                target, _ = route.places[-1]
                pre = {v: only[x] for v, x in here.items()}
                pre |= dict.fromkeys(sorted(route.swept), only[0])
                effects = dict.fromkeys(here, 0) | places[target]
                action = Action(
                    f"{block.name} {cell_name(origin)} {cell_name(target)}", pre, effects
                )
                yield Step(action, self.index[origin], self.index[target])

    def compile(self) -> Task:
        """A path is one action, unless the board is so open that its routes pass a limit."""
        cells = self._without_actions()
        try:
            actions = bounded(move.action for move in self._moves(self.rules.metric, MAX_ROUTES))
        except InputError:
            if self.rules.metric != "path":
                raise
            return in_steps(cells, self._moves("step", MAX_ACTIONS))
        return replace(cells, actions=actions)

    def _without_actions(self) -> Task:
        rules = self.rules
        goal = {self.index[cell]: 0 for cell in sorted(rules.vacant)}
        for i, anchor in rules.targets.items():
            goal |= self._facts(rules.blocks[i], anchor)
        if rules.goal_places_all:  # then every other cell is empty
            goal = dict.fromkeys(self.index.values(), 0) | goal
        values = tuple(self.values)
        return Task(
            tuple(Variable(cell_name(cell), values) for cell in self.index),
            (),
            self._cells(rules.start),
            {v: frozenset([x]) for v, x in goal.items()},
        )

    def outline(self) -> Outline:
        """A piece's kind is the name of the first block of that kind, and a place is a cell."""
        rules = self.rules
        places = {cell: self.task.variables[v].name for cell, v in self.index.items()}
        names = {kind: block.name for kind, block in self.kinds.items()}
        kinds = [names[block.kind] for block in rules.blocks]
        goal: dict[str, tuple[str, ...]] = {places[cell]: () for cell in sorted(rules.vacant)}
        for i, anchor in rules.targets.items():
            goal[places[anchor]] = (kinds[i],)
        standing = {}
        for place, (kind, first_part) in product(places.values(), self.first.items()):
            standing[place, self.values[first_part]] = Piece(names[kind], place)
        return Outline(
            places=tuple(places.values()),
            pieces=tuple(Piece(kinds[i], places[at]) for i, at in enumerate(rules.start.anchors)),
            goal=goal,
            grid={place: cell for cell, place in places.items()},
            shapes={block.name: block.shape for block in self.kinds.values()},
            _standing=standing,
            _empty={(place, self.values[0]): place for place in places.values()},
        )

    def _in_the_goal(self, variable: int) -> tuple[str, str | None]:
        """A variable's cell in words, and the block that the goal puts there, if any."""
        row, column = list(self.index)[variable]
        name = self.rules.covering(self.rules.targets).get((row, column))
        return f"row {row + 1}, column {column + 1}", name

    def describe_goal(self, variable: int) -> str:
        cell, name = self._in_the_goal(variable)
        if name is None:
            return f"{cell} is empty"
        return f"{name} is in its place in the goal, at {cell}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        cell, name = self._in_the_goal(facts.variable)
        if name is None:
            return f"{cell} cannot be emptied {WITHOUT_LOSING}"
        return f"{name} cannot reach its place in the goal, at {cell}, {WITHOUT_LOSING}"

    def count_arrangements(self, live: Sequence[int]) -> int:
        """In reading order, each cell that is not yet covered is a gap or a block's anchor."""
        blocks = len(self.rules.blocks)
        alike = Counter(block.kind for block in self.rules.blocks)
        orders = factorial(blocks) // prod(map(factorial, alike.values()))
        return orders * comb(blocks + self.gaps, blocks)
