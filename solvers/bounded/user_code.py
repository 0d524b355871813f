"""A user's own formulation, rule or schedule: loading it, and finding its files and its lines."""

import ast
import importlib.util
import inspect
import linecache
import os
import site
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import saitan.models
import saitan.solvers
import saitan.version
from saitan.models.errors import InputError, unknown
from saitan.models.reading.text import is_file

_TRAVELLED = "<dynamic-code>"  # the file name of code that cloudpickle has sent by value
_NO_FILE = "your code"
_IMPORTING = threading.RLock()  # `sys.path` and `sys.modules` belong to every thread


class UserPart(NamedTuple):
    """A class or a function that the user wrote."""

    code: Any
    sources: tuple[Path, ...]
    """Its file, and then the user's files that it imports. None at all if it has no file."""
    folder: Path | None = None
    """Where its neighbours are, if it was named as `file.py:Name`."""
    lines: Mapping[tuple[str, int], str] = {}
    """If it has no file, as in a notebook: its text, by function and line number."""

    @property
    def name(self) -> str:
        return getattr(self.code, "__name__", type(self.code).__name__)


def from_object(code: object) -> UserPart:
    """A class or a function that the caller has already loaded."""
    own = _file_of(code)
    if own is None:
        return UserPart(code, (), lines=_lines_of(code))
    bases = [_file_of(base) for base in getattr(code, "__mro__", ())]
    users_bases = [file for file in bases if file and is_users_file(file)]
    return UserPart(code, _with_imports([own, *users_bases]))


def _lines_of(code: object) -> dict[tuple[str, int], str]:
    members = [code]
    for base in getattr(code, "__mro__", ()):
        if _file_of(base) is None:
            members += vars(base).values()
    found = {}
    for function in filter(inspect.isfunction, members):
        with suppress(OSError):
            lines, first = inspect.getsourcelines(function)
            for number, line in enumerate(lines, first):
                found[function.__name__, number] = line
    return found


def _file_of(code: Any) -> Path | None:
    with suppress(TypeError, OSError):
        file = inspect.getfile(code)
        if is_file(file):
            return Path(file).resolve()
    return None


def from_files(specs: Sequence[str]) -> dict[str, UserPart]:
    """Load each `file.py:Name`. Files of one folder share their neighbours, and each runs once."""
    by_folder: dict[Path, list[str]] = {}
    for spec in specs:
        path = spec.rpartition(":")[0]
        if not is_file(path) or Path(path).suffix != ".py":
            raise InputError(f"{path}: there is no such Python file")
        by_folder.setdefault(Path(path).resolve().parent, []).append(spec)
    parts = {}
    for folder, named in by_folder.items():
        with neighbours_in([folder]):
            for spec in named:
                parts[spec] = _from_file(spec)
    return parts


def _from_file(spec: str) -> UserPart:
    path, _, name = spec.rpartition(":")
    file = Path(path).resolve()
    try:
        module = _run(file)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever it raises is bad input
        raise InputError(users_fault(error) or f"{path}: {_named(error)}") from None
    if not hasattr(module, name):
        defined = (key for key, value in vars(module).items() if callable(value))
        raise InputError(f"{path}: {unknown('name', name, defined)}")
    loaded = sorted(_modules_from([file.parent]).values())
    return UserPart(getattr(module, name), _with_imports([file, *loaded]), file.parent)


def _run(file: Path) -> ModuleType:
    """Run the user's own code, which they named for that purpose."""
    for name, loaded in _modules_from([file.parent]).items():
        if loaded == file:
            return sys.modules[name]
    # Under its own name a neighbour that imports it gets the same classes.
    name = file.stem
    while name in sys.modules:
        name = f"_{name}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def neighbours_in(folders: Iterable[Path]) -> Iterator[None]:
    """Let code import the files in these folders, as they are on disk at this moment.

    They are registered only meanwhile. So they travel by value to an engine or an executor, and
    two folders may each have a file of one name.
    """
    folders = list(folders)
    if not folders:
        yield
        return
    with _IMPORTING:
        earlier = {name: sys.modules.pop(name) for name in _modules_from(folders)}
        wrote_bytecode = sys.dont_write_bytecode
        sys.dont_write_bytecode = True  # its time stamp would miss an edit within the second
        sys.path[:0] = map(str, folders)
        importlib.invalidate_caches()
        try:
            yield
        finally:
            for name in _modules_from(folders):
                del sys.modules[name]
            sys.modules.update(earlier)
            sys.dont_write_bytecode = wrote_bytecode
            for folder in folders:
                with suppress(ValueError):
                    sys.path.remove(str(folder))


def _modules_from(folders: Sequence[Path]) -> dict[str, Path]:
    """The loaded modules that are the user's and come from these folders, with their files."""
    entries = {_top_name(entry) for folder in folders for entry in os.listdir(folder)}
    found = {}
    for name in list(sys.modules):
        if name != "__main__" and _top_name(name) in entries:
            file = _place_of(sys.modules[name])
            if file and any(map(file.is_relative_to, folders)) and is_users_file(file):
                found[name] = file
    return found


def _top_name(name: str) -> str:
    """The same for a module, for its file or package, and for the name that `_run` gives it."""
    return name.partition(".")[0].lstrip("_")


def _place_of(module: object) -> Path | None:
    """Its file, or the folder of a package that has no `__init__.py`."""
    file = getattr(module, "__file__", None)
    folders = getattr(module, "__path__", ())
    place = file or next(iter(folders), None)
    return Path(place) if place else None


def is_users_file(file: Path) -> bool:
    """Whether it is neither Saitan's, nor Python's, nor an installed package's."""
    return not any(map(file.resolve().is_relative_to, _installed()))


@cache
def _installed() -> list[Path]:
    own = [saitan.version.__file__, saitan.models.__file__, saitan.solvers.__file__]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders = [*(Path(file).parent for file in own), *map(Path, libraries)]
    return [folder.resolve() for folder in folders]


def _with_imports(files: Sequence[Path]) -> tuple[Path, ...]:
    """The files, and each of the user's that they import, even from inside a function."""
    roots = [files[0].parent, *(Path(entry).resolve() for entry in sys.path)]
    roots = [root for root in roots if is_users_file(root)]
    found = [file for file in dict.fromkeys(files) if file.is_file()]
    for file in found:  # it grows as it is read
        for imported in _imported_by(file, roots):
            if imported not in found and imported.is_file() and is_users_file(imported):
                found.append(imported)
    return (found[0], *sorted(found[1:]))


def _imported_by(file: Path, roots: Sequence[Path]) -> Iterator[Path]:
    """Every file that one of its import statements could mean."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_named(alias.name, roots)
        elif isinstance(node, ast.ImportFrom):
            where = file.parents[node.level - 1 : node.level] if node.level else roots
            for alias in node.names:
                yield from _files_named(f"{node.module or ''}.{alias.name}", where)


def _files_named(dotted: str, roots: Iterable[Path]) -> Iterator[Path]:
    for root in roots:
        folder = root
        for name in filter(None, dotted.split(".")):
            yield folder / f"{name}.py"
            folder /= name
            yield folder / "__init__.py"


def users_fault(error: BaseException, parts: Iterable[UserPart] = ()) -> str | None:
    """The error with the last line of the user's own that it passed, if it passed any."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{_short(error.filename)}, line {error.lineno}: SyntaxError: {error.msg}"
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        file = frame.f_code.co_filename
        if file == _TRAVELLED:
            file = frame.f_globals.get("__file__", _NO_FILE)
        if not _is_users_frame(file):
            continue
        function = frame.f_code.co_name
        place = f"{_short(file)}, line {number}"
        if function != "<module>":
            place += f", in {function}"
        linecache.checkcache(file)
        line = linecache.getline(file, number)
        for part in parts:
            line = line or part.lines.get((function, number), "")
        source = f" (the line is `{line.strip()}`)" if line else ""
        return f"{place}: {_named(error)}{source}"
    return None


def _is_users_frame(filename: str) -> bool:
    if filename == _NO_FILE:
        return True
    if filename.startswith("<frozen ") or filename.endswith((".pyx", ".pxi")):
        return False
    return is_users_file(Path(filename))


def _short(filename: str) -> str:
    """From the current folder, if the file is under it."""
    with suppress(ValueError):
        return str(Path(filename).relative_to(Path.cwd()))
    return filename


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
