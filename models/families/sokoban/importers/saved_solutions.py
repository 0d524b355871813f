"""Written solutions: a LURD string alone, or saved under its level in a collection."""

import re
from collections.abc import Iterable, Sequence

from saitan.models.errors import InputError, quoted
from saitan.models.families.sokoban import lurd
from saitan.models.families.sokoban.importers.collection import Board, boards_in
from saitan.models.families.sokoban.importers.rows import usual_rows
from saitan.models.families.sokoban.level import Level, read_level
from saitan.models.formats.move_lists import half_width, without_comments

LONGEST_WORD = 5
_ABOUT = re.compile(r"(?i)(title|author|date|solver|optimizer|time|pushes|moves)[\w ]*:|level\b")


def steps_in(text: str, level: Level) -> list[str]:
    """The letters of the one solution that the text has for this level."""
    lines = text.split("\n")
    boards = boards_in(lines)
    return _only_one(_saved_under(level, lines, boards) if boards else _sections(lines))


def _saved_under(level: Level, lines: list[str], boards: Sequence[Board]) -> list[list[str]]:
    """The solutions that a collection keeps under this level."""
    ends = [*(board.first for board in boards[1:]), len(lines)]
    found = []
    for board, end in zip(boards, ends, strict=True):
        if not board.fault() and read_level(usual_rows(board.lines)) == level:
            found += _among_notes(lines[board.end : end])
    if not found:
        raise InputError("it holds levels, but no solution that is saved under this one")
    return found


def _among_notes(lines: Sequence[str]) -> list[list[str]]:
    """The paragraph under each heading. With no heading, each paragraph that is all moves."""
    notes, *headed = _sections(lines)
    if headed:
        return [_paragraphs(section)[0] for section in headed if any(section)]
    # A shorter word of these letters is more likely the next level's title, such as "Dull".
    runs = [run for run in _paragraphs(notes) if all(map(lurd.is_moves, run))]
    return [run for run in runs if len("".join(run)) > LONGEST_WORD]


def _sections(lines: Sequence[str]) -> list[list[str]]:
    """Split the lines at headings. Comments and lines such as `Author:` are made blank."""
    sections: list[list[str]] = [[]]
    text = without_comments(half_width("\n".join(lines)), str.split, lurd.is_steps)
    for line in map(str.strip, text.split("\n")):
        heading = lurd.HEADING.match(line)
        if heading:
            sections.append([])
            line = line[heading.end() :].strip()
        if _ABOUT.match(line):
            line = ""
        sections[-1].append(line)
    return sections


def _paragraphs(lines: Sequence[str]) -> list[list[str]]:
    text = "\n".join(lines).strip()
    return [paragraph.split("\n") for paragraph in re.split(r"\n\n+", text)]


def _only_one(solutions: Iterable[Sequence[str]]) -> list[str]:
    found = ""
    for lines in solutions:
        steps = lurd.letters(lines)
        if found and steps and steps != found:
            starts = f"{quoted(found[:12])} and {quoted(steps[:12])}"
            raise InputError(f"it holds more than one solution, beginning {starts}; give one")
        found = found or steps
    return list(found)
