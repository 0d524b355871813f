"""A sheet of a plan's positions, for print."""

from math import ceil

from rich.cells import cell_len

from saitan.models.drawing import svg
from saitan.output import words
from saitan.running.verdict import Verdict

MAX_PANELS = 120


def sheet(result: Verdict) -> str:
    puzzle, length = result._subject, len(result.moves or ())
    stride, before, start = ceil(length / MAX_PANELS), puzzle.start, puzzle.scene(puzzle.start)
    panels = [("start", svg.panel(start))]
    for number, (spelling, _, position) in enumerate(words.spelled(result), 1):
        if number % stride == 0 or number == length:
            drawn = svg.panel(puzzle.scene(position), puzzle.scene(before))
            panels.append((f"{number}. {spelling}", drawn))
        before = position
    sampled = f" One position in {stride} is shown." if stride > 1 else ""
    return _grid(f"{result.puzzle}. {words.verdict(result)}{sampled}", svg.ground(start), panels)


def _grid(heading: str, ground: str, panels: list[tuple[str, svg.Panel]]) -> str:
    width = max(panel.width for _, panel in panels) + 20
    height = max(panel.height for _, panel in panels) + 50
    across = max(1, min(len(panels), round(1.2 * (len(panels) * height / width) ** 0.5), 8))
    total = max(across * width, 7.0 * cell_len(heading)) + 20
    size = min(max(18, total / 45), 1.6 * total / cell_len(heading))
    body = [svg.text(heading, total / 2, 10 + size, size, 'font-weight="600"')]
    body.append(f'<defs><g id="ground">{ground}</g></defs>')
    for i, (caption, panel) in enumerate(panels):
        x, y = 20 + i % across * width, 50 + 2 * size + i // across * height
        fitted = min(max(15, width / 16), 1.6 * width / cell_len(caption))
        inside = (
            f'{svg.text(caption, panel.width / 2, -16, fitted)}<use href="#ground"/>{panel.body}'
        )
        body.append(f'<g transform="translate({x:.0f} {y:.0f})">{inside}</g>')
    return svg.on_paper(total, 20 + 2 * size + ceil(len(panels) / across) * height, "".join(body))
