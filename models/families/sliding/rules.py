"""The plain rules of sliding puzzles: push one block a cell at a time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from saitan.models.parts.rules import Rules

Cell = tuple[int, int]  # row, column
DIRECTIONS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
METRICS = {
    "step": "one block going one cell",
    "slide": "one block going any distance in a straight line",
    "path": "one block going along any route, corners included",
}


class Block(NamedTuple):
    name: str
    shape: tuple[Cell, ...]
    """Its cells, counted from its anchor: the first of them in reading order."""
    ways: str
    """The directions in which it can go."""
    kind: int
    """Blocks of one kind are alike: exchanging them gives the same position."""

    def cells(self, anchor: Cell) -> list[Cell]:
        return [(anchor[0] + row, anchor[1] + column) for row, column in self.shape]


@dataclass(frozen=True)
class Layout:
    """Where each block is. Exchanging two blocks of one kind gives an equal layout."""

    anchors: tuple[Cell, ...] = field(compare=False)
    by_kind: tuple[tuple[int, Cell], ...]
    """The kind and the anchor of each block, sorted."""


@dataclass
class SlidingRules(Rules[Layout]):
    height: int
    width: int
    floor: frozenset[Cell]
    """Every cell but the walls."""
    blocks: tuple[Block, ...]
    start_anchors: tuple[Cell, ...]
    targets: dict[int, Cell]
    """The anchor that the goal gives to each of some blocks. Any block of that kind will do."""
    vacant: frozenset[Cell]
    """Cells that the goal has empty."""
    metric: str
    red_car: str | None = None
    """In Rush Hour, the name of the car that must get out."""

    def __post_init__(self) -> None:
        self.start = self.layout(self.start_anchors)

    @property
    def goal_places_all(self) -> bool:
        return len(self.targets) == len(self.blocks)

    @cached_property
    def names_repeat(self) -> bool:
        """Whether some blocks share a name, as alike tiles do."""
        return len({block.name for block in self.blocks}) < len(self.blocks)

    def covering(self, anchors: Mapping[int, Cell]) -> dict[Cell, str]:
        """The name of the block on each cell, if some blocks have these anchors."""
        return {
            cell: self.blocks[i].name
            for i, anchor in anchors.items()
            for cell in self.blocks[i].cells(anchor)
        }

    def layout(self, anchors: tuple[Cell, ...]) -> Layout:
        kinds = (block.kind for block in self.blocks)
        return Layout(anchors, tuple(sorted(zip(kinds, anchors, strict=True))))

    def empty(self, layout: Layout) -> frozenset[Cell]:
        covered = zip(self.blocks, layout.anchors, strict=True)
        return self.floor.difference(*(block.cells(anchor) for block, anchor in covered))

    def moves(self, layout: Layout) -> Iterator[tuple[str, Layout]]:
        """A move is named for its block and its route, as in B:R2D.

        If two blocks of one name can take that route, the cell is added: 1@r2c3:U.
        """
        shared = self._shared_names(layout) if self.names_repeat else ()
        for i, route, after in self._moves(layout):
            name = self.blocks[i].name
            if (name, route) in shared:
                name += "@" + cell_name(layout.anchors[i])
            yield f"{name}:{abbreviated(route)}", after

    def _shared_names(self, layout: Layout) -> set[tuple[str, str]]:
        """Each name and route that more than one move has."""
        uses = Counter((self.blocks[i].name, route) for i, route, _ in self._moves(layout))
        return {pair for pair, count in uses.items() if count > 1}

    def _moves(self, layout: Layout) -> Iterator[tuple[int, str, Layout]]:
        """Each move's block and route, and the layout after it."""
        empty = self.empty(layout)
        for i, (block, anchor) in enumerate(zip(self.blocks, layout.anchors, strict=True)):
            room = empty.union(block.cells(anchor))
            routes = {anchor: ""}  # one route to each place: two routes to it are one move
            queue = [anchor]
            for here in queue:
                for way in self._onward(block, routes[here]):
                    there = here[0] + DIRECTIONS[way][0], here[1] + DIRECTIONS[way][1]
                    if there not in routes and room.issuperset(block.cells(there)):
                        routes[there] = routes[here] + way
                        queue.append(there)
                        after = (*layout.anchors[:i], there, *layout.anchors[i + 1 :])
                        yield i, routes[there], self.layout(after)

    def _onward(self, block: Block, route: str) -> str:
        """The directions in which a move that has come along `route` may go on."""
        if not route or self.metric == "path":
            return block.ways
        return route[-1] if self.metric == "slide" else ""

    def solved(self, layout: Layout) -> bool:
        wanted = ((self.blocks[i].kind, anchor) for i, anchor in self.targets.items())
        placed = all(place in layout.by_kind for place in wanted)
        return placed and self.vacant <= self.empty(layout)

    def describe(self) -> str:
        words = f'The metric is "{self.metric}": a move is {METRICS[self.metric]}.'
        if self.red_car:
            return f"{words} Cars go only lengthwise, and {self.red_car} must touch the right edge."
        if self.names_repeat:
            return f"{words} Tiles with one number are alike."
        if len({block.kind for block in self.blocks}) < len(self.blocks):
            return f"{words} Blocks of one shape that the goal does not name are alike."
        return words

    def obstacle(self) -> str | None:
        gaps = len(self.empty(self.start))
        if len(self.vacant) > gaps:
            return f"the goal has more empty cells than the start's {gaps}; '?' may hold anything"
        if not gaps and not self.solved(self.start):
            return "nothing can move, since no cell is empty; '.' marks an empty cell"
        return self._parity()

    def _parity(self) -> str | None:
        """The argument for distinct one-cell tiles and one gap.

        A move exchanges the gap with a tile beside it, so it flips both the parity of the
        permutation and the colour of the gap's cell. Their sum never changes. With two alike
        tiles the goal is both an even and an odd permutation, so nothing follows.
        """
        tiles = len(self.blocks)
        kinds = len({block.kind for block in self.blocks})
        if not len(self.targets) == tiles == kinds == len(self.floor) - 1:
            return None
        if any(len(block.shape) > 1 for block in self.blocks):
            return None
        (gap,) = self.floor.difference(self.start_anchors)
        (goal_gap,) = self.floor.difference(self.targets.values())
        goes_to = {self.start_anchors[i]: anchor for i, anchor in self.targets.items()}
        goes_to[gap] = goal_gap
        exchanges = _even_or_odd(_exchanges(goes_to))
        gap_moves = _even_or_odd(sum(gap) + sum(goal_gap))
        if exchanges == gap_moves:
            return None
        return (
            "parity: each move exchanges the gap with a tile, and the goal needs an "
            f"{exchanges} number of exchanges, but the gap needs an {gap_moves} number of moves"
        )


def _exchanges(permutation: Mapping[Cell, Cell]) -> int:
    """The fewest exchanges that make a permutation: for each cycle, its length less one."""
    rest = dict(permutation)
    count = 0
    while rest:
        first, cell = rest.popitem()
        while cell != first:
            cell = rest.pop(cell)
            count += 1
    return count


def _even_or_odd(number: int) -> str:
    return "even" if number % 2 == 0 else "odd"


def cell_name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"


def abbreviated(route: str) -> str:
    """RRD is written R2D."""
    runs = ((way, len(list(run))) for way, run in groupby(route))
    return "".join(way + (str(count) if count > 1 else "") for way, count in runs)
