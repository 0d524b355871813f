"""A position as it was read, before it is matched with the puzzle's other end."""

from collections import Counter
from dataclasses import dataclass

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import MAX_SIDE


@dataclass(frozen=True)
class Position:
    """The rows of a board, top first, with what else its text said."""

    rows: tuple[str, ...]
    hands: Counter[str] | None = None
    """None if the text does not say."""
    notes: tuple[str, ...] = ()
    trimmed: bool = False
    """Whether empty squares at the right may have been lost with trailing spaces."""
    kanji: bool = False
    says_shogi: bool = False
    """Whether it came as a game record, or with fields that only SFEN has."""
    black_to_move: bool = False
    """Whether it is a chess position whose fields say so."""

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def board(self) -> str:
        return "".join(self.rows)


def check_size(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise InputError(f"the board is larger than {MAX_SIDE} by {MAX_SIDE}, the limit")
