"""Results as files to look at."""

from html import escape
from pathlib import Path
from typing import Any

from saitan import files, wording
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.pictures import svg
from saitan.pictures.page import page
from saitan.results import Result, json_text

MAX_PANELS = 120
ANY_RESULT = (".html", ".svg", ".json")


def check_request(puzzle: Puzzle[Any], path: str | Path) -> str:
    """The file's ending, if this puzzle can be written that way."""
    return files.writable(path, (*ANY_RESULT, ".plan", ".txt", *puzzle.writers())).suffix.lower()


def save(result: Result, path: str | Path) -> None:
    ending, writers = check_request(result._subject, path), result._subject.writers()
    if ending in ANY_RESULT:
        files.write(path, {".html": page, ".svg": sheet, ".json": json_text}[ending](result))
    elif result.moves is None:
        raise InputError(f"{path}: there is no list of moves to write")
    elif ending in writers:
        files.write(path, writers[ending](result.moves))
    else:
        files.write(path, "".join(f"{move}\n" for move in result.moves))


def sheet(result: Result) -> str:
    puzzle, length = result._subject, len(result.moves or ())
    stride, before = -(-length // MAX_PANELS), puzzle.start
    shown: list[tuple[str, Any, Any]] = [("start", before, None)]
    for number, (spelling, _, position) in enumerate(wording.spelled(result), 1):
        if number % stride == 0 or number == length:
            shown.append((f"{number}. {spelling}", position, before))
        before = position
    sampled = f" One position in {stride} is shown." if stride > 1 else ""
    return svg.sheet(puzzle, f"{result.puzzle}. {wording.verdict(result)}{sampled}", shown)


def notebook_html(result: Result) -> str:
    """The replay page in a frame, so that neither its style nor its keys reach the notebook."""
    style = "width: 100%; height: 44rem; border: 0"
    return (
        f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page(result))}"></iframe>'
    )


def puzzle_html(puzzle: Puzzle[Any]) -> str:
    scene, (width, height, body) = puzzle.scene(puzzle.start), svg.panel(puzzle, puzzle.start)
    start = svg.document(width, height, svg.placed(scene.ground if scene else ()) + body)
    return (
        f"<p><b>{escape(puzzle.name)}</b> {escape(puzzle.title)}</p>"
        '<div style="display: flex; flex-wrap: wrap; gap: 2em; align-items: center">'
        f"{start}<pre>goal\n{escape(puzzle.goal_diagram())}</pre></div><p>{escape(puzzle.rules)}</p>"
    )
