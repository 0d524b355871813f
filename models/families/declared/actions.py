"""Declared actions, in the puzzle's own values, and what they do to a position."""

from typing import NamedTuple

from saitan.models.families.declared.copies import DeclaredCopy, Value

Values = tuple[Value, ...]
Allowed = dict[int, frozenset[Value]]  # the values that some variables, by number, may have


class DeclaredEffect(NamedTuple):
    """A part of an action that happens only where its own `when` holds before the move."""

    when: Allowed
    then: dict[int, Value]


class DeclaredAction(NamedTuple):
    name: str
    when: Allowed
    then: dict[int, Value]
    copies: dict[int, DeclaredCopy]
    conditional: list[DeclaredEffect]


def matches(pattern: Allowed, position: Values) -> bool:
    return all(position[v] in values for v, values in pattern.items())


def position_after(action: DeclaredAction, position: Values) -> Values:
    """The position after an action. Every part of it reads the position before."""
    values = list(position)
    for v, value in action.then.items():
        values[v] = value
    for v, copy in action.copies.items():
        values[v] = copy.table[position[copy.source]]
    for effect in action.conditional:
        if matches(effect.when, position):
            for v, value in effect.then.items():
                values[v] = value
    return tuple(values)
