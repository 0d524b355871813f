"""Read a certificate's ZIP archive inside fixed limits. Nothing in it is unpacked or executed."""

import io
import json
import math
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .rejection import Refused, Rejected, require

MB = 2**20
JSON_LIMITS = {"certificate.json": 32 * MB, "task.json": 512 * MB}
MAX_LINE = 16 * MB
MAX_UNPACKED = 2**34
MAX_RATIO = 500
RATIO_EXEMPT_BYTES = 256 * MB  # a member below this size may have any compression ratio
MAX_TEXT_RATIO = 100  # clauses and proofs pack about 5 to 1, and each line takes long to read
# Upper bounds on the memory that parsing takes for each of these characters, and for each word.
JSON_BYTES = {b"[": 96, b"{": 192, b",": 48, b":": 96, b'"': 40}
WORD_BYTES = 96
ENCRYPTED = 0x1  # a bit of a member's flags
PLAIN_NAME = re.compile(r"[a-z0-9_-]+\.[a-z]+")
UNICODE_PATH = 0x7075  # the tag of an extra field that gives a member another name

# What reading a broken archive raises, and what using data of the wrong shape raises.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, struct.error)
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError)

Tick = Callable[[str, int], None]
"""Called from every long loop with what is being counted, and the count. It may raise, to stop."""


def no_tick(doing: str, done: int) -> None:
    """The Tick that shows no progress and enforces no limit."""


def unpacks_to_too_much(member: zipfile.ZipInfo) -> bool:
    limit = JSON_LIMITS.get(member.filename, MAX_UNPACKED)
    return member.file_size > min(limit, RATIO_EXEMPT_BYTES + MAX_RATIO * member.compress_size)


class _Bounded(io.FileIO):
    """A file with a limit on each read, since zipfile reads a directory of any size at once."""

    most = MB
    """The most bytes in one read. It is raised once the directory has been read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or size < 0:  # only the archive's last few bytes are read in this way
            size = self.most
        if size > self.most:
            raise Refused("its list of members is too large")
        return super().read(size)


class Archive:
    """The members of a certificate, each read as a stream."""

    def __init__(self, zipped: zipfile.ZipFile, tick: Tick, memory_mb: float) -> None:
        self.zipped = zipped
        self.tick = tick
        self.memory_mb = memory_mb
        # Otherwise `unzip` might show a reader one member while another is checked.
        names = zipped.namelist()
        require(all(map(PLAIN_NAME.fullmatch, names)), "a member has an unusual name")
        require(len(set(names)) == len(names), "two members have one name")
        require(not any(map(_has_another_name, zipped.infolist())), "a member has two names")

    def open(self, name: str) -> io.BufferedIOBase:
        """Open a member. One that would unpack to too much is refused before it is read."""
        require(name in self.zipped.namelist(), f"{name} is missing")
        info = self.zipped.getinfo(name)
        usual_method = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        encrypted = info.flag_bits & ENCRYPTED
        require(usual_method and not encrypted, f"{name} must be stored or deflated, in the clear")
        if unpacks_to_too_much(info):
            limit = JSON_LIMITS.get(name, MAX_UNPACKED) // MB
            raise Refused(f"{name} unpacks to over {limit:,} MB or {MAX_RATIO} times its size")
        return io.BufferedReader(self.zipped.open(info), 2**16)  # type: ignore[type-var]

    def size(self, name: str) -> int:
        self.open(name)
        return self.zipped.getinfo(name).file_size

    def json(self, name: str) -> dict[str, Any]:
        """The object in a member."""
        self._expect_room(name, self.size(name))
        text = self.open(name).read()
        parsed = sum(text.count(sign) * size for sign, size in JSON_BYTES.items())
        characters = len(text) * (3 if text.isascii() else 9)  # as bytes, as text, and as strings
        self._expect_room(name, parsed + characters)
        data: dict[str, Any] = json.loads(text, object_pairs_hook=_without_repeats)
        require(type(data) is dict, f"{name} must hold an object")
        return data

    def lines(self, name: str) -> Iterator[list[bytes]]:
        """The words of each line of a member."""
        file = self.open(name)
        info = self.zipped.getinfo(name)
        if info.file_size > MB + MAX_TEXT_RATIO * info.compress_size:
            raise Refused(f"{name} unpacks to over {MAX_TEXT_RATIO} times its size")
        while line := file.readline(MAX_LINE):
            require(line.endswith(b"\n"), f"{name} is cut short, or has a line that is too long")
            if len(line) > MB // WORD_BYTES:
                self._expect_room(name, len(line) // 2 * WORD_BYTES)
            yield line.split()

    def _expect_room(self, name: str, size: int) -> None:
        """Refuse to parse what may exceed the memory limit, since parsing cannot be interrupted."""
        if size > self.memory_mb * MB:
            raise Refused(f"reading {name} may need over {self.memory_mb:g} MB of memory")


def _has_another_name(member: zipfile.ZipInfo) -> bool:
    place = 0
    while place + 4 <= len(member.extra):
        tag, size = struct.unpack_from("<HH", member.extra, place)
        if tag == UNICODE_PATH:
            return True
        place += 4 + size
    return False


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise a reader might see one value while another is checked."""
    keys = dict(pairs)
    require(len(keys) == len(pairs), "a key is repeated in its JSON")
    return keys


@contextmanager
def opened(path: str | Path, tick: Tick, memory_mb: float = math.inf) -> Iterator[Archive]:
    """The archive in a file. Inside the block, any flaw in the file is Rejected."""
    try:
        # A device or a pipe may never end, or never open, and an archive is read from its end.
        file = _Bounded(path) if stat.S_ISREG(os.stat(path).st_mode) else None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Refused(f"cannot read it: {cause}") from None
    if file is None:
        raise Refused("cannot read it: it is a folder, a device or a pipe, and not a file")
    try:
        with file, zipfile.ZipFile(file) as zipped:
            file.most = max(JSON_LIMITS.values())
            yield Archive(zipped, tick, memory_mb)
    except _DAMAGE as error:
        raise Rejected(f"the file is damaged, cut short or no archive: {error}") from None
    except _MALFORMED as error:
        raise Rejected(f"it is malformed: {str(error)[:80]!r}") from None
