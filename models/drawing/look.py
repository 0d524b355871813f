"""How shapes look: as polygons and texts with their colours, in pixels, for SVG and for images."""

import colorsys
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Point, Scene, Shape, box

UNIT = 40  # pixels in a square's side
PAPER = "#fffdf7"
INKS = {"dark": "#23190d", "red": "#b3261e", "light": PAPER}
PAINTS = {  # fill, stroke
    "board": ("#ebc987", "#8a6a35"),
    "dark": ("#b98b4e", "#8a6a35"),
    "wall": ("#4a4238", "#4a4238"),
    "brick": ("#a8604a", "#6f3d2f"),
    "floor": ("#f3ead6", "#e2d6bb"),
    "target": ("#f0a78c", "#8a6a35"),
    "pale": ("#fdf0cf", "#6e5023"),
}
RING = "#d1342a"
LINE_HEIGHT = 18  # of a text diagram
COLUMN_WIDTH = 8.6

Face = Literal["sans", "bold", "serif", "mono"]


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    fill: str | None
    stroke: str
    width: float = 1


class Text(NamedTuple):
    """One line, centred on a point. In the face `mono` it begins there."""

    words: str
    x: float
    y: float
    size: float
    face: Face = "sans"
    colour: str | None = None
    """None is the colour of the text around the picture."""
    opacity: float = 1
    is_outlined: bool = False
    upside_down: bool = False

    @property
    def legible(self) -> str:
        """Without control characters and the like, which no font draws and XML refuses."""
        return "".join(c for c in self.words if not unicodedata.category(c).startswith("C"))


def parts(shape: Shape) -> Iterator[Polygon | Text]:
    """A shape's polygons and texts, in the order of drawing."""
    points = tuple(_in_pixels(shape, point) for point in shape.outline)
    if shape.paint == "ring":
        yield Polygon(points, None, RING, 3)
    elif points:
        tints = _tint(shape.hue, 0.7), _tint(shape.hue, 0.32)
        yield Polygon(points, *PAINTS.get(shape.paint, tints))
    for detail in shape.details:
        yield from parts(detail)
    if shape.text:
        yield _lettering(shape)


def _in_pixels(shape: Shape, point: Point) -> Point:
    x, y = (1 - point[0], 1 - point[1]) if shape.upside_down else point
    return UNIT * x, UNIT * y


def _lettering(shape: Shape) -> Text:
    x, y = _in_pixels(shape, shape.middle)
    columns = max(cell_len(shape.text), 1)
    if shape.paint == "typed":
        return Text(shape.text, x, y, 14, "mono")
    if shape.paint == "label":
        return Text(shape.text, x, y, min(12, 240 / columns), opacity=0.75)
    if shape.paint == "faint":
        return Text(shape.text, x, y, 18, colour="#8a6a35", opacity=0.7)
    ink = INKS[shape.ink]
    if shape.serif:
        return Text(shape.text, x, y, 22, "serif", ink, upside_down=shape.upside_down)
    if shape.outline:
        return Text(shape.text, x, y, min(18, 1.3 * y, 2.4 * x / columns), "bold", ink)
    # With no polygon the character is the piece itself, so it is large and outlined.
    return Text(shape.text, x, y, 34, colour=ink, is_outlined=True)


def _tint(hue: int | None, lightness: float) -> str:
    if hue is None:
        channels = (lightness, lightness, lightness)
    else:
        channels = colorsys.hls_to_rgb(hue / 360, lightness, 0.62)
    return "#" + "".join(f"{round(255 * c):02x}" for c in channels)


def as_scene(picture: Scene | str, before: Scene | str = "") -> Scene:
    """A text diagram becomes its lines. In a scene, what has moved since `before` is ringed."""
    if isinstance(picture, str):
        return _typed(picture)
    if isinstance(before, str):
        return picture
    unmoved = set(before.pieces)
    moved = (piece for piece in picture.pieces if piece not in unmoved)
    rings = (
        Placed(Shape("ring", s.outline or box(1, 1, 0.04), upside_down=s.upside_down), x, y)
        for s, x, y in moved
    )
    return picture._replace(pieces=(*picture.pieces, *rings))


def _typed(diagram: str) -> Scene:
    lines = diagram.split("\n")
    pieces = tuple(
        Placed(Shape("typed", text=line, middle=(0.1, 0.3)), 0, row * LINE_HEIGHT / UNIT)
        for row, line in enumerate(lines)
    )
    width = max(120, COLUMN_WIDTH * max(map(cell_len, lines)) + 8)
    return Scene(width / UNIT, (LINE_HEIGHT * len(lines) + 8) / UNIT, (), pieces)
