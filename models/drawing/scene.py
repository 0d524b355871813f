"""A position as plain shapes. Families say what to draw; `svg` decides how it looks."""

from typing import Literal, NamedTuple

Point = tuple[float, float]
Paint = Literal["board", "dark", "wall", "brick", "floor", "target", "label", "pale", "piece"]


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


def label(text: str, x: float, y: float) -> Placed:
    """A caption centred on a point."""
    return Placed(Shape("label", text=text, middle=(0, 0)), x, y)
