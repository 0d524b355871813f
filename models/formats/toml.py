"""Read a puzzle file's TOML, and explain the common syntax errors."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from saitan.models.errors import InputError, quoted

MAX_NESTING = 40  # more dots than a row of any board has
_DEEP_KEY = rf"(?m)^[ \t\[]*(?:[\w\"' -]+\.){{{MAX_NESTING}}}"
_LONG_NUMBER = r"\d{200}"
_FENCE = r"(?m)^```.*"  # as pasted from a page
_LOOKALIKE = "[“”‘’＝，\u3000]"
_REPEATS = ("Duplicate", "Cannot overwrite", "Cannot declare", "Cannot mutate")


def looks_like_toml(text: str) -> bool:
    """Whether a file with some other ending is a puzzle file all the same."""
    return bool(re.search(r"(?m)^\s*kind\s*=", text))


def read_toml(text: str) -> dict[str, Any]:
    if re.search(_DEEP_KEY, text) or re.search(_LONG_NUMBER, text):
        raise InputError(f"a key is nested over {MAX_NESTING} deep, or a number is too long")
    try:
        return tomllib.loads(re.sub(_FENCE, "", text))
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {_explained(str(error), text)}") from None


def as_if_read(keys: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of keys from Python, in a file's types: tuples and arrays become lists."""
    try:
        copy: dict[str, Any] = json.loads(json.dumps(keys, default=_plain))
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"it holds what no puzzle file can: {error}") from None
    return copy


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(quoted(value))


def _explained(cause: str, text: str) -> str:
    if cause.startswith(_REPEATS):
        return f"a key or a peg is repeated: {cause}"
    place = re.search(r"line (\d+)", cause)
    if place:
        line = text.split("\n")[int(place[1]) - 1]
        stray = re.search(_LOOKALIKE, line)
        if stray:
            return f"{cause}; that line has {stray[0]!r}, where TOML needs the ASCII character"
    return cause
