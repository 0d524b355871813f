"""Reading a solution as people write it. Each family specialises `Notation` in its own module."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from saitan.models.reading.text import tidy

P = TypeVar("P")
COMMENT = re.compile(r"(?m)^[ \t]*(#|;|//|```).*$")  # or a fence, as pasted from a page
LINES_AT_ONCE = 5000  # a time limit cannot stop a pattern, so none is given a whole long file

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


def plain_text(text: str) -> str:
    """A move list in half-width characters, without comments and circled move numbers."""
    text = unicodedata.normalize("NFKC", re.sub(_CIRCLED_NUMBER, " ", text))
    return COMMENT.sub("", text)


def words(text: str) -> list[str]:
    """The words of a move list, without separators, quotes and move numbers such as `12.`."""
    return [found[0] for found in re.finditer(_WORD, re.sub(_MOVE_NUMBER, " ", text))]
