"""Read a text file, whichever way it was saved."""

import codecs
import os
import re
from pathlib import Path

from saitan.models.errors import InputError

MAX_FILE = 2**20
MAX_TASK_FILE = 2**25  # SAS, PDDL and move lists are written by programs, and run larger


def is_file(name: str | Path) -> bool:
    """Whether `name` can be opened as a file. Any text may be asked about."""
    return os.path.exists(name) and not os.path.isdir(name)


def read_text(path: Path, limit: int = MAX_FILE) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise InputError(f"the file is larger than {limit // 2**20} MB, the limit")
    return decode(data)


def decode(data: bytes) -> str:
    """Tell UTF-8, UTF-16 and Shift_JIS apart by content, and make every line end a newline."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        # Only UTF-16 has zero bytes. A line end shows the order; so do ASCII's high bytes.
        pairs = [data[i : i + 2] for i in range(0, min(len(data), 2**16), 2)]
        little = (pairs.count(b"\n\0"), data[1::2].count(0))
        big = (pairs.count(b"\0\n"), data[::2].count(0))
        encodings = ["utf-16-le" if little >= big else "utf-16-be"]
    else:
        encodings = ["utf-8", "cp932"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return tidy(text)
    raise InputError("it is not text in UTF-8, UTF-16 or Shift_JIS")


def tidy(text: str) -> str:
    """Remove what editors add unseen."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    # Only the reader's patterns would notice so much blank space, and it would make them slow.
    text = re.sub(r"\s{200,}", lambda run: "\n" if "\n" in run[0] else " ", text)
    return text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")
