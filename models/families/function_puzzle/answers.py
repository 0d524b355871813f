"""Checks on what a user gives as a function, and on what such a function returns."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

from saitan.models.errors import InputError, at, quoted
from saitan.models.formats import fields
from saitan.models.task import MAX_COST, WHAT_A_COST_IS

T = TypeVar("T")
WHAT_MOVES_ARE = "it must yield (name, position, cost) triples or (name, position) pairs"


def checked_function(place: str, given: T) -> T:
    if not callable(given):
        raise InputError(f"{place}: expected a function of a position, not {quoted(given)}")
    return given


def checked_truth(answer: object) -> bool:
    """A forgotten `return` gives None, and would otherwise prove any puzzle unsolvable."""
    if answer not in (True, False):
        raise InputError(f"it must return True or False, not {quoted(answer)}")
    return bool(answer)


def checked_hash(position: object) -> int:
    try:
        return hash(position)
    except TypeError:
        raise InputError(
            f"the position {quoted(position)} is not hashable; use tuples, strings and frozensets"
        ) from None


def checked_move(move: object) -> Sequence[Any]:
    if not (isinstance(move, (tuple, list)) and len(move) in (2, 3)):
        raise InputError(f"{WHAT_MOVES_ARE}, not {quoted(move)}")
    return move


def cost_table(costs: object) -> dict[str, int]:
    if not isinstance(costs, Mapping):
        raise InputError(f"expected a dict or a function of a move's name, not {quoted(costs)}")
    table = {}
    for name, cost in costs.items():
        with at(quoted(name)):
            table[fields.printable(str(name))] = checked_cost(cost)
    return table


def checked_cost(cost: object) -> int:
    if not isinstance(cost, Integral) or not 0 <= int(cost) <= MAX_COST:
        raise InputError(f"{WHAT_A_COST_IS}, not {quoted(cost)}")
    return int(cost)
