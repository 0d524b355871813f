"""A position as a user's function sees it, and checks on what such a function returns."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from saitan.models.errors import InputError, listing, quoted, unknown
from saitan.models.families.declared.copies import Value

Function = Callable[[Any], Any]
"""A move, a goal or a test for forbidden positions. It is given a position `s`."""

SHOWN = 24  # variables, of a position in a message
_OURS = Path(__file__).parent.parent


@dataclass(frozen=True)
class Copy:
    """As a new value: a variable's value before the move, or that value's entry in `table`."""

    variable: str
    table: Mapping[Any, Value] | None = None

    def __hash__(self) -> int:
        return hash(self.variable)


Changes = tuple[tuple[str, Value | Copy], ...]


class Position(dict[str, Value]):
    def has(self, variable: str, *values: Value) -> bool:
        """Whether the variable has one of these values."""
        return self[variable] in values


class ChangeReader:
    """Reads what a move's function returns."""

    def __init__(self, domains: Mapping[str, Iterable[Value]]) -> None:
        self.own = {name: {x: x for x in values} for name, values in domains.items()}
        """For each variable, from any equal object, such as a NumPy int, to its declared value."""
        self._unfit = cache(self._values_that_do_not_fit)

    def changes(self, function: Function, s: Any) -> Changes | None:
        """The changes that a move makes, or None where it is illegal."""
        given = function(s)
        if given is None or given is False:  # as `s.has(...) and {...}` gives
            return None
        if not (type(given) is dict or isinstance(given, Mapping)):
            raise InputError(
                f"it must return a dict of changes, or None where the move is illegal, "
                f"not {quoted(given)}"
            )
        return tuple([(name, self._new_value(name, new, s)) for name, new in given.items()])

    def _new_value(self, name: str, new: Any, s: Any) -> Value | Copy:
        if name not in self.own:
            raise unknown("variable", name, self.own)
        if isinstance(new, Copy):
            return self._copy(name, new, s)
        try:
            return self.own[name][new]
        except (KeyError, TypeError):
            raise InputError(f"variable {quoted(name)} has no value {quoted(new)}") from None

    def _copy(self, target: str, copy: Copy, s: Any) -> Copy:
        """Restrict the table to the target's domain. The source's value in `s` must map into it."""
        source = copy.variable
        if source not in self.own:
            raise unknown("variable", source, self.own)
        if copy.table is None:
            unfit = self._unfit(source, target)
        else:
            fits = self.own[target]
            pairs = ((x, copy.table[x]) for x in self.own[source] if x in copy.table)
            table = {old: fits[new] for old, new in pairs if new in fits}
            copy, unfit = Copy(source, table), [x for x in self.own[source] if x not in table]
        if unfit and s.has(source, *unfit):
            raise InputError(
                f"its copy of {quoted(source)}, which is {quoted(s[source])}, gives no value that "
                f"{quoted(target)} has"
            )
        return copy

    def _values_that_do_not_fit(self, source: str, target: str) -> list[Value]:
        return [x for x in self.own[source] if x not in self.own[target]]


def failure(label: str, values: Mapping[str, Value], error: Exception) -> InputError:
    """The error for a function that failed in a position, with the user's line if it raised."""
    where = listing([f"{name} = {quoted(x)}" for name, x in values.items()], SHOWN)
    place = f"{label}, where {where}" if where else label
    if isinstance(error, InputError):
        return InputError(f"{place}: {error}")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(_OURS)]
    fault = f"{type(error).__name__}: {error}"
    if theirs:  # the last line in the function's own file, and not in a library that it calls
        *_, last = (frame for frame in theirs if frame.filename == theirs[0].filename)
        fault += f", at line {last.lineno} of {last.filename}"
        if last.line:
            fault += f": {last.line}"
    return InputError(f"{place}: {fault}")
