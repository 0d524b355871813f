"""Reading a solution as people write it. Each family specialises `Notation` in its own module."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Set
from typing import Generic, TypeVar

from saitan.models.errors import MoveError

P = TypeVar("P")
COMMENT = re.compile(r"(?m)^[ \t]*(#|;|//).*$")


class Notation(ABC, Generic[P]):
    """How the moves of one puzzle, whose positions have type P, are written."""

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Cut a written solution into its moves."""

    @abstractmethod
    def read(self, position: P, written: str, previous: str | None) -> str:
        """The name of the legal move that `written` means, after the move named `previous`.

        Raises InputError if it cannot be read, and MoveError if it is read and is not legal.
        """


class NamedMoves(Notation[P]):
    """Moves written by their names, as a planner writes them."""

    def __init__(self, moves: Callable[[P], Iterable[tuple[str, P]]], names: Set[str]) -> None:
        self.moves = moves
        self.names = names

    def split(self, text: str) -> list[str]:
        moves = []
        for line in map(str.strip, COMMENT.sub("", text).split("\n")):
            if re.fullmatch(r"(?:[\d.]+:)?(?:\s*\([^()]*\)[,;]?)+(?:\s*\[[\d.]+\])?", line):
                moves += re.findall(r"\([^()]*\)", line)  # as planners write them
            elif line:
                parts = [line] if line in self.names else re.split(r"[,;](?![^(]{0,200}\))", line)
                moves += filter(None, map(str.strip, parts))
        return moves

    def read(self, position: P, written: str, previous: str | None) -> str:
        legal = [name for name, _ in self.moves(position)]
        for fold in (str, lambda text: " ".join(text.strip("()").lower().split())):
            found = [name for name in legal if fold(name) == fold(written)]
            if len(found) == 1:
                return found[0]
        listed = ", ".join(legal[:8]) + (", ..." if len(legal) > 8 else "")
        raise MoveError(f"it is not among the legal moves here ({listed or 'there are none'})")


def plain_text(text: str) -> str:
    """A move list in half-width characters, without comments and circled move numbers."""
    text = unicodedata.normalize("NFKC", re.sub("[①-⑳㉑-㉟㊱-㊿]", " ", text))
    return COMMENT.sub("", text)


def words(text: str) -> list[str]:
    """The words of a move list, without separators, quotes and move numbers such as `12.`."""
    text = re.sub(r"(?<![^\s,;])\d{1,7}[.)]|(?<![^\s,;])\d{1,7}:(?=\s)", " ", text)
    return re.findall(r"""[^\s,;、。"'\[\]]+""", text)
