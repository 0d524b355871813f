"""Read a text file, whichever way it was saved."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from saitan.models.errors import InputError

MAX_FILE = 2**20
BEGINNING = 2**16
MAX_TASK_FILE = 2**25  # SAS, PDDL, move lists and files of levels run larger
LONG_BLANK = 200  # characters; more than any board has in a row or a column
MAX_BLANK = 1200  # more than any board has in all
ENCODINGS = ["utf-8", "euc_jp", "cp932", "cp1252"]
"""The first that fits is taken, unless there is a BOM. Most EUC-JP is valid cp932 too."""
WESTERN = ["utf-8", "cp1252"]
"""To try first for a format that seldom holds Japanese, since accents can be valid cp932."""

_EMPTY_FILES = (
    b"",
    codecs.BOM_UTF8,
    codecs.BOM_UTF16_LE,
    codecs.BOM_UTF16_BE,
    codecs.BOM_UTF32_LE,
    codecs.BOM_UTF32_BE,
)
_NOT_ASCII = bytes(range(128, 256))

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


def _first_bytes(path: Path, count: int) -> bytes:
    _paths_read.get(set()).add(path.absolute())
    try:
        with path.open("rb") as file:
            return file.read(count)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None


def is_file(name: str | Path) -> bool:
    """Whether `name` can be opened as a file. Any text may be asked about."""
    return os.path.exists(name) and not os.path.isdir(name)


def read_text(path: Path, limit: int = MAX_FILE, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text of a user's file of at most `limit` bytes."""
    data = _first_bytes(path, limit + 1)
    if len(data) > limit:
        raise too_large(limit)
    return decode(data, encodings)


def too_large(limit: int) -> InputError:
    return InputError(f"the file is larger than {limit // 2**20} MB, the limit")


def is_large(name: str | Path) -> bool:
    """Whether this is a file on disk that is too large for one puzzle."""
    return os.path.isfile(name) and os.path.getsize(name) > MAX_FILE


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file of any size, each cut at MAX_FILE. Its beginning gives its encoding."""
    try:
        _, encoding = _text_and_encoding(_beginning(path), ENCODINGS)
        with path.open(encoding=encoding, errors="replace") as file:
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
    """The first bytes, cut at a line break to keep characters whole: an even count in UTF-16."""
    data = _first_bytes(path, BEGINNING)
    if len(data) < BEGINNING:
        return data
    end = data.rfind(b"\n") + 1 or len(data.rstrip(_NOT_ASCII))
    return data[: end + end % 2] if b"\0" in data else data[:end]


def decode(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """A file's bytes as text in which every line ends with a newline."""
    text, _ = _text_and_encoding(data, encodings)
    return tidy(text)


def _text_and_encoding(data: bytes, encodings: Sequence[str]) -> tuple[str, str | None]:
    from bs4 import UnicodeDammit  # a built-in puzzle should not wait for this import

    if data in _EMPTY_FILES:  # UnicodeDammit would log a warning
        return "", "utf-8"
    # Any bytes are Latin-1, so it never goes on to ask whichever detector happens to be installed.
    found = UnicodeDammit(data, user_encodings=[*encodings, *ENCODINGS, "latin-1"])
    text = found.unicode_markup or ""
    if "\0" in text:
        raise InputError(
            "it is not text: it is a binary file, or UTF-16 without a BOM; save it as UTF-8"
        )
    if found.original_encoding == "latin-1":
        raise InputError(
            "it is not text in UTF-8, UTF-16, Shift_JIS, EUC-JP or Windows-1252; save it as UTF-8"
        )
    return text, found.original_encoding


def tidy(text: str) -> str:
    """Normalise line ends and spaces, and remove invisible characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    # Long runs of blank space would make the readers' patterns slow.
    text = re.sub(rf"[^\S\u3000]{{{LONG_BLANK},}}", _shortened, text)
    # A full-width space may be an empty square, so none is taken out.
    if "\u3000" in text and any(len(run) > MAX_BLANK for run in re.findall(r"\s+", text)):
        raise InputError(f"it has more than {MAX_BLANK:,} blank characters in a row, the limit")
    return text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")


def _shortened(run: re.Match[str]) -> str:
    """Blank lines and the next line's indentation stay, since a board may depend on either."""
    *lines, indentation = run[0].split("\n")
    return "\n" * min(len(lines), LONG_BLANK) + indentation[-LONG_BLANK:]
