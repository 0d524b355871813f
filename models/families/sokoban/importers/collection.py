"""Cut a file into its levels. A damaged level keeps its place, so the others keep their numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from saitan.models.errors import InputError, quoted
from saitan.models.families.sokoban.importers.rows import (
    is_row,
    is_wall_less_row,
    usual_rows,
    without_comment,
)
from saitan.models.families.sokoban.level import MAX_SIDE, read_level

MAX_LEVELS = 200_000


class Board:
    """The lines of a file that are meant for one level, from `first` up to `end`."""

    def __init__(self, lines: Sequence[str], first: int, end: int, cut: int | None = None) -> None:
        self.first = first
        self.end = end
        self.lines = lines[first:end]
        self.cut = cut
        """The index of a line among them that is not a row, if there is one."""

    @cached_property
    def signs(self) -> str:
        return "".join(without_comment(line) for line in self.lines if is_row(line))

    @cached_property
    def has_player(self) -> bool:
        return bool(re.search("[@+pP]", self.signs))

    @property
    def is_only_walls(self) -> bool:
        return not re.search("[@+$*.pPbB]", self.signs)

    @property
    def is_decoration(self) -> bool:
        """Whether it is a separator or a banner: only walls, or too few rows to be a level."""
        is_low = sum(map(is_row, self.lines)) < 3 and not re.search("[@+$|]", self.signs)
        return self.is_only_walls or is_low

    def fault(self) -> str:
        """Why it is no level, or nothing if it is one."""
        if self.cut is not None:
            line = self.lines[self.cut - self.first].strip()
            what = f"is no row: {quoted(line)}" if line else "is blank"
            return f"line {self.cut + 1}, in the middle of the level, {what}"
        return fault_in(self.lines)


def fault_in(lines: Sequence[str]) -> str:
    """Why these rows are no level, or nothing if they are one."""
    try:
        read_level(usual_rows(lines))
    except InputError as error:
        return str(error)
    return ""


def boards_in(lines: Sequence[str]) -> list[Board]:
    """The levels in order, valid or damaged."""
    boards: list[Board] = []
    runs: list[Board] = []
    for count, run in enumerate(_runs_of_rows(lines), 1):
        if count > MAX_LEVELS:
            raise InputError(f"it has more than {MAX_LEVELS:,} groups of rows, the limit")
        if runs and not _continues(lines, runs, run):
            boards.append(_joined(lines, runs))
            runs = []
        runs.append(run)
    if runs:
        boards.append(_joined(lines, runs))
    return [board for board in boards if not board.is_decoration]


def _runs_of_rows(lines: Sequence[str]) -> Iterator[Board]:
    """Each unbroken run of rows. A line that may hold a whole level is a run of its own."""
    remarks = _comment_blocks(lines)
    first = None
    for n, line in enumerate([*lines, ""]):
        counts = n not in remarks and is_row(line)
        is_whole = counts and line.count("|") > 1 and Board(lines, n, n + 1).has_player
        if first is not None and (is_whole or not counts):
            yield Board(lines, first, n)
            first = None
        if is_whole:
            yield Board(lines, n, n + 1)
        elif counts and first is None:
            first = n


def _comment_blocks(lines: Sequence[str]) -> set[int]:
    """The lines between `Comment:` and `Comment-End:`, where a diagram is only an illustration."""
    inside: set[int] = set()
    opened = None
    for n, line in enumerate(lines):
        word = line.strip().lower()
        if word.startswith("comment:"):
            opened = n
        elif opened is not None and re.match("comment[-_ ]?end", word):
            inside.update(range(opened, n))
            opened = None
    return inside


def _continues(lines: Sequence[str], runs: Sequence[Board], run: Board) -> bool:
    """Whether a run of rows belongs to the same damaged level as the earlier `runs`."""
    last = runs[-1]
    if len(runs) > MAX_SIDE or (run.has_player and any(earlier.has_player for earlier in runs)):
        return False
    between = lines[last.end : run.first]
    is_near = len(between) == 1 or not "".join(between).strip()
    if not is_near or _is_walled_off(last, run):
        return False
    are_parts = bool(last.fault() and run.fault())
    is_an_empty_row = bool(between) and is_wall_less_row(between[0])
    return are_parts or (is_an_empty_row and not last.is_only_walls and not run.is_only_walls)


def _is_walled_off(upper: Board, lower: Board) -> bool:
    """Whether one ends with a wall and the other begins with one, as two whole levels do."""
    facing = upper.lines[-1], lower.lines[0]
    return all(re.fullmatch(r"[-_\s]*#+[-_]*", without_comment(row)) for row in facing)


def _joined(lines: Sequence[str], runs: Sequence[Board]) -> Board:
    if len(runs) == 1:
        return runs[0]
    first = runs[0].first
    end = runs[-1].end
    cuts = (n for n in range(first, end) if not is_row(lines[n]) and not is_wall_less_row(lines[n]))
    return Board(lines, first, end, next(cuts, None))
