"""Read a written move: USI, CSA and Japanese notation for shogi, and algebraic for chess."""

import re

from saitan.models.errors import InputError, MoveError, quoted
from saitan.models.families.board import japanese
from saitan.models.families.board.legality import legal_name, only_legal_name
from saitan.models.families.board.lists import split_moves
from saitan.models.families.board.pieces import PROMOTED, Move
from saitan.models.families.board.records import csa
from saitan.models.families.board.rules import Rules
from saitan.models.reading.moves import Notation

USI = re.compile(r"[▲☗]?(?P<origin>\d{1,2}[a-z])-?(?P<target>\d{1,2}[a-z])(?P<end>[+=]?)")
USI_DROP = re.compile(r"[A-Za-z]\*\d+[A-Za-z]")
CSA = re.compile(r"[+-](?P<origin>[1-9]{2})(?P<target>[1-9]{2})(?P<piece>[A-Z]{2})")
ALGEBRAIC = re.compile(
    r"(?P<piece>\w??)(?P<from_file>[a-z])?(?P<from_rank>\d{1,2})?-?(?P<file>[a-z])(?P<rank>\d{1,2})"
)


class BoardNotation(Notation[str]):
    """The moves of one shogi or chess puzzle."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.game = rules.game

    def split(self, text: str) -> list[str]:
        return split_moves(text)

    def read(self, position: str, written: str, previous: str | None) -> str:
        in_usi = USI.fullmatch(written.lower())
        if in_usi:
            return self._read_usi(position, in_usi)
        if USI_DROP.fullmatch(written):
            raise MoveError("pieces are never dropped")
        if self.game.shogi:
            in_csa = CSA.fullmatch(written)
            if in_csa:
                return self._read_csa(position, in_csa)
            in_japanese = japanese.MOVE.fullmatch(written)
            if in_japanese:
                return self._read_japanese(position, in_japanese, previous)
            example = "7g7f or ７六歩"
        else:
            algebraic = ALGEBRAIC.fullmatch(written.lower())
            if algebraic:
                return self._read_algebraic(position, algebraic)
            example = "a1b3 or Nb3"
        raise InputError(f"{quoted(written)} is not a move; write moves such as {example}")

    def _read_usi(self, board: str, written: re.Match[str]) -> str:
        origin = self.game.usi_square(written["origin"])
        target = self.game.usi_square(written["target"])
        return legal_name(self.rules, board, Move(origin, target, written["end"] == "+"))

    def _read_csa(self, board: str, written: re.Match[str]) -> str:
        origin = self.game.numbered_square(written["origin"])
        target = self.game.numbered_square(written["target"])
        promotes = csa.PIECES.get(written["piece"]) == PROMOTED.get(board[origin], "")
        return legal_name(self.rules, board, Move(origin, target, promotes))

    def _read_japanese(self, board: str, written: re.Match[str], previous: str | None) -> str:
        game = self.game
        if written["side"] and written["side"] in japanese.WHITE_MARKS:
            raise MoveError("White never moves")
        if japanese.is_drop(written):
            raise MoveError("pieces are never dropped")
        symbol = japanese.symbol(game, written)
        if symbol is None:
            raise InputError(f"{quoted(written[0])} names an unknown piece, {written['sign']}")
        name = game.piece(symbol).name

        last = game.named_move(previous).target if previous else None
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
        letter, file, rank = written.group("piece", "from_file", "from_rank")
        if file and not letter and not rank:  # in nb3, the n is the piece and not a file
            letter = file
            file = None
        target = self.game.chess_square(written["file"], int(written["rank"]))

        moves = []
        for origin, symbol in enumerate(board):
            name = self.game.square_name(origin)
            is_the_piece = symbol in self.rules.movers and letter in ("", symbol.lower())
            is_the_square = file in (None, name[0]) and rank in (None, name[1:])
            if not (is_the_piece and is_the_square):
                continue
            # A move whose origin is written in full is kept, so that its fault can be named.
            if (file and rank) or target in self.rules.targets(board, symbol, origin):
                moves.append(Move(origin, target))
        return only_legal_name(self.rules, board, "such piece", target, moves)
