"""Find a puzzle: by its built-in name, in a file, or in the keys that a file holds."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from saitan.models.errors import InputError, at, quoted, unknown
from saitan.models.families.hanoi.rules import MAX_DISCS
from saitan.models.families.hanoi.variants import VARIANTS
from saitan.models.puzzle import Puzzle
from saitan.models.reading import fields
from saitan.models.reading.text import MAX_TASK_FILE, is_file, read_text

FORMAT = 1
MAX_NESTING = 40  # more dots than a row of any board has
BUILTIN = Path(__file__).parent / "builtin"

FAMILIES = {
    "shogi": "board.Board",
    "chess": "board.Board",
    "hanoi": "hanoi.Hanoi",
    "sliding": "sliding.Sliding",
    "rush-hour": "sliding.Sliding",
    "tiles": "sliding.Sliding",
    "task": "declared.puzzle.Custom",
}
"""For each `kind`, the Puzzle class that is made from a file's keys and the file's folder."""

ALIASES = {"箱入り娘": "klotski", "ハノイ": "hanoi"} | {
    form.format(variant.japanese).lower(): name
    for name, variant in VARIANTS.items()
    for form in ("{}", "{}ハノイ", "hanoi-{}")
    if variant.japanese
}
READING = "the rule is this project's reading"


class Entry(NamedTuple):
    name: str
    about: str
    japanese: str = ""
    reading: bool = False


def entries() -> list[Entry]:
    japanese = {name: alias for alias, name in ALIASES.items()}
    files = [
        Entry(path.stem, _toml(read_text(path))["title"], japanese.get(path.stem, ""))
        for path in sorted(BUILTIN.glob("*.toml"))
    ]
    return files + [
        Entry(f"{name}:N", v.about, v.japanese, v.reading) for name, v in VARIANTS.items()
    ]


def load(
    name_or_path: str | Path,
    *,
    goal: str | Path | None = None,
    domain: str | Path | None = None,
    unit_cost: bool = False,
) -> Puzzle[Any]:
    """A built-in puzzle, or one from a `.toml`, `.sas` or `.pddl` file.

    With `goal`, both arguments are shogi positions: `startpos`, SFEN text, or files. `domain` is a
    PDDL problem's domain. `unit_cost` ignores action costs in SAS and PDDL.
    """
    name = str(name_or_path)
    if goal is not None:
        from saitan.models.families.board.arguments import keys_for

        data = keys_for(name, str(goal))
        files = is_file(name) and is_file(goal)
        return _named(from_keys(data, Path()), f"{name} to {goal}" if files else data["kind"])
    if puzzle := _builtin(name):
        return puzzle
    path = Path(name)
    with at(name if name.isprintable() and 0 < len(name) < 300 else quoted(name)):
        ending = path.suffix.lower()
        if ending in (".sas", ".pddl"):
            return _named(from_keys(_planning_task(path, domain, unit_cost), None), name)
        if ending == ".toml" or (is_file(name) and re.search(r"(?m)^\s*kind\s*=", read_text(path))):
            return _named(from_keys(_toml(read_text(path)), path.parent), name)
        if ending == ".py":
            raise InputError("puzzle files are never executed: run it with python instead")
        from saitan.models.families.board.arguments import looks_like_position

        if is_file(name) or looks_like_position(name):
            raise InputError(
                "this is not a .toml, .sas or .pddl puzzle; a shogi position needs --goal"
            )
        if ending or "/" in name:
            raise InputError("there is no such file")
    known = [entry.name.removesuffix(":N") for entry in entries()]
    raise unknown("puzzle", name.partition(":")[0], [*known, *ALIASES])


def from_keys(data: Mapping[str, Any], folder: Path | None) -> Puzzle[Any]:
    """The puzzle that a file's keys give. With no `folder`, they cannot name other files."""
    keys = {key.strip().lower(): value for key, value in data.items()}
    if len(keys) < len(data):
        raise InputError("a key is repeated, in small and capital letters")
    with at("format"):
        if (version := fields.typed(keys.pop("format", FORMAT), int)) != FORMAT:
            raise InputError(f"this release reads format {FORMAT}, not {version}")
    with at("title"):
        title = fields.typed(keys.pop("title", ""), str).strip()
        title = title and fields.printable(title)
    if "kind" not in keys:
        fields.keys(keys, ["kind"], [key for key in keys if len(set(key) & set("kind")) < 3])
    with at("kind"):
        keys["kind"] = fields.choice(keys["kind"], "kind", FAMILIES)
    module, family = FAMILIES[keys["kind"]].rsplit(".", 1)
    puzzle: Puzzle[Any] = getattr(import_module(f"saitan.models.families.{module}"), family)(
        keys, folder
    )
    puzzle.title = title
    return puzzle


def _named(puzzle: Puzzle[Any], name: str) -> Puzzle[Any]:
    puzzle.name = "".join(c if c.isprintable() else "?" for c in name.strip())[-fields.MAX_NAME :]
    return puzzle


def _builtin(text: str) -> Puzzle[Any] | None:
    name, colon, size = unicodedata.normalize("NFKC", text).strip().lower().partition(":")
    name = ALIASES.get(name, name)
    if name in VARIANTS:
        if not re.fullmatch(r"[0-9]+", size := size.strip()):
            raise InputError(f"{quoted(text)}: give the number of discs, as in {name}:5")
        if len(size) > 9 or int(size) > MAX_DISCS:
            raise InputError(f"{quoted(text)}: the limit is {MAX_DISCS} discs")
        variant, name = VARIANTS[name], f"{name}:{int(size)}"
        keys = variant.keys(list(range(int(size), 0, -1)))
        with at(name):
            puzzle = from_keys({"kind": "hanoi", "title": variant.about, **keys}, None)
        puzzle.notes = (READING,) if variant.reading else ()
        return _named(puzzle, name)
    if re.fullmatch(r"[a-z0-9-]{1,40}", name) and is_file(path := BUILTIN / f"{name}.toml"):
        if colon:
            raise InputError(f"{quoted(text)}: {name} takes no size")
        return _named(from_keys(_toml(read_text(path)), None), name)
    return None


def _planning_task(path: Path, domain: str | Path | None, unit_cost: bool) -> dict[str, Any]:
    from saitan.models.reading import pddl, sas

    if path.suffix.lower() == ".sas":
        return sas.read_sas(read_text(path, MAX_TASK_FILE), unit_cost)
    text = pddl.translate(path, Path(domain or path.with_name("domain.pddl")))
    try:
        return sas.read_sas(text, unit_cost)
    except InputError as error:  # a line of the translator's output means nothing to the user
        raise InputError(re.sub(r"^line \d+: ", "", str(error))) from None


def _toml(text: str) -> dict[str, Any]:
    if re.search(rf"(?m)^[ \t\[]*(?:[\w\"' -]+\.){{{MAX_NESTING}}}|\d{{200}}", text):
        raise InputError(f"a key is nested over {MAX_NESTING} deep, or a number is too long")
    try:
        return tomllib.loads(re.sub(r"(?m)^```.*", "", text))  # as pasted from a page
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        cause = str(error)
        if cause.startswith(("Duplicate", "Cannot overwrite", "Cannot declare", "Cannot mutate")):
            cause = f"a key or a peg is repeated: {cause}"
        elif found := re.search(r"line (\d+)", cause):
            line = text.split("\n")[int(found[1]) - 1]
            if stray := re.search("[“”‘’＝，\u3000]", line):
                cause += f"; that line has {stray[0]!r}, where TOML needs the ASCII character"
        raise InputError(f"not valid TOML: {cause}") from None
