"""The files in which Saitan itself saves a solution: `.plan` and `.json`."""

import codecs
import json
from collections.abc import Sequence
from contextlib import suppress

from saitan.models.errors import InputError
from saitan.models.reading.text import decode, tidy


def plan_file(moves: Sequence[str]) -> bytes:
    """One move a line, in UTF-8. Planners' tools dislike a BOM, so it has one only if it must."""
    text = "".join(f"{move}\n" for move in moves)
    with suppress(InputError):
        if decode(text.encode()) == tidy(text):
            return text.encode()
    return codecs.BOM_UTF8 + text.encode()


def moves_in_json(text: str) -> list[str] | None:
    """The moves of a saved result or of a JSON list. None if the text is neither."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    moves = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(moves, list):
        raise InputError('this JSON has no list of moves under "moves"')
    if not all(isinstance(move, str | int) for move in moves):
        return None
    return [str(move) for move in moves]
