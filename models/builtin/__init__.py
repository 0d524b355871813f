"""The built-in puzzles: the files in this folder, and those that families offer in sizes."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from saitan.models.errors import InputError, quoted
from saitan.models.families import FAMILIES, READING, Sized, resolve

T = TypeVar("T")
FOLDER = Path(__file__).parent
RANGE = r"\s*([0-9]+)\s*\.\.\s*([0-9]+)\s*"
JAPANESE = {"klotski": "箱入り娘"}


class Entry(NamedTuple):
    """A line of `saitan list`."""

    name: str
    about: str
    japanese: str = ""
    reading: bool = False
    """Whether the rule is this project's reading of a source that does not state it."""


class Builtin(NamedTuple):
    name: str
    keys: dict[str, Any]
    notes: tuple[str, ...] = ()


def entries() -> list[Entry]:
    found = []
    for name, path in _files().items():
        found.append(Entry(name, _keys(path)["title"], JAPANESE.get(name, "")))
    for _, name, sized in _sized():
        found.append(Entry(f"{name}:N", sized.about, sized.japanese, READING in sized.notes))
    return found


def names() -> list[str]:
    """The names of all built-ins, with the aliases last."""
    own = list(_files())
    aliases = list(JAPANESE.values())
    for _, name, sized in _sized():
        own.append(name)
        aliases += sized.aliases
    return own + aliases


def find(text: str) -> Builtin | None:
    """The built-in that `text` asks for, such as `klotski` or `name:5`."""
    asked, colon, size = unicodedata.normalize("NFKC", text).strip().lower().partition(":")
    for name, path in _files().items():
        if asked in (name, JAPANESE.get(name)):
            if colon:
                raise InputError(f"{quoted(text)}: {name} takes no size")
            return Builtin(name, _keys(path))
    for kind, name, sized in _sized():
        if asked == name or asked in sized.aliases:
            number = _size(text, size.strip(), name, sized)
            keys = {"kind": kind, "title": sized.about, **sized.keys(number)}
            return Builtin(f"{name}:{number}", keys, sized.notes)
    return None


def in_range(given: T) -> list[T | str]:
    """For `name:A..B`, that built-in in each size from A to B. Anything else stays as it is."""
    if not isinstance(given, str):
        return [given]
    found = re.fullmatch(f"([^:]+):{RANGE}", unicodedata.normalize("NFKC", given))
    smallest = found and find(f"{found[1]}:{found[2]}")
    if not (found and smallest):
        return [given]
    find(f"{found[1]}:{found[3]}")  # it refuses a size that is too large
    sizes = range(int(found[2]), int(found[3]) + 1)
    if not sizes:
        raise InputError(f"{quoted(given)}: put the smaller size first")
    return [f"{smallest.name.partition(':')[0]}:{size}" for size in sizes]


def _size(text: str, size: str, name: str, sized: Sized) -> int:
    if re.fullmatch(RANGE, size):
        raise InputError(f"{quoted(text)}: only `compare` and `batch` take a range of sizes")
    if not re.fullmatch(r"[0-9]+", size):
        raise InputError(f"{quoted(text)}: give the number of {sized.unit}, as in {name}:5")
    if len(size) > 9 or int(size) > sized.largest:  # int() refuses a very long number
        raise InputError(f"{quoted(text)}: the limit is {sized.largest} {sized.unit}")
    return int(size)


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def _keys(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _sized() -> Iterator[tuple[str, str, Sized]]:
    """The kind, the name and the description of each built-in that comes in sizes."""
    for kind, family in FAMILIES.items():
        if family.sized:
            for name, sized in resolve(family.sized).items():
                yield kind, name, sized
