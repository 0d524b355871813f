"""Find a position that is written on one line, and take off what surrounds it."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from saitan.models.errors import InputError
from saitan.models.families.board.pieces import CHESS, SHOGI
from saitan.models.families.board.positions import address, cells
from saitan.models.families.board.positions.diagram import has_a_row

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
RUN_OR_SQUARE = re.compile(r"([1-9][0-9]?)|[^+\s]")


class OneLine(NamedTuple):
    position: str
    """SFEN, FEN or `startpos`."""
    moves: list[str] | None
    """What follows the word `moves`, if the line has it."""


def find_one_line(text: str) -> OneLine | None:
    """The position of a text that gives it on one line, perhaps among captions."""
    stripped = map(str.strip, unicodedata.normalize("NFKC", text).split("\n"))
    lines = [line for line in stripped if line]
    found = _written_out(lines) or _in_addresses(lines)
    if len(found) > 1:
        raise InputError("there is more than one position here")
    if not found:
        return None
    position, *moves = MOVES.split(found[0], maxsplit=1)
    return OneLine(PREFIX.sub("", position), moves[0].split() if moves else None)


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


def _written_out(lines: list[str]) -> list[str]:
    found = []
    for line in map(with_spaces, lines):
        if not POSITION.match(line) or address.is_address(line):
            continue
        first_word = line.split()[0]
        is_caption = len(lines) > 1 and DATE_OR_ADDRESS.search(first_word)
        if first_word.isascii() and not is_caption:
            found.append(line)
    return found


def _in_addresses(lines: list[str]) -> list[str]:
    """The positions in the text's addresses. Beside a diagram, an address is only a caption."""
    addresses = [line for line in lines if address.is_address(line)]
    if not addresses or has_a_row(lines, CHESS | SHOGI):
        return []
    positions = [position for position in map(address.position_in, addresses) if position]
    if not positions and addresses == lines:
        raise InputError(
            "the address does not spell out a position, and nothing is fetched: "
            "give the SFEN, or the address of lishogi's board editor"
        )
    return [with_spaces(position) for position in positions]
