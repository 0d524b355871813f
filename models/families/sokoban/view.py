"""A level as text in the usual signs, and as shapes."""

from functools import cached_property
from math import cos, sin, tau

from saitan.models.drawing.scene import Placed, Point, Scene, Shape, box
from saitan.models.families.sokoban.level import Level, Position, Square
from saitan.models.parts.view import View

MARGIN = 0.1
AMBER = 33
GREEN = 135
BLUE = 212


class SokobanView(View[Position]):
    def __init__(self, level: Level) -> None:
        self.level = level

    def diagram(self, position: Position) -> str:
        return _diagram(self.level, position.boxes, position.player)

    def goal_diagram(self) -> str:
        return _diagram(self.level, self.level.targets, None)

    def scene(self, position: Position) -> Scene:
        return self._with(position.boxes, placed_player(position.player))

    def goal_scene(self) -> Scene:
        return self._with(self.level.targets)

    def _with(self, boxes: frozenset[Square], *player: Placed) -> Scene:
        level = self.level
        placed = (placed_box(level, square) for square in sorted(boxes))
        width, height = level.width + 2 * MARGIN, level.height + 2 * MARGIN
        return Scene(width, height, self._ground, (*player, *placed))

    @cached_property
    def _ground(self) -> tuple[Placed, ...]:
        tiles = [_on(square, _TILE) for square in sorted(self.level.floor)]
        spots = [_on(square, _SPOT) for square in sorted(self.level.targets)]
        walls = [_on(square, _BRICKS) for square in sorted(self.level.walls)]
        ornaments = [_on(square, _BOX_ON_TARGET) for square in sorted(self.level.ornaments)]
        return (*tiles, *spots, *walls, *ornaments)

    def describe_cost(self, cost: int) -> str:
        return "1 push" if cost == 1 else f"{cost} pushes"


def placed_player(square: Square) -> Placed:
    return _on(square, _PLAYER)


def placed_box(level: Level, square: Square) -> Placed:
    return _on(square, _BOX_ON_TARGET if square in level.targets else _BOX)


def _diagram(level: Level, boxes: frozenset[Square], player: Square | None) -> str:
    signs = dict.fromkeys(level.walls, "#") | dict.fromkeys(level.targets, ".")
    for square in boxes:
        signs[square] = "*" if square in level.targets else "$"
    if player is not None:
        signs[player] = "+" if player in level.targets else "@"
    signs |= dict.fromkeys(level.ornaments, "*")
    rows = []
    for row in range(level.height):
        rows.append("".join(signs.get((row, column), " ") for column in range(level.width)))
    return "\n".join(row.rstrip() for row in rows)


def _on(square: Square, shape: Shape) -> Placed:
    return Placed(shape, square[1] + MARGIN, square[0] + MARGIN)


def _arc(x: float, y: float, radius: float, turns: float = 1) -> tuple[Point, ...]:
    """Points of a circle, clockwise from its left."""
    angles = [tau * n / 24 for n in range(round(24 * turns) + 1)]
    return tuple((x - radius * cos(angle), y - radius * sin(angle)) for angle in angles)


def _rectangle(left: float, top: float, right: float, bottom: float) -> tuple[Point, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _box_shape(hue: int) -> Shape:
    """A frame round a panel, with two braces across it."""
    falling = (0.2, 0.2), (0.29, 0.2), (0.8, 0.71), (0.8, 0.8), (0.71, 0.8), (0.2, 0.29)
    rising = tuple((1 - x, y) for x, y in falling)
    parts = [Shape("piece", outline, hue=hue) for outline in (box(1, 1, 0.2), falling, rising)]
    return Shape("piece", box(1, 1, 0.08), hue=hue, details=tuple(parts))


_TILE = Shape("floor", box(1, 1))
_SPOT = Shape(  # wide enough to show round the player
    "target",
    _arc(0.5, 0.5, 0.4),
    details=(Shape("floor", _arc(0.5, 0.5, 0.3)), Shape("target", _arc(0.5, 0.5, 0.14))),
)
_BRICKS = Shape(
    "brick",
    box(1, 1),
    details=(Shape("brick", box(0.5, 0.5)), Shape("brick", _rectangle(0.5, 0, 1, 0.5))),
)
_BOX = _box_shape(AMBER)
_BOX_ON_TARGET = _box_shape(GREEN)
_PLAYER = Shape(
    "piece",
    details=(
        Shape("piece", (*_arc(0.5, 0.84, 0.32, turns=0.5), (0.82, 0.92), (0.18, 0.92)), hue=BLUE),
        Shape("pale", _arc(0.5, 0.38, 0.2)),
        Shape("piece", (*_arc(0.5, 0.3, 0.21, turns=0.5), (0.82, 0.33), (0.29, 0.33)), hue=BLUE),
        Shape("wall", _arc(0.44, 0.42, 0.012)),
        Shape("wall", _arc(0.58, 0.42, 0.012)),
    ),
)
