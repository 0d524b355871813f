"""What the move lists of all families share: comments, move numbers and separators."""

import json
import re
import unicodedata
from collections.abc import Callable

from saitan.models.errors import InputError, quoted
from saitan.models.formats.text import tidy

COMMENT = re.compile(r"(?m)^[ \t]*(#|;|//|```).*$")  # or a fence, as pasted from a page

_HASH_LINE = re.compile(r"(?m)^[ \t]*#[^\s#].*$")
_HASH_NUMBER = re.compile(r"(?<![^\s,;])#\d{1,7}(?:[.):]|(?=\s))")
_HASH = re.compile(r"(?<![^\s,;])#(?=\S)")
_CIRCLED_NUMBER = "[①-⑳㉑-㉟㊱-㊿]"
_MOVE_NUMBER = r"(?<![^\s,;])\d{1,7}(?:[.)]|:(?=\s))"
_WORD = r"""[^\s,;、。"'\[\]]+"""


def as_read_back(name: str) -> str:
    """A name after it has been written to a file and read again."""
    return tidy(name).strip()


def half_width(text: str) -> str:
    """A move list in half-width characters, and without circled move numbers."""
    return unicodedata.normalize("NFKC", re.sub(_CIRCLED_NUMBER, " ", text))


def without_comments(
    text: str, cut: Callable[[str], list[str]], is_move: Callable[[str], bool]
) -> str:
    """A move list without its comments. A line such as `#1 A>B` or `#A>B` is moves, and stays.

    `cut` gives the words of a line, and `is_move` tells whether a word can be read as a move.
    """

    def read_as_moves(line: str) -> list[bool]:
        try:
            return [is_move(word) for word in cut(line)]
        except InputError:
            return []

    def is_numbered(line: str) -> bool:
        return bool(_HASH_NUMBER.match(line.lstrip()))

    def begins_with_a_move(line: str) -> bool:
        mark = _HASH_NUMBER if is_numbered(line) else _HASH
        return any(read_as_moves(mark.sub("", line))[:1])

    # There are two styles, `#1 A>B` and `#A>B`. If any line of a style begins with a move, all
    # lines of that style must be moves, so that a mistyped move never passes for a comment.
    styles = {is_numbered(line) for line in _HASH_LINE.findall(text) if begins_with_a_move(line)}

    def moves_on(found: re.Match[str]) -> str:
        line = found[0]
        has_a_style_of_moves = is_numbered(line) in styles
        if has_a_style_of_moves and is_numbered(line):
            return _HASH_NUMBER.sub("", line)
        rest = _HASH.sub("", line)
        read = read_as_moves(rest)
        if read and all(read):
            return rest
        if has_a_style_of_moves:
            raise InputError(
                f"{quoted(line.strip())} may be moves or a comment; "
                "mend the moves, or put a space after the '#'"
            )
        return ""

    return COMMENT.sub("", _HASH_LINE.sub(moves_on, text))


def words(text: str) -> list[str]:
    """The words of a move list, without separators, quotes and move numbers such as `12.`."""
    return [found[0] for found in re.finditer(_WORD, re.sub(_MOVE_NUMBER, " ", text))]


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
