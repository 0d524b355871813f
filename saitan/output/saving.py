"""Save a Result as a page, a picture, JSON or a list of moves."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.puzzle import Puzzle
from saitan.output import files, plots, sheet
from saitan.output.data import json_text
from saitan.proving.result import Result

ANY_RESULT: dict[str, Callable[[Result], str | bytes]] = {
    ".html": lambda result: _page(result, searches=True),
    ".svg": lambda result: sheet.as_svg(sheet.of_result(result)),
    ".png": lambda result: _images().png(result),
    ".gif": lambda result: _images().gif(result),
    ".json": json_text,
}
"""The formats that work without a list of moves. A family's own formats all need one."""


def _page(result: Result, searches: bool) -> str:
    from saitan.output.page.document import page  # it loads a search, which no other format needs

    return page(result, searches)


def _images() -> Any:
    plots.require_the_extra()
    from saitan.output.images import formats

    return formats


def check_request(puzzle: Puzzle[Any], path: str | Path) -> str:
    """The file's ending, if this puzzle can be written that way."""
    ending = files.writable(path, (*ANY_RESULT, *puzzle.notation.writers())).suffix.lower()
    files.distinct([path], puzzle.files)
    if ending in (".png", ".gif"):
        with at(path):
            _images().check_fonts(puzzle)
    return ending


def save(result: Result, path: str | Path) -> None:
    if result._puzzle is None and Path(path).suffix.lower() == ".json":
        files.distinct([path], [result.puzzle])
        files.write(path, json_text(result))
        return
    puzzle = result._subject
    ending = check_request(puzzle, path)
    with at(path):
        if ending in ANY_RESULT:
            content = ANY_RESULT[ending](result)
        elif result.moves is None:
            raise InputError("there is no list of moves to write")
        else:
            content = puzzle.notation.writers()[ending](result.moves, puzzle.title)
    files.write(path, content)


def notebook_html(result: Result) -> str:
    """The page in an iframe, so its styles and key presses do not affect the notebook."""
    style = "width: 100%; height: 44rem; border: 0"
    page = escape(_page(result, searches=False))
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
