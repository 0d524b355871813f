"""Digests of the code that a saved result depends on, so that it is not used once that changes."""

import ast
import hashlib
import inspect
import io
import json
import os
import pickle
import re
import shutil
import site
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from saitan.jobs.release import RELEASE
from saitan.models.puzzle import Puzzle
from saitan.proving.preparing import Unread
from saitan.solvers.bounded import user_code
from saitan.solvers.bounded.user_code import UserPart
from saitan.solvers.bounded.user_files import is_users_file
from saitan.solvers.engine import Options

# Code that uses one of these names may depend on something that none of its files show.
LOOKS_OUTSIDE = {
    *("importlib", "import_module", "__import__", "runpy", "run_path", "exec", "eval"),
    *("open", "read_text", "read_bytes", "read_csv", "loadtxt", "genfromtxt", "fromfile", "load"),
    *("environ", "getenv", "argv", "input", "subprocess", "ctypes"),
}
_MADE_BY_PYTHON = ("__dict__", "__weakref__", "_abc_impl", "__slotnames__", "__annotations__")


class UnknowableError(Exception):
    """There is no telling whether some code has changed. The message says why."""


def of_bytes(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(hashlib.sha256(piece).digest())
    return digest.hexdigest()


def of_data(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def of_puzzle(puzzle: Puzzle[Any]) -> str:
    """Its keys and its code, whatever its name. Raises UnknowableError if that may not be all."""
    if isinstance(puzzle, Unread):
        raise UnknowableError("it was not read")
    if not puzzle.has_task:
        raise UnknowableError("its rules may depend on anything in this process")
    return of_data([puzzle.source, [of_part(part) for part in puzzles_code(puzzle)]])


def puzzles_code(puzzle: Puzzle[Any]) -> list[UserPart]:
    """What its `source` leaves out: the user's own class of puzzle, or their plain rules."""
    if not type(puzzle).__module__.startswith("saitan."):
        raise UnknowableError(f"its class {type(puzzle).__name__} is not Saitan's")
    if not puzzle.has_users_rules:
        return []
    return [user_code.from_object(value) for value in vars(puzzle).values() if callable(value)]


def of_options(options: Options) -> str:
    """The user's code and programs among them. Raises UnknowableError as `of_part` does."""
    code = [of_part(part) for part in options_code(options)]
    return of_data([code, of_command(options.sat_solver)])


def options_code(options: Options) -> list[UserPart]:
    parts = list(options.recipe.users_parts.values())
    if isinstance(options.schedule, UserPart):
        parts.append(options.schedule)
    return parts


def of_saitan() -> str:
    return RELEASE


def of_part(part: UserPart) -> str:
    """A user's class or function, with its files, what they import, and the values that it holds.

    Raises UnknowableError if that may not be all that it depends on.
    """
    if not part.sources:
        raise UnknowableError(f"{part.name} is in no file")
    if part.outdated:
        raise UnknowableError(f"{part.outdated[0].name} has changed since Python began; restart it")
    # A script is not run again in the engine's process, so only what the part reaches matters.
    is_in_a_script = getattr(part.code, "__module__", None) == "__main__"
    for file in part.sources[1:] if is_in_a_script else part.sources:
        _expect_self_contained(_names_in(file), file.name)
    pieces = [part.name.encode(), _last_installation()]
    pieces += [_content(file) for file in part.sources]
    if part.folder is None:  # the caller made it, perhaps from arguments or settings of their own
        pieces.append(_as_it_is_now(part))
    return of_bytes(pieces)


def of_command(words: Sequence[str]) -> str:
    """The compiled programs that a command names. Raises UnknowableError if it has a script."""
    programs = []
    for word in words:
        file = shutil.which(word) or word.rpartition("=")[2]
        if os.path.isfile(file):
            content = _content(Path(file))
            is_compiled = os.access(file, os.X_OK) and b"\0" in content
            if not is_compiled:
                raise UnknowableError(f"{Path(file).name} may depend on other files")
            programs.append(content)
        elif not re.fullmatch(r"-.*|[\d.]+", word):  # such as the module of `python -m`
            raise UnknowableError(f"`{word}` in the solver's command may stand for other code")
    return of_bytes(programs)


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        raise UnknowableError(f"{file.name} cannot be read") from None


def _names_in(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(_content(file))
    except (SyntaxError, ValueError):
        raise UnknowableError(f"{file.name} is not valid Python") from None
    tree.body = [statement for statement in tree.body if not _is_only_for_a_script(statement)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.alias):
            yield node.name


def _is_only_for_a_script(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    return ast.unparse(statement.test) == "__name__ == '__main__'"


def _expect_self_contained(names: Iterable[str], who: str) -> None:
    found = LOOKS_OUTSIDE.intersection(names)
    if found:
        raise UnknowableError(f"{who} uses `{min(found)}`, and so may depend on other files")


def _last_installation() -> bytes:
    """It changes with any package, since the user's code may import any."""
    folders = filter(os.path.isdir, [*site.getsitepackages(), site.getusersitepackages()])
    return str([os.stat(folder).st_mtime_ns for folder in folders]).encode()


def _as_it_is_now(part: UserPart) -> bytes:
    written = io.BytesIO()
    try:
        _Describer(written).dump(part.code)
    except (pickle.PicklingError, TypeError, ValueError, AttributeError, RecursionError):
        raise UnknowableError(f"{part.name} holds a value that cannot be compared") from None
    return written.getvalue()


class _Describer(pickle.Pickler):
    """Writes out a value with all the user's code that it reaches. The bytes are never read back.

    Unlike an ordinary pickle, they are the same in every process.
    """

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # or equal strings would differ by whether they are one object
        self.seen: dict[object, int] = {}

    def persistent_id(self, value: Any) -> object:
        """What to write in place of the value, or None to write it as it is."""
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, CodeType):
            _expect_self_contained(value.co_names, value.co_qualname)
            return [value.co_code, value.co_consts, value.co_names]
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, set | frozenset):
            return ["set", *sorted(value, key=repr)]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, cached_property):
            return [value.func]
        if hasattr(value, "cache_info"):  # from `functools.cache`
            return [value.__wrapped__]
        return None

    def _definition(self, value: type | FunctionType) -> object:
        if not _is_the_users(value):
            return f"{value.__module__}:{value.__qualname__}"
        if value in self.seen:
            return self.seen[value]
        self.seen[value] = len(self.seen)
        if isinstance(value, type):
            body = {name: item for name, item in vars(value).items() if name not in _MADE_BY_PYTHON}
            return [value.__bases__, body]
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        used = [value.__globals__.get(name) for name in _names_used(value.__code__)]
        defaults = [value.__defaults__, value.__kwdefaults__]
        return [value.__code__, defaults, closure, used, vars(value)]


def _is_the_users(definition: type | FunctionType) -> bool:
    module = inspect.getmodule(definition)
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    return file is not None and is_users_file(Path(file))


def _names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used(constant)
