"""From the keys of a shogi or chess puzzle file to a board, a start and a goal."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.board import records
from saitan.models.families.board.diagram import MARKS, Position, read_diagram, read_sfen
from saitan.models.families.board.pieces import (
    ANY,
    CHESS,
    EMPTY,
    HOLE,
    MAX_SIDE,
    OPENING,
    OTHER_SIGNS,
    SHOGI,
    Game,
    Offset,
    Piece,
)
from saitan.models.reading import fields
from saitan.models.reading.text import is_file, read_text, tidy

MAX_OFFSETS = 200
_ONE_LINE = re.compile(r"(?i)(position\s|sfen\s|startpos\b|\S+\s*/.*/|[^\s/]+/[^\s/]+(\s|$))")


def read_boards(data: Mapping[str, Any], folder: Path | None) -> tuple[Game, str, str, list[str]]:
    """The game, the start, the goal, and notes on how they were read."""
    fields.keys(data, ("kind", "start", "goal"), ("pieces",))
    shogi = data["kind"] == "shogi"
    with at("pieces"):
        pieces = _pieces(fields.typed(data.get("pieces", {}), dict), SHOGI if shogi else CHESS)
    ends = {}
    for key in ("start", "goal"):
        with at(key):
            ends[key] = read_position(data[key], pieces, folder)
    notes = [f"{key}: {note}" for key, position in ends.items() for note in position.notes]
    first, last = ends.values()
    start, goal = _fit(first, last, "start", notes), _fit(last, first, "goal", notes)
    (height, width), size = (len(start), len(start[0])), (len(goal), len(goal[0]))
    if size != (height, width):
        raise InputError(
            f"the start is {width} by {height}, but the goal is {size[1]} by {size[0]}"
        )
    if None not in (first.hands, last.hands) and first.hands != last.hands:
        raise InputError("goal: the hands differ from the start's, which needs a capture or a drop")
    game = Game(width, height, pieces, shogi)
    _check_fixtures(game, "".join(start), "".join(goal))
    return game, "".join(start), "".join(goal), notes


def read_position(value: object, pieces: Mapping[str, Piece], folder: Path | None) -> Position:
    """A position from its text, or from the file that the text names if there is a `folder`."""
    if isinstance(value, list):
        value = "\n".join(fields.typed(row, str) for row in value)
    text = tidy(fields.typed(value, str))
    name = text.strip()
    if folder is not None and name and "\n" not in name:
        if is_file(folder / name):
            with at(name):
                return _parse(read_text(folder / name), pieces)
        if re.search(r"\w\.(txt|kifu?|ki2u?|csa|bod|sfen|usi)$", name, re.IGNORECASE):
            raise InputError(f"there is no file {quoted(str(folder / name))}")
    return _parse(text, pieces)


def _parse(text: str, pieces: Mapping[str, Piece]) -> Position:
    if "G" in pieces and records.is_record(text):
        return records.read_record(text)
    lines = [line.strip() for line in unicodedata.normalize("NFKC", text).split("\n")]
    lines = [line for line in lines if line]
    boards = [line for line in lines if _ONE_LINE.match(line) and line.split()[0].isascii()]
    if len(lines) > 1:  # among other lines, a date or a web address is not a board
        boards = [line for line in boards if not re.search(r"\d{3}|:", line.split()[0])]
    if len(boards) > 1:
        raise InputError("there is more than one position here")
    if not boards:
        return read_diagram(text.replace("/", "\n") if len(lines) == 1 else text, pieces)
    line, *moves = re.split(r"(?i)\s+moves\b", boards[0], maxsplit=1)
    line = re.sub(r"(?i)^(position\s+)?(sfen\s+)?", "", line)
    if line.lower() == "startpos" and "G" in pieces:
        line = f"{OPENING} b -"
    return records.read_usi_line(line, moves[0].split()) if moves else read_sfen(line, pieces)


def _fit(position: Position, other: Position, key: str, notes: list[str]) -> tuple[str, ...]:
    """Put back what a diagram leaves out: trimmed squares, and the top of a 9x9 board."""
    rows = position.rows
    if position.trimmed and len(rows[0]) < len(other.rows[0]):
        rows = tuple(row.ljust(len(other.rows[0]), EMPTY) for row in rows)
    if not position.kanji or len(rows[0]) != 9 or len(rows) >= 9:
        return rows
    note = f"{key}: the diagram is taken as the bottom of a 9x9 board"
    top = (EMPTY * 9,) * (9 - len(rows))
    if (len(other.rows), len(other.rows[0])) == (9, 9):
        standing = ("".join(s if s.islower() else EMPTY for s in row) for row in other.rows)
        top = tuple(standing)[: len(top)]
        if set("".join(top)) != {EMPTY}:
            note += ", with White's pieces above them as at the other end"
    notes.append(note)
    return top + rows


def _check_fixtures(game: Game, start: str, goal: str) -> None:
    """Holes and White's pieces must be the same at both ends."""
    for square, (was, wanted) in enumerate(zip(start, goal, strict=True)):
        name = game.square_name(square)
        if was == ANY:
            raise InputError(f"start: {name} is '?', which only a goal may have")
        if wanted in (ANY, was):
            continue
        if HOLE in (was, wanted):
            raise InputError(f"goal: {name} is a hole at one end only")
        if game.shogi and (white := next((s for s in (was, wanted) if s.islower()), None)):
            raise InputError(
                f"goal: White's {game.piece(white).name} is on {name} at one end only, which "
                "needs a capture, a drop or a move by White"
            )


def _pieces(tables: Mapping[str, Any], standard: Mapping[str, Piece]) -> dict[str, Piece]:
    pieces = dict(standard)
    for letter, table in tables.items():
        with at(quoted(letter)):
            cased = letter.isascii() or letter.lower() != letter.upper()
            if len(letter) != 1 or not letter.isalpha() or (cased and not "A" <= letter <= "Z"):
                raise InputError("a piece's key is one capital letter from A to Z, or one kanji")
            taken = {*pieces, *(piece.sign for piece in pieces.values()), *OTHER_SIGNS, *MARKS}
            if unicodedata.normalize("NFKC", letter) in taken:
                raise InputError("another piece is already written that way")
            fields.keys(fields.typed(table, dict), (), ("steps", "slides", "name"))
            with at("name"):
                name = unicodedata.normalize("NFKC", fields.printable(table.get("name", letter)))
            wide = len(name) == 1 and name.isalpha() and cell_len(name) == 2
            sign = name if wide and name not in taken else letter
            pieces[letter] = Piece(name, sign, _offsets(table, "steps"), _offsets(table, "slides"))
    return pieces


def _offsets(table: Mapping[str, Any], key: str) -> tuple[Offset, ...]:
    offsets = []
    with at(key):
        for pair in fields.typed(table.get(key, []), list):
            numbers = [fields.typed(n, int) for n in fields.typed(pair, list)]
            if len(numbers) != 2 or not 0 < max(map(abs, numbers)) <= MAX_SIDE:
                raise InputError(
                    f"{quoted(pair)} must be [right, forward], not both 0, at most {MAX_SIDE}"
                )
            offsets.append((numbers[0], numbers[1]))
        if len(offsets) > MAX_OFFSETS:
            raise InputError(f"a piece may have {MAX_OFFSETS} directions at most")
    return tuple(dict.fromkeys(offsets))
