"""Output files: checked before the work begins, and written whole or not at all."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from saitan.models.errors import InputError


def writable(name: str | Path, endings: Collection[str] = ()) -> Path:
    """Refuse now what would fail after a long search."""
    path = Path(name)
    if endings and path.suffix.lower() not in endings:
        raise InputError(f"{name}: the ending picks the format, and must be {', '.join(endings)}")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{name}: cannot write it: it is a folder or a device")
    if not os.path.isdir(path.parent):
        raise InputError(f"{name}: cannot write it: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{name}: cannot write it: permission denied")
    return path


@contextmanager
def replacing(name: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the name only once it is complete."""
    path = Path(os.path.realpath(writable(name)))
    draft = path.with_name(f".saitan-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{name}: cannot write it: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def write(name: str | Path, content: str | bytes) -> None:
    with replacing(name) as file:
        file.write(content.encode() if isinstance(content, str) else content)
