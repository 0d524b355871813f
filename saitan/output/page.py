"""The replay page: one HTML file that needs nothing else."""

import json
from collections.abc import Iterable
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from saitan.models.drawing import svg
from saitan.models.drawing.scene import Placed, Scene, Shape
from saitan.output import words
from saitan.running.verdict import Verdict

MAX_MOVES = 2000
HERE = Path(__file__).parent
BUTTONS = (
    ("first", "First position", "M5 4h3v16H5zM20 4v16L9 12z"),
    ("back", "Previous move", "M15 3l2 2-7 7 7 7-2 2-9-9z"),
    ("play", "Play", "M7 4v16l13-8z"),
    ("next", "Next move", "M9 3L7 5l7 7-7 7 2 2 9-9z"),
    ("last", "Last position", "M16 4h3v16h-3zM4 4v16l11-8z"),
)


def page(result: Verdict) -> str:
    puzzle = result._subject
    steps = list(islice(words.spelled(result), MAX_MOVES))
    scenes = [puzzle.scene(puzzle.start), *(puzzle.scene(position) for _, _, position in steps)]
    if drawn := [scene for scene in scenes if isinstance(scene, Scene)]:
        picture, data = _animated(drawn[0], drawn[1:])
    else:
        picture, data = '<pre id="diagram"></pre>', {"diagrams": scenes}
    moves = "".join(
        f"<li><button>{escape(spelling)}"
        + f" <small>{escape(name)}</small>" * (name != spelling)
        + "</button></li>"
        for spelling, name, _ in steps
    )
    cut = ""
    if (result.length or 0) > len(steps):
        cut = f"<p>The plan is too long to show whole: here are {len(steps):,} of its moves.</p>"
    buttons = "".join(
        f'<button id="{name}" aria-label="{label}" title="{label}">'
        f'<svg viewBox="0 0 24 24"><path d="{path}"/></svg></button>'
        for name, label, path in BUTTONS
    )
    facts = [(name, words.engine_line(engine)) for name, engine in result.engines.items()]
    facts += [("Frozen", words.frozen_line(result.frozen))] if result.frozen else []
    facts += [("Rules", result.rules), *(("Note", note) for note in result.notes)]
    terms = "".join(f"<dt>{escape(term)}</dt><dd>{escape(said)}</dd>" for term, said in facts)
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
<section><h2>The proof</h2><p>{escape(words.assurance(result))}</p><dl>{terms}</dl></section>
<footer>Made by Saitan. Keys: ← → step, space plays, Home and End jump.</footer>
<script id="data" type="application/json">{script_data}</script>
<script>{(HERE / "page.js").read_text("utf-8")}</script></body></html>
"""


def _animated(first: Scene, later: Iterable[Scene]) -> tuple[str, dict[str, Any]]:
    """Each piece is one element, and a frame lists the pieces that change: [piece, shape, x, y]."""
    shapes: dict[Shape, int] = {}

    def entry(piece: int, at: Placed) -> list[float]:
        number = shapes.setdefault(at.shape, len(shapes))
        return [piece, number, round(svg.UNIT * at.x, 1), round(svg.UNIT * at.y, 1)]

    where = {at: piece for piece, at in enumerate(first.pieces)}
    frames = [[entry(piece, at) for at, piece in where.items()]]
    for scene in later:
        gone = sorted(where.keys() - scene.pieces, key=where.__getitem__)
        frames.append([])
        for at in [at for at in scene.pieces if at not in where]:
            # A piece that promotes has a new shape, and is then the only one that has gone.
            gone.remove(was := next((old for old in gone if old.shape == at.shape), gone[0]))
            where[at] = where.pop(was)
            frames[-1].append(entry(where[at], at))
    defs = "".join(f'<g id="s{number}">{svg.shape(shape)}</g>' for shape, number in shapes.items())
    body = (
        f'<defs>{defs}</defs>{svg.placed(first.ground)}<g id="pieces">{"<use/>" * len(where)}</g>'
    )
    size = svg.UNIT * first.width, svg.UNIT * first.height
    return svg.document(*size, body, 'id="board" role="img" aria-label="The position"'), {
        "frames": frames
    }
