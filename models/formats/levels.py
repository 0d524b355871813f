"""Collections: files that hold many puzzles, which are called levels and counted from 1."""

from collections.abc import Callable, Sequence, Sized
from typing import Any, NamedTuple

from saitan.models.errors import InputError, quoted


class Member(NamedTuple):
    """One puzzle of a collection. A damaged one is a member too, so that no number shifts."""

    line: int
    """Where it begins in the file, counted from 1."""
    keys: dict[str, Any]
    """Those of a puzzle file, as typed."""
    fault: Callable[[], str]
    """Says why it cannot be read, or nothing if it can. Most members are never asked."""
    notes: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    """What its number rests on, as in `Imported`."""


def chosen_level(members: Sized, level: int | None) -> int:
    """The number of the level that was asked for. A file of one level needs no asking."""
    count = len(members)
    if level is None:
        if count > 1:
            raise InputError(f"it has {count} levels; pick one with --level N, from 1 to {count}")
        return 1
    if type(level) is not int or not 1 <= level <= count:
        has = "only level 1" if count == 1 else f"{count} levels, counted from 1"
        raise InputError(f"there is no level {quoted(level)}: it has {has}")
    return level


def with_doubts_about_numbering(members: Sequence[Member], level: int) -> Member:
    """A level. A damaged one before it may be two levels or a part of one, so that is named."""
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
