"""Scenes as SVG. Users' text is always escaped."""

from collections.abc import Sequence
from html import escape

from saitan.models.drawing.look import INKS, PAPER, UNIT, Polygon, Text, parts
from saitan.models.drawing.scene import Placed, Scene, Shape

SERIF = "'Hiragino Mincho ProN','Yu Mincho','Noto Serif CJK JP',serif"
SANS = "system-ui,'Hiragino Sans','Yu Gothic','Noto Sans CJK JP',sans-serif"
FACES = {
    "sans": 'text-anchor="middle"',
    "bold": 'text-anchor="middle" font-weight="600"',
    "serif": f'text-anchor="middle" font-weight="600" font-family="{SERIF}"',
    "mono": 'font-family="monospace" xml:space="preserve"',
}


def text(line: Text) -> str:
    x, y = line.x, line.y
    place = f'x="{x:.1f}" y="{y + 0.36 * line.size:.1f}" font-size="{line.size:.1f}"'
    style = f'{FACES[line.face]} fill="{line.colour or "currentColor"}"'
    if line.opacity < 1:
        style += f' opacity="{line.opacity}"'
    if line.is_outlined:
        style += f' stroke="{INKS["dark"]}" stroke-width=".7"'
    if line.upside_down:
        style += f' transform="rotate(180 {x:.1f} {y:.1f})"'
    return f"<text {place} {style}>{escape(line.legible)}</text>"


def _polygon(polygon: Polygon) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in polygon.points)
    style = f'fill="{polygon.fill or "none"}" stroke="{polygon.stroke}" stroke-linejoin="round"'
    return f'<polygon points="{points}" {style} stroke-width="{polygon.width}"/>'


def shape(drawn: Shape) -> str:
    return "".join(text(p) if isinstance(p, Text) else _polygon(p) for p in parts(drawn))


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


def of_scene(scene: Scene) -> str:
    return document(UNIT * scene.width, UNIT * scene.height, placed(scene.ground + scene.pieces))


def on_paper(width: float, height: float, body: str) -> str:
    """A standalone SVG file. It sets its own background and text colours."""
    paper = f'<rect width="100%" height="100%" fill="{PAPER}"/>'
    return document(width, height, paper + body, f'color="{INKS["dark"]}"') + "\n"
