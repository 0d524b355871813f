"""Rows as people write them: which lines are rows, and the same rows in the usual signs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from textwrap import dedent

from saitan.models.errors import InputError, at
from saitan.models.families.sokoban.level import MAX_SIDE
from saitan.models.families.sokoban.run_length import expanded

_REMARK = re.compile(r"\s*(;|::|//|')")
_USUAL = str.maketrans("-_pPbB", "  @+$*")
_ONLY_SIGNS = re.compile(r"[-_#@+$*.pPbB0-9()|\s]+")
_NUMBERED_TITLE = re.compile(r"#+\s*[0-9][-0-9.() ]*")  # or a date
_WORD = re.compile(r"[^\W\d_pPbB]{2}|[^\W\d_]{3}")
_WALLED_WITH_X = re.compile(r"X[X @+$*.&]+X")


def without_comment(line: str) -> str:
    """A row in half-width signs, without a comment or blank space at its end."""
    if "＃" in line:
        line = unicodedata.normalize("NFKC", line)
    return line.partition(";")[0].rstrip()


def is_row(line: str) -> bool:
    """Whether a line is meant as a row. A mistyped row counts, so that its level is counted."""
    if _REMARK.match(line):
        return False
    text = without_comment(line).lstrip()
    if "#" not in text:
        return bool(_WALLED_WITH_X.fullmatch(text))
    if _NUMBERED_TITLE.fullmatch(text):
        return False
    if _ONLY_SIGNS.fullmatch(text):
        return True
    has_player_or_box = "@" in text or "$" in text
    return not _WORD.search(text) and (text.count("#") > 1 or has_player_or_box)


def is_wall_less_row(line: str) -> bool:
    """Whether a line could be a row with no wall in it, or else a separator between levels."""
    return bool(re.fullmatch(r"[-_* ]+", line.strip()))


def has_counts(lines: Sequence[str]) -> bool:
    return any(re.search("[0-9]", without_comment(line)) for line in lines)


def usual_rows(lines: Sequence[str]) -> list[str]:
    """The rows written out in the usual signs, with no margin. A wrong sign is left as it is."""
    lines = [without_comment(line) for line in lines]
    # If a line holds several rows and uses spaces for floor, its leading spaces are floor too.
    if not any("|" in line and " " in line.lstrip() for line in lines):
        lines = _without_margin(lines)
    _refuse_line_numbers(lines)
    rows: list[str] = []
    for line in lines:
        with at(f"row {len(rows) + 1}"):
            if "\t" in line:
                raise InputError("a tab could be any number of squares; use spaces")
            rows += expanded(line, 2 * MAX_SIDE**2).removesuffix("|").split("|")
        if len(rows) > MAX_SIDE:  # enough for the level to be refused
            break
    return _without_margin(row.translate(_USUAL).rstrip() for row in rows)


def _without_margin(lines: Iterable[str]) -> list[str]:
    """Without the indentation that all share, and without empty lines at either end."""
    return dedent("\n".join(lines)).strip("\n").split("\n")


def _refuse_line_numbers(lines: Sequence[str]) -> None:
    """Line numbers would be read as run lengths of spaces, and so would shift the rows."""
    starts = [re.match(r"\s*([0-9]{1,9})\s", line) for line in lines]
    numbers = [int(start[1]) for start in starts if start]
    if len(numbers) == len(lines) > 1 and numbers == [numbers[0] + n for n in range(len(lines))]:
        raise InputError("its rows seem to be numbered; take the numbers out")
