"""The position at the end of a game record: KIF, KI2, CSA or a USI `position` line.

rsshogi reads these too, and the tests compare the two. It is not used here because it stops in
silence at a KIF line that it cannot read, and aborts the whole process on some malformed moves.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board import japanese
from saitan.models.families.board.diagram import Position, read_diagram, read_sfen
from saitan.models.families.board.match import GAME, Match
from saitan.models.families.board.pieces import ANY, EMPTY, HOLE, OPENING, SHOGI, UNPROMOTED

MAX_MOVES = 5000
MARKS = japanese.BLACK_MARKS + japanese.WHITE_MARKS
ENDINGS = "投了|中断|詰み|不詰|千日手|持将棋|切れ負け|時間切れ|反則|入玉勝ち|不戦|封じ手|宣言"
HANDICAPS = {  # the squares that White leaves empty
    "平手": "",
    "香落ち": "11",
    "右香落ち": "91",
    "角落ち": "22",
    "飛車落ち": "82",
    "飛香落ち": "82 11",
    "二枚落ち": "82 22",
    "三枚落ち": "82 22 11",
    "四枚落ち": "82 22 11 91",
    "五枚落ち": "82 22 11 91 81",
    "左五枚落ち": "82 22 11 91 21",
    "六枚落ち": "82 22 11 91 81 21",
    "左七枚落ち": "82 22 11 91 81 21 31",
    "右七枚落ち": "82 22 11 91 81 21 71",
    "八枚落ち": "82 22 11 91 81 21 71 31",
    "十枚落ち": "82 22 11 91 81 21 71 31 61 41",
}
CSA_PIECES = dict(zip(re.findall("..", "FUKYKEGIKIKAHIOUTONYNKNGUMRY"), SHOGI, strict=True))
FULL_SET = Counter(P=18, L=4, N=4, S=4, G=4, B=2, R=2)
_KIF_MOVE = re.compile(rf"\d+\s+([{MARKS}]?(?:\d[一二三四五六七八九\d](?:同|[^\s\d])|同|パス).*)")
_KI2_LINE = re.compile(rf"[{MARKS}](?:\d|同|パス)")
_CSA = re.compile(r"(?im)^[ \t]*(PI(\d\d[A-Z]{2})*\s*$|P[1-9](\s*\*|[-+][A-Z]{2})|P[+-]\d\d)")
_START = "".join(read_sfen(OPENING, SHOGI).rows)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(map(str.strip, unicodedata.normalize("NFKC", text).split("\n")), 1)


def is_record(text: str) -> bool:
    return bool(_CSA.search(text)) or any(
        line.startswith(("手合割", "手数--")) or _KIF_MOVE.match(line) or _KI2_LINE.match(line)
        for _, line in _lines(text)
    )


def main_line(text: str) -> Iterator[tuple[int, str]]:
    """The line number and the text of each move of a KIF or KI2 record, passes included."""
    begun = False
    for number, line in _lines(text):
        if line.startswith(("変化", "まで")) or re.match(rf"\d+\s+({ENDINGS})", line):
            return
        if found := _KIF_MOVE.match(line):
            begun = True
            yield number, re.sub(r"\(\s*\d+:.*|\+$|\s", "", found[1])
        elif _KI2_LINE.match(line):
            begun = True
            for move in re.findall(rf"[{MARKS}][^{MARKS}]*", line):
                yield number, "".join(move.split())
        elif line and not japanese.MOVE.sub("", line := "".join(line.split())):
            begun = True
            yield from ((number, move[0]) for move in japanese.MOVE.finditer(line))
        elif line.startswith("手数--"):
            begun = True
        elif begun and line and line[0] not in "*#&-=" and not re.match(r"\D[^:]*:", line):
            raise InputError(f"line {number}: {quoted(line)} is not a move")


def read_record(text: str) -> Position:
    if _CSA.search(text):
        return _read_csa(text)
    moves = [(f"line {number}", move) for number, move in main_line(text)]
    text = re.sub(r"(?m)^[ \t]*[*#&].*", "", text)
    white = re.search(r"(?m)^[ \t]*(後手|上手)番", text) is not None
    if re.search(r"(?m)^[ \t]*[|｜]", text):
        drawn = read_diagram(text, SHOGI)
        return _played(_match(drawn, white), moves, _play_japanese) if moves else drawn
    found = re.search(r"手合割\s*[：:][ \u3000]*(\S*)", text)
    if (name := (found and found[1]) or "平手") not in HANDICAPS:
        raise InputError(f"手合割: unknown handicap {quoted(name)}, and no board is drawn")
    gone = [GAME.square(*map(int, digits)) for digits in HANDICAPS[name].split()]
    board = "".join(EMPTY if square in gone else s for square, s in enumerate(_START))
    return _played(Match(board, Counter(), white or bool(gone)), moves, _play_japanese)


def read_usi_line(sfen: str, moves: list[str]) -> Position:
    match = _match(read_sfen(sfen, SHOGI), re.search(r"\s[wW]\b", sfen) is not None)
    return _played(match, ((f"move {n}", move) for n, move in enumerate(moves, 1)), _play_usi)


def _match(position: Position, white: bool) -> Match:
    board = "".join(position.rows)
    if (len(position.rows), len(board)) != (9, 81) or {ANY, HOLE} & set(board):
        raise InputError("a record with moves needs a whole 9x9 board")
    return Match(board, Counter(position.hands), white)


def _played(
    match: Match, moves: Iterable[tuple[str, str]], play: Callable[[Match, str], None]
) -> Position:
    for count, (place, move) in enumerate(moves, 1):
        if count > MAX_MOVES:
            raise InputError(f"the record has more than {MAX_MOVES:,} moves, the limit")
        try:
            play(match, move)
        except MoveError as error:
            raise InputError(f"{place}: {quoted(move)}: {error}") from None
    note = f"a record: this is the position after its last main-line move, number {match.moves}"
    return Position(tuple(re.findall(".{9}", match.board)), +match.hands, (note,))


def _play_japanese(match: Match, written: str) -> None:
    if written[0] in MARKS:
        match.white = written[0] in japanese.WHITE_MARKS
    if written.lstrip(MARKS) == "パス":
        match.white, match.moves = not match.white, match.moves + 1
        return
    if not (move := japanese.MOVE.fullmatch(written)) or not (
        symbol := japanese.symbol(GAME, move)
    ):
        raise MoveError("it is not a move")
    origin, target = japanese.squares(GAME, move, match.last)
    if origin is None and not japanese.is_drop(move):
        origin = match.origin(symbol, target, move["how"])
    match.play(symbol, origin, target, move["end"] == "成")


def _play_usi(match: Match, written: str) -> None:
    if not (move := re.fullmatch(r"(?:([plnsgbr])\*|(\d[a-z]))(\d[a-z])(\+?)", written.lower())):
        raise MoveError("it is not a move")
    origin, target = GAME.usi_square(move[2]) if move[2] else None, GAME.usi_square(move[3])
    if (symbol := (move[1] if origin is None else match.board[origin]).upper()) not in SHOGI:
        raise MoveError(f"there is no piece on {move[2]}")
    match.play(symbol, origin, target, bool(move[4]))


def _play_csa(match: Match, written: str) -> None:
    move = re.fullmatch(r"([+-])(\d)(\d)(\d)(\d)(..)", written)
    if not move or move[6] not in CSA_PIECES:
        raise MoveError("it is not a move")
    match.white, landed = move[1] == "-", CSA_PIECES[move[6]]
    origin = None if move[2] + move[3] == "00" else GAME.square(int(move[2]), int(move[3]))
    promotes = origin is not None and match.board[origin].upper() == UNPROMOTED.get(landed)
    target = GAME.square(int(move[4]), int(move[5]))
    match.play(UNPROMOTED[landed] if promotes else landed, origin, target, promotes)


def _read_csa(text: str) -> Position:
    board, hands, moves = [EMPTY] * 81, Counter[str](), []
    for number, line in _lines(text.upper()):
        if line.startswith(("%", "/")):
            break
        for part in () if line.startswith(("'", "$", "N", "V")) else line.split(","):
            if re.match(r"[+-]\s*[^\s-]", part := part.strip()):
                moves.append((f"line {number}", part))
            elif re.match(r"P[I\d+-]", part) or (moves and re.match(r"[^T%+-]", part)):
                try:
                    _set_up_csa("".join(part.split()), board, hands)
                except (MoveError, KeyError, ValueError):
                    raise InputError(f"line {number}: {quoted(part)} is not valid CSA") from None
    return _played(Match("".join(board), hands, white=False), moves, _play_csa)


def _set_up_csa(line: str, board: list[str], hands: Counter[str]) -> None:
    def piece(side: str, code: str) -> str:
        return {"+": str.upper, "-": str.lower}[side](CSA_PIECES[code])

    if rank := re.fullmatch(r"P([1-9])((?:\*|[+-]..){9})", line):
        cells = re.findall(r"\*|([+-])(..)", rank[2])
        row = 9 * (int(rank[1]) - 1)
        board[row : row + 9] = [piece(side, code) if side else EMPTY for side, code in cells]
        return
    if not re.fullmatch(r"P[I+-](\d\d..)*", line):
        raise ValueError(line)
    if line[1] == "I":
        board[:] = _START
    for file, rank_, code in re.findall(r"(\d)(\d)(..)", line):
        if code == "AL":  # all the pieces that are nowhere else
            used = Counter(UNPROMOTED.get(s, s).upper() for s in (*board, *hands.elements()))
            hands.update(s.lower() if line[1] == "-" else s for s in (FULL_SET - used).elements())
        elif file + rank_ == "00":
            hands[piece(line[1], code)] += 1
        else:
            board[GAME.square(int(file), int(rank_))] = (
                EMPTY if line[1] == "I" else piece(line[1], code)
            )
