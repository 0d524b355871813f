"""A sheet of a plan's positions, for print."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from rich.cells import cell_len

from saitan.models.drawing import svg
from saitan.models.puzzle import Puzzle
from saitan.output import words
from saitan.proving.result import Result

MAX_PANELS = 120
MAX_COLUMNS = 8
MARGIN = 20
CAPTION_ROOM = 50
CELLS_PER_EM = 1.6  # how many narrow characters fit in a width of one font size


def sheet(result: Result) -> str:
    heading = f"{result.puzzle}. {words.verdict(result)}"
    return of_moves(result._subject, result.moves or (), heading)


def of_moves(puzzle: Puzzle[Any], moves: Sequence[str], heading: str) -> str:
    """The start and the position after each move, or evenly spaced ones if the plan is long."""
    length = len(moves)
    stride = ceil(length / MAX_PANELS)
    start = puzzle.view.scene(puzzle.plain.start)
    panels = [("start", svg.panel(start))]
    before = puzzle.plain.start
    for number, (spelling, _, position) in enumerate(words.steps(puzzle, moves), 1):
        if number % stride == 0 or number == length:
            drawn = svg.panel(puzzle.view.scene(position), puzzle.view.scene(before))
            panels.append((f"{number}. {spelling}", drawn))
        before = position
    if stride > 1:
        heading += f" One position in {stride} is shown."
    return _grid(heading, svg.ground(start), panels)


def _grid(heading: str, ground: str, panels: list[tuple[str, svg.Panel]]) -> str:
    """Captioned panels in rows, under a heading. All share one drawing of the ground."""
    cell_width = max(panel.width for _, panel in panels) + MARGIN
    cell_height = max(panel.height for _, panel in panels) + CAPTION_ROOM
    columns = _columns(len(panels), cell_width, cell_height)
    least_for_heading = 7.0 * cell_len(heading)
    width = max(columns * cell_width, least_for_heading) + MARGIN
    heading_size = _font_size(heading, width, preferred=max(18, width / 45))
    heading_room = 2 * heading_size

    body = [
        svg.text(heading, width / 2, MARGIN / 2 + heading_size, heading_size, 'font-weight="600"'),
        f'<defs><g id="ground">{ground}</g></defs>',
    ]
    for i, (caption, panel) in enumerate(panels):
        row, column = divmod(i, columns)
        x = MARGIN + column * cell_width
        y = CAPTION_ROOM + heading_room + row * cell_height
        size = _font_size(caption, cell_width, preferred=max(15, cell_width / 16))
        label = svg.text(caption, panel.width / 2, -16, size)
        inside = f'{label}<use href="#ground"/>{panel.body}'
        body.append(f'<g transform="translate({x:.0f} {y:.0f})">{inside}</g>')
    rows = ceil(len(panels) / columns)
    return svg.on_paper(width, MARGIN + heading_room + rows * cell_height, "".join(body))


def _columns(panels: int, cell_width: float, cell_height: float) -> int:
    """Enough columns to make the sheet a little wider than it is tall."""
    for_a_square = (panels * cell_height / cell_width) ** 0.5
    return max(1, min(round(1.2 * for_a_square), panels, MAX_COLUMNS))


def _font_size(text: str, room: float, preferred: float) -> float:
    """The preferred size, or a smaller one at which the text fits."""
    return min(preferred, CELLS_PER_EM * room / cell_len(text))
