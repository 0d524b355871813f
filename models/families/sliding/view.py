"""A tray of blocks as a text diagram, and as shapes."""

from rich.cells import cell_len

from saitan.models.drawing.scene import Paint, Placed, Point, Scene, Shape, box
from saitan.models.families.sliding.rules import Block, Cell, Layout, SlidingRules
from saitan.models.parts.view import View

MARGIN = 0.1
INSET = 0.06  # a block is drawn this far inside its cells
RED = 4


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
        rules = self.rules
        # Where the goal names only some blocks, they and their places stand out.
        marked = {} if rules.goal_places_all else rules.targets
        aims = rules.covering(marked)
        ground = []
        for row in range(rules.height):
            for column in range(rules.width):
                paint: Paint = "board"
                if (row, column) not in rules.floor:
                    paint = "wall"
                elif (row, column) in aims:
                    paint = "target"
                ground.append(Placed(Shape(paint, box(1, 1)), column + MARGIN, row + MARGIN))
        pieces = []
        for i, block in enumerate(rules.blocks):
            row, column = position.anchors[i]
            hue = RED if i in marked else 90 + 53 * block.kind % 200  # far from red
            shape = Shape("piece", _outline(block), block.name, _middle(block), hue)
            pieces.append(Placed(shape, column + MARGIN, row + MARGIN))
        width, height = rules.width + 2 * MARGIN, rules.height + 2 * MARGIN
        return Scene(width, height, tuple(ground), tuple(pieces))


def _grid(rules: SlidingRules, signs: dict[Cell, str]) -> str:
    """Signs in columns of one width. A cell with no sign is a wall."""
    width = max(map(cell_len, signs.values()), default=1)
    lines = []
    for row in range(rules.height):
        cells = [signs.get((row, column), "#") for column in range(rules.width)]
        lines.append(" ".join(" " * (width - cell_len(sign)) + sign for sign in cells))
    return "\n".join(lines)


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
