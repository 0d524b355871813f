"""A position as it was read, before it is matched with the puzzle's other end."""

from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Position:
    """The rows of a board, top first, with what else its text said."""

    rows: tuple[str, ...]
    hands: Counter[str] | None = None
    """None if the text does not say."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    """Clauses that can follow "assuming that the start's" or "assuming that the goal's"."""
    trimmed: bool = False
    """Whether trailing spaces may have been lost, so that rows are to be filled on the right."""
    states_size: bool = True
    """False if an editor could have removed an empty file or rank without a trace."""
    labels_ranks: bool = False
    kanji: bool = False
    says_shogi: bool = False
    """Whether it came as a game record, or with fields that only SFEN has."""
    has_fen_fields: bool = False
    """Whether it is a shogi position whose fields could be those of chess."""
    black_to_move: bool = False
    """Whether it is a chess position whose fields say so."""

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def board(self) -> str:
        return "".join(self.rows)
