"""Load a user's own formulation, rule or schedule, and let it import the files beside it."""

import importlib.util
import inspect
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from saitan.models.errors import InputError, unknown
from saitan.models.formats.text import is_file
from saitan.solvers.bounded.user_errors import users_error, with_its_type
from saitan.solvers.bounded.user_files import is_users_file, with_imports

_IMPORTING = threading.RLock()  # `sys.path` and `sys.modules` belong to every thread


class UserCode(NamedTuple):
    """A class or a function that the user wrote."""

    code: Any
    sources: tuple[Path, ...]
    """The code's file, and then the user's files that it imports. Empty if it is in no file."""
    folder: Path | None = None
    """The folder that it may import from, if it was named as `file.py:Name`."""
    lines: Mapping[tuple[str, int], str] = {}
    """For error messages about code in no file, as in a notebook: its text by function and line."""

    @property
    def name(self) -> str:
        return getattr(self.code, "__name__", type(self.code).__name__)


def from_object(code: object) -> UserCode:
    """A class or a function that the caller has already loaded."""
    own = _file_of(code)
    if own is None:
        return UserCode(code, (), lines=_lines_of(code))
    bases = [_file_of(base) for base in getattr(code, "__mro__", ())]
    users_bases = [file for file in bases if file and is_users_file(file)]
    return UserCode(code, with_imports([own, *users_bases]))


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


def from_files(specs: Sequence[str]) -> dict[str, UserCode]:
    """Load each `file.py:Name`. The files of one folder share their imports, and each runs once."""
    by_folder: dict[Path, list[str]] = {}
    for spec in specs:
        path = spec.rpartition(":")[0]
        if not is_file(path) or Path(path).suffix != ".py":
            raise InputError(f"{path}: there is no such Python file")
        by_folder.setdefault(Path(path).resolve().parent, []).append(spec)
    loaded: dict[str, UserCode] = {}
    for folder, named in by_folder.items():
        with importing_from([folder]):
            loaded |= {spec: _from_file(spec) for spec in named}
    return loaded


def _from_file(spec: str) -> UserCode:
    path, _, name = spec.rpartition(":")
    file = Path(path).resolve()
    try:
        module = _run(file)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever it raises is bad input
        raise InputError(users_error(error) or f"{path}: {with_its_type(error)}") from None
    if not hasattr(module, name):
        defined = (key for key, value in vars(module).items() if callable(value))
        raise InputError(f"{path}: {unknown('name', name, defined)}")
    loaded = sorted(_modules_from([file.parent]).values())
    return UserCode(getattr(module, name), with_imports([file, *loaded]), file.parent)


def _run(file: Path) -> ModuleType:
    """Import a file that the user named, unless another of their files has already imported it."""
    for name, loaded in _modules_from([file.parent]).items():
        if loaded == file:
            return sys.modules[name]
    # Register it under its own name, so that a file that imports it gets the same classes.
    name = file.stem
    while name in sys.modules:
        name = f"_{name}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def importing_from(folders: Iterable[Path]) -> Iterator[None]:
    """Let code import the files in these folders, as they are on disk at this moment.

    The modules stay in `sys.modules` only inside the block. So cloudpickle sends them by value to
    an engine or an executor, and two folders may each have a file of the same name.
    """
    folders = list(folders)
    if not folders:
        yield
        return
    with _IMPORTING:
        earlier = {name: sys.modules.pop(name) for name in _modules_from(folders)}
        wrote_bytecode = sys.dont_write_bytecode
        sys.dont_write_bytecode = True  # a cached .pyc would hide an edit made in the same second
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
    """`mine`, from any of `mine.py`, `mine.submodule` and the `_mine` that `_run` may choose."""
    return name.partition(".")[0].lstrip("_")


def _place_of(module: object) -> Path | None:
    """The module's file, or the folder of a package that has no `__init__.py`."""
    file = getattr(module, "__file__", None)
    folders = getattr(module, "__path__", ())
    place = file or next(iter(folders), None)
    return Path(place) if place else None
