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
    "target": ("#f0a78c", "#8a6a35"),
    "pale": ("#fdf0cf", "#6e5023"),
}
RING = 'fill="none" stroke="#d1342a" stroke-width="3" stroke-linejoin="round"'
SERIF = "'Hiragino Mincho ProN','Yu Mincho','Noto Serif CJK JP',serif"
SANS = "system-ui,'Hiragino Sans','Yu Gothic','Noto Sans CJK JP',sans-serif"


class Panel(NamedTuple):
    width: float
    height: float
    body: str


def text(words: str, x: float, y: float, size: float, more: str = "") -> str:
    """A line of text centred on a point."""
    place = f'x="{x:.1f}" y="{y + 0.36 * size:.1f}" font-size="{size:.1f}"'
    return f'<text {place} text-anchor="middle" {more}>{escape(words)}</text>'


def shape(drawn: Shape) -> str:
    x, y = (UNIT * n for n in drawn.middle)
    if drawn.paint == "label":
        size = min(12, 240 / max(cell_len(drawn.text), 1))
        return text(drawn.text, x, y, size, 'fill="currentColor" opacity=".75"')
    fill, stroke = PAINTS.get(drawn.paint) or (_tint(drawn.hue, 0.7), _tint(drawn.hue, 0.32))
    points = _points(drawn.outline)
    style = f'fill="{fill}" stroke="{stroke}" stroke-linejoin="round"'
    parts = f'<polygon points="{points}" {style}/>' if points else ""
    if drawn.text:
        ink = f'fill="{INKS[drawn.ink]}"'
        if drawn.serif:
            parts += text(drawn.text, x, y, 22, f'{ink} font-weight="600" font-family="{SERIF}"')
        elif points:
            parts += text(drawn.text, x, y, min(18, 1.3 * y), f'{ink} font-weight="600"')
        else:
            parts += text(drawn.text, x, y, 34, f'{ink} stroke="{INKS["dark"]}" stroke-width=".7"')
    turn = f' transform="rotate(180 {UNIT / 2:g} {UNIT / 2:g})"' if drawn.upside_down else ""
    return f"<g{turn}>{parts}</g>"


def _points(outline: Sequence[Point], x: float = 0, y: float = 0) -> str:
    return " ".join(f"{UNIT * (x + px):.1f},{UNIT * (y + py):.1f}" for px, py in outline)


def _tint(hue: int | None, lightness: float) -> str:
    channels = colorsys.hls_to_rgb((hue or 0) / 360, lightness, 0 if hue is None else 0.62)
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
    paper = '<rect width="100%" height="100%" fill="#fffdf7"/>'
    return document(width, height, paper + body, f'color="{INKS["dark"]}"') + "\n"


def ground(scene: Scene | str) -> str:
    return placed(scene.ground) if isinstance(scene, Scene) else ""


def panel(scene: Scene | str, before: Scene | str = "") -> Panel:
    """A scene without its ground, or a text diagram. What has moved since `before` is ringed."""
    if isinstance(scene, str):
        lines = ["".join(filter(str.isprintable, s)) for s in scene.split("\n")]
        style = 'font-family="monospace" font-size="14" fill="currentColor" xml:space="preserve"'
        rows = (
            f'<text x="4" y="{18 * i}" {style}>{escape(s)}</text>' for i, s in enumerate(lines, 1)
        )
        return Panel(
            max(120, 8.6 * max(map(cell_len, lines)) + 8), 18 * len(lines) + 8, "".join(rows)
        )
    rings = (
        f'<polygon points="{_points(drawn.outline or box(1, 1, 0.04), x, y)}" {RING}/>'
        for drawn, x, y in scene.pieces
        if isinstance(before, Scene) and (drawn, x, y) not in before.pieces
    )
    return Panel(UNIT * scene.width, UNIT * scene.height, placed(scene.pieces) + "".join(rings))
