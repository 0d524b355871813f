"""From the keys of a shogi or chess puzzle file to a game, a start and a goal."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at
from saitan.models.families.board.forms import written
from saitan.models.families.board.own_pieces import with_own_pieces
from saitan.models.families.board.pieces import (
    ANY,
    CHESS,
    EMPTY,
    FULL_SIDE,
    HOLE,
    SHOGI,
    Game,
    Piece,
)
from saitan.models.families.board.positions.position import Position
from saitan.models.reading import fields

OPTIONS = {
    "turns": ("any", "alternate"),
    "attacks": ("allowed", "forbidden"),
    "metric": ("moves", "path"),
}
"""For each optional key, its default and its other value."""


class Boards(NamedTuple):
    """A puzzle's two ends, with notes on how they were read."""

    game: Game
    start: str
    goal: str
    notes: tuple[str, ...]


def read_boards(data: Mapping[str, Any], folder: Path | None) -> Boards:
    fields.keys(data, ("kind", "start", "goal"), ("pieces", *OPTIONS))
    shogi = data["kind"] == "shogi"
    takes_turns = _is_chosen(data, "turns")
    forbids_attacks = _is_chosen(data, "attacks")
    counts_paths = _is_chosen(data, "metric")
    _check_options(shogi, takes_turns, forbids_attacks, counts_paths)
    with at("pieces"):
        tables = fields.typed(data.get("pieces", {}), dict)
        pieces = with_own_pieces(SHOGI if shogi else CHESS, tables)
    with at("start"):
        written_start = read_position(data["start"], pieces, folder)
    with at("goal"):
        written_goal = read_position(data["goal"], pieces, folder)
    notes = [f"start: {note}" for note in written_start.notes]
    notes += [f"goal: {note}" for note in written_goal.notes]

    start = _completed("start", written_start, written_goal, notes)
    goal = _completed("goal", written_goal, written_start, notes)
    _check_sizes_and_hands(start, goal)
    if takes_turns and start.black_to_move:
        raise InputError(
            'start: the FEN has Black to move, but with turns = "alternate" the capitals move '
            "first; write w, or exchange capitals and small letters at both ends"
        )
    game = Game(
        start.width, start.height, pieces, shogi, takes_turns, forbids_attacks, counts_paths
    )
    _check_fixtures(game, start.board, goal.board)
    return Boards(game, start.board, goal.board, tuple(notes))


def _is_chosen(data: Mapping[str, Any], key: str) -> bool:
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


def read_position(value: object, pieces: Mapping[str, Piece], folder: Path | None) -> Position:
    """A position from its text, or from the file that the text names if there is a `folder`."""
    text = written(value, folder)
    position = text.read(pieces)
    return replace(position, notes=position.notes + text.notes)


def _completed(key: str, position: Position, other: Position, notes: list[str]) -> Position:
    """Put back what a diagram leaves out: trimmed squares, and the top of a 9x9 board."""
    if position.trimmed:
        rows = tuple(row.ljust(other.width, EMPTY) for row in position.rows)
        position = replace(position, rows=rows)
    missing = FULL_SIDE - position.height
    if not position.kanji or position.width != FULL_SIDE or missing <= 0:
        return position

    note = f"{key}: the diagram is taken as the bottom of a 9x9 board"
    top = [EMPTY * FULL_SIDE] * missing
    if other.width == other.height == FULL_SIDE:
        top = [_only_white(row) for row in other.rows[:missing]]
    if set("".join(top)) != {EMPTY}:
        note += ", with White's pieces above them as at the other end"
    notes.append(note)
    return replace(position, rows=(*top, *position.rows))


def _only_white(row: str) -> str:
    return "".join(symbol if symbol.islower() else EMPTY for symbol in row)


def _check_sizes_and_hands(start: Position, goal: Position) -> None:
    if (start.width, start.height) != (goal.width, goal.height):
        raise InputError(
            f"the start is {start.width} by {start.height}, "
            f"but the goal is {goal.width} by {goal.height}"
        )
    if start.hands is not None and goal.hands is not None and start.hands != goal.hands:
        raise InputError("goal: the hands differ from the start's, which needs a capture or a drop")


def _check_fixtures(game: Game, start: str, goal: str) -> None:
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
