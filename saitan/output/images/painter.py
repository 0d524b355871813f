"""Paint scenes and texts on an image."""

from collections.abc import Iterable
from math import ceil, floor

from PIL import Image, ImageDraw

from saitan.models.drawing.look import INKS, PAPER, UNIT, Polygon, Text, parts
from saitan.models.drawing.scene import Placed, Shape
from saitan.output.images.fonts import Fonts

SUPERSAMPLING = 3  # polygons are drawn this many times larger, then shrunk to smooth their edges
Sprite = tuple[Image.Image, int, int]
"""A part of a shape, and where its top left corner is."""


class Painter:
    """Sizes and places are in the pixels of `look`, which become `zoom` pixels each."""

    def __init__(self, zoom: float, fonts: Fonts) -> None:
        self.zoom = zoom
        self.fonts = fonts
        self.sprites: dict[Shape, list[Sprite]] = {}

    def paper(self, width: float, height: float) -> Image.Image:
        return Image.new("RGB", (ceil(self.zoom * width), ceil(self.zoom * height)), PAPER)

    def place(self, image: Image.Image, items: Iterable[Placed], left: float, top: float) -> None:
        """`left` and `top` are in the image's own pixels."""
        for shape, x, y in items:
            if shape not in self.sprites:
                self.sprites[shape] = list(map(self._sprite, parts(shape)))
            corner = round(left + self.zoom * UNIT * x), round(top + self.zoom * UNIT * y)
            for sprite, right, down in self.sprites[shape]:
                image.paste(sprite, (corner[0] + right, corner[1] + down), sprite)

    def write(self, image: Image.Image, text: Text) -> None:
        sprite, x, y = self._sprite(text)
        image.paste(sprite, (x, y), sprite)

    def _sprite(self, part: Polygon | Text) -> Sprite:
        return self._text_sprite(part) if isinstance(part, Text) else self._polygon_sprite(part)

    def _polygon_sprite(self, polygon: Polygon) -> Sprite:
        xs, ys = ([self.zoom * c for c in axis] for axis in zip(*polygon.points, strict=True))
        rim = ceil(self.zoom * polygon.width)
        left, top = floor(min(xs)) - rim, floor(min(ys)) - rim
        size = (
            SUPERSAMPLING * (ceil(max(xs)) + rim - left),
            SUPERSAMPLING * (ceil(max(ys)) + rim - top),
        )
        points = [
            (SUPERSAMPLING * (x - left), SUPERSAMPLING * (y - top))
            for x, y in zip(xs, ys, strict=True)
        ]
        sprite = Image.new("RGBA", size)
        pen = ImageDraw.Draw(sprite)
        if polygon.fill:
            pen.polygon(points, polygon.fill)
        width = max(1, round(SUPERSAMPLING * self.zoom * polygon.width))
        pen.line([*points, *points[:2]], polygon.stroke, width, joint="curve")
        return sprite.reduce(SUPERSAMPLING), left, top

    def _text_sprite(self, text: Text) -> Sprite:
        # Variation selectors are left out.
        words = "".join(c for c in text.legible if not "\ufe00" <= c <= "\ufe0f")
        font = self.fonts.having(words, text.face, self.zoom * text.size)
        outline = round(self.zoom * 0.7) if text.is_outlined else 0
        anchor = "ls" if text.face == "mono" else "ms"
        box = font.getbbox(words, stroke_width=outline, anchor=anchor)
        left, top, right, bottom = map(round, box)
        colour = text.colour or INKS["dark"]
        sprite = Image.new("RGBA", (right - left + 1, bottom - top + 1), f"{colour}00")
        alpha = f"{round(255 * text.opacity):02x}"
        ImageDraw.Draw(sprite).text(
            (-left, -top),
            words,
            colour + alpha,
            font,
            anchor,
            stroke_width=outline,
            stroke_fill=INKS["dark"],
        )
        x, y, baseline = self.zoom * text.x, self.zoom * text.y, self.zoom * 0.36 * text.size
        if text.upside_down:
            return sprite.rotate(180), round(x - right), round(y - baseline - bottom)
        return sprite, round(x + left), round(y + baseline + top)
