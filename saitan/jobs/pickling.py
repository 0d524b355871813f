"""Pickle a job for a machine that has Saitan and none of the user's files."""

import io
import os
import pickle
import sys
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import cloudpickle

from saitan.models.errors import InputError
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.user_code import UserCode
from saitan.solvers.bounded.user_files import is_users_file

Files = tuple[tuple[Path, bytes], ...]
_PICKLING = threading.Lock()  # cloudpickle has one list of modules for every thread


def pickled_with_users_files(value: object) -> bytes:
    """A pickle that holds the user's formulation, rules and schedule, with what they import."""
    written = io.BytesIO()
    pickler = _Pickler(written)
    with _PICKLING:
        try:
            pickler.dump(value)
        except (TypeError, pickle.PicklingError, OSError) as error:
            raise InputError(f"the work cannot be sent to an executor: {error}") from None
        finally:
            for module in pickler.by_value:
                cloudpickle.unregister_pickle_by_value(module)
    return written.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the user's loaded modules by value, and their files for imports yet to run."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.by_value: list[ModuleType] = []

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, UserCode):
            self._send_by_value(value.sources)
        if isinstance(value, ModelSpec) and not value.is_built_in:
            files = tuple(
                (file, file.read_bytes()) for file in filter(is_users_file, value.sources)
            )
            return _unpickled, (tuple(value), files)
        return super().reducer_override(value)

    def _send_by_value(self, sources: Iterable[Path]) -> None:
        files = set(filter(is_users_file, sources))
        names = {file.name for file in files}
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if not file or os.path.basename(file) not in names or name != module.__name__:
                continue
            is_registered = name in cloudpickle.list_registry_pickle_by_value()
            if Path(file).resolve() in files and not is_registered:
                cloudpickle.register_pickle_by_value(module)
                self.by_value.append(module)


def _unpickled(fields: tuple[Any, ...], files: Files) -> ModelSpec:
    """The ModelSpec, with its parts pointed at files that this machine has."""
    spec = ModelSpec(*fields)
    copy = None if all(_file_matches(file, content) for file, content in files) else _copy_of(files)
    formulation = spec.formulation
    if isinstance(formulation, UserCode):
        formulation = _relocated(formulation, copy)
    rules = tuple(_relocated(rule, copy) for rule in spec.users_rules)
    return spec._replace(formulation=formulation, users_rules=rules)


def _file_matches(file: Path, content: bytes) -> bool:
    return os.access(file, os.R_OK) and file.read_bytes() == content


@cache
def _copy_of(files: Files) -> TemporaryDirectory[str]:
    """A temporary folder with copies of the files. It is removed when this process ends."""
    copy = TemporaryDirectory(prefix="saitan-code-")
    for file, content in files:
        place = _path_in_copy(copy, file)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)
    return copy


def _path_in_copy(copy: TemporaryDirectory[str], path: Path) -> Path:
    return Path(copy.name, *path.parts[1:])


def _relocated(part: UserCode, copy: TemporaryDirectory[str] | None) -> UserCode:
    if not part.sources or not is_users_file(part.sources[0]):
        return part
    folder = part.folder or _import_root(part)
    return part._replace(folder=folder if copy is None else _path_in_copy(copy, folder))


def _import_root(part: UserCode) -> Path:
    """The folder from which the caller imported this code, which is not on a worker's path."""
    file = part.sources[0]
    packages: int = part.code.__module__.count(".")
    if file.name == "__init__.py":
        packages += 1
    return file.parents[min(packages, len(file.parents) - 1)]
