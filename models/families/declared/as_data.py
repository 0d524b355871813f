"""Convert the arguments of `define` to the types that a puzzle file has."""

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from enum import Enum
from itertools import islice
from numbers import Integral
from typing import Any

from saitan.models.errors import InputError, at, quoted
from saitan.models.families.declared.positions import Copy
from saitan.models.goals import MAX_GOALS
from saitan.models.task import MAX_FACTS


def each(place: str, items: object) -> Iterable[Any]:
    """The items, if they are a collection that is neither text nor a table."""
    if not isinstance(items, Iterable) or isinstance(items, str | Mapping):
        raise InputError(f"{place}: expected a list, not {quoted(items)}")
    return items


def goal_data(goal: object) -> dict[str, Any] | list[dict[str, Any]]:
    if isinstance(goal, str | Mapping) or not isinstance(goal, Iterable):
        return table_data("goal", goal)
    numbered = enumerate(islice(goal, MAX_GOALS + 1), 1)
    return [table_data(f"goal: alternative {number}", pattern) for number, pattern in numbered]


def action_data(move: object) -> dict[str, Any]:
    if not (isinstance(move, tuple) and len(move) == 3):
        raise InputError(
            "actions: expected Move(name, when, then), or else a dict from names to functions, "
            f"not {quoted(move)}"
        )
    name, when, then = move
    return {"name": name, "when": table_data(name, when), "then": table_data(name, then)}


def by_name(place: str, what: str, table: object) -> dict[str, object]:
    if not isinstance(table, Mapping):
        raise InputError(
            f"{place}: expected a dict from moves' names to {what}, not {quoted(table)}"
        )
    return {
        name: x if isinstance(x, AbstractSet) else _value_or_list(x) for name, x in table.items()
    }


def table_data(place: str, table: object) -> dict[str, Any]:
    """A mapping from variables to plain values, lists of them, and copies."""
    if not isinstance(table, Mapping):
        raise InputError(f"{place}: expected a dict from variables to values, not {quoted(table)}")
    data: dict[str, Any] = {}
    for name, given in table.items():
        if isinstance(given, Copy):
            with at(f"{place}: the copy into {quoted(name)}"):
                data[name] = copy_data(given)
        elif isinstance(given, Mapping) and list(given) == ["not"] and place != "variables":
            data[name] = {"not": _value_or_list(given["not"])}
        else:
            data[name] = _value_or_list(given)
    return data


def copy_data(copy: Copy) -> dict[str, Any]:
    """A Copy as a puzzle file writes it, with text for the keys of its table."""
    if copy.table is None:
        return {"copy": copy.variable}
    if not isinstance(copy.table, Mapping):
        raise InputError(f"expected a dict from old values to new ones, not {quoted(copy.table)}")
    table = {}
    for old, new in copy.table.items():
        if str(old) in table:
            raise InputError(f"table: {quoted(old)} is repeated")
        table[str(_plain_value(old))] = _plain_value(new)
    return {"copy": copy.variable, "table": table}


def _value_or_list(values: object) -> object:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return _plain_value(values)
    if isinstance(values, AbstractSet):  # whose order would depend on the hash seed
        values = sorted(values, key=repr)
    return [_plain_value(value) for value in islice(values, MAX_FACTS + 1)]


def _plain_value(value: object) -> object:
    """NumPy's whole numbers become Python's, and a member of an Enum becomes its value."""
    if isinstance(value, Enum) and isinstance(value, str) and str(value) != value:
        return value.value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return value
