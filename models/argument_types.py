"""Check the types of the Python API's arguments. A keyword has the same type in every function."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from os import PathLike
from typing import Any

from saitan.models.errors import InputError, quoted

_SECONDS = (Real | None, "a number of seconds")
_EXPECTED: dict[str, tuple[Any, str]] = {
    "puzzle": (str | PathLike | Mapping, "a name, a path or a Puzzle"),
    "unit_cost": (bool, "True or False"),
    "goal": (str | PathLike | None, "a position, as text or in a file"),
    "path": (str | PathLike, "a file's name"),
    "moves": (str | PathLike | Iterable, "text, a file or a list of moves"),
    "engine": (str, "a name"),
    "params": (Mapping, "a dict from names to values"),
    "parameter": (str, "a name"),
    "seed": (Integral | None, "a whole number"),
    "solutions": (Integral, "a whole number"),
    "positions": (Integral, "a whole number"),
    "tasks": (Integral, "a whole number"),
    "time_limit": _SECONDS,
    "cross_check_time": _SECONDS,
    "memory_limit": (Real | None, "a number of MB"),
    "scheduler": (str | None, "an address, as text"),
    "progress": (Callable, "a function of a speaker and a line of text"),
}


def expect_types(**arguments: object) -> None:
    """Raise InputError for the first argument of a wrong type."""
    for name, value in arguments.items():
        types, words = _EXPECTED[name]
        if not isinstance(value, types) or (isinstance(value, bool) and types is not bool):
            raise InputError(f"{name} must be {words}, not {quoted(value)}")
