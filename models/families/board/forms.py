"""Read a position in whichever form it has: a game record, one line, or a diagram."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.board.pieces import OPENING, Piece, are_shogi_pieces
from saitan.models.families.board.positions.address import is_address
from saitan.models.families.board.positions.cells import UnknownPieceError
from saitan.models.families.board.positions.diagram import read_diagram
from saitan.models.families.board.positions.one_line import find_one_line
from saitan.models.families.board.positions.position import Position
from saitan.models.families.board.positions.sfen import is_chess_fen, read_sfen
from saitan.models.families.board.records import csa, kif, usi
from saitan.models.reading import fields
from saitan.models.reading.text import is_file, read_text, tidy

FILE_NAME = re.compile(r"(?i)\w\.(txt|kifu?|ki2u?|csa|bod|s?fen|epd|usi)$")
MISSING_PIECES = {
    "P": "chess puzzles have no pawns: write # for one that stays where it is, "
    "or give its moves under [pieces.P] in a puzzle file",
    "Q": 'for chess, give a FEN with all its fields, or a puzzle file with kind = "chess"',
}


class Written(NamedTuple):
    """The text of a position. It is taken once, since a file may be a pipe."""

    text: str
    file: str | None = None
    notes: tuple[str, ...] = ()
    """What the reader should know of how its game was chosen."""

    def read(self, pieces: Mapping[str, Piece]) -> Position:
        with self._place():
            try:
                return _parse(self.text, pieces)
            except UnknownPieceError as error:
                letter = error.sign.upper()
                if letter in MISSING_PIECES and letter not in pieces:
                    raise InputError(f"{error}; {MISSING_PIECES[letter]}") from None
                raise

    def is_chess_fen(self) -> bool:
        if csa.is_csa(self.text) or kif.is_kif(self.text):
            return False
        with self._place():
            line = find_one_line(self.text)
        return line is not None and is_chess_fen(line.position)

    def _place(self) -> AbstractContextManager[None]:
        return at(self.file) if self.file else nullcontext()


def written(value: object, folder: Path | None) -> Written:
    """A key's own text, or that of the file which it names if there is a `folder`."""
    if isinstance(value, Written):
        return value
    if isinstance(value, list):
        value = "\n".join(fields.typed(row, str) for row in value)
    text = tidy(fields.typed(value, str))
    name = text.strip()
    if folder is not None and name and "\n" not in name:
        if is_file(folder / name):
            with at(name):
                return Written(read_text(folder / name), name)
        if FILE_NAME.search(name) and not is_address(name):
            raise InputError(f"there is no file {quoted(str(folder / name))}")
    return Written(text)


def _parse(text: str, pieces: Mapping[str, Piece]) -> Position:
    shogi = are_shogi_pieces(pieces)
    if shogi and csa.is_csa(text):
        return csa.read_csa(text)
    if shogi and kif.is_kif(text):
        return kif.read_kif(text)

    line = find_one_line(text)
    if line is None:
        on_one_line = "\n" not in text.strip()
        return read_diagram(text.replace("/", "\n") if on_one_line else text, pieces)
    position = line.position
    if shogi and position.lower() == "startpos":
        position = f"{OPENING} b - 1"
    if line.moves is None:
        return read_sfen(position, pieces)
    if not shogi:
        raise InputError("moves after a chess position are not played: give the FEN that you mean")
    return usi.read_usi(position, line.moves)
