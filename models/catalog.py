"""Find a puzzle: by its built-in name, in a file, or in the keys that a file holds."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from saitan.models import builtin
from saitan.models.builtin import entries
from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families import FAMILIES, READING, resolve
from saitan.models.puzzle import Keys, Puzzle
from saitan.models.reading import fields, pddl
from saitan.models.reading.lines import Lines, recognised_lines
from saitan.models.reading.members import Member, chosen_level, doubts_about_numbering
from saitan.models.reading.text import (
    MAX_FILE,
    MAX_TASK_FILE,
    if_misread,
    is_file,
    is_large,
    read_beginning,
    read_lines,
    read_text,
    tidy,
    too_large,
)
from saitan.models.reading.toml import as_if_read, looks_like_toml, read_toml

__all__ = ["READING", "entries", "from_keys", "from_typed_keys", "load", "load_all"]

Members = list[Member] | Lines

FORMAT = 1
LONGEST_PLACE = 300  # a longer argument is cut short in a message
NO_PUZZLE = (
    "this is not a .toml, .sas or .pddl puzzle, nor a board of Rush Hour or tiles, "
    "nor a collection of levels; a shogi or chess position needs --goal"
)


class Levels:
    """A collection. Iterating gives each level's name, with a function that reads it."""

    def __init__(
        self, name: str, members: Members, finish: Callable[[Puzzle[Any]], Puzzle[Any]]
    ) -> None:
        self.name = name
        self.members = members
        self.count = len(members)
        self.finish = finish

    def __iter__(self) -> Iterator[tuple[str, Callable[[], Puzzle[Any]]]]:
        for level, member in enumerate(self.members, 1):
            yield self._name_of(level), partial(self._read, level, member)

    def chosen(self, level: int | None) -> Puzzle[Any]:
        with at(_place(self.name)):
            level = chosen_level(self.members, level)
            puzzle = self._read(level, self.members[level - 1])
        if not isinstance(self.members, Lines):  # a line is one level, however damaged
            puzzle.notes += tuple(doubts_about_numbering(self.members, level))
        return puzzle

    def _read(self, level: int, member: Member) -> Puzzle[Any]:
        with at(f"level {level}, at line {member.line}"):
            fault = member.fault()
            if fault:
                raise InputError(fault)
            puzzle = from_typed_keys(member.keys, None)
        puzzle.notes += member.notes
        return self.finish(_named(puzzle, self._name_of(level)))

    def _name_of(self, level: int) -> str:
        return _shown(f"{self.name}, level {level}" if self.count > 1 else self.name)


def load(
    name_or_path: str | Path | Mapping[str, Any],
    *,
    goal: str | Path | None = None,
    domain: str | Path | None = None,
    unit_cost: bool = False,
    level: int | None = None,
    metric: str | None = None,
) -> Puzzle[Any]:
    """A built-in puzzle, a `.toml`, `.sas` or `.pddl` file, a bare board, or a collection's level.

    A dict gives the keys of a puzzle file. With `goal`, both arguments are positions, as text or in
    files. `domain` is a PDDL problem's domain; the two may come in either order. `unit_cost`
    ignores action costs in SAS and PDDL. `level` counts from 1. `metric` replaces the puzzle's own
    key of that name.
    """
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
    if isinstance(given, Mapping):
        name = name_of(given)
        with at(name):
            found: Puzzle[Any] | Members = _named(_from_dict(given, goal), name)
    else:
        name = str(given)
        found = _find(name, goal, domain, unit_cost)
    finish = partial(_with_options, name=name, domain=domain, unit_cost=unit_cost, metric=metric)
    if not isinstance(found, Puzzle):
        with at(_place(name)):
            levels = Levels(name, found, finish)
        return levels if level is None else levels.chosen(level)
    with at(_place(name)):
        if level is not None:
            raise InputError("--level picks from a collection of levels, and this is one puzzle")
        return finish(found)


def name_of(given: str | Mapping[str, Any]) -> str:
    """What to call a puzzle before it is read. A dict goes by its title, or else by its kind."""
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
    puzzle: Puzzle[Any], name: str, domain: str | Path | None, unit_cost: bool, metric: str | None
) -> Puzzle[Any]:
    """Apply the metric, and note each option that has no bearing on this puzzle."""
    if metric is not None:
        puzzle = _with_metric(puzzle, metric)
    if domain and not _is_from_pddl(puzzle, name):
        puzzle.notes += ("--domain is not used, since it is only for a PDDL problem",)
    if unit_cost and isinstance(unit_cost, str):
        puzzle.notes += (f"unit_cost is True or False, and {quoted(unit_cost)} counts as True",)
    if unit_cost and puzzle.has_costs:
        puzzle.notes += ("--unit-cost is only for SAS and PDDL, so this puzzle keeps its costs",)
    return puzzle


def _is_from_pddl(puzzle: Puzzle[Any], name: str) -> bool:
    from saitan.models.families.declared.planning import PlanningTask

    return isinstance(puzzle, PlanningTask) and Path(name).suffix.lower() != ".sas"


def _find(
    name: str, goal: str | Path | None, domain: str | Path | None, unit_cost: bool
) -> Puzzle[Any] | Members:
    """The puzzle that the arguments give, or the members of the collection that they name."""
    if goal is not None:
        return _lines_with_goal(name, str(goal)) or _from_two_positions(name, str(goal))
    found = builtin.find(name)
    if found:
        with at(found.name):
            puzzle = from_keys(found.keys, None)
        puzzle.notes += found.notes
        return _named(puzzle, found.name)
    problem, its_domain = pddl.in_order(Path(name), Path(domain) if domain else None)
    if problem != Path(name):
        name = str(domain)
    with at(_place(name)):
        loaded = _from_argument(name, its_domain, unit_cost)
    if loaded is None:
        raise unknown("puzzle", name.partition(":")[0], builtin.names())
    return _named(loaded, name) if isinstance(loaded, Puzzle) else loaded


def _with_metric(puzzle: Puzzle[Any], metric: str) -> Puzzle[Any]:
    kinds = [kind for kind, family in FAMILIES.items() if family.has_metric]
    if puzzle.source.get("kind") not in kinds:
        raise InputError(
            f"this puzzle has only one way to count moves; --metric is for {', '.join(kinds)}"
        )
    changed = from_keys({**puzzle.source, "title": puzzle.title, "metric": metric}, None)
    changed.notes = puzzle.notes
    return _named(changed, puzzle.name)


def from_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a file's keys give, read exactly, as a certificate's keys must be.

    With no `folder`, the keys cannot name other files.
    """
    keys, title = _without_heading(data)
    puzzle: Puzzle[Any] = _puzzle_class(keys["kind"])(keys, folder)
    puzzle.title = title
    return puzzle


def from_typed_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a person meant by these keys. Its `source` holds them in their exact form."""
    keys, title = _without_heading(data)
    exact, notes = _puzzle_class(keys["kind"]).interpret(keys)
    puzzle = from_keys({**exact, "title": title}, folder)
    puzzle.notes += tuple(notes)
    return puzzle


def _puzzle_class(kind: str) -> Any:
    return resolve(FAMILIES[kind].puzzle)


def _without_heading(data: Mapping[str, Any]) -> tuple[Keys, str]:
    """Check the keys that every file has. Give those that are for its family, and the title."""
    keys = {key.strip().lower(): value for key, value in data.items()}
    if len(keys) < len(data):
        raise InputError("a key is repeated, in small and capital letters")
    with at("format"):
        version = fields.typed(keys.pop("format", FORMAT), int)
        if version != FORMAT:
            raise InputError(f"this release reads format {FORMAT}, not {version}")
    with at("title"):
        title = fields.typed(keys.pop("title", ""), str).strip()
        if title:
            title = fields.printable(title)
    if "kind" not in keys:
        # Which other keys are right depends on the kind, so blame only one that resembles it.
        unlike_kind = [key for key in keys if len(set(key) & set("kind")) < 3]
        fields.keys(keys, ["kind"], unlike_kind)
    with at("kind"):
        keys["kind"] = fields.choice(keys["kind"], "kind", FAMILIES)
    return keys, title


def _from_two_positions(start: str, goal: str) -> Puzzle[Any]:
    from saitan.models.families.board.arguments import keys_for

    keys = None
    with suppress(InputError):  # the board family will say what is wrong with a file
        keys = _recognised(_text_of(start), _text_of(goal))
    keys = keys or keys_for(start, goal)
    name = f"{start} to {goal}" if is_file(start) and is_file(goal) else keys["kind"]
    return _named(from_typed_keys(keys, Path()), name)


def _lines_with_goal(name: str, goal: str) -> Lines | None:
    """A collection of lines, if the file is one. Each of its levels has this goal."""
    found = None
    if os.path.isfile(name):
        with suppress(InputError):  # as a position, it will be told what is wrong with it
            found = _recognised_lines(partial(read_lines, Path(name)))
    if found is not None:
        with at(_place(goal)):
            found.more_keys = {"goal": _text_of(goal)}
    return found


def _text_of(argument: str) -> str:
    """The text of the file that an argument names, or else the argument. A pipe is left unread."""
    return read_text(Path(argument)) if os.path.isfile(argument) else tidy(argument)


def _from_argument(name: str, domain: Path | None, unit_cost: bool) -> Puzzle[Any] | Members | None:
    """What `name` spells out or names the file of. None if it is like neither."""
    path = Path(name)
    ending = path.suffix.lower()
    if ending in (".sas", ".pddl"):
        return _planning_task(path, domain, unit_cost)
    if ending != ".toml" and is_large(name):
        return _large_collection(path)
    text = read_text(path) if ending == ".toml" or is_file(name) else tidy(name)
    if ending == ".toml" or (is_file(name) and looks_like_toml(text)):
        return from_typed_keys(read_toml(text), path.parent)
    if is_file(name) and pddl.looks_like_pddl(text):
        return _planning_task(path, domain, unit_cost)
    collection = _collection_by_ending(ending) if is_file(name) else None
    if collection:
        return collection(text)
    in_lines = _recognised_lines(partial(text.split, "\n"))
    if in_lines is not None:
        return in_lines
    keys = _recognised(text, None)
    if keys:
        return from_typed_keys(keys, None)
    members = _recognised_collection(text)
    if members:
        return members
    _refuse(name, text)
    return None


def _large_collection(path: Path) -> Members:
    """Only a collection may be larger than a puzzle file. One of lines is never read whole."""
    collection = _collection_by_ending(path.suffix.lower())
    if collection:
        return collection(read_text(path, MAX_TASK_FILE))
    is_collection = False
    with suppress(InputError):  # it is refused for its size, whatever else is wrong with it
        in_lines = _recognised_lines(partial(read_lines, path))
        if in_lines is not None:
            return in_lines
        is_collection = bool(_recognised_collection(read_beginning(path)))
    if not is_collection:
        raise too_large(MAX_FILE)
    return _recognised_collection(read_text(path, MAX_TASK_FILE))


def _collection_by_ending(ending: str) -> Callable[[str], list[Member]] | None:
    """The reader of the family whose collections have this ending."""
    for family in FAMILIES.values():
        if family.collection and ending in family.endings:
            return partial(resolve(family.collection), is_certain=True)
    return None


def _recognised_lines(lines: Callable[[], Iterable[str]]) -> Lines | None:
    readers = [resolve(family.line) for family in FAMILIES.values() if family.line]
    return recognised_lines(lines, readers)


def _planning_task(path: Path, domain: Path | None, unit_cost: bool) -> Puzzle[Any]:
    from saitan.models.families.declared.planning import load_pddl, load_sas

    if path.suffix.lower() == ".sas":
        return load_sas(path, unit_cost)
    return load_pddl(path, domain, unit_cost)


def _recognised(text: str, goal: str | None) -> Keys | None:
    """The keys for a position with no TOML around it, from the first family that knows it."""
    for puzzle_class in dict.fromkeys(map(_puzzle_class, FAMILIES)):
        keys: Keys | None = puzzle_class.recognise(text, goal)
        if keys:
            return keys
    return None


def _recognised_collection(text: str) -> list[Member]:
    """The members of a collection whose ending tells nothing, from the first family to know it."""
    for family in FAMILIES.values():
        if family.collection:
            members: list[Member] = resolve(family.collection)(text, is_certain=False)
            if members:
                return members
    return []


def _refuse(name: str, text: str) -> None:
    """Say why an argument is no puzzle, unless it is most like a mistyped built-in name."""
    from saitan.models.families.board.arguments import looks_like_position

    ending = Path(name).suffix.lower()
    if ending == ".py":
        raise InputError("puzzle files are never executed: run it with python instead")
    if is_file(name) and not text.strip():
        raise InputError("the file is empty")
    if is_file(name):
        raise InputError(NO_PUZZLE + if_misread(text))
    if looks_like_position(name):
        raise InputError(NO_PUZZLE)
    if ending or "/" in name:
        raise InputError("there is no such file")


def _place(name: str) -> str:
    """An argument as it stands before a message."""
    if name.isprintable() and 0 < len(name) < LONGEST_PLACE:
        return name
    return quoted(name)


def _named(puzzle: Puzzle[Any], name: str) -> Puzzle[Any]:
    puzzle.name = _shown(name)
    return puzzle


def _shown(name: str) -> str:
    printable = "".join(c if c.isprintable() else "?" for c in name.strip())
    return printable[-fields.MAX_NAME :]
