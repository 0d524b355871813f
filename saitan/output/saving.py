"""Save a Result as a page, a picture, JSON or a list of moves."""

from html import escape
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.output.data import json_text
from saitan.output.page import page
from saitan.output.sheet import sheet
from saitan.proving.result import Result

ANY_RESULT = {".html": page, ".svg": sheet, ".json": json_text}
"""The formats that work without a list of moves. A family's own formats all need one."""


def check_request(puzzle: Puzzle[Any], path: str | Path) -> str:
    """The file's ending, if this puzzle can be written that way."""
    ending = files.writable(path, (*ANY_RESULT, *puzzle.notation.writers())).suffix.lower()
    files.distinct([path], puzzle.files)
    return ending


def save(result: Result, path: str | Path) -> None:
    if result._puzzle is None and Path(path).suffix.lower() == ".json":
        files.distinct([path], [result.puzzle])
        files.write(path, json_text(result))
        return
    puzzle = result._subject
    ending = check_request(puzzle, path)
    if ending in ANY_RESULT:
        files.write(path, ANY_RESULT[ending](result))
        return
    with at(path):
        if result.moves is None:
            raise InputError("there is no list of moves to write")
        content = puzzle.notation.writers()[ending](result.moves, puzzle.title)
    files.write(path, content)


def notebook_html(result: Result) -> str:
    """The replay page in an iframe, so its styles and key presses do not affect the notebook."""
    style = "width: 100%; height: 44rem; border: 0"
    return (
        f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page(result))}"></iframe>'
    )
