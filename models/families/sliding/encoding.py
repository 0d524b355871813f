"""A sliding puzzle as a Task: a variable for each cell, saying which part of what is on it."""

from collections import defaultdict
from collections.abc import Iterator

from saitan.models.errors import InputError
from saitan.models.families.sliding.rules import Block, Cell, Layout, Rules
from saitan.models.task import Action, State, Task, Variable, bounded

MAX_ROUTES = 200_000
_SHIFTS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


class Encoding:
    """Value 0 is an empty cell. Each kind of block has a value for each of its parts."""

    def __init__(self, rules: Rules) -> None:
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
        self.routes_tried = 0

    def _facts(self, block: Block, anchor: Cell) -> dict[int, int]:
        """What is true when a block is at `anchor`; nothing if it does not fit there."""
        cells = [(anchor[0] + row, anchor[1] + column) for row, column in block.shape]
        if any(cell not in self.index for cell in cells):
            return {}
        return {self.index[cell]: self.first[block.kind] + part for part, cell in enumerate(cells)}

    def encode(self, layout: Layout) -> State:
        state = [0] * len(self.index)
        for block, anchor in zip(self.rules.blocks, layout.anchors, strict=True):
            for v, x in self._facts(block, anchor).items():
                state[v] = x
        return tuple(state)

    def _sweeps(
        self, block: Block, origin: Cell, places: dict[Cell, dict[int, int]]
    ) -> Iterator[tuple[Cell, frozenset[int]]]:
        """Each place that one move reaches, with each least set of cells that must be empty.

        A route that sweeps more cells than are empty is never legal. One that sweeps all the cells
        of another to the same place adds no move, and nor do its continuations.
        """
        own = places[origin].keys()
        known: defaultdict[Cell, list[frozenset[int]]] = defaultdict(list, {origin: [frozenset()]})
        queue: list[tuple[Cell, frozenset[int], str]] = [(origin, frozenset(), block.ways)]
        for (row, column), swept, ways in queue:
            for way in ways:
                there = row + _SHIFTS[way][0], column + _SHIFTS[way][1]
                if there not in places:
                    continue
                cells = swept | (places[there].keys() - own)
                if len(cells) > self.gaps or any(other <= cells for other in known[there]):
                    continue
                self._count_route(compared_with=len(known[there]))
                known[there].append(cells)
                onward = {"step": "", "slide": way, "path": block.ways}[self.rules.metric]
                queue.append((there, cells, onward))
                yield there, cells

    def _count_route(self, compared_with: int) -> None:
        """Stop at the limit. A route that was compared with many others counts for more."""
        self.routes_tried += 1 + compared_with // 20
        if self.routes_tried > MAX_ROUTES:
            problem = f"the blocks have more than {MAX_ROUTES:,} routes, the limit"
            if self.rules.metric == "path":
                problem += '; on a board this open, use metric = "slide"'
            raise InputError(problem)

    def _places(self, block: Block) -> dict[Cell, dict[int, int]]:
        """Each anchor at which a block fits, with what is then true."""
        facts = {cell: self._facts(block, cell) for cell in self.index}
        return {cell: facts[cell] for cell in facts if facts[cell]}

    def _actions(self) -> Iterator[Action]:
        only = [frozenset([x]) for x in range(len(self.values))]  # shared, to save memory
        for block in self.kinds.values():
            places = self._places(block)
            for origin, here in places.items():
                for target, swept in self._sweeps(block, origin, places):
                    pre = {v: only[x] for v, x in here.items()}
                    pre |= dict.fromkeys(sorted(swept), only[0])
                    effects = dict.fromkeys(here, 0) | places[target]
                    yield Action(f"{block.name} {_name(origin)} {_name(target)}", pre, effects)

    def compile(self) -> Task:
        rules = self.rules
        goal = {self.index[cell]: 0 for cell in sorted(rules.vacant)}
        for i, anchor in rules.targets.items():
            goal |= self._facts(rules.blocks[i], anchor)
        if rules.goal_places_all:  # then every other cell is empty
            goal = dict.fromkeys(self.index.values(), 0) | goal
        values = tuple(self.values)
        return Task(
            tuple(Variable(_name(cell), values) for cell in self.index),
            bounded(self._actions()),
            self.encode(rules.layout(rules.start)),
            {v: frozenset([x]) for v, x in goal.items()},
        )


def _name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"
