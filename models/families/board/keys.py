"""From the canonical keys of a shogi or chess puzzle to its rules, and back.

`start` and `goal` are bare boards, as `Game.sfen` writes them. Certificates store these keys, so
their meaning never changes. Every other way to write a position is for `importers`.
"""

import re
from collections.abc import Mapping
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.board.own_pieces import with_own_pieces
from saitan.models.families.board.pieces import (
    ANY,
    CHESS,
    EMPTY,
    HOLE,
    SHOGI,
    SMALL_TURN,
    Game,
    Piece,
    check_size,
    letters,
)
from saitan.models.families.board.rules import BoardRules
from saitan.models.formats import fields
from saitan.models.puzzle import Keys

OPTIONS = {
    "turns": ("any", "alternate"),
    "attacks": ("allowed", "forbidden"),
    "metric": ("moves", "path"),
}
"""For each optional key, its default and its other value."""
RUN_OR_SQUARE = re.compile(r"(?s)([1-9][0-9]?)|(\+?.)")


def read_rules(data: Mapping[str, Any]) -> BoardRules:
    pieces = pieces_of(data)
    shogi = data["kind"] == "shogi"
    takes_turns = is_chosen(data, "turns")
    forbids_attacks = is_chosen(data, "attacks")
    counts_paths = is_chosen(data, "metric")
    _check_options(shogi, takes_turns, forbids_attacks, counts_paths)
    with at("start"):
        start = read_rows(fields.typed(data["start"], str), pieces)
    with at("goal"):
        goal = read_rows(fields.typed(data["goal"], str), pieces)
    width, height = len(start[0]), len(start)
    if (width, height) != (len(goal[0]), len(goal)):
        raise InputError(
            f"the start is {width} by {height}, but the goal is {len(goal[0])} by {len(goal)}"
        )
    game = Game(width, height, pieces, shogi, takes_turns, forbids_attacks, counts_paths)
    _check_immobile_squares(game, "".join(start), "".join(goal))
    return BoardRules(game, "".join(start), "".join(goal), list(data.get("pieces", ())))


def pieces_of(data: Mapping[str, Any]) -> dict[str, Piece]:
    """Check which keys there are, and give the game's pieces with the puzzle's own."""
    fields.keys(data, ("kind", "start", "goal"), ("pieces", *OPTIONS))
    with at("pieces"):
        tables = fields.typed(data.get("pieces", {}), dict)
        return with_own_pieces(SHOGI if data["kind"] == "shogi" else CHESS, tables)


def read_rows(sfen: str, pieces: Mapping[str, Piece]) -> list[str]:
    """The rows of a bare board, top first."""
    symbols = {letters(s): s for s in (*pieces, *map(str.lower, pieces), HOLE, ANY)}
    check_size(sfen.count("/") + 1, 0)
    rows = []
    for number, rank in enumerate(sfen.split("/"), 1):
        row = ""
        for found in RUN_OR_SQUARE.finditer(rank):
            run, square = found.groups()
            if not run and square not in symbols:
                raise InputError(f"row {number}: {quoted(square)} is not a square in bare SFEN")
            row += EMPTY * int(run) if run else symbols[square]
            check_size(0, len(row))
        rows.append(row)
    if not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("the board is ragged, or has no squares")
    return rows


def is_chosen(data: Mapping[str, Any], key: str) -> bool:
    """Whether an option has the value that is not its default."""
    default, other = OPTIONS[key]
    with at(key):
        return fields.choice(data.get(key, default), "value", OPTIONS[key]) == other


def _check_options(
    shogi: bool, takes_turns: bool, forbids_attacks: bool, counts_paths: bool
) -> None:
    if shogi and takes_turns:
        raise InputError('turns: "alternate" is for kind = "chess"; in shogi White never moves')
    if shogi and forbids_attacks:
        raise InputError('attacks: "forbidden" is for kind = "chess"; shogi has only its check')
    if takes_turns and counts_paths:
        raise InputError(
            'metric = "path" joins moves of one piece in a row, and with turns = "alternate" '
            "no piece moves twice in a row; leave one of them out"
        )


def _check_immobile_squares(game: Game, start: str, goal: str) -> None:
    """Holes and White's pieces must be the same at both ends."""
    for square, (was, wanted) in enumerate(zip(start, goal, strict=True)):
        name = game.square_name(square)
        if was == ANY:
            raise InputError(f"start: {name} is '?', which only a goal may have")
        if wanted in (ANY, was):
            continue
        if HOLE in (was, wanted):
            raise InputError(f"goal: {name} is a hole at one end only")
        for symbol in (was, wanted):
            if game.shogi and symbol.islower():
                raise InputError(
                    f"goal: White's {game.piece(symbol).name} is on {name} at one end only, which "
                    "needs a capture, a drop or a move by White"
                )


def keys_with_start(source: Keys, rules: BoardRules, position: str) -> Keys:
    """In a file the capitals move first, so if it is the other side's turn the sides change."""
    game, goal = rules.game, rules.goal
    start = game.board(position)
    if not (game.takes_turns and position.endswith(SMALL_TURN)):
        return {**source, "start": game.sfen(start)}
    own_pieces = sorted((game.pieces.keys() - CHESS.keys()) & set((start + goal).upper()))
    for letter in own_pieces:
        if letter.lower() == letter:
            raise InputError(
                "Black is to move, while in a file the capitals move first, and the colours "
                f"cannot be exchanged since {letter} has no small letter; name it from A to Z"
            )
    change = "with the colours exchanged so that the capitals move first"
    if own_pieces:  # their moves may depend on which way is forward
        start = start[::-1]
        goal = goal[::-1]
        change = f"turned round and {change}"
    ends = {"start": game.sfen(start.swapcase()), "goal": game.sfen(goal.swapcase())}
    return {**source, **ends, "title": change}
