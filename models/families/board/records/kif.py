"""Read a record in KIF, which has a move a line, or in KI2, which runs its moves on."""

import re
from collections.abc import Iterator

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board import japanese
from saitan.models.families.board.japanese import MARKS
from saitan.models.families.board.records.game_state import (
    GAME,
    GameState,
    numbered_lines,
)

PASS = "パス"
MOVES_HEADING = "手数--"
ADDED_PIECE = "is no part of the puzzle"
"""The comment with which Saitan marks a piece that it added only to make waiting moves."""

ENDING = re.compile(
    rf"[{MARKS}]?"
    r"(?:投了|中断|詰み|詰(?!\w)|不詰|(?:連続王手の|王手)?千日手|持将棋|引き?分け?|最大手数|封じ手"
    r"|切れ負け|時間切れ|Time-up|反則|不戦|入玉(?:宣言|勝ち)|宣言|トライ|待った|エラー)"
    r"(?:勝ち?|負け|敗)?"
)
END_OF_MAIN_LINE = re.compile(rf"変化|まで|\d+\s+{ENDING.pattern}")
KIF_MOVE = re.compile(rf"\d+\s+([{MARKS}]?(?:\d[一二三四五六七八九\d](?:同|[^\s\d])|同|パス).*)")
AROUND_A_MOVE = re.compile(r"\(\s*\d+:.*|\+$|\s")  # the clock, the sign of a variation, spaces
KI2_LINE = re.compile(rf"[{MARKS}](?:\d|同|パス)")
KI2_MOVE = re.compile(rf"[{MARKS}][^{MARKS}]*")
REMARK_OR_HEADER = re.compile(r"[*#&=-]|\D[^:]*:")


def is_kif(text: str) -> bool:
    """Whether the text is a record in KIF or KI2."""
    return any(
        line.startswith(("手合割", MOVES_HEADING)) or KIF_MOVE.match(line) or KI2_LINE.match(line)
        for _, line in numbered_lines(text)
    )


def main_line(text: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each move, passes included."""
    begun = False
    for number, line in numbered_lines(text):
        if END_OF_MAIN_LINE.match(line):
            return
        moves = _moves_on(line)
        for move in moves:
            if ENDING.fullmatch(move):
                return
            yield number, move
        unspaced = "".join(line.split())
        if begun and ENDING.fullmatch(unspaced):
            return
        if moves or unspaced.startswith(MOVES_HEADING):
            begun = True
        elif begun and unspaced and not REMARK_OR_HEADER.match(unspaced):
            raise InputError(f"line {number}: {quoted(unspaced)} is not a move")


def play_move(state: GameState, written: str) -> None:
    if written[0] in MARKS:
        state.white = written[0] in japanese.WHITE_MARKS
    if written.lstrip(MARKS) == PASS:
        state.end_turn()
        return
    move = japanese.MOVE.fullmatch(written)
    symbol = japanese.symbol(GAME, move) if move else None
    if move is None or symbol is None:
        raise MoveError("it is not a move")
    origin, target = japanese.squares(GAME, move, state.last)
    if origin is None and not japanese.is_drop(move):
        origin = state.origin(symbol, target, move["how"])
    state.play(symbol, origin, target, japanese.promotes(move))


def _moves_on(line: str) -> list[str]:
    """The moves of one line: numbered as in KIF, marked as in KI2, or bare."""
    numbered = KIF_MOVE.match(line)
    if numbered:
        return [AROUND_A_MOVE.sub("", numbered[1])]
    unspaced = "".join(line.split())
    if KI2_LINE.match(line):
        return KI2_MOVE.findall(unspaced)
    return japanese.moves_run_together(unspaced)
