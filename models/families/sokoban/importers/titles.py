"""The titles of a file's levels. A file keeps them all above their levels, or all below."""

import re
from collections.abc import Callable, Sequence

from saitan.models.families.sokoban.importers.collection import Board
from saitan.models.families.sokoban.lurd import HEADING, is_moves
from saitan.models.formats.fields import MAX_NAME

_KEYED_TITLE = re.compile(r"(?i)[;\s]*title\s*:(.*)")
_OTHER_KEY = re.compile(r"(?i)(?!level|maze|puzzle)[a-z][\w -]{0,20}:")


def titles_of(lines: Sequence[str], boards: Sequence[Board]) -> list[str]:
    """A title for each board, which may be empty. `Title:` lines come before any others."""
    ends = [0, *(board.end for board in boards)]
    firsts = [*(board.first for board in boards), len(lines)]
    gaps = [[line.strip() for line in lines[a:b]] for a, b in zip(ends, firsts, strict=True)]
    above = [_above(gap, follows_a_board=n > 0) for n, gap in enumerate(gaps[:-1])]
    if len(boards) > 1 and gaps[0][-1:] == [""] and gaps[1][-1:] != [""]:
        above[0] = []  # only this title has a blank line after it, so it is the file's heading
    below = gaps[1:]
    keyed = _from_the_better_side(_keyed, above, below)
    plain = _from_the_better_side(_nearest, above, below)
    return [first or second for first, second in zip(keyed, plain, strict=True)]


def _above(gap: list[str], follows_a_board: bool) -> list[str]:
    """The paragraph above a board, nearest line first, unless it captions the board before."""
    paragraphs = re.split(r"\n\n+", "\n".join(gap).rstrip("\n"))
    is_caption = follows_a_board and len(paragraphs) == 1 and gap and gap[0] and not gap[-1]
    return [] if is_caption else paragraphs[-1].split("\n")[::-1]


def _from_the_better_side(
    title_in: Callable[[list[str]], str], above: list[list[str]], below: list[list[str]]
) -> list[str]:
    """The titles on the side where more levels have one."""
    sides = [list(map(title_in, side)) for side in (above, below)]
    return min(sides, key=lambda titles: titles.count(""))


def _keyed(lines: list[str]) -> str:
    for line in lines:
        found = _KEYED_TITLE.match(line)
        if found:
            return found[1].strip()
    return ""


def _nearest(lines: list[str]) -> str:
    """The first line that is no `Key: value` and no part of a solution, up to a blank one."""
    for line in lines:
        text = line.strip(";#/'\"`=-*_ \t")
        if not line or HEADING.match(text) or is_moves(text):
            break
        if text and not line.startswith("::") and not _OTHER_KEY.match(text):
            return text
    return ""


def safe_title(title: str) -> str:
    return "".join(filter(str.isprintable, " ".join(title.split())))[:MAX_NAME].strip()
