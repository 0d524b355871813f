"""Results as files to look at."""

from html import escape
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.output import files
from saitan.output.data import json_text
from saitan.output.page import page
from saitan.output.sheet import sheet
from saitan.running.verdict import Verdict

ANY_RESULT = (".html", ".svg", ".json")


def check_request(puzzle: Puzzle[Any], path: str | Path) -> str:
    """The file's ending, if this puzzle can be written that way."""
    return files.writable(path, (*ANY_RESULT, ".plan", *puzzle.writers())).suffix.lower()


def save(result: Verdict, path: str | Path) -> None:
    ending, writers = check_request(result._subject, path), result._subject.writers()
    if ending in ANY_RESULT:
        files.write(path, {".html": page, ".svg": sheet, ".json": json_text}[ending](result))
    elif result.moves is None:
        raise InputError(f"{path}: there is no list of moves to write")
    elif ending in writers:
        files.write(path, writers[ending](result.moves))
    else:
        files.write(path, "".join(f"{move}\n" for move in result.moves))


def notebook_html(result: Verdict) -> str:
    """The replay page in a frame, so that neither its style nor its keys reach the notebook."""
    style = "width: 100%; height: 44rem; border: 0"
    return (
        f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page(result))}"></iframe>'
    )
