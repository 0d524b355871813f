"""Written moves: USI, CSA and Japanese notation for shogi, and algebraic for chess."""

import re
from collections.abc import Mapping
from itertools import pairwise

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board import japanese
from saitan.models.families.board.descriptions import piece_name
from saitan.models.families.board.legality import legal_name, only_legal_name
from saitan.models.families.board.pieces import PROMOTED, Move, moved
from saitan.models.families.board.records import csa
from saitan.models.families.board.records.game_state import fits_a_record
from saitan.models.families.board.rules import BoardRules
from saitan.models.families.board.spelling import spell_path
from saitan.models.parts.notation import Notation, Writer

WHITE_STANDS = "White never moves"
NO_DROPS = "pieces are never dropped"

USI = re.compile(r"[▲☗]?(?P<origin>\d{1,2}[a-z])-?(?P<target>\d{1,2}[a-z])(?P<end>[+=]?)")
USI_DROP = re.compile(r"[A-Za-z]\*\d+[A-Za-z]")
ALGEBRAIC = re.compile(
    r"(?P<piece>[^\W\d]??)(?P<from_file>[a-z])??(?P<from_rank>\d{1,2})?(?P<link>[-x:]?)"
    r"(?P<file>[a-z])(?P<rank>\d{1,2})[+#]?[!?]{0,2}"
)
USI_PATH = re.compile(r"[▲☗]?\d{1,2}[a-z](?:-?\d{1,2}[a-z][+=]?){2,}")
ALGEBRAIC_PATH = re.compile(
    r"(?P<piece>[^\W\d]?)(?P<squares>[a-z]\d{1,2}(?:-?[a-z]\d{1,2}){2,})[+#]?[!?]{0,2}"
)
SQUARE = r"[a-z]\d{1,2}"
BLANKS = r"[ \t]{0,9}"
LINKED_SQUARES = re.compile(
    rf"(?<![\w-])[^\W\d]?{SQUARE}{BLANKS}(?P<link>→|->|>|-|\u2013){BLANKS}{SQUARE}"
    rf"(?:{BLANKS}(?P=link){BLANKS}{SQUARE})*(?![\w-])"
)
CASTLING = re.compile(r"[O0]-[O0](-[O0])?[+#]?")
FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN")


class BoardNotation(Notation[str]):
    """The moves of one shogi or chess puzzle."""

    def __init__(self, rules: BoardRules) -> None:
        self.rules = rules
        self.game = rules.game
        # Moves are named in USI, whose squares mean nothing to a chess player.
        self.shows_names = self.game.shogi

    def spell(self, position: str, move: str) -> str:
        return spell_path(self.rules, position, self.game.named_steps(move))

    def piece(self, position: str, move: str) -> str:
        return piece_name(self.game, position[self.game.named_steps(move)[0].origin])

    def writers(self) -> Mapping[str, Writer]:
        from saitan.models.families.board.records.writer import write_kif

        start = self.rules.start
        if fits_a_record(self.game, start):
            return {**super().writers(), ".kif": lambda moves, _: write_kif(start, moves)}
        return super().writers()

    def split(self, text: str) -> list[str]:
        # Imported here, since checking a certificate must load no importer.
        from saitan.models.families.board.move_lists import MoveListSplitter

        if self.game.counts_paths and not self.game.shogi:
            text = LINKED_SQUARES.sub(_with_hyphens, text)
        splitter = MoveListSplitter(
            self.game, self.rules.start_board, self._has_the_shape_of_a_move
        )
        return splitter.split(text)

    def read(self, position: str, written: str, previous: str | None) -> str:
        if self.game.counts_paths:
            return self._read_path(position, _steps_in(written), previous)
        return self._read_step(position, written, previous)

    def continues(self, previous: str, move: str) -> bool:
        if not self.game.counts_paths:
            return False
        return self.game.named_steps(previous)[-1].target == self.game.named_steps(move)[0].origin

    def _read_path(self, start: str, steps: list[str], previous: str | None) -> str:
        """Judge each step. The move's name is the plain rules' own for a path to the same end."""
        board = start
        for number, written in enumerate(steps, 1):
            try:
                name = self._read_step(board, written, previous)
                if number > 1 and previous and not self.continues(previous, name):
                    raise MoveError("another piece makes it, and a path is one piece's")
            except MoveError as error:
                place = f"at its step {number}, " if len(steps) > 1 else ""
                raise MoveError(f"{place}{error}") from None
            (step,) = self.game.named_steps(name)
            board = moved(board, step)
            previous = name
        if board == start:
            raise MoveError("the piece ends where it began, so that is no move")
        return next(name for name, after in self.rules.moves(start) if after == board)

    def _read_step(self, position: str, written: str, previous: str | None) -> str:
        in_usi = USI.fullmatch(written.lower())
        if in_usi:
            return self._read_usi(position, in_usi)
        if self.game.shogi:
            return self._read_shogi(position, written, previous)
        return self._read_chess(position, written)

    def _has_the_shape_of_a_move(self, word: str) -> bool:
        if self.game.counts_paths:
            word = _steps_in(word)[0]
        if USI.fullmatch(word.lower()):
            return True
        if not self.game.shogi:
            return _algebraic(word) is not None
        in_japanese = japanese.MOVE.fullmatch(word)
        if in_japanese:
            return japanese.symbol(self.game, in_japanese) is not None
        return csa.MOVE.fullmatch(word) is not None

    def _read_shogi(self, board: str, written: str, previous: str | None) -> str:
        if USI_DROP.fullmatch(written):
            raise MoveError(NO_DROPS)
        in_csa = csa.MOVE.fullmatch(written.upper())
        if in_csa:
            return self._read_csa(board, in_csa)
        in_japanese = japanese.MOVE.fullmatch(written)
        if in_japanese:
            return self._read_japanese(board, in_japanese, previous)
        raise InputError(f"{quoted(written)} is not a move; write moves such as 7g7f or ７六歩")

    def _read_chess(self, board: str, written: str) -> str:
        if CASTLING.fullmatch(written):
            raise MoveError("there is no castling")
        algebraic = _algebraic(written)
        if algebraic:
            return self._read_algebraic(board, algebraic)
        raise InputError(f"{quoted(written)} is not a move; write moves such as a1b3 or Nb3")

    def _read_usi(self, board: str, written: re.Match[str]) -> str:
        origin = self.game.usi_square(written["origin"])
        target = self.game.usi_square(written["target"])
        return legal_name(self.rules, board, Move(origin, target, written["end"] == "+"))

    def _read_csa(self, board: str, written: re.Match[str]) -> str:
        if written["piece"] not in csa.PIECES:
            raise InputError(f"{quoted(written[0])} names an unknown piece, {written['piece']}")
        if written["side"] == "-":
            raise MoveError(WHITE_STANDS)
        if written["origin"] == csa.HAND:
            raise MoveError(NO_DROPS)
        origin = self.game.numbered_square(written["origin"])
        target = self.game.numbered_square(written["target"])
        landed = csa.PIECES[written["piece"]]
        promotes = landed == PROMOTED.get(board[origin])
        if not promotes and board[origin].upper() != landed:
            name = self.game.piece(landed).name
            raise MoveError(f"there is no {name} on {self.game.square_name(origin)}")
        return legal_name(self.rules, board, Move(origin, target, promotes))

    def _read_japanese(self, board: str, written: re.Match[str], previous: str | None) -> str:
        game = self.game
        if written["side"] and written["side"] in japanese.WHITE_MARKS:
            raise MoveError(WHITE_STANDS)
        if japanese.is_drop(written):
            raise MoveError(NO_DROPS)
        symbol = japanese.symbol(game, written)
        if symbol is None:
            raise InputError(f"{quoted(written[0])} names an unknown piece, {written['sign']}")
        name = game.piece(symbol).name

        last = game.named_steps(previous)[-1].target if previous else None
        origin, target = japanese.squares(game, written, last)
        if origin is None:
            reaching = self.rules.origins(board, symbol, target)
            origins = japanese.narrow(game, symbol, reaching, target, written["how"])
        elif board[origin].upper() == symbol:
            origins = [origin]
        else:
            raise MoveError(f"there is no {name} on {game.square_name(origin)}")
        moves = [Move(origin, target, japanese.promotes(written)) for origin in origins]
        return only_legal_name(self.rules, board, name, target, moves)

    def _read_algebraic(self, board: str, written: re.Match[str]) -> str:
        letter, file, rank = self._piece_and_origin(written)
        target = self.game.chess_square(written["file"], int(written["rank"]))

        moves = []
        for origin, symbol in enumerate(self.game.board(board)):
            name = self.game.square_name(origin)
            is_the_piece = symbol in self.rules.movers and letter in ("", symbol.lower())
            is_the_square = file in (None, name[0]) and rank in (None, name[1:])
            if not (is_the_piece and is_the_square):
                continue
            # A move whose origin is written in full is kept, so that its fault can be named.
            if (file and rank) or target in self.rules.targets(board, symbol, origin):
                moves.append(Move(origin, target))
        return only_legal_name(self.rules, board, "such piece", target, moves)

    def _piece_and_origin(self, written: re.Match[str]) -> tuple[str, str | None, str | None]:
        """The letter, file and rank that single out the moving piece, as far as they are given."""
        letter, file, rank = written.group("piece", "from_file", "from_rank")
        if file and not letter and not rank:  # in nb3, the n is the piece and not a file
            letter = file
            file = None
        if letter and letter.upper() not in self.game.pieces:
            raise InputError(f"{quoted(written[0])} names an unknown piece, {letter.upper()}")
        if written["link"] in ("x", ":"):
            if not (letter or file or rank):
                raise InputError(f"{quoted(written[0])} does not say which piece moves")
            raise MoveError("nothing is ever captured")
        return letter, file, rank


def _with_hyphens(path: re.Match[str]) -> str:
    """In a1 → b3 → c1 the arrows join a path's squares. In a1-b3 → c3-a2 one only parts moves."""
    return "-".join(square.strip() for square in path[0].split(path["link"]))


def _steps_in(word: str) -> list[str]:
    """The steps of a path that is written as one word. Any other word is one step."""
    plain = word.translate(FIGURINES).lower()
    if USI_PATH.fullmatch(plain):
        stops = re.findall(r"(\d+[a-z])([+=]?)", plain)
        return [origin + target + end for (origin, _), (target, end) in pairwise(stops)]
    in_algebraic = ALGEBRAIC_PATH.fullmatch(plain)
    if in_algebraic:
        squares = re.findall(r"[a-z]\d+", in_algebraic["squares"])
        return [f"{in_algebraic['piece']}{origin}-{target}" for origin, target in pairwise(squares)]
    return word.split("→")


def _algebraic(word: str) -> re.Match[str] | None:
    return ALGEBRAIC.fullmatch(word.translate(FIGURINES).lower())
