"""The replay page: one HTML file that needs nothing else."""

import json
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from saitan.models.drawing import svg
from saitan.models.drawing.scene import Placed, Scene, Shape
from saitan.models.puzzle import in_the_authors_words
from saitan.output import words
from saitan.proving.result import Result

MAX_MOVES = 2000
HERE = Path(__file__).parent
BUTTONS = (
    ("first", "First position", "M5 4h3v16H5zM20 4v16L9 12z"),
    ("back", "Previous move", "M15 3l2 2-7 7 7 7-2 2-9-9z"),
    ("play", "Play", "M7 4v16l13-8z"),
    ("next", "Next move", "M9 3L7 5l7 7-7 7 2 2 9-9z"),
    ("last", "Last position", "M16 4h3v16h-3zM4 4v16l11-8z"),
)


def page(result: Result) -> str:
    """The whole page. Every text that a user wrote is escaped."""
    puzzle = result._subject
    steps = list(islice(words.steps(puzzle, result.moves or ()), MAX_MOVES))
    positions = [puzzle.plain.start, *(step.position for step in steps)]
    picture, data = _picture([puzzle.view.scene(position) for position in positions])
    moves = "".join(map(_move_item, steps))
    cut = ""
    if (result.length or 0) > len(steps):
        cut = f"<p>The plan is too long to show whole: here are {len(steps):,} of its moves.</p>"
    buttons = "".join(_button(*button) for button in BUTTONS)
    terms = _proof_terms(result)
    # With no "<" in it, the data cannot end its script element.
    script_data = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{escape(result.puzzle)}</title>
<style>{(HERE / "page.css").read_text("utf-8")}</style></head>
<body><header><h1>{escape(result.puzzle)}</h1><p>{escape(puzzle.title)}</p>
<p class="verdict {result.status}">{escape(words.verdict(result))}</p></header>
<main><section id="stage">{picture}
<div id="controls">{buttons}<output id="counter" aria-live="polite"></output></div>
<input id="scrub" type="range" min="0" max="{len(steps)}" value="0" aria-label="Move">
</section><section><ol id="moves" lang="ja">{moves}</ol>{cut}</section></main>
{_in_one_line(result)}
<section><h2>The proof</h2><p>{escape(words.assurance(result))}</p><dl>{terms}</dl></section>
<footer>Made by Saitan. Keys: ← → step, space plays, Home and End jump.</footer>
<script id="data" type="application/json">{script_data}</script>
<script>{(HERE / "page.js").read_text("utf-8")}</script></body></html>
"""


def _move_item(step: words.Step) -> str:
    label = escape(step.spelling)
    if step.aside:
        label += f" <small>{escape(step.aside)}</small>"
    return f"<li><button>{label}</button></li>"


def _in_one_line(result: Result) -> str:
    """The solution as a string to copy, in a family that has such strings."""
    line = result._subject.notation.in_one_line(result.moves or ())
    if not line:
        return ""
    return f'<section><h2>The solution</h2><p id="line">{escape(line)}</p></section>'


def _button(name: str, label: str, icon: str) -> str:
    return (
        f'<button id="{name}" aria-label="{label}" title="{label}">'
        f'<svg viewBox="0 0 24 24"><path d="{icon}"/></svg></button>'
    )


def _proof_terms(result: Result) -> str:
    """The items of the list that says what each engine found, and under which rules."""
    facts = []
    for name, line in words.engine_lines(result):
        rungs = [" ".join(rung) for rung in words.ladder(result.engines[name])]
        facts.append((name, "; ".join([line, *rungs])))
    if result.frozen:
        facts.append(("Frozen", words.frozen_line(result.frozen)))
    facts.append(("Rules", result.rules))
    if result.about:
        facts.append(("About", in_the_authors_words(result.about)))
    facts += [("Note", note) for note in result.notes]
    return "".join(f"<dt>{escape(term)}</dt><dd>{escape(said)}</dd>" for term, said in facts)


def _picture(scenes: list[Scene | str]) -> tuple[str, dict[str, Any]]:
    """The element that shows a position, and the data from which page.js fills it."""
    drawn = [scene for scene in scenes if isinstance(scene, Scene)]
    if not drawn:
        return '<pre id="diagram"></pre>', {"diagrams": scenes}
    first = drawn[0]
    animation = _Animation(first)
    for scene in drawn[1:]:
        animation.move_to(scene)
    defs = "".join(
        f'<g id="s{number}">{svg.shape(shape)}</g>' for shape, number in animation.shapes.items()
    )
    pieces = "<use/>" * len(animation.piece_at)
    body = f'<defs>{defs}</defs>{svg.placed(first.ground)}<g id="pieces">{pieces}</g>'
    attributes = 'id="board" role="img" aria-label="The position"'
    board = svg.document(svg.UNIT * first.width, svg.UNIT * first.height, body, attributes)
    return board, {"frames": animation.frames}


class _Animation:
    """Each piece is one element, and a frame lists the pieces that change: [piece, shape, x, y]."""

    def __init__(self, first: Scene) -> None:
        self.shapes: dict[Shape, int] = {}
        self.piece_at = {placed: piece for piece, placed in enumerate(first.pieces)}
        self.frames = [[self._entry(placed) for placed in self.piece_at]]

    def move_to(self, scene: Scene) -> None:
        """Add a frame. Match each piece at a new place with a like piece that left its place."""
        gone = sorted(self.piece_at.keys() - scene.pieces, key=lambda old: self.piece_at[old])
        appeared = [placed for placed in scene.pieces if placed not in self.piece_at]
        frame = []
        for placed in appeared:
            alike = [old for old in gone if old.shape == placed.shape]
            # A piece that promotes has a new shape, and is then the only one that has gone.
            was = alike[0] if alike else gone[0]
            gone.remove(was)
            self.piece_at[placed] = self.piece_at.pop(was)
            frame.append(self._entry(placed))
        self.frames.append(frame)

    def _entry(self, placed: Placed) -> list[float]:
        shape = self.shapes.setdefault(placed.shape, len(self.shapes))
        x = round(svg.UNIT * placed.x, 1)
        y = round(svg.UNIT * placed.y, 1)
        return [self.piece_at[placed], shape, x, y]
