"""A board's rules, and what the reduction found on it, in sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

from saitan.models.families.board.pieces import EMPTY, HOLE, Game, Offset, colour


def describe_rules(game: Game, own_pieces: Iterable[str]) -> str:
    mover = "Black alone moves" if game.shogi else "Either colour moves, in any order"
    if game.takes_turns:
        mover = "The colours take turns, White (capitals) first, and neither may pass"
    sentences = [f"{mover}; one move takes one piece to an empty square."]
    if game.counts_paths:
        sentences.append(
            'The metric is "path": moves of one piece in a row, each legal, count as one.'
        )
    if game.forbids_attacks:
        sentences.append("No move may leave a piece attacking one of the other colour.")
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
    """How many squares never change in any solution, and what stands on them.

    A hole is not a square.
    """
    symbols = [start[square] for square in frozen if start[square] != HOLE]
    if not symbols:
        return ""
    kinds = Counter(game.piece(symbol).name for symbol in symbols if game.may_move(symbol))
    parts = [f"{count} {name}s" if count > 1 else f"1 {name}" for name, count in kinds.items()]
    standing = [symbol for symbol in symbols if symbol.islower() and not game.may_move(symbol)]
    if standing:
        parts.append(f"{len(standing)} of White's pieces")
    pieces = f", with {', '.join(parts)}" if parts else ""
    squares = len(start) - start.count(HOLE)
    live = squares - len(symbols)
    return f"{len(symbols)} of {squares} squares{pieces}; {live} squares stay live"


def describe_goal(game: Game, square: int, wanted: str) -> str:
    """What the goal wants on a square."""
    name = game.square_name(square)
    if wanted == EMPTY:
        return f"{name} is empty"
    if wanted == HOLE:
        return f"{name} is a hole"
    if game.shogi and wanted.islower():
        return f"{name} has White's {piece_name(game, wanted)}"
    return f"{name} has a {piece_name(game, wanted)}"


def describe_unreachable(game: Game, square: int, wanted: str) -> str:
    """The fallback reason. It does not blame this square, since the cause may be elsewhere."""
    return (
        f"no sequence of moves leads to a position where {describe_goal(game, square, wanted)} "
        "and the other squares are as in the goal"
    )


def describe_attack(game: Game, board: str, attack: tuple[int, int]) -> str:
    """Such as "the white bishop on a1 attacking the black bishop on c3"."""
    attacker, victim = (piece_on(game, board, square) for square in attack)
    return f"{attacker} attacking {victim}"


def piece_on(game: Game, board: str, square: int) -> str:
    return f"the {piece_name(game, board[square])} on {game.square_name(square)}"


def piece_name(game: Game, symbol: str) -> str:
    """In chess both colours move, so the name has the colour too."""
    name = game.piece(symbol).name
    if game.shogi:
        return name
    return f"{colour(symbol)} {name}"
