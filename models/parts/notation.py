"""The notation: moves as people write them. The plain rules know a move only by its name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic

from saitan.models.parts.rules import P

LINES_AT_ONCE = 5000  # a time limit cannot interrupt a regular expression, so none gets more

Writer = Callable[[Sequence[str], str], bytes]
"""From the names of a plan's moves, and the puzzle's title, to the content of a file."""


class Notation(ABC, Generic[P]):
    """A family writes `split` and `read`, or uses `NamedMoves` if names are all that it has."""

    shows_names = True
    """False if a move's name is only for files, and people should see its spelling alone."""

    # Reading a solution.

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Cut a written solution into its moves."""

    @abstractmethod
    def read(self, position: P, written: str, previous: str | None) -> str:
        """The name of the legal move that `written` means. `previous` names the move before.

        Raises MoveError if the move is understood and illegal, and InputError if it is not
        understood or is ambiguous. Only a MoveError shows that the solution is wrong.
        """

    def read_last(self, position: P, written: str, previous: str | None) -> str:
        """As `read`, for the last move. In Rush Hour, that one may drive out of the exit."""
        return self.read(position, written, previous)

    def continues(self, previous: str, move: str) -> bool:
        """Whether a move continues the one before, so that the two count as one."""
        return False

    def is_name(self, line: str) -> bool:
        """Whether a line is exactly a move's name, even if it looks like a comment or a list."""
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

    # Writing a solution.

    def spell(self, position: P, move: str) -> str:
        """A move as its players would write it."""
        return move

    def piece(self, position: P, move: str) -> str | None:
        """The kind of piece that a move takes, if the family has pieces."""
        return None

    def labels(self, position: P) -> Hashable:
        """A key that distinguishes equal positions in which the moves have different names."""
        return None

    def tidied(self, moves: list[str]) -> list[str]:
        """A plan of the same cost with fewer needless free moves. The caller replays it."""
        return moves

    def in_one_line(self, moves: Sequence[str]) -> str | None:
        """A whole plan as one string, if the family has such a form."""
        return None

    def writers(self) -> Mapping[str, Writer]:
        """The file formats for a plan, by file ending."""
        return {".plan": lambda moves, _: "".join(f"{move}\n" for move in moves).encode()}
