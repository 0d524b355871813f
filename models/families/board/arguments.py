"""Positions given as arguments, as in `saitan prove START --goal GOAL`.

Nothing but their text says which game they are of. A chess FEN is chess, and all else is shogi.
"""

import re
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, at
from saitan.models.families.board.forms import Written, written
from saitan.models.families.board.pieces import ANY, EMPTY, FULL_SIDE, HOLE, SHOGI
from saitan.models.families.board.positions.address import is_address
from saitan.models.families.board.positions.position import Position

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
    ends["start"] = ends["start"]._replace(notes=_doubts_about_shogi(ends))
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


def _doubts_about_shogi(ends: dict[str, Written]) -> tuple[str, ...]:
    """A note on boards that could be chess too. Where they most likely are, they are refused."""
    positions = []
    for key, end in ends.items():
        with at(key):
            positions.append(end.read(SHOGI))
    symbols = set("".join(position.board for position in positions))
    size = (positions[0].width, positions[0].height)
    if any(map(_is_plainly_shogi, positions)) or size == (FULL_SIDE, FULL_SIDE):
        return ()
    chessboard = size == (CHESS_SIDE, CHESS_SIDE)
    if chessboard and not symbols <= ALIKE_IN_BOTH_GAMES:
        raise InputError(f"this 8x8 board could be chess or shogi, which differ here: {HOW_TO_SAY}")
    if chessboard or "N" in symbols:
        return (f"the board could be chess, and is taken as shogi: {HOW_TO_SAY}",)
    return ()


def _is_plainly_shogi(position: Position) -> bool:
    return position.says_shogi or position.kanji or not set(position.board) <= IN_BOTH_GAMES
