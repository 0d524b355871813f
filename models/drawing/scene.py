"""A position as plain shapes. Families say what to draw; `look` decides how it looks."""

from math import floor
from typing import Literal, NamedTuple

Point = tuple[float, float]
Paint = Literal[
    "board", "dark", "wall", "brick", "floor", "target", "pale", "piece",
    "ring", "label", "faint", "typed",
]  # fmt: skip


class Shape(NamedTuple):
    """A polygon with a text at its middle, or a text alone. One unit is one square."""

    paint: Paint
    outline: tuple[Point, ...] = ()
    text: str = ""
    middle: Point = (0.5, 0.5)
    hue: int | None = None
    """For a `piece`: its place on the colour wheel, in degrees; None is neutral."""
    ink: Literal["dark", "red", "light"] = "dark"
    upside_down: bool = False
    serif: bool = False
    """Whether the text is one large character in a serif face."""
    details: tuple["Shape", ...] = ()
    """Shapes that are drawn over it, and move with it."""


class Placed(NamedTuple):
    """A shape with its top left corner at a point."""

    shape: Shape
    x: float
    y: float


class Scene(NamedTuple):
    width: float
    height: float
    ground: tuple[Placed, ...]
    """What is the same in every position."""
    pieces: tuple[Placed, ...]


def box(width: float, height: float, inset: float = 0) -> tuple[Point, ...]:
    """The outline of a rectangle, drawn `inset` inside its edges."""
    right = width - inset
    bottom = height - inset
    return (inset, inset), (right, inset), (right, bottom), (inset, bottom)


ANYTHING = Shape("faint", text="?")
"""In a goal, a place that may hold anything."""


def label(text: str, x: float, y: float) -> Placed:
    """A caption centred on a point."""
    return Placed(Shape("label", text=text, middle=(0, 0)), x, y)


def without_band(scene: Scene, top: float, rows: int) -> Scene:
    """The scene without the rows that begin at `top`. What is below them moves up."""

    def cut(items: tuple[Placed, ...]) -> tuple[Placed, ...]:
        rows_of = ((item, floor(item.y - top + 0.01)) for item in items)  # 0.01 is for rounding
        return tuple(
            item._replace(y=item.y - rows) if row >= rows else item
            for item, row in rows_of
            if not 0 <= row < rows
        )

    return Scene(scene.width, scene.height - rows, cut(scene.ground), cut(scene.pieces))
