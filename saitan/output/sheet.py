"""A sheet of a plan's positions, as wide as a column of text."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text as Paragraph

from saitan.models.drawing import svg
from saitan.models.drawing.look import UNIT, Text, as_scene
from saitan.models.drawing.scene import Placed, Scene
from saitan.models.puzzle import Puzzle
from saitan.output import words
from saitan.proving.result import Result

WIDTH = 720
MAX_PANELS = 120
MAX_COLUMNS = 6
MIN_SCALE = 0.55  # to which panels shrink, so that one more fits in a row
MARGIN = 14
HEADING_SIZE = CAPTION_SIZE = 14
LINE_HEIGHT = 22
CELLS_PER_EM = 1.5  # how many narrow characters fit in a width of one font size


class Shown(NamedTuple):
    """A position of a plan."""

    caption: str
    before: Any
    position: Any


class Sheet(NamedTuple):
    height: float
    texts: list[Text]
    scale: float
    panels: list[tuple[float, float, Scene]]
    """The x and y of each panel's top left corner, and its scene."""


def shown_positions(puzzle: Puzzle[Any], moves: Sequence[str], most: int) -> list[Shown]:
    """The start and the position after each move, or evenly spaced ones if the plan is long."""
    stride = ceil(len(moves) / most)
    before = puzzle.plain.start
    shown = [Shown("start", before, before)]
    for number, (spelling, _, position) in enumerate(words.steps(puzzle, moves), 1):
        if number % stride == 0 or number == len(moves):
            shown.append(Shown(f"{number}. {spelling}", before, position))
        before = position
    return shown


def of_result(result: Result) -> Sheet:
    heading = f"{result._subject.public_name}. {words.verdict(result)}"
    return of_moves(result._subject, result.moves or (), heading)


def of_moves(puzzle: Puzzle[Any], moves: Sequence[str], heading: str) -> Sheet:
    shown = shown_positions(puzzle, moves, MAX_PANELS)
    if len(moves) > MAX_PANELS:
        heading += f" One position in {ceil(len(moves) / MAX_PANELS)} is shown."
    pictures = puzzle.view.side_by_side([p for each in shown for p in (each.position, each.before)])
    scenes = list(map(as_scene, pictures[::2], pictures[1::2]))

    room = WIDTH - MARGIN
    width = UNIT * max(scene.width for scene in scenes)
    columns = max(1, min(int(room // (MIN_SCALE * width + MARGIN)), MAX_COLUMNS, len(scenes)))
    cell_width = room / columns
    scale = min(1, (cell_width - MARGIN) / width)
    cell_height = scale * UNIT * max(scene.height for scene in scenes) + LINE_HEIGHT + MARGIN

    lines = Paragraph(heading).wrap(Console(), int(CELLS_PER_EM * room / HEADING_SIZE))
    texts = [
        Text(line.plain, WIDTH / 2, LINE_HEIGHT * number, HEADING_SIZE, "bold")
        for number, line in enumerate(lines, 1)
    ]
    top = LINE_HEIGHT * (len(lines) + 1)
    panels = []
    for i, ((caption, _, _), scene) in enumerate(zip(shown, scenes, strict=True)):
        row, column = divmod(i, columns)
        middle, y = MARGIN / 2 + (column + 0.5) * cell_width, top + row * cell_height
        texts.append(caption_at(caption, middle, y + LINE_HEIGHT / 2, cell_width))
        panels.append((middle - scale * width / 2, y + LINE_HEIGHT, scene))
    return Sheet(top + ceil(len(scenes) / columns) * cell_height, texts, scale, panels)


def caption_at(caption: str, x: float, y: float, room: float) -> Text:
    return Text(caption, x, y, min(CAPTION_SIZE, CELLS_PER_EM * room / cell_len(caption)))


def as_svg(sheet: Sheet) -> str:
    """Panels with the same ground share one drawing of it."""
    grounds: dict[tuple[Placed, ...], int] = {}
    body = list(map(svg.text, sheet.texts))
    for x, y, scene in sheet.panels:
        ground = f'<use href="#ground{grounds.setdefault(scene.ground, len(grounds))}"/>'
        place = f"translate({x:.0f} {y:.0f}) scale({sheet.scale:.3f})"
        body.append(f'<g transform="{place}">{ground}{svg.placed(scene.pieces)}</g>')
    defined = (f'<g id="ground{n}">{svg.placed(ground)}</g>' for ground, n in grounds.items())
    body.insert(0, f"<defs>{''.join(defined)}</defs>")
    return svg.on_paper(WIDTH, sheet.height, "".join(body))
