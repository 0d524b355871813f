"""Positions given as arguments, as in `saitan prove START --goal GOAL`.

Nothing but their text says which game they are of. A chess FEN is chess, and all else is shogi.
"""

import re
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.families.board.importers.address import is_address
from saitan.models.families.board.importers.forms import Written, written
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.pieces import ANY, EMPTY, FULL_SIDE, HOLE, SHOGI

ROWS = re.compile(r"[^./]+(/[^./]+){2,}")
CHESS_SIDE = 8
IN_BOTH_GAMES = {*"KRBNPkrbnp", EMPTY, HOLE, ANY}
ALIKE_IN_BOTH_GAMES = {*"KRB", EMPTY, HOLE, ANY}  # off the 9x9 board, where nothing promotes
HOW_TO_SAY = (
    "on one line, follow the ranks with 'w - - 0 1' for chess or with 'b - 1' for shogi, "
    "or give the kind in a puzzle file"
)


def keys_for(start: str, goal: str) -> dict[str, Any]:
    """The keys of a puzzle file for two positions, each given as text or as a file's name."""
    ends = {}
    in_fen = []
    for key, argument in (("start", start), ("goal", goal)):
        with at(key):
            ends[key] = written(argument, Path())
            if ends[key].is_chess_fen():
                in_fen.append(key)
    if in_fen:
        _refuse_shogi(ends, in_fen[0])
        return {"kind": "chess", **ends}
    ends["start"] = ends["start"]._replace(could_be_chess=_could_be_chess(ends))
    return {"kind": "shogi", **ends}


def looks_like_position(argument: str) -> bool:
    """Whether an argument that names no file is a position, and so lacks only a goal."""
    return argument == "startpos" or is_address(argument) or bool(ROWS.fullmatch(argument))


def _refuse_shogi(ends: dict[str, Written], in_fen: str) -> None:
    """Beside a FEN, the other end may be a bare board, but not one that is plainly shogi."""
    for key, end in ends.items():
        try:
            position = end.read(SHOGI)
        except InputError:
            continue  # it is not shogi, and the reader of chess will judge it
        if _is_plainly_shogi(position):
            raise InputError(f"the {in_fen} is a chess FEN, but the {key} is a shogi position")


def _could_be_chess(ends: dict[str, Written]) -> bool:
    """Whether the boards could be chess, with another answer. An 8x8 one is then refused."""
    positions = []
    for key, end in ends.items():
        with at(key):
            positions.append(end.read(SHOGI))
    symbols = set("".join(position.board for position in positions))
    size = (positions[0].width, positions[0].height)
    if any(map(_is_plainly_shogi, positions)):
        return False
    if size == (FULL_SIDE, FULL_SIDE):
        return any(position.has_fen_fields for position in positions)
    if size == (CHESS_SIDE, CHESS_SIDE) and not symbols <= ALIKE_IN_BOTH_GAMES:
        raise InputError(f"this 8x8 board could be chess or shogi, which differ here: {HOW_TO_SAY}")
    # Knights differ, and small letters move in chess. Pawns are only in shogi.
    return not symbols <= {*ALIKE_IN_BOTH_GAMES, "P", "p"}


def _is_plainly_shogi(position: Position) -> bool:
    return position.says_shogi or position.kanji or not set(position.board) <= IN_BOTH_GAMES
