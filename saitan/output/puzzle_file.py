"""A puzzle, perhaps with another start, as a TOML file such as a person would type."""

import json
from collections.abc import Sequence
from typing import Any

from saitan.models.errors import InputError
from saitan.models.formats.text import MAX_FILE, tidy
from saitan.models.formats.toml import read_toml
from saitan.models.importing import from_typed_keys
from saitan.models.keys import from_keys, keys_with_start
from saitan.models.puzzle import Keys, Puzzle

WIDTH = 100
TOO_LARGE = f"it would be larger than {MAX_FILE // 2**20} MB, the limit of a puzzle file"


def whole(puzzle: Puzzle[Any]) -> str:
    """The text of a file that is read back as this very puzzle."""
    puzzle.encoding  # noqa: B018 - it refuses a puzzle from `from_rules`
    title = puzzle.title or puzzle.public_name
    return _text(puzzle.source, title, puzzle.about, "Written by Saitan.")


def check_writable(puzzle: Puzzle[Any]) -> None:
    """Refuse now a puzzle that no file can hold, whatever its start."""
    with_start(puzzle, [puzzle.plain.start], "a trial", "")


def with_start(puzzle: Puzzle[Any], starts: Sequence[Any], title: str, remark: str) -> str:
    """The text of a file with the first of these starts that can be written."""
    for start in starts:
        try:
            return _text(keys_with_start(puzzle, start), title, puzzle.about, remark)
        except InputError as error:
            cause = error
    raise InputError(f"cannot write it: {cause}")


def _text(keys: Keys, title: str, about: str, remark: str) -> str:
    import tomlkit

    if "title" in keys:
        title += f", {keys['title']}"
    keys = {key: value for key, value in keys.items() if key != "title"}
    # JSON is the shorter of the two, and far quicker to make.
    if len(json.dumps(keys, ensure_ascii=False, separators=(",", ":"))) > MAX_FILE:
        raise InputError(TOO_LARGE)
    document = tomlkit.document().add(tomlkit.comment(remark)).add("title", title)
    if about:
        document.add("about", about)
    laid_out = {key: _laid_out(key, value) for key, value in keys.items()}
    # In TOML every plain key must come before the first table.
    for key in sorted(laid_out, key=lambda key: laid_out[key].is_table()):
        document.add(key, laid_out[key])
    text = document.as_string()
    if len(text.encode()) > MAX_FILE:
        raise InputError(TOO_LARGE)
    _check_meaning(text, keys)
    return text


def _laid_out(key: str, value: object) -> Any:
    """A value on one line if it fits. Otherwise, or if it is a board, a line for each part."""
    import tomlkit

    item = _on_one_line(value)
    fits = len(f"{key} = {item.as_string()}") <= WIDTH
    if isinstance(value, list):
        return item.multiline(not fits or key in ("start", "goal"))
    if isinstance(value, dict) and not fits:
        table = tomlkit.table()
        table.update({name: _on_one_line(part) for name, part in value.items()})
        return table
    return item


def _on_one_line(value: Any) -> Any:
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _on_one_line(part) for name, part in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_on_one_line, value))
        return array
    return tomlkit.item(value)


def _check_meaning(text: str, keys: Keys) -> None:
    """Read the file back, to check that the importer's guesses do not change the puzzle."""
    read_back = from_typed_keys(read_toml(tidy(text)), None)
    if read_back.keys_unlike(from_keys(keys)):
        raise InputError("it would be read back as another puzzle, since a name has unseen spaces")
