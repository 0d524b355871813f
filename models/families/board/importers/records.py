"""The position at the end of a game record in CSA, USI, KIF or KI2."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board.importers.diagram import read_diagram
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.importers.sfen import read_sfen
from saitan.models.families.board.pieces import ANY, EMPTY, FULL_SIDE, HOLE, SHOGI, put
from saitan.models.families.board.records import csa, kif, usi
from saitan.models.families.board.records.game_state import GAME, OPENING_BOARD, GameState

MAX_MOVES = 5000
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
EVEN_GAME = "平手"
COMMENT_LINE = re.compile(r"(?m)^[ \t]*[*#&].*")
WHITE_TO_MOVE = re.compile(r"(?m)^[ \t]*(後手|上手)番")
BOARD_ROW = re.compile(r"(?m)^[ \t]*[|｜]")
ADDED_PIECE_COMMENT = re.compile(rf"White['’]s (\w) {kif.ADDED_PIECE}")
HANDICAP = re.compile(r"手合割\s*[：:][ \u3000]*(\S*)")
WHITE_TO_MOVE_IN_SFEN = re.compile(r"\s[wW]\b")


def read_csa(text: str) -> Position:
    record = csa.read_first_game(text)
    position = _play_out(record.start, record.moves, csa.play_move)
    if record.games <= 1:
        return position
    return replace(position, assumed=(f"file means the first of its {record.games} games",))


def read_usi(sfen: str, moves: list[str]) -> Position:
    if moves and re.fullmatch(usi.ENDINGS, moves[-1].lower()):
        moves = moves[:-1]
    white = WHITE_TO_MOVE_IN_SFEN.search(sfen) is not None
    state = _starting_from(read_sfen(sfen, SHOGI), white)
    placed = ((f"move {number}", move) for number, move in enumerate(moves, 1))
    return _play_out(state, placed, usi.play_move)


def read_kif(text: str) -> Position:
    moves = [(f"line {number}", move) for number, move in kif.main_line(text)]
    white = WHITE_TO_MOVE.search(text) is not None
    drawn = drawn_position(text)
    if drawn is None:
        return _play_out(_named_start(COMMENT_LINE.sub("", text), white), moves, kif.play_move)
    if not moves:
        return _without_added_piece(drawn, text)
    last = _play_out(_starting_from(drawn, white), moves, kif.play_move)
    return _without_added_piece(last, text)


def drawn_position(text: str) -> Position | None:
    """The position that a record begins with, if it draws one."""
    if not BOARD_ROW.search(text):
        return None
    return read_diagram(COMMENT_LINE.sub("", text), SHOGI)


def _without_added_piece(position: Position, text: str) -> Position:
    """Remove the piece that Saitan's KIF writer added for White's waiting moves, if any."""
    found = ADDED_PIECE_COMMENT.search(text)
    for symbol, piece in SHOGI.items():
        if found and piece.sign == found[1] and position.board.count(symbol.lower()) == 1:
            rows = tuple(row.replace(symbol.lower(), EMPTY) for row in position.rows)
            note = f"White's {piece.name} is left out, as the record says that it only waits"
            return replace(position, rows=rows, notes=(*position.notes, note))
    return position


def _named_start(text: str, white: bool) -> GameState:
    """The start of a record that draws no board. In a handicap game White moves first."""
    found = HANDICAP.search(text)
    name = found[1] if found and found[1] else EVEN_GAME
    if name not in HANDICAPS:
        raise InputError(f"手合割: unknown handicap {quoted(name)}, and no board is drawn")
    board = OPENING_BOARD
    for digits in HANDICAPS[name].split():
        board = put(board, GAME.numbered_square(digits), EMPTY)
    return GameState(board, Counter(), white or name != EVEN_GAME)


def _play_out(
    state: GameState, moves: Iterable[tuple[str, str]], play: Callable[[GameState, str], None]
) -> Position:
    """The position after a record's moves. Each comes with its place, for error messages."""
    for count, (place, move) in enumerate(moves, 1):
        if count > MAX_MOVES:
            raise InputError(f"the record has more than {MAX_MOVES:,} moves, the limit")
        try:
            play(state, move)
        except (InputError, MoveError) as error:
            raise InputError(f"{place}: {quoted(move)}: {error}") from None
    note = f"a record: this is the position after its last main-line move, number {state.moves}"
    hands = +state.hands  # without the kinds of which none is left
    return Position(tuple(GAME.rows(state.board)), hands, (note,), says_shogi=True)


def _starting_from(position: Position, white: bool) -> GameState:
    full_size = position.width == position.height == FULL_SIDE
    if not full_size or ANY in position.board or HOLE in position.board:
        raise InputError("a record with moves needs a whole 9x9 board")
    return GameState(position.board, Counter(position.hands), white)
