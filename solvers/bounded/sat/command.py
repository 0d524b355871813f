"""The command that names a SAT solver. Importing this file imports no solver."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from typing import Any

from saitan.models.errors import InputError, quoted
from saitan.models.formats.text import is_file

CommandLike = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def checked_command(command: object) -> tuple[str, ...]:
    """The command's words, with the program's full path first. A string is split as by a shell."""
    words = _words(command)
    if not words or any("\0" in word for word in words):
        raise InputError(f"the SAT solver must be a command such as cadical, not {quoted(command)}")
    program = os.path.expanduser(words[0])
    found = shutil.which(program)
    if found is not None:
        return os.path.abspath(found), *words[1:]
    if not is_file(program):
        problem = "there is no such program"
    elif os.access(program, os.X_OK):
        problem = f"it is not on the PATH; write ./{program}"
    else:
        problem = "it is not executable"
    raise InputError(f"the SAT solver {quoted(words[0])}: {problem}")


def _words(command: object) -> list[str]:
    """An empty list, if the argument cannot be a command."""
    if isinstance(command, str) and not is_file(command):  # a file's name may hold spaces
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split = True
        lexer.commenters = ""
        if not re.search(r"""\\[\s"']""", command):  # its backslashes are those of a Windows path
            lexer.escape = ""
        try:
            return list(lexer)
        except ValueError as error:
            raise InputError(f"the SAT solver {quoted(command)}: {str(error).lower()}") from None
    words: Sequence[Any] = command if isinstance(command, list | tuple) else [command]
    if all(isinstance(word, str | os.PathLike) for word in words):
        return [os.fsdecode(word) for word in words]
    return []
