"""Output files: checked before the work begins, and written whole or not at all."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import BinaryIO

from saitan.models import disk
from saitan.models.argument_types import expect_types
from saitan.models.errors import InputError

PLOT_ENDINGS = (".png", ".svg")  # here, so that naming them loads no plotting code


def writable(name: str | Path, endings: Collection[str] = ()) -> Path:
    """The path, if it can be written. This is checked early, so no long search is wasted."""
    expect_types(path=name)
    path = Path(name)
    if endings and path.suffix.lower() not in endings:
        raise InputError(f"{name}: the ending picks the format, and must be {', '.join(endings)}")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{name}: cannot write it: it is a folder or a device")
    if os.path.exists(path) and path.resolve().suffix == ".py":  # a formulation, or what it imports
        raise InputError(f"{name}: this is Python code, and would be overwritten")
    if not os.path.isdir(path.parent):
        raise InputError(f"{name}: cannot write it: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{name}: cannot write it: permission denied")
    return path


def distinct(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that would replace an input or another output, under any of its names.

    None is ignored, and so is an input that is not a file, such as a built-in puzzle's name.
    """
    written = [name for name in outputs if name]
    read = [name for name in inputs if name and os.path.isfile(name)]
    for output, source in product(written, read):
        if _same_file(output, source):
            raise InputError(f"{output}: this is an input, and would be overwritten")
    for first, second in combinations(written, 2):
        if _same_file(first, second):
            raise InputError(f"{second}: another output, {first}, is this same file")


def _same_file(one: str | Path, other: str | Path) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


@contextmanager
def replacing(name: str | Path) -> Iterator[BinaryIO]:
    """Write to a temporary file, and rename it once complete. It keeps the old permissions."""
    path = Path(os.path.realpath(writable(name)))
    draft = path.with_name(f".saitan-{os.urandom(6).hex()}.part")
    try:
        with writing(name):
            old = path.stat() if path.exists() else None
            mode = 0o666 if old is None else old.st_mode & stat.S_IRWXU
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                yield file
            if old is not None:
                _give_the_same_access(draft, old)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _give_the_same_access(draft: Path, old: os.stat_result) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # it was granted to another group
    with suppress(PermissionError):  # a file system that has no modes
        draft.chmod(mode)


@contextmanager
def writing(name: str | Path) -> Iterator[None]:
    """Turn an OSError, such as a full disk, into an InputError that names the user's file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: cannot write it: {disk.cause(error)}") from None


def write(name: str | Path, content: str | bytes) -> None:
    """Write a whole file. Text is written as UTF-8."""
    with replacing(name) as file:
        file.write(content.encode() if isinstance(content, str) else content)
