"""Scenes as SVG. Users' text is always escaped."""

import colorsys
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from saitan.models.drawing.scene import Placed, Point, Scene, Shape, box

UNIT = 40
INKS = {"dark": "#23190d", "red": "#b3261e", "light": "#fffdf7"}
PAINTS = {  # fill, stroke
    "board": ("#ebc987", "#8a6a35"),
    "dark": ("#b98b4e", "#8a6a35"),
    "wall": ("#4a4238", "#4a4238"),
    "brick": ("#a8604a", "#6f3d2f"),
    "floor": ("#f3ead6", "#e2d6bb"),
    "target": ("#f0a78c", "#8a6a35"),
    "pale": ("#fdf0cf", "#6e5023"),
}
RING = 'fill="none" stroke="#d1342a" stroke-width="3" stroke-linejoin="round"'
SERIF = "'Hiragino Mincho ProN','Yu Mincho','Noto Serif CJK JP',serif"
SANS = "system-ui,'Hiragino Sans','Yu Gothic','Noto Sans CJK JP',sans-serif"
LINE_HEIGHT = 18  # of a text diagram
COLUMN_WIDTH = 8.6


class Panel(NamedTuple):
    """A part of an SVG document, with its size."""

    width: float
    height: float
    body: str


def text(words: str, x: float, y: float, size: float, more: str = "") -> str:
    """A line of text centred on a point."""
    place = f'x="{x:.1f}" y="{y + 0.36 * size:.1f}" font-size="{size:.1f}"'
    return f'<text {place} text-anchor="middle" {more}>{escape(words)}</text>'


def shape(drawn: Shape) -> str:
    if drawn.paint == "label":
        x, y = _middle(drawn)
        size = min(12, 240 / max(cell_len(drawn.text), 1))
        return text(drawn.text, x, y, size, 'fill="currentColor" opacity=".75"')
    turn = f' transform="rotate(180 {UNIT / 2:g} {UNIT / 2:g})"' if drawn.upside_down else ""
    details = "".join(map(shape, drawn.details))
    return f"<g{turn}>{_polygon(drawn)}{details}{_lettering(drawn)}</g>"


def _middle(drawn: Shape) -> Point:
    x, y = drawn.middle
    return UNIT * x, UNIT * y


def _polygon(drawn: Shape) -> str:
    if not drawn.outline:
        return ""
    if drawn.paint in PAINTS:
        fill, stroke = PAINTS[drawn.paint]
    else:
        fill, stroke = _tint(drawn.hue, 0.7), _tint(drawn.hue, 0.32)
    style = f'fill="{fill}" stroke="{stroke}" stroke-linejoin="round"'
    return f'<polygon points="{_points(drawn.outline)}" {style}/>'


def _lettering(drawn: Shape) -> str:
    if not drawn.text:
        return ""
    x, y = _middle(drawn)
    ink = f'fill="{INKS[drawn.ink]}"'
    if drawn.serif:
        return text(drawn.text, x, y, 22, f'{ink} font-weight="600" font-family="{SERIF}"')
    if drawn.outline:
        return text(drawn.text, x, y, min(18, 1.3 * y), f'{ink} font-weight="600"')
    # With no polygon the character is the piece itself, so it is large and outlined.
    return text(drawn.text, x, y, 34, f'{ink} stroke="{INKS["dark"]}" stroke-width=".7"')


def _points(outline: Sequence[Point], x: float = 0, y: float = 0) -> str:
    return " ".join(f"{UNIT * (x + px):.1f},{UNIT * (y + py):.1f}" for px, py in outline)


def _tint(hue: int | None, lightness: float) -> str:
    if hue is None:
        channels = (lightness, lightness, lightness)
    else:
        channels = colorsys.hls_to_rgb(hue / 360, lightness, 0.62)
    return "#" + "".join(f"{round(255 * c):02x}" for c in channels)


def placed(items: Sequence[Placed]) -> str:
    return "".join(
        f'<g transform="translate({UNIT * x:.1f} {UNIT * y:.1f})">{shape(drawn)}</g>'
        for drawn, x, y in items
    )


def document(width: float, height: float, body: str, more: str = "") -> str:
    size = f'viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" height="{height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{SANS}" {more}>{body}</svg>'
    )


def on_paper(width: float, height: float, body: str) -> str:
    """A document for a file of its own, which has no page to give it colours."""
    paper = '<rect width="100%" height="100%" fill="#fffdf7"/>'
    return document(width, height, paper + body, f'color="{INKS["dark"]}"') + "\n"


def ground(scene: Scene | str) -> str:
    return placed(scene.ground) if isinstance(scene, Scene) else ""


def panel(scene: Scene | str, before: Scene | str = "") -> Panel:
    """A scene without its ground, or a text diagram. What has moved since `before` is ringed."""
    if isinstance(scene, str):
        return _text_panel(scene)
    body = placed(scene.pieces)
    if isinstance(before, Scene):
        body += "".join(_ring(piece) for piece in scene.pieces if piece not in before.pieces)
    return Panel(UNIT * scene.width, UNIT * scene.height, body)


def _ring(piece: Placed) -> str:
    outline = piece.shape.outline or box(1, 1, 0.04)
    return f'<polygon points="{_points(outline, piece.x, piece.y)}" {RING}/>'


def _text_panel(diagram: str) -> Panel:
    lines = ["".join(filter(str.isprintable, line)) for line in diagram.split("\n")]
    style = 'font-family="monospace" font-size="14" fill="currentColor" xml:space="preserve"'
    body = "".join(
        f'<text x="4" y="{LINE_HEIGHT * number}" {style}>{escape(line)}</text>'
        for number, line in enumerate(lines, 1)
    )
    width = COLUMN_WIDTH * max(map(cell_len, lines)) + 8
    return Panel(max(120, width), LINE_HEIGHT * len(lines) + 8, body)
