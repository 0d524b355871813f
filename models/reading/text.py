"""Read a text file, whichever way it was saved."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from saitan.models.errors import InputError, quoted

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_FILE = 2**20
BEGINNING = 2**16
MAX_TASK_FILE = 2**25  # SAS, PDDL, move lists and files of levels run larger
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp932", "euc_jp"]


_paths_read: ContextVar[set[Path]] = ContextVar("paths_read")


@contextmanager
def recording_paths() -> Iterator[set[Path]]:
    """Collect the path of every file that is read inside the block, whoever names it."""
    paths: set[Path] = set()
    token = _paths_read.set(paths)
    try:
        yield paths
    finally:
        _paths_read.reset(token)


def _record(path: Path) -> None:
    _paths_read.get(set()).add(path.absolute())


def is_file(name: str | Path) -> bool:
    """Whether `name` can be opened as a file. Any text may be asked about."""
    return os.path.exists(name) and not os.path.isdir(name)


def read_text(path: Path, limit: int = MAX_FILE) -> str:
    """The text of a user's file of at most `limit` bytes."""
    _record(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise too_large(limit)
    return decode(data)


def too_large(limit: int) -> InputError:
    return InputError(f"the file is larger than {limit // 2**20} MB, the limit")


def is_large(name: str | Path) -> bool:
    """Whether this is a file on disk that is too large for one puzzle."""
    return os.path.isfile(name) and os.path.getsize(name) > MAX_FILE


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file of any size, each cut at MAX_FILE. Its beginning gives its encoding."""
    try:
        with path.open(encoding=_best_reading(_beginning(path)).encoding, errors="replace") as file:
            while True:
                line = rest = file.readline(MAX_FILE)
                if not line:
                    return
                while rest and not rest.endswith("\n"):
                    rest = file.readline(MAX_FILE)
                yield tidy(line.removesuffix("\n"))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None


def read_beginning(path: Path) -> str:
    """Enough of a large file's text to tell what it is."""
    return decode(_beginning(path))


def _beginning(path: Path) -> bytes:
    """Up to a line break, so that no character is cut. In UTF-16 the length is even."""
    _record(path)
    with path.open("rb") as file:
        data = file.read(BEGINNING)
    if len(data) < BEGINNING:
        return data
    end = data.rfind(b"\n") + 1 or len(data)
    return data[: end + end % 2] if b"\0" in data else data[:end]


def decode(data: bytes) -> str:
    """A file's bytes as text in which every line ends with a newline."""
    return tidy(str(_best_reading(data)))


def _best_reading(data: bytes) -> "CharsetMatch":
    from charset_normalizer import from_bytes  # a built-in puzzle should not wait for this import

    # Boards and move lists are nothing like prose, so no reading is too odd to be ranked.
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf).best()
    if best is None or "\0" in str(best):
        raise InputError("it is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP")
    return best


def if_misread(text: str) -> str:
    """What to add to a refusal of a file, since its encoding may have been misjudged."""
    if text.isascii():
        return ""
    start = quoted(text.strip()[:12])
    return f". The file was read as beginning {start}; if it does not, save it as UTF-8 with a BOM"


def tidy(text: str) -> str:
    """Remove what editors add unseen."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    # Only the reader's patterns would notice so much blank space, and it would make them slow.
    text = re.sub(r"\s{200,}", lambda run: "\n" if "\n" in run[0] else " ", text)
    return text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")
