"""Load a puzzle or a collection of levels, give it its name, and apply the options."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from saitan.models import builtin
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families import FAMILIES
from saitan.models.families.pddl.importer import in_order
from saitan.models.formats import fields, recognition
from saitan.models.formats.levels import LevelEntry, chosen_level, with_doubts_about_numbering
from saitan.models.formats.line_collections import LineCollection
from saitan.models.formats.recognition import LevelEntries
from saitan.models.formats.text import is_file, recording_paths
from saitan.models.formats.toml import as_if_read
from saitan.models.importing import from_typed_keys
from saitan.models.keys import from_keys
from saitan.models.puzzle import Puzzle

LONGEST_PLACE = 300  # a longer argument is cut short in a message


class Levels:
    """A collection. Iterating gives each level's name, with a function that reads it."""

    def __init__(
        self,
        name: str,
        members: LevelEntries,
        files: frozenset[Path],
        finish: Callable[[Puzzle[Any]], Puzzle[Any]],
    ) -> None:
        self.name = name
        self.members = members
        self.count = len(members)
        self.files = files
        self.finish = finish

    def __iter__(self) -> Iterator[tuple[str, Callable[[], Puzzle[Any]]]]:
        for level, member in enumerate(self.members, 1):
            yield _shown(self._numbered(self.name, level)), partial(self._read, level, member)

    def chosen(self, level: int | None) -> Puzzle[Any]:
        with at(_place(self.name)):
            level = chosen_level(self.members, level)
            if isinstance(self.members, LineCollection):  # a line is one level, however damaged
                return self._read(level, self.members[level - 1])
            return self._read(level, with_doubts_about_numbering(self.members, level))

    def _read(self, level: int, member: LevelEntry) -> Puzzle[Any]:
        with at(f"level {level}, at line {member.line}"):
            fault = member.fault()
            if fault:
                raise InputError(fault)
            puzzle = from_typed_keys(member.keys, None)
        puzzle.notes += member.notes
        puzzle.assumed += member.assumed
        public_name = self._numbered(_without_folder(self.name), level)
        return self.finish(_named(puzzle, self._numbered(self.name, level), public_name))

    def _numbered(self, name: str, level: int) -> str:
        return f"{name}, level {level}" if self.count > 1 else name


def load(
    name_or_path: str | Path | Mapping[str, Any],
    *,
    goal: str | Path | None = None,
    domain: str | Path | None = None,
    unit_cost: bool = False,
    level: int | None = None,
    metric: str | None = None,
) -> Puzzle[Any]:
    """Read a puzzle.

    Args:
        name_or_path: a built-in's name; a `.toml`, `.sas` or `.pddl` file; a collection; a bare
            board, as text or in a file; or a dict of a puzzle file's keys.
        goal: a position, as text or in a file. `name_or_path` is then the start position.
        domain: a PDDL problem's domain. The two files may come in either order.
        unit_cost: ignore the action costs of SAS and PDDL.
        level: which puzzle of a collection, counted from 1.
        metric: what counts as a move, in place of the puzzle's own `metric`.
    """
    expect_types(puzzle=name_or_path, goal=goal, unit_cost=unit_cost)
    found = load_all(name_or_path, goal, domain, unit_cost, level, metric)
    return found.chosen(None) if isinstance(found, Levels) else found


def load_all(
    given: str | Path | Mapping[str, Any],
    goal: str | Path | None,
    domain: str | Path | None,
    unit_cost: bool,
    level: int | None,
    metric: str | None,
) -> Puzzle[Any] | Levels:
    """As `load`, but with no `level` a collection gives all of them."""
    with recording_paths() as paths:
        if isinstance(given, Mapping):
            name = name_of(given)
            with at(name):
                found: Puzzle[Any] | LevelEntries = _named(_from_dict(given, goal), name)
        else:
            name = str(given)
            found = _find(name, goal, domain, unit_cost)
    files = frozenset(paths)

    def finish(puzzle: Puzzle[Any]) -> Puzzle[Any]:
        puzzle = _with_options(puzzle, domain, unit_cost, metric)
        puzzle.files = files
        return puzzle

    if not isinstance(found, Puzzle):
        with at(_place(name)):
            levels = Levels(name, found, files, finish)
        return levels if level is None else levels.chosen(level)
    with at(_place(name)):
        if level is not None:
            raise InputError("--level picks from a collection of levels, and this is one puzzle")
        return finish(found)


def name_of(given: str | Mapping[str, Any]) -> str:
    """A puzzle's name, without reading it. A dict is named by its title, or else by its kind."""
    if not isinstance(given, Mapping):
        return _shown(given)
    names = [given.get("title"), given.get("kind"), "puzzle"]
    return next(_shown(name) for name in names if isinstance(name, str) and name.strip())


def may_be_collection(given: str | Mapping[str, Any]) -> bool:
    if isinstance(given, Mapping) or not is_file(given):
        return False
    return Path(given).suffix.lower() not in (".toml", ".sas", ".pddl")


def _from_dict(data: Mapping[str, Any], goal: str | Path | None) -> Puzzle[Any]:
    if goal is not None:
        raise InputError('a dict has its goal under the key "goal"')
    return from_typed_keys(as_if_read(data), Path())


def _with_options(
    puzzle: Puzzle[Any], domain: str | Path | None, unit_cost: bool, metric: str | None
) -> Puzzle[Any]:
    """Apply the metric, and note each option that has no bearing on this puzzle."""
    if metric is not None:
        puzzle = _with_metric(puzzle, metric)
    if domain and puzzle.source["kind"] != "pddl":
        puzzle.notes += ("--domain is not used, since it is only for a PDDL problem",)
    if unit_cost and puzzle.has_costs:
        puzzle.notes += ("--unit-cost is only for SAS and PDDL, so this puzzle keeps its costs",)
    return puzzle


def _find(
    name: str, goal: str | Path | None, domain: str | Path | None, unit_cost: bool
) -> Puzzle[Any] | LevelEntries:
    """The puzzle that the arguments give, or the members of the collection that they name."""
    if goal is not None:
        return _with_goal(name, str(goal))
    found = builtin.find(name)
    if found:
        with at(found.name):
            puzzle = from_typed_keys(found.keys, None)
        puzzle.notes += found.notes
        return _named(puzzle, found.name)
    problem, its_domain = in_order(Path(name), Path(domain) if domain else None)
    if problem != Path(name):
        name = str(domain)
    with at(_place(name)):
        loaded = recognition.from_argument(name, its_domain, unit_cost)
    if loaded is None:
        raise unknown("puzzle", name.partition(":")[0], builtin.names())
    return _named(loaded, name, _without_folder(name)) if isinstance(loaded, Puzzle) else loaded


def _with_goal(start: str, goal: str) -> Puzzle[Any] | LineCollection:
    """The puzzle from `start` to `goal`. If `start` is a collection, each level gets that goal."""
    lines = recognition.lines_in_file(start)
    if lines is not None:
        with at(_place(goal)):
            lines.more_keys = {"goal": recognition.text_of(goal)}
        return lines
    keys = recognition.keys_of_two_positions(start, goal)
    puzzle = from_typed_keys(keys, Path())
    if is_file(start) and is_file(goal):
        return _named(puzzle, f"{start} to {goal}", f"{Path(start).name} to {Path(goal).name}")
    return _named(puzzle, keys["kind"])


def _with_metric(puzzle: Puzzle[Any], metric: str) -> Puzzle[Any]:
    kinds = [kind for kind, family in FAMILIES.items() if family.has_metric]
    if puzzle.source.get("kind") not in kinds:
        raise InputError(
            f"this puzzle has only one way to count moves; --metric is for {', '.join(kinds)}"
        )
    changed = from_keys({**puzzle.source, "title": puzzle.title, "metric": metric})
    changed.about = puzzle.about
    changed.notes = puzzle.notes
    changed.assumed = puzzle.assumed
    return _named(changed, puzzle.name, puzzle.public_name)


def _place(name: str) -> str:
    """An argument, shortened and escaped if need be, as the prefix of an error message."""
    if name.isprintable() and 0 < len(name) < LONGEST_PLACE:
        return name
    return quoted(name)


def _named(puzzle: Puzzle[Any], name: str, public_name: str = "") -> Puzzle[Any]:
    puzzle.name = _shown(name)
    puzzle.without_folders = {puzzle.name: _shown(public_name or name)}
    return puzzle


def _without_folder(name: str) -> str:
    """An argument that is no file, such as a board, keeps its slashes."""
    return Path(name).name if is_file(name) else name


def _shown(name: str) -> str:
    printable = "".join(c if c.isprintable() else "?" for c in name.strip())
    return printable[-fields.MAX_NAME :]
