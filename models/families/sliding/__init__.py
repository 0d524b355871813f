"""Sliding blocks, Rush Hour and sliding tiles."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import comb, perm, prod
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Point, Scene, Shape, box
from saitan.models.families.sliding import reading
from saitan.models.families.sliding.encoding import Encoding
from saitan.models.families.sliding.notation import SlidingNotation
from saitan.models.families.sliding.rules import METRICS, Block, Cell, Layout
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, Task

READERS = {
    "sliding": reading.read_blocks,
    "rush-hour": reading.read_rush_hour,
    "tiles": reading.read_tiles,
}


class Sliding(Puzzle[Layout]):
    def __init__(self, data: Mapping[str, Any], folder: Path | None) -> None:
        plain = self.plain = READERS[data["kind"]](data)
        self.source, self.start = dict(data), plain.layout(plain.start)
        self.encoding = Encoding(plain)
        self.rules = f'The metric is "{plain.metric}": a move is {METRICS[plain.metric]}.'
        if data["kind"] == "rush-hour":
            self.rules += " Cars go only lengthwise, and A must touch the right edge."
        elif len(self.encoding.kinds) < len(plain.blocks):
            self.rules += " Blocks of one shape that the goal does not name are alike."

    def moves(self, position: Layout) -> Iterator[tuple[str, Layout]]:
        return self.plain.moves(position)

    def solved(self, position: Layout) -> bool:
        return self.plain.solved(position)

    def obstacle(self) -> str | None:
        return self.plain.obstacle()

    def compile(self) -> Task:
        return self.encoding.compile()

    def encode(self, position: Layout) -> State:
        return self.encoding.encode(position)

    def diagram(self, position: Layout) -> str:
        return self._grid(dict(enumerate(position.anchors)), ".", {})

    def goal_diagram(self) -> str:
        plain = self.plain
        rest = "?" if len(plain.targets) < len(plain.blocks) else "."
        return self._grid(plain.targets, rest, dict.fromkeys(plain.vacant, "."))

    def _grid(self, anchors: Mapping[int, Cell], rest: str, known: dict[Cell, str]) -> str:
        plain = self.plain
        names = dict.fromkeys(plain.floor, rest) | known
        for i, anchor in anchors.items():
            names |= dict.fromkeys(plain.blocks[i].cells(anchor), plain.blocks[i].name)
        wide = max(map(cell_len, names.values()), default=1)
        rows = ([names.get((r, c), "#") for c in range(plain.width)] for r in range(plain.height))
        return "\n".join(" ".join(" " * (wide - cell_len(n)) + n for n in row) for row in rows)

    def scene(self, position: Layout) -> Scene:
        plain, few = self.plain, len(self.plain.targets) < len(self.plain.blocks)
        aims = {cell for i, at in plain.targets.items() for cell in plain.blocks[i].cells(at)}
        ground, pieces = [], []
        for row in range(plain.height):
            for column in range(plain.width):
                floor = Shape("target" if few and (row, column) in aims else "board", box(1, 1))
                shape = floor if (row, column) in plain.floor else floor._replace(paint="wall")
                ground.append(Placed(shape, column + 0.1, row + 0.1))
        for i, (block, (row, column)) in enumerate(
            zip(plain.blocks, position.anchors, strict=True)
        ):
            hue = 4 if few and i in plain.targets else 90 + 53 * block.kind % 200
            shape = Shape("piece", _outline(block), block.name, _middle(block), hue)
            pieces.append(Placed(shape, column + 0.1, row + 0.1))
        return Scene(plain.width + 0.2, plain.height + 0.2, tuple(ground), tuple(pieces))

    def estimate(self, live: Sequence[int]) -> int:
        """Read the cells in order: each that is not yet covered is a gap or begins a block."""
        counts = [sum(b.kind == kind for b in self.plain.blocks) for kind in self.encoding.kinds]
        blocks = len(self.plain.blocks)
        orders = perm(blocks) // prod(map(perm, counts))
        return orders * comb(blocks + self.encoding.gaps, blocks)

    @cached_property
    def notation(self) -> SlidingNotation:
        return SlidingNotation(self.plain)


def _middle(block: Block) -> Point:
    """The middle of a rectangle, or of any other shape's anchor."""
    rows, columns = (len({cell[axis] for cell in block.shape}) for axis in (0, 1))
    return (columns / 2, rows / 2) if rows * columns == len(block.shape) else (0.5, 0.5)


def _outline(block: Block, inset: float = 0.06) -> tuple[Point, ...]:
    """Walk round the block clockwise with a hand on it, keeping `inset` inside its edge."""
    points: list[Point] = []
    x, y, dx, dy = 0, 0, 1, 0

    def covers(px: float, py: float) -> bool:
        return (py // 1, px // 1) in block.shape

    while not points or (x, y) != (0, 0):
        x, y = x + dx, y + dy
        left, right = (covers(x + (dx + s * dy) / 2, y + (dy - s * dx) / 2) for s in (1, -1))
        ndx, ndy = (-dy, dx) if not right else (dy, -dx) if left else (dx, dy)
        if (ndx, ndy) != (dx, dy):
            points.append((x - inset * (dy + ndy), y + inset * (dx + ndx)))
        dx, dy = ndx, ndy
    return tuple(points)
