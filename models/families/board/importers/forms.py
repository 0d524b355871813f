"""Read a position in whichever form it has: a game record, one line, or a diagram."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.board.importers import records
from saitan.models.families.board.importers.address import is_address
from saitan.models.families.board.importers.cells import UnknownPieceError
from saitan.models.families.board.importers.diagram import read_diagram
from saitan.models.families.board.importers.one_line import OneLine, find_one_line
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.importers.sfen import is_chess_fen, read_sfen
from saitan.models.families.board.pieces import OPENING, Piece, are_shogi_pieces
from saitan.models.families.board.records import csa, kif
from saitan.models.formats import fields
from saitan.models.formats.text import is_file, read_text, tidy

FILE_NAME = re.compile(r"(?i)\w\.(txt|kifu?|ki2u?|csa|bod|s?fen|epd|usi)$")
MISSING_PIECES = {
    "P": "chess puzzles have no pawns: write # for one that stays where it is, "
    "or give its moves under [pieces.P] in a puzzle file",
    "Q": 'for chess, give a FEN with all its fields, or a puzzle file with kind = "chess"',
}


class Written(NamedTuple):
    """The text of a position. It is kept, since a pipe can be read only once."""

    text: str
    file: str | None = None
    could_be_chess: bool = False
    """Whether the puzzle is assumed to be shogi only because neither position is a FEN."""
    is_quoted: bool = False
    """Whether it was a list of rows, each in quotes, which no editor trims."""

    def read(self, pieces: Mapping[str, Piece]) -> Position:
        with self._place():
            try:
                position = _parse(self.text, pieces)
            except UnknownPieceError as error:
                letter = error.sign.upper()
                if letter in MISSING_PIECES and letter not in pieces:
                    raise InputError(f"{error}; {MISSING_PIECES[letter]}") from None
                raise
        if self.is_quoted:
            return replace(position, states_size=True)
        return position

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
        return Written(tidy("\n".join(fields.typed(row, str) for row in value)), is_quoted=True)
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
        return records.read_csa(text)
    if shogi and kif.is_kif(text):
        return records.read_kif(text)

    line = find_one_line(text)
    if line is not None:
        position = _read_line(line, pieces)
        return replace(position, notes=line.notes + position.notes, assumed=line.assumed)
    if "\n" not in text.strip() and ("/" in text or text.isascii()):  # no space is a square here
        return replace(read_diagram(text.replace("/", "\n"), pieces), states_size=True)
    return read_diagram(text, pieces)


def _read_line(line: OneLine, pieces: Mapping[str, Piece]) -> Position:
    shogi = are_shogi_pieces(pieces)
    position = line.position
    if shogi and position.lower() == "startpos":
        position = f"{OPENING} b - 1"
    if line.moves is None:
        return read_sfen(position, pieces)
    if not shogi:
        raise InputError("moves after a chess position are not played: give the FEN that you mean")
    return records.read_usi(position, line.moves)
