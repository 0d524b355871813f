"""The files in which Saitan itself saves a solution: `.plan` and `.json`."""

import json
from collections.abc import Sequence

from saitan.models.errors import InputError


def plan_file(moves: Sequence[str]) -> bytes:
    """One move a line, in UTF-8."""
    return "".join(f"{move}\n" for move in moves).encode()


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
