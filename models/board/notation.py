"""Write and read moves: USI, Japanese notation, and algebraic notation for chess."""

import re
import unicodedata

from saitan.models.board import records
from saitan.models.board.pieces import EMPTY, HOLE, OTHER_SIGNS, Game, kanji_number
from saitan.models.board.rules import Rules
from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.puzzle import uncommented, words

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
RANKS = {kanji_number(n): n for n in range(1, 100)} | {str(n): n for n in range(10)}
LONG_SIGNS = {"杏": "成香", "圭": "成桂", "全": "成銀"}
_USI = re.compile(r"[▲☗]?(\d{1,2})([a-z])-?(\d{1,2})([a-z])([+=]?)")
_ALGEBRAIC = re.compile(r"(\w??)(?:([a-z])?(\d{1,2})?)-?([a-z])(\d{1,2})")
_JAPANESE = re.compile(
    r"(?P<side>[▲☗▼△☖▽]?)(?:(?P<file>\d{1,2})(?P<rank>[一二三四五六七八九十]{1,3}|\d)同?|同)"
    r"(?P<sign>成[香桂銀]|飛車|角行|[金銀王玉]将|桂馬|香車|歩兵|と金|[^\W\d])"
    r"(?P<how>[右左直上引寄行入下]*)(?P<end>不成|成|生|打)?(?:\((?P<origin>\d\d)\))?"
)


def parse_usi(game: Game, usi: str) -> tuple[int, int, bool]:
    found = _USI.fullmatch(usi)
    assert found
    origin, target = (_square(game, int(found[i]), ord(found[i + 1]) - 96) for i in (1, 3))
    return origin, target, found[5] == "+"


def japanese_square(game: Game, square: int) -> str:
    row, column = divmod(square, game.width)
    return str(game.width - column).translate(WIDE) + kanji_number(row + 1)


def long_sign(game: Game, symbol: str) -> str:
    sign = game.piece(symbol).sign
    return LONG_SIGNS.get(sign, sign)


def spell(rules: Rules, board: str, usi: str) -> str:
    game = rules.game
    origin, target, promotes = parse_usi(game, usi)
    symbol = board[origin]
    if not game.shogi:
        return f"{symbol}{game.square_name(origin)}-{game.square_name(target)}"
    rivals = _origins(rules, board, symbol, target)
    ways = ["", "上", "引", "寄", "直", "左", "右", *(a + b for a in "左右" for b in "上引寄")]
    if symbol not in "GSKⓅⓁⓃⓈ":
        ways.remove("直")
    how = next((w for w in ways if _narrow(game, symbol, rivals, target, w) == [origin]), None)
    end = "成" if promotes else "不成" if len(rules.forms(symbol, origin, target)) > 1 else ""
    written = japanese_square(game, target) + long_sign(game, symbol) + (how or "") + end
    if how is None:  # more alike pieces than the game has: say where it came from, as KIF does
        digits = f"({game.width - origin % game.width}{origin // game.width + 1})"
        return written + digits if len(digits) == 4 else usi
    return written


def split(text: str) -> list[str]:
    if re.search(r"(?m)^\s*(手合割|手数--|\|.*\|)|\(\s*\d+:\d+", text):
        written = [move for _, move in records.main_line(text)]
    else:
        text = uncommented(unicodedata.normalize("NFKC", text))
        text = re.sub(r"(?im)^.*\bmoves\b|^\s*(\*|まで|[^\s\d]+:).*|\d+手目?", " ", text)
        text = re.sub(r"(同|[▲☗▼△☖▽])\s+", r"\1", text)
        written = []
        for word in words(text):
            joined = [found[0] for found in _JAPANESE.finditer(word)]
            written += joined if "".join(joined) == word and not word.isascii() else [word]
    skipped = rf"\d{{1,3}}|[-→>]+|[△☖▽]?(パス|pass)|{records.ENDINGS}"
    return [move for move in written if not re.fullmatch(skipped, move, re.IGNORECASE)]


def read(rules: Rules, board: str, written: str, previous: str | None) -> str:
    game = rules.game
    if _USI.fullmatch(written.lower()):
        return _checked(rules, board, *parse_usi(game, written.lower()))
    if re.fullmatch(r"[A-Za-z]\*\d+[A-Za-z]", written):
        raise MoveError("pieces are never dropped")
    if game.shogi and (found := _JAPANESE.fullmatch(written)):
        return _read_japanese(rules, board, found, previous)
    if not game.shogi and (found := _ALGEBRAIC.fullmatch(written.lower())):
        return _read_algebraic(rules, board, found)
    example = "7g7f or ７六歩" if game.shogi else "a1b3 or Nb3"
    raise InputError(f"{quoted(written)} is not a move; write moves such as {example}")


def _square(game: Game, file: int, rank: int) -> int:
    if not (1 <= file <= game.width and 1 <= rank <= game.height):
        raise MoveError("it names a square that is off the board")
    return (rank - 1) * game.width + game.width - file


def _origins(rules: Rules, board: str, symbol: str, target: int) -> list[int]:
    squares = (square for square, there in enumerate(board) if there == symbol)
    return [square for square in squares if target in rules.targets(board, symbol, square)]


def _narrow(game: Game, symbol: str, origins: list[int], target: int, how: str) -> list[int]:
    """Those of `origins` that words such as 左 and 上 describe."""
    row, column = divmod(target, game.width)
    for word in sorted(how, key=lambda word: word in "左右"):
        rows, columns = [o // game.width for o in origins], [o % game.width for o in origins]
        if word in "左右" and symbol in "ⒷⓇ" and origins:
            # A horse or a dragon is left or right of its twin, not of the square it goes to.
            edge = min(columns) if word == "左" else max(columns)
            keep = [c == edge for c in columns]
        elif word in "左右":
            keep = [c < column if word == "左" else c > column for c in columns]
        elif word == "直":
            keep = [r > row and c == column for r, c in zip(rows, columns, strict=True)]
        else:
            keep = [
                r == row if word == "寄" else r < row if word in "引下" else r > row for r in rows
            ]
        origins = [origin for origin, kept in zip(origins, keep, strict=True) if kept]
    return origins


def _read_japanese(rules: Rules, board: str, found: re.Match[str], previous: str | None) -> str:
    game = rules.game
    if found["side"] and found["side"] in records.WHITE_MARKS:
        raise MoveError("White never moves")
    if found["end"] == "打" or found["origin"] == "00":
        raise MoveError("pieces are never dropped")
    if found["file"]:
        target = _square(game, int(found["file"]), RANKS.get(found["rank"], 0))
    elif previous is None:
        raise MoveError("同 means the square of the move before, and there is none")
    else:
        target = parse_usi(game, previous)[1]
    sign = OTHER_SIGNS.get(found["sign"]) or OTHER_SIGNS.get(found["sign"][0], found["sign"][0])
    symbol = next((s for s, piece in game.pieces.items() if sign in (s, piece.sign)), None)
    if symbol is None:
        raise InputError(f"{quoted(found[0])} names an unknown piece, {sign}")
    if found["origin"]:
        origins = [_square(game, int(found["origin"][0]), int(found["origin"][1]))]
        if board[origins[0]].upper() != symbol:
            name = game.piece(symbol).name
            raise MoveError(f"there is no {name} on {game.square_name(origins[0])}")
    else:
        origins = _narrow(
            game, symbol, _origins(rules, board, symbol, target), target, found["how"]
        )
    return _choose(rules, board, game.piece(symbol).name, origins, target, found["end"] == "成")


def _read_algebraic(rules: Rules, board: str, found: re.Match[str]) -> str:
    game = rules.game
    letter, file, rank = found[1], found[2], found[3]
    if file and not letter and not rank:
        letter, file = file, None
    target = _square(game, game.width - ord(found[4]) + 97, game.height + 1 - int(found[5]))
    origins = [
        square
        for square, symbol in enumerate(board)
        if symbol in rules.movers
        and letter in ("", symbol.lower())
        and file in (None, game.square_name(square)[0])
        and rank in (None, game.square_name(square)[1:])
    ]
    if not (file and rank):
        origins = [o for o in origins if target in rules.targets(board, board[o], o)]
    return _choose(rules, board, "such piece", origins, target, False)


def _choose(
    rules: Rules, board: str, name: str, origins: list[int], target: int, promotes: bool
) -> str:
    """The one legal move from any of `origins`."""
    _check_vacant(rules.game, board, target)
    legal, failure = [], MoveError(f"no {name} can go to {rules.game.square_name(target)} that way")
    for origin in origins:
        try:
            legal.append(_checked(rules, board, origin, target, promotes))
        except MoveError as error:
            failure = error
    if len(legal) > 1:
        options = " or ".join(f"{spell(rules, board, usi)} ({usi})" for usi in legal)
        raise MoveError(f"it is ambiguous: write {options}")
    if not legal:
        raise failure
    return legal[0]


def _check_vacant(game: Game, board: str, target: int) -> None:
    if board[target] == HOLE:
        raise MoveError(f"{game.square_name(target)} is a hole")
    if board[target] != EMPTY:
        name = game.piece(board[target]).name
        raise MoveError(f"a {name} is on {game.square_name(target)}, and nothing is ever captured")


def _checked(rules: Rules, board: str, origin: int, target: int, promotes: bool) -> str:
    """The move in USI if the plain rules allow it. Otherwise find out why they do not."""
    game, symbol = rules.game, board[origin]
    usi = game.usi(origin) + game.usi(target) + "+" * promotes
    if any(name == usi for name, _ in rules.moves(board)):
        return usi
    here, there = game.square_name(origin), game.square_name(target)
    if symbol in (EMPTY, HOLE):
        raise MoveError(f"there is no piece on {here}")
    name = game.piece(symbol).name
    if symbol not in rules.movers:
        raise MoveError(f"the {name} on {here} is White's, and White never moves")
    if not any(target in line for line in rules.lines(symbol, origin)):
        raise MoveError(f"a {name} does not move from {here} to {there}")
    _check_vacant(game, board, target)
    if target not in rules.targets(board, symbol, origin):
        raise MoveError(f"the way from {here} to {there} is blocked")
    forms = rules.forms(symbol, origin, target)
    if promotes and forms == symbol:
        raise MoveError(f"the {name} cannot promote on this move")
    if not promotes and symbol not in forms:
        raise MoveError(f"a {name} must promote on {there}")
    raise MoveError("it leaves Black's king attacked")
