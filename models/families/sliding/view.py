"""A tray of blocks as a text diagram, and as shapes."""

from itertools import product

from saitan.models.drawing import grid
from saitan.models.drawing.scene import ANYTHING, Paint, Placed, Point, Scene, Shape, box
from saitan.models.families.sliding.rules import Block, Cell, Layout, SlidingRules
from saitan.models.parts.view import View

MARGIN = 0.1
INSET = 0.06  # a block is drawn this far inside its cells
RED = 4
EXIT_WIDTH = 0.6
_ARROW = Shape("piece", ((0.15, 0.25), (0.5, 0.5), (0.15, 0.75)), hue=RED)
_EXIT = Shape("floor", box(EXIT_WIDTH, 1), details=(_ARROW,))


class SlidingView(View[Layout]):
    def __init__(self, rules: SlidingRules) -> None:
        self.rules = rules

    def diagram(self, position: Layout) -> str:
        rules = self.rules
        signs = dict.fromkeys(rules.floor, ".")
        return _grid(rules, signs | rules.covering(dict(enumerate(position.anchors))))

    def goal_diagram(self) -> str:
        rules = self.rules
        signs = dict.fromkeys(rules.floor, "." if rules.goal_places_all else "?")
        signs |= dict.fromkeys(rules.vacant, ".")
        return _grid(rules, signs | rules.covering(rules.targets))

    def scene(self, position: Layout) -> Scene:
        pairs = zip(self.rules.blocks, position.anchors, strict=True)
        return self._with([placed_block(self.rules, block, anchor) for block, anchor in pairs])

    def goal_scene(self) -> Scene:
        rules = self.rules
        pieces = [placed_block(rules, rules.blocks[i], at) for i, at in rules.targets.items()]
        if rules.vacant and not rules.goal_places_all:  # then a bare cell must mean an empty one
            free = rules.floor - rules.vacant - rules.covering(rules.targets).keys()
            pieces += [_on(cell, ANYTHING) for cell in sorted(free)]
        return self._with(pieces)

    def _with(self, pieces: list[Placed]) -> Scene:
        rules = self.rules
        aims = rules.covering(_marked(rules))
        ground = []
        for cell in product(range(rules.height), range(rules.width)):
            paint: Paint = "target" if cell in aims else "board"
            ground.append(_on(cell, Shape(paint if cell in rules.floor else "wall", box(1, 1))))
        width, height = rules.width + 2 * MARGIN, rules.height + 2 * MARGIN
        if rules.red_car:
            ((row, _),) = rules.targets.values()
            ground.append(_on((row, rules.width), _EXIT))
            width += EXIT_WIDTH
        return Scene(width, height, tuple(ground), tuple(pieces))


def placed_block(rules: SlidingRules, block: Block, anchor: Cell) -> Placed:
    is_marked = any(rules.blocks[i].kind == block.kind for i in _marked(rules))
    hue = RED if is_marked else 90 + 53 * block.kind % 200  # far from red
    return _on(anchor, Shape("piece", _outline(block), block.name, _middle(block), hue))


def _marked(rules: SlidingRules) -> dict[int, Cell]:
    """Where the goal names only some blocks, they and their places stand out."""
    return {} if rules.goal_places_all else rules.targets


def _on(cell: Cell, shape: Shape) -> Placed:
    return Placed(shape, cell[1] + MARGIN, cell[0] + MARGIN)


def _grid(rules: SlidingRules, signs: dict[Cell, str]) -> str:
    """Signs in columns of one width. A cell with no sign is a wall."""
    rows, columns = range(rules.height), range(rules.width)
    return grid.diagram(
        [[signs.get((row, column), grid.WALL) for column in columns] for row in rows]
    )


def _middle(block: Block) -> Point:
    """The middle of a rectangle, or of any other shape's anchor."""
    rows = len({row for row, _ in block.shape})
    columns = len({column for _, column in block.shape})
    if rows * columns == len(block.shape):
        return columns / 2, rows / 2
    return 0.5, 0.5


def _outline(block: Block) -> tuple[Point, ...]:
    """The block's corners, found by following its edge clockwise."""
    corners: list[Point] = []
    x, y = 0, 0
    dx, dy = 1, 0
    while not corners or (x, y) != (0, 0):
        x, y = x + dx, y + dy
        next_dx, next_dy = _heading(block, x, y, dx, dy)
        if (next_dx, next_dy) != (dx, dy):
            corners.append((x - INSET * (dy + next_dy), y + INSET * (dx + next_dx)))
        dx, dy = next_dx, next_dy
    return tuple(corners)


def _heading(block: Block, x: int, y: int, dx: int, dy: int) -> tuple[int, int]:
    """The direction in which the edge continues from a point, with the block on its right."""
    ahead_left = (y + (dy - dx) // 2, x + (dx + dy) // 2)
    ahead_right = (y + (dy + dx) // 2, x + (dx - dy) // 2)
    if ahead_right not in block.shape:
        return -dy, dx
    if ahead_left in block.shape:
        return dy, -dx
    return dx, dy
