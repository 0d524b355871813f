"""Write and read moves: USI, Japanese notation, and algebraic notation for chess."""

import re

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board import japanese, records
from saitan.models.families.board.pieces import EMPTY, HOLE, PROMOTED, Game
from saitan.models.families.board.rules import Rules
from saitan.models.reading.moves import Notation, plain_text, words

_USI = re.compile(r"[▲☗]?(\d{1,2}[a-z])-?(\d{1,2}[a-z])([+=]?)")
_ALGEBRAIC = re.compile(r"(\w??)(?:([a-z])?(\d{1,2})?)-?([a-z])(\d{1,2})")


class BoardNotation(Notation[str]):
    """USI, CSA and Japanese notation for shogi, and algebraic notation for chess."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def split(self, text: str) -> list[str]:
        return split(text)

    def read(self, position: str, written: str, previous: str | None) -> str:
        return read(self.rules, position, written, previous)


def parse_usi(game: Game, usi: str) -> tuple[int, int, bool]:
    found = _USI.fullmatch(usi)
    assert found
    return game.usi_square(found[1]), game.usi_square(found[2]), found[3] == "+"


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
    how = next(
        (w for w in ways if japanese.narrow(game, symbol, rivals, target, w) == [origin]), None
    )
    end = "成" if promotes else "不成" if len(rules.forms(symbol, origin, target)) > 1 else ""
    written = (
        japanese.square_name(game, target) + japanese.long_sign(game, symbol) + (how or "") + end
    )
    if how is None:  # more alike pieces than the game has: say where it came from, as KIF does
        digits = f"({game.width - origin % game.width}{origin // game.width + 1})"
        return written + digits if len(digits) == 4 else usi
    return written


def split(text: str) -> list[str]:
    if re.search(r"(?m)^[ \t]*(手合割|手数--|\|.*\|)|\(\s*\d+:\d+", text):
        written = [move for _, move in records.main_line(text)]
    else:
        text = plain_text(text)
        text = re.sub(r"(?im)^.*\bmoves\b|^[ \t]*(\*|[^\s\d]+:).*|まで.*|\d{1,4}手目?|→", " ", text)
        text = re.sub(rf"([同{records.MARKS}])\s+", r"\1", text)
        text = re.sub(f"(?=[{records.MARKS}])", " ", text)
        written = []
        for word in words(text):
            joined = [found[0] for found in japanese.MOVE.finditer(word)]
            written += joined if "".join(joined) == word and not word.isascii() else [word]
    skipped = rf"\d{{1,3}}|[->]+|[△☖▽]?(パス|pass)|{records.ENDINGS}"
    return [move for move in written if not re.fullmatch(skipped, move, re.IGNORECASE)]


def read(rules: Rules, board: str, written: str, previous: str | None) -> str:
    game = rules.game
    if _USI.fullmatch(written.lower()):
        return _checked(rules, board, *parse_usi(game, written.lower()))
    if game.shogi and (csa := re.fullmatch(r"[+-]([1-9]{2})([1-9]{2})([A-Z]{2})", written)):
        origin, target = (game.square(*map(int, digits)) for digits in csa.group(1, 2))
        promotes = records.CSA_PIECES.get(csa[3]) == PROMOTED.get(board[origin], "")
        return _checked(rules, board, origin, target, promotes)
    if re.fullmatch(r"[A-Za-z]\*\d+[A-Za-z]", written):
        raise MoveError("pieces are never dropped")
    if game.shogi and (found := japanese.MOVE.fullmatch(written)):
        return _read_japanese(rules, board, found, previous)
    if not game.shogi and (found := _ALGEBRAIC.fullmatch(written.lower())):
        return _read_algebraic(rules, board, found)
    example = "7g7f or ７六歩" if game.shogi else "a1b3 or Nb3"
    raise InputError(f"{quoted(written)} is not a move; write moves such as {example}")


def _origins(rules: Rules, board: str, symbol: str, target: int) -> list[int]:
    squares = (square for square, there in enumerate(board) if there == symbol)
    return [square for square in squares if target in rules.targets(board, symbol, square)]


def _read_japanese(rules: Rules, board: str, move: re.Match[str], previous: str | None) -> str:
    game = rules.game
    if move["side"] and move["side"] in japanese.WHITE_MARKS:
        raise MoveError("White never moves")
    if japanese.is_drop(move):
        raise MoveError("pieces are never dropped")
    if (symbol := japanese.symbol(game, move)) is None:
        raise InputError(f"{quoted(move[0])} names an unknown piece, {move['sign']}")
    origin, target = japanese.squares(
        game, move, parse_usi(game, previous)[1] if previous else None
    )
    name, origins = game.piece(symbol).name, _origins(rules, board, symbol, target)
    if origin is None:
        origins = japanese.narrow(game, symbol, origins, target, move["how"])
    elif board[origin].upper() == symbol:
        origins = [origin]
    else:
        raise MoveError(f"there is no {name} on {game.square_name(origin)}")
    return _choose(rules, board, name, origins, target, move["end"] == "成")


def _read_algebraic(rules: Rules, board: str, found: re.Match[str]) -> str:
    game = rules.game
    letter, file, rank = found[1], found[2], found[3]
    if file and not letter and not rank:
        letter, file = file, None
    target = game.square(game.width - ord(found[4]) + 97, game.height + 1 - int(found[5]))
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
