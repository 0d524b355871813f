"""The ways in which a request fails, other than by running out of time or memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


class InputError(ValueError):
    """Bad input or usage. The message names the place and the cause."""


class InternalError(RuntimeError):
    """Two parts that must agree do not. This is a bug, and never an answer."""


class ClusterError(RuntimeError):
    """An executor's workers can do no more, so the work that is left is undecided."""

    result: Any = None
    """From `compare`: the Comparison of the runs that had arrived."""


class MoveError(ValueError):
    """A written move was understood, and is illegal in the position where it is played."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Prefix the message of any InputError with `place`, such as a file's name or a key."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__  # keep a user's traceback


def quoted(value: object) -> str:
    """Users' text for a message: escaped, and short whatever its size."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listing(names: Sequence[str], most: int) -> str:
    """The first few names, with dots if there are more."""
    if len(names) > most:
        return ", ".join([*names[:most], "..."])
    return ", ".join(names)


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    import difflib

    choices = list(known)
    folded = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(str(name)[:100].lower(), folded, n=1, cutoff=0.6)
    problem = f"unknown {what} {quoted(name)}"
    if near:
        return InputError(f"{problem}; did you mean {folded[near[0]]!r}?")
    return InputError(f"{problem}; the choices are {listing(choices, 24)}")
