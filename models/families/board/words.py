"""A board's rules, and what the reduction found on it, in sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

from saitan.models.families.board.pieces import Game, Offset


def describe_rules(game: Game, own_pieces: Iterable[str]) -> str:
    mover = "Black alone moves" if game.shogi else "Either colour moves, in any order"
    sentences = [f"{mover}; one move takes one piece to an empty square."]
    if game.full_rules:
        sentences.append(
            "No captures, no drops. Promotion is optional in the zone, and forced where the piece "
            "could not move again. No move may leave Black's king attacked."
        )
    else:
        sentences.append("No captures, no promotion, no check.")
    for letter in own_pieces:
        piece = game.pieces[letter]
        sentences.append(
            f"The puzzle's own piece {piece.sign} steps {_as_in_toml(piece.steps)} "
            f"and slides {_as_in_toml(piece.slides)}, as [right, forward]."
        )
    return " ".join(sentences)


def _as_in_toml(offsets: Iterable[Offset]) -> str:
    return str([list(offset) for offset in offsets])


def describe_frozen(game: Game, start: str, frozen: Sequence[int]) -> str:
    """How many squares never change in any solution, and what stands on them."""
    symbols = [start[square] for square in frozen]
    kinds = Counter(game.piece(symbol).name for symbol in symbols if game.may_move(symbol))
    parts = [f"{count} {name}s" if count > 1 else f"1 {name}" for name, count in kinds.items()]
    standing = [symbol for symbol in symbols if symbol.islower() and not game.may_move(symbol)]
    if standing:
        parts.append(f"{len(standing)} of White's pieces")
    pieces = f", with {', '.join(parts)}" if parts else ""
    live = len(start) - len(symbols)
    return f"{len(symbols)} of {len(start)} squares{pieces}; {live} squares stay live"
