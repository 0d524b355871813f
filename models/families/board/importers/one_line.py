"""Find a position that is written on one line, and take off what surrounds it."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from saitan.models.errors import InputError, quoted
from saitan.models.families.board.importers import address, cells
from saitan.models.families.board.importers.diagram import has_a_row
from saitan.models.families.board.importers.titles import title_note
from saitan.models.families.board.pieces import CHESS, SHOGI

POSITION = re.compile(
    r"(?i)position\s|s?fen\s.*/|sfen\s|startpos\b"
    r"|\S+\s*/.*/"  # three ranks or more
    r"|[^\s/]+/[^\s/]+(\s|$)"  # two ranks
)
DATE_OR_ADDRESS = re.compile(r"\d{3}|:")
PREFIX = re.compile(r"(?i)^(position\s+)?(s?fen\s+)?")
MOVES = re.compile(r"(?i)\s+moves\b")
PERCENT_ENCODED = re.compile(r"(?i)[\w+/*-]*(%(2[0ABF]|5F)[\w+/*-]*)+")
FIELDS_AFTER_UNDERSCORE = re.compile(r"_[bwBW](_\S*)?$")
CONTINUATION = re.compile(r"(?i)/[^/\s]|(moves\s+)?([1-9][a-i]|[a-z]\*)[1-9][a-i]\b")
RUN_OR_SQUARE = re.compile(r"([1-9][0-9]?)|[^+\s]")


class OneLine(NamedTuple):
    position: str
    """SFEN, FEN or `startpos`."""
    moves: list[str] | None
    """What follows the word `moves`, if the line has it."""
    notes: tuple[str, ...]
    assumed: tuple[str, ...]
    """The notes and assumptions are about the text's other lines."""


def find_one_line(text: str) -> OneLine | None:
    """The position of a text that gives it on one line, perhaps among titles."""
    stripped = [line.strip() for line in unicodedata.normalize("NFKC", text).split("\n")]
    lines = [line for line in stripped if line]
    found = _written_out(lines) or _in_addresses(lines)
    if len(found) > 1:
        raise InputError("there is more than one position here")
    if not found:
        return None
    line, spelled_out = found[0]
    others = {n: other for n, other in enumerate(stripped, 1) if other not in ("", line)}
    position, *moves = MOVES.split(spelled_out, maxsplit=1)
    return OneLine(PREFIX.sub("", position), moves[0].split() if moves else None, *_skipped(others))


def _skipped(lines: dict[int, str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The notes and the assumptions for the lines beside a position, by their numbers."""
    for number, line in lines.items():
        if CONTINUATION.match(line):
            raise InputError(
                f"line {number}, {quoted(line)}, seems to continue the position: "
                "write all of it on one line"
            )
    if has_a_row(list(lines.values()), CHESS | SHOGI):
        return (), ("other lines are no part of its position",)
    return tuple(title_note(number, line) for number, line in lines.items()), ()


def with_spaces(line: str) -> str:
    """A position in the form that it takes in an address, as it is usually written."""
    if PERCENT_ENCODED.fullmatch(line):
        line = unquote(line)
    ranks = line.split("/")
    fields = FIELDS_AFTER_UNDERSCORE.search(ranks[-1][: cells.MAX_LINE])
    if len(ranks) == 1 or not fields:
        return line
    # An underscore may also be an empty square, and b a bishop: the width tells which.
    if _width(ranks[-1]) == _width(ranks[-2]):
        return line
    ranks[-1] = ranks[-1][: fields.start()] + ranks[-1][fields.start() :].replace("_", " ")
    return "/".join(ranks)


def _width(rank: str) -> int:
    """How many squares a rank of SFEN has."""
    words = RUN_OR_SQUARE.findall(rank[: cells.MAX_LINE])
    return sum(int(run) if run else 1 for run in words)


def _written_out(lines: list[str]) -> list[tuple[str, str]]:
    """Each line that is a position, with that position."""
    found = []
    for written in lines:
        line = with_spaces(written)
        if not POSITION.match(line) or address.is_address(line):
            continue
        first_word = line.split()[0]
        is_title = len(lines) > 1 and DATE_OR_ADDRESS.search(first_word)
        if first_word.isascii() and not is_title:
            found.append((written, line))
    return found


def _in_addresses(lines: list[str]) -> list[tuple[str, str]]:
    """Each web address that spells out a position. Beside a diagram, an address is a title."""
    addresses = [line for line in lines if address.is_address(line)]
    if not addresses or has_a_row(lines, CHESS | SHOGI):
        return []
    positions = [(line, found) for line in addresses if (found := address.position_in(line))]
    if not positions and addresses == lines:
        raise InputError(
            "the address does not spell out a position, and nothing is fetched: "
            "give the SFEN, or the address of lishogi's board editor"
        )
    return [(line, with_spaces(position)) for line, position in positions]
