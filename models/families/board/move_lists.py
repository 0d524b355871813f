"""Cut a written solution into its moves: from a game record, or from a list as people type it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from saitan.models.errors import InputError, quoted
from saitan.models.families.board import japanese
from saitan.models.families.board.importers import address
from saitan.models.families.board.importers.one_line import find_one_line, with_spaces
from saitan.models.families.board.importers.records import drawn_position
from saitan.models.families.board.importers.sfen import read_sfen
from saitan.models.families.board.japanese import MARKS
from saitan.models.families.board.pieces import SHOGI, Game
from saitan.models.families.board.records import csa, kif, usi
from saitan.models.families.board.records.game_state import fits_a_record
from saitan.models.families.board.records.waiting_moves import without_waiting
from saitan.models.formats.move_lists import half_width, without_comments, words

SIGN_OF_KIF = re.compile(
    r"(?m)^[ \t]*(手合割|手数--|\|.*\|)"  # a heading, or a row of a board
    r"|\(\s*\d+:\d+"  # a clock
)
UP_TO_MOVES = re.compile(r"(?i)(?P<before>.*)\bmoves\b:?(?P<after>.*)")
HEADER = re.compile(r"[^\s\d]+:(?P<value>.*)")
AROUND_THE_MOVES = re.compile(r"^\*.*|まで.*|\d{1,4}手目?|→|(?<![^\s,;])\d{1,4}\.{3}")
SPACE_INSIDE_A_MOVE = re.compile(rf"([同{MARKS}])\s+")
BEFORE_A_MARK = re.compile(f"(?=[{MARKS}])")

NUMBER_OR_ARROW = r"\d{1,3}|[->]+"
NO_SHOGI_MOVE = re.compile(
    rf"(?i){NUMBER_OR_ARROW}|[△☖▽]?(パス|pass)|{kif.ENDING.pattern}|{usi.ENDINGS}"
    r"|\+|T\d+|%[A-Z_+-]+"  # CSA's side to move, time and ending
)
NO_CHESS_MOVE = re.compile(rf"(?i){NUMBER_OR_ARROW}|pass|1-0|0-1|1/2-1/2|\*")


class _Written(NamedTuple):
    moves: list[str]
    board: str | None = None
    """The board that the moves begin with, if their text gives it."""


class MoveListSplitter:
    """Cuts the lists of one puzzle. `is_move` tells whether a word has the shape of a move."""

    def __init__(self, game: Game, start: str, is_move: Callable[[str], bool]) -> None:
        self.game = game
        self.start = start
        self.is_move = is_move
        self.no_move = NO_SHOGI_MOVE if game.shogi else NO_CHESS_MOVE

    def split(self, text: str) -> list[str]:
        if self.game.shogi and csa.is_csa(text):
            written = _from_csa(text)
        elif self.game.shogi and SIGN_OF_KIF.search(text):
            written = _from_kif(text)
        else:
            written = self._from_list(text)
        moves = self._moves_among(written.moves)
        if fits_a_record(self.game, self.start):
            return without_waiting(self.start, written.board, moves)
        return moves

    def _moves_among(self, written: list[str]) -> list[str]:
        return [word for word in written if not self.no_move.fullmatch(word)]

    def _from_list(self, text: str) -> _Written:
        text = without_comments(half_width(text), _words, self.is_move)
        lines = [_spelled_out(line.strip()) for line in text.split("\n")]
        written = _words("\n".join(map(self._without_heading, lines)))
        if not self._moves_among(written):
            _refuse_unread(lines)
        position_lines = [line for line in lines if UP_TO_MOVES.match(line)]
        return _Written(written, _board_of(position_lines[0]) if position_lines else None)

    def _without_heading(self, line: str) -> str:
        """A line without `position startpos moves` or `先手: name`. No move is lost with them."""
        up_to_moves = UP_TO_MOVES.match(line)
        if up_to_moves:
            board_or_words = up_to_moves["before"]
            if "/" in board_or_words or not any(map(self.is_move, _words(board_or_words))):
                line = up_to_moves["after"]
        header = HEADER.match(line)
        if header:
            value = self._moves_among(_words(header["value"]))
            holds_moves = bool(value) and self.is_move(value[0])
            line = header["value"] if holds_moves else ""
        return line


def _from_csa(text: str) -> _Written:
    record = csa.read_first_game(text)
    if record.games > 1:
        raise InputError(f"this CSA file holds {record.games} games: keep only the one to judge")
    return _Written([move for _, move in record.moves], record.start.board)


def _from_kif(text: str) -> _Written:
    moves = [move for _, move in kif.main_line(text)]
    if not moves and kif.MOVES_HEADING not in text:
        raise InputError("this begins like a KIF record, but has no moves such as ７六歩(77)")
    with suppress(InputError):  # the moves are judged on the puzzle's board, whatever is drawn
        drawn = drawn_position(text)
        return _Written(moves, drawn.board if drawn else None)
    return _Written(moves)


def _board_of(line: str) -> str | None:
    """The board of a USI line that gives one in SFEN."""
    with suppress(InputError):
        found = find_one_line(line)
        return read_sfen(found.position, SHOGI).board if found else None
    return None


def _spelled_out(line: str) -> str:
    """A USI line that is written as in an address, with its spaces put back."""
    return with_spaces(address.position_in(line) or line)


def _words(text: str) -> list[str]:
    lines = [AROUND_THE_MOVES.sub(" ", line) for line in text.split("\n")]
    text = SPACE_INSIDE_A_MOVE.sub(r"\1", "\n".join(lines))
    text = BEFORE_A_MARK.sub(" ", text)
    written = []
    for word in words(text):
        run_together = [] if word.isascii() else japanese.moves_run_together(word)
        written += run_together or [word]
    return written


def _refuse_unread(lines: list[str]) -> None:
    """Where no move was found, a line of numbers or a header may have been meant as moves."""
    for line in lines:
        meant_as_moves = HEADER.match(line) or line[:1].isdigit()
        if meant_as_moves and not UP_TO_MOVES.match(line):
            raise InputError(f"no move can be read in {quoted(line)}")
