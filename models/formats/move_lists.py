"""Reading a solution as people write it. Each family specialises `Notation` in its own module."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from saitan.models.errors import InputError, quoted
from saitan.models.formats.text import tidy

P = TypeVar("P")
COMMENT = re.compile(r"(?m)^[ \t]*(#|;|//|```).*$")  # or a fence, as pasted from a page
LINES_AT_ONCE = 5000  # a time limit cannot stop a pattern, so none is given a whole long file

_HASH_LINE = re.compile(r"(?m)^[ \t]*#[^\s#].*$")
_HASH_NUMBER = re.compile(r"(?<![^\s,;])#\d{1,7}(?:[.):]|(?=\s))")
_HASH = re.compile(r"(?<![^\s,;])#(?=\S)")
_CIRCLED_NUMBER = "[①-⑳㉑-㉟㊱-㊿]"
_MOVE_NUMBER = r"(?<![^\s,;])\d{1,7}(?:[.)]|:(?=\s))"
_WORD = r"""[^\s,;、。"'\[\]]+"""


class Notation(ABC, Generic[P]):
    """How the moves of one puzzle, whose positions have type P, are written."""

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Cut a written solution into its moves."""

    @abstractmethod
    def read(self, position: P, written: str, previous: str | None) -> str:
        """The name of the legal move that `written` means, after the move named `previous`.

        Raises MoveError if it is understood and illegal. If it is not understood, or could mean
        either of two moves, that is no verdict on the solution, and InputError is raised.
        """

    def read_last(self, position: P, written: str, previous: str | None) -> str:
        """The same for a solution's last move, which some players write in a way of its own."""
        return self.read(position, written, previous)

    def continues(self, previous: str, move: str) -> bool:
        """Whether the move so named only goes on with the one before, and is counted with it."""
        return False

    def is_name(self, line: str) -> bool:
        """Whether a line is just a move's own name, which may look like a comment or a list."""
        return False

    def split_around_names(self, text: str, split: Callable[[str], list[str]]) -> list[str]:
        """Take each line that is a move's own name as it stands, and `split` the others."""
        moves: list[str] = []
        others: list[str] = []
        for line in text.split("\n"):
            name = next(filter(self.is_name, (line, line.strip())), None)
            if name is None:
                others.append(line)
            if others and (name is not None or len(others) >= LINES_AT_ONCE):
                moves += split("\n".join(others))
                others.clear()
            if name is not None:
                moves.append(name)
        return moves + split("\n".join(others))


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

    # Once one line begins with a move, a slip in a line of its style is not taken for a comment.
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
