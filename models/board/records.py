"""The position at the end of a game record: KIF, KI2, CSA or a USI `position` line.

rsshogi knows the game. Given a whole KIF file it stops in silence at a line that it cannot read,
so it gets one move at a time: a move is then either played or reported with its line.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from saitan.models.board.diagram import Position, read_diagram, read_sfen
from saitan.models.board.pieces import ANY, HOLE, OPENING, SHOGI, Game, kanji_number
from saitan.models.errors import InputError, quoted

if TYPE_CHECKING:
    from rsshogi.core import Board

MAX_MOVES = 5000
WHITE_MARKS = "△☖▽"
ENDINGS = "投了|中断|詰み|不詰|千日手|持将棋|切れ負け|時間切れ|反則|入玉勝ち|不戦|封じ手|宣言"
_KIF_MOVE = re.compile(r"\s*\d+\s+([▲△☗☖]?(?:\d[一二三四五六七八九\d]|同|パス).*)")
_KI2_LINE = re.compile(r"\s*[▲△☗☖▽](?:\d|同|パス)")
_CSA = re.compile(r"(?m)^\s*(PI|P[1-9][-+ ][A-Z*]|P[+-]\d\d)")
_WIDE = str.maketrans("123456789", "１２３４５６７８９")


def is_record(text: str) -> bool:
    lines = unicodedata.normalize("NFKC", text).split("\n")
    return bool(_CSA.search(text)) or any(
        line.lstrip().startswith(("手合割", "手数--"))
        or _KIF_MOVE.match(line)
        or _KI2_LINE.match(line)
        for line in lines
    )


def main_line(text: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each move of a KIF or KI2 record, passes included."""
    begun = False
    for number, line in enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1):
        line = line.strip()
        if line.startswith(("変化", "まで")) or re.match(rf"\d+\s+({ENDINGS})", line):
            return
        if found := _KIF_MOVE.match(line):
            begun = True
            yield number, re.sub(r"\(\s*\d+:.*|\+$|\s", "", found[1])
        elif _KI2_LINE.match(line):
            begun = True
            for move in re.findall(r"[▲△☗☖▽][^▲△☗☖▽]*", line):
                yield number, "".join(move.split())
        elif line.startswith("手数--"):
            begun = True
        elif begun and line and line[0] not in "*#&" and not re.match(r"\D[^:]*:", line):
            raise InputError(f"line {number}: {quoted(line)} is not a move")


def read_record(text: str) -> Position:
    if _CSA.search(text):
        return _read_csa(text)
    moves = list(main_line(text))
    text = re.sub(r"(?m)^\s*[*#&].*", "", text)
    if re.search(r"(?m)^\s*[|｜]", text):
        drawn = read_diagram(text, SHOGI)
        if not moves:
            return drawn
        board = _board(drawn, "w" if re.search(r"(?m)^\s*(後手|上手)番", text) else "b")
    else:
        board = _handicap(text)
    _check_length(len(moves))
    last = ""
    for number, written in moves:
        try:
            board, last = _play(board, written, last)
        except ValueError:
            raise InputError(
                f"line {number}: {quoted(written)} is unreadable, illegal or ambiguous there"
            ) from None
    return _final(board, len(moves))


def read_usi_line(line: str) -> Position:
    """`startpos` or SFEN, with or without `position` and `sfen` before it and `moves` after it."""
    head, *tail = re.split(r"(?i)\s+moves\b", line, maxsplit=1)
    head = re.sub(r"(?i)^(position\s+)?(sfen\s+)?", "", head)
    sfen = f"{OPENING} b -" if head.lower() == "startpos" else head
    board = _board(read_sfen(sfen, SHOGI), "w" if re.search(r"\s[wW]\b", sfen) else "b")
    moves = "".join(tail).split()
    _check_length(len(moves))
    for count, usi in enumerate(moves, 1):
        legal = usi[0].upper() + usi[1:].lower()
        try:
            board.apply_usi(legal)
        except ValueError:
            raise InputError(f"move {count}, {quoted(usi)}, is unreadable or illegal") from None
    return _final(board, len(moves))


def _check_length(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"the record has more than {MAX_MOVES:,} moves, the limit")


def _final(board: "Board", moves: int) -> Position:
    note = f"a game record: this is the position after its last main-line move (move {moves})"
    return replace(read_sfen(board.to_sfen(), SHOGI), notes=(note,))


def _board(position: Position, side: str) -> "Board":
    from rsshogi.core import Board

    squares = "".join(position.rows)
    if (len(position.rows), len(squares)) != (9, 81) or {ANY, HOLE} & set(squares):
        raise InputError("a record with moves needs a whole 9x9 board")
    hands = "".join(f"{n}{piece}" for piece, n in (position.hands or {}).items() if n)
    try:
        return Board(f"{Game(9, 9, SHOGI, True).sfen(squares)} {side} {hands or '-'} 1")
    except ValueError as error:
        raise InputError(f"no game can be played from this position: {error}") from None


def _handicap(text: str) -> "Board":
    from rsshogi.core import Board
    from rsshogi.record import Record

    found = re.search(r"手合割\s*[：:][ \u3000]*(\S*)", text)
    name = (found and found[1]) or "平手"
    try:
        sfen = Record.from_kif_str(f"手合割：{name}\n").init_position_sfen
    except ValueError:
        sfen = OPENING
    if name != "平手" and sfen.startswith(OPENING):
        raise InputError(f"手合割: unknown handicap {quoted(name)}, and no board is drawn")
    return Board(sfen)


def _play(board: "Board", written: str, last: str) -> tuple["Board", str]:
    """The board after one move, and the square that the next move's 同 would mean."""
    from rsshogi.core import Board
    from rsshogi.record import Record

    squares, side, hands, _ = board.to_sfen().split()
    if written[0] in "▲☗" + WHITE_MARKS:
        side, written = "w" if written[0] in WHITE_MARKS else "b", written[1:]
    if written.startswith("パス"):
        return Board(f"{squares} {'w' if side == 'b' else 'b'} {hands} 1"), last
    board = Board(f"{squares} {side} {hands} 1")
    parts = re.fullmatch(r"(?:(\d)(\w)同?|同)(\D+?)(\(\d\d\))?", written)
    if not parts:
        raise ValueError(written)
    if parts[1]:
        rank = kanji_number(int(parts[2])) if parts[2].isdecimal() else parts[2]
        last = parts[1].translate(_WIDE) + rank
    move, head = last + parts[3].replace("王", "玉").replace("竜", "龍"), board.to_bod()
    if parts[4]:
        record = Record.from_kif_str(f"{head}\n1 {move}{parts[4]}\n")
    else:
        record = Record.from_ki2_str(f"{head}\n{'▲' if side == 'b' else '△'}{move}\n")
    if len(record.moves) != 1:
        raise ValueError(written)
    board.set_usi_position(record.to_usi_position())
    return board, last


def _read_csa(text: str) -> Position:
    from rsshogi.core import Board
    from rsshogi.record import Record

    # A rank that ends in an empty square ends in a space, which editors trim.
    lines = [line.strip() for line in text.split("\n")]
    text = "\n".join(line.ljust(29) if re.match(r"P\d", line) else line for line in lines if line)
    written = len(re.findall(r"(?m)(?:^|,)[+-]\d", re.sub(r"(?m)^['$N].*", "", text)))
    _check_length(written)
    board = Board()
    try:
        record = Record.from_csa_str(text + "\n")
        board.set_usi_position(record.to_usi_position())
    except ValueError as error:
        raise InputError(f"bad CSA record: {error}") from None
    if len(record.moves) != written:
        raise InputError(f"bad CSA record: only {len(record.moves)} of {written} moves are played")
    return _final(board, written)
