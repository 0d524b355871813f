"""The page as one HTML file that needs nothing else. Every text that a user wrote is escaped."""

import json
from contextlib import suppress
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from saitan.models.drawing import look, svg
from saitan.models.drawing.scene import Scene
from saitan.models.families.playing import Playing, marks_in
from saitan.models.puzzle import in_the_authors_words
from saitan.output import words
from saitan.output.page.game import Game, game_of
from saitan.output.page.hints import SEARCHED_BY_THE_PAGE, hints
from saitan.output.page.phrases import PHRASES, verdict_in_japanese
from saitan.output.page.pictures import Pictures
from saitan.output.page.users_drawing import DrawnByFacts, GraphPlaying
from saitan.processes.limits import Limits
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving.result import Result

MAX_MOVES = 2000
SECONDS = 30  # for preparing the game and its hints; a first run also compiles kernels in them
# Rings mark where the goal differs from the start, unless they multiply its shapes by this much.
MAX_GROWTH_BY_RINGS = 1.3
HERE = Path(__file__).parent
SCRIPTS = ("task.js", "hints.js", "board.js", "replay.js", "player.js", "page.js")
ICONS = {
    "first": "M5 4h3v16H5zM20 4v16L9 12z",
    "back": "M15 3l2 2-7 7 7 7-2 2-9-9z",
    "play": "M7 4v16l13-8z",
    "next": "M9 3L7 5l7 7-7 7 2 2 9-9z",
    "last": "M16 4h3v16h-3zM4 4v16l11-8z",
}


def page(result: Result, searches: bool = True) -> str:
    """The page's HTML. Without `searches` it is quick, but has fewer hints in a large puzzle."""
    puzzle = result._subject
    steps = list(islice(words.steps(puzzle, result.moves or ()), MAX_MOVES))
    positions = [puzzle.plain.start, *(step.position for step in steps)]
    game = _game(result, positions, searches)
    pictures, playing = (game.pictures, game.playing) if game else (Pictures(), None)
    frames = [pictures.numbered(marks_in(puzzle.view.scene(position))) for position in positions]
    data = {
        "phrases": PHRASES,
        "frames": frames,
        "game": game and game.data,
        "marks": pictures.data,
        # As text, since a tower's optimum may have more digits than a script's numbers hold.
        "toBeat": None if result.cost is None else str(result.cost),
        "isProved": result.status == "optimal",
        "hasCosts": puzzle.has_costs,
        "mostSearched": SEARCHED_BY_THE_PAGE,
    }
    # With no "<" in it, the data cannot end its script element.
    script_data = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = "".join((HERE / name).read_text("utf-8") for name in SCRIPTS)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{escape(puzzle.public_name)}</title>
<style>{(HERE / "page.css").read_text("utf-8")}</style></head>
<body>{_header(result, playing)}
<main>{_stage(pictures, len(steps))}
<section id="aim">{_goal(result, steps, playing)}</section>
<section id="side">{_choices() if game else ""}{_solution(result, steps)}</section></main>
{_proof(result)}
<footer>{_say("keys")}</footer>
<script id="data" type="application/json">{script_data}</script>
<script>"use strict";\n{script}</script></body></html>
"""


def _game(result: Result, positions: list[Any], searches: bool) -> Game | None:
    game = None
    with Supervisor(Limits(SECONDS, None)) as supervisor, suppress(LimitReachedError):
        game = supervisor.do("compiling", partial(game_of, result._subject, positions))
        if game and not isinstance(game.playing, GraphPlaying):  # the page searches all of a graph
            game.data.update(hints(result, game.playing.puzzle, supervisor, searches))
    return game


def _both(english: str, japanese: str) -> str:
    """A text in both languages. The style sheet shows only the reader's."""
    return f'<span class="en">{escape(english)}</span><span class="ja">{escape(japanese)}</span>'


def _say(phrase: str, *filling: str) -> str:
    return _both(*(text.format(*filling) for text in PHRASES[phrase]))


def _button(name: str) -> str:
    return f'<button id="{name}">{_say(name)}</button>'


def _header(result: Result, playing: Playing | None) -> str:
    puzzle = result._subject
    name = f'<p class="name">{escape(puzzle.public_name)}</p>' if puzzle.title else ""
    in_japanese = playing.rules_in_japanese() if playing else None
    rules = ""
    if puzzle.plain.is_described_in_full or not puzzle.about:
        rules = f"<p>{_both(puzzle.rules, in_japanese or puzzle.rules)}</p>"
    if puzzle.about:
        rules += f'<p class="about"><small>{_say("about")}</small> {escape(puzzle.about)}</p>'
    to_beat = ""
    if result.cost is not None:
        caption = _say("cost to beat" if puzzle.has_costs else "to beat")
        to_beat = f'<p id="to-beat">{caption}<b>{result.cost}</b></p>'
    verdict = _both(words.verdict(result), verdict_in_japanese(result))
    heading = escape(puzzle.title or puzzle.public_name)
    return f"""<header><div>{name}<h1>{heading}</h1></div>{to_beat}
<div id="rules">{rules}<p class="verdict {result.status}">{verdict}</p></div></header>"""


def _stage(pictures: Pictures, length: int) -> str:
    controls = "".join(
        f'<button id="{name}" data-label="{name}">'
        f'<svg viewBox="0 0 24 24"><path d="{icon}"/></svg></button>'
        for name, icon in ICONS.items()
    )
    return f"""<section id="stage"><h2 id="caption"></h2>
{pictures.board()}<pre id="diagram" hidden></pre>
<div class="playing"><p id="status" role="status"></p>
<div id="tools">{_button("undo")}{_button("restart")}{_button("hint")}</div></div>
<div class="replaying"><div id="controls">{controls}
<output id="counter" aria-live="polite"></output></div>
<input id="scrub" type="range" min="0" max="{length}" value="0" data-label="move"></div>
</section>"""


def _goal(result: Result, steps: list[words.Step], playing: Playing | None) -> str:
    puzzle = result._subject
    view = puzzle.view
    if not view.is_users:
        goal = view.goal_scene()
        ringed = look.as_scene(goal, view.scene(puzzle.plain.start))
        if isinstance(goal, Scene) and len(ringed.pieces) < MAX_GROWTH_BY_RINGS * len(goal.pieces):
            goal = ringed
        return _figure("goal", goal)
    figures = ""
    if playing and not isinstance(playing, DrawnByFacts | GraphPlaying):  # it is played as lines
        figures = _figure("start", view.scene(puzzle.plain.start))
    if steps and len(steps) == result.length:
        return figures + _figure("a goal", view.scene(steps[-1].position))
    return figures + _figure("goal", view.goal_scene())


def _figure(caption: str, scene: Scene | str) -> str:
    if isinstance(scene, str):
        return f"<h2>{_say(caption)}</h2><pre>{escape(scene)}</pre>"
    return f"<h2>{_say(caption)}</h2>{svg.of_scene(scene)}"


def _choices() -> str:
    return f"""<div class="playing"><h2>{_say("legal")}</h2><div id="legal"></div>
<h2>{_say("yours")}{_button("copy")}</h2><p id="yours"></p></div>"""


def _solution(result: Result, steps: list[words.Step]) -> str:
    if not steps:
        return '<ol id="moves" hidden></ol>'
    cut = f"<p>{_say('cut', f'{len(steps):,}')}</p>" if len(steps) != result.length else ""
    line = result._subject.notation.in_one_line(result.moves or ())
    in_one_line = f'<p id="line">{escape(line)}</p>' if line else ""
    return f"""<div class="replaying"><h2>{_say("solution")}</h2>
<ol id="moves">{"".join(map(_move_item, steps))}</ol>{cut}{in_one_line}</div>
<button id="reveal"><span class="playing">{_say("reveal")}</span
><span class="replaying">{_say("hide")}</span></button>"""


def _move_item(step: words.Step) -> str:
    aside = f" <small>{escape(step.aside)}</small>" if step.aside else ""
    return f"<li><button>{escape(step.spelling)}{aside}</button></li>"


def _proof(result: Result) -> str:
    """What each engine found, and under which rules."""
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
    terms = "".join(f"<dt>{escape(term)}</dt><dd>{escape(said)}</dd>" for term, said in facts)
    return f"""<details id="proof"><summary>{_say("proof")}</summary>
<p lang="en">{escape(words.assurance(result))}</p><dl lang="en">{terms}</dl></details>"""
