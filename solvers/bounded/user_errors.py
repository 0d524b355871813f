"""Describe an exception from the user's own code by its file and line."""

import linecache
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from saitan.solvers.bounded.user_files import is_users_file

_UNPICKLED = "<dynamic-code>"  # the file name of code that cloudpickle has sent by value
_NO_FILE = "your code"


def users_error(
    error: BaseException, fileless: Iterable[Mapping[tuple[str, int], str]] = ()
) -> str | None:
    """A message that quotes the user's innermost line in the traceback. None if there is none.

    `fileless` holds `UserCode.lines` for any code that is in no file.
    """
    if isinstance(error, SyntaxError) and error.filename:
        return f"{_relative(error.filename)}, line {error.lineno}: SyntaxError: {error.msg}"
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = frame.f_code.co_filename
        if file == _UNPICKLED:
            file = frame.f_globals.get("__file__", _NO_FILE)
        if not _is_users_frame(file):
            continue
        function = frame.f_code.co_name
        place = f"{_relative(file)}, line {number}"
        if function != "<module>":
            place += f", in {function}"
        linecache.checkcache(file)
        line = linecache.getline(file, number)
        for lines in fileless:
            line = line or lines.get((function, number), "")
        source = f" (the line is `{line.strip()}`)" if line else ""
        return f"{place}: {with_its_type(error)}{source}"
    return None


def _is_users_frame(filename: str) -> bool:
    if filename == _NO_FILE:
        return True
    if filename.startswith("<frozen ") or filename.endswith((".pyx", ".pxi")):
        return False
    return is_users_file(Path(filename))


def _relative(filename: str) -> str:
    """The path from the current folder, if the file is under it."""
    with suppress(ValueError):
        return str(Path(filename).relative_to(Path.cwd()))
    return filename


def with_its_type(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
