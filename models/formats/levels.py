"""Collections: files that hold many puzzles, which are called levels and counted from 1."""

from collections.abc import Callable, Sequence, Sized
from typing import Any, NamedTuple

from saitan.models.errors import InputError, quoted


class LevelEntry(NamedTuple):
    """One level of a collection. Damaged levels are kept, so that the others keep their numbers."""

    line: int
    """Where it begins in the file, counted from 1."""
    keys: dict[str, Any]
    """The keys of its puzzle file, before the importer has seen them."""
    fault: Callable[[], str]
    """Returns why it cannot be read, or "" if it can. It is lazy, since checking is slow."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    """What was assumed in numbering it, as in `Imported`."""


def chosen_level(members: Sized, level: int | None) -> int:
    """The level's number, checked. It may be None only if the file has one level."""
    count = len(members)
    if level is None:
        if count > 1:
            raise InputError(f"it has {count} levels; pick one with --level N, from 1 to {count}")
        return 1
    if type(level) is not int or not 1 <= level <= count:
        has = "only level 1" if count == 1 else f"{count} levels, counted from 1"
        raise InputError(f"there is no level {quoted(level)}: it has {has}")
    return level


def with_doubts_about_numbering(members: Sequence[LevelEntry], level: int) -> LevelEntry:
    """The level, with a note and an assumption if damage before it could shift its number."""
    member = members[level - 1]
    damaged = [n for n, earlier in enumerate(members[: level - 1], 1) if earlier.fault()]
    if not damaged:
        return member
    first = members[damaged[0] - 1]
    note = f"level {damaged[0]}, at line {first.line}, is damaged ({first.fault()})"
    if len(damaged) > 1:
        note += f", and so are {len(damaged) - 1} more before this one"
    return member._replace(
        notes=(*member.notes, f"{note}; a damaged level counts as one"),
        assumed=(*member.assumed, f"level {level} is the one at line {member.line}"),
    )
