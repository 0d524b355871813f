"""Read a certificate's ZIP archive inside fixed limits. Nothing in it is unpacked or executed."""

import io
import json
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from saitan.certificates.checker.rejection import require
from saitan.models.errors import InputError

FORMAT = 2
READABLE_FORMATS = (1, FORMAT)  # format 1 is a subset of format 2, so both are read alike
MB = 2**20
MAX_MANIFEST = 16 * MB
MAX_LINE = 16 * MB
MAX_UNPACKED = 2**34
MAX_RATIO = 500
RATIO_EXEMPT_BYTES = 256 * MB  # a member below this size may have any compression ratio
MAX_TEXT_RATIO = 100  # clauses and proofs pack about 5 to 1, and each line takes long to read
# Upper bounds on the memory that parsing takes for each of these characters, and for each word.
JSON_BYTES = {b"[": 96, b"{": 192, b",": 48, b":": 96, b'"': 40}
WORD_BYTES = 96
ENCRYPTED = 0x1  # a bit of a member's flags

Tick = Callable[[str, int], None]
"""Called from every long loop with what is being counted, and the count. It may raise, to stop."""


def unpacks_to_too_much(member: zipfile.ZipInfo, limit: int = MAX_UNPACKED) -> bool:
    return member.file_size > min(limit, RATIO_EXEMPT_BYTES + MAX_RATIO * member.compress_size)


class _Bounded(io.FileIO):
    """A file with a limit on each read, since zipfile reads a directory of any size at once."""

    most = MB
    """The most bytes in one read. It is raised once the directory has been read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or size < 0:  # only the archive's last few bytes are read in this way
            size = self.most
        if size > self.most:
            raise InputError("its list of members is too large")
        return super().read(size)


class Archive:
    """The members of a certificate, each read as a stream."""

    def __init__(self, zipped: zipfile.ZipFile, tick: Tick, memory_mb: float) -> None:
        self.zipped = zipped
        self.tick = tick
        self.memory_mb = memory_mb
        # Otherwise `unzip` might show a reader one member while another is checked.
        names = zipped.namelist()
        require(len(set(names)) == len(names), "two members have one name")

    def open(self, name: str, limit: int = MAX_UNPACKED) -> IO[bytes]:
        """Open a member. One that would unpack to too much is refused before it is read."""
        require(name in self.zipped.namelist(), f"{name} is missing")
        info = self.zipped.getinfo(name)
        usual_method = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        encrypted = info.flag_bits & ENCRYPTED
        require(usual_method and not encrypted, f"{name} must be stored or deflated, in the clear")
        if unpacks_to_too_much(info, limit):
            raise InputError(
                f"{name} unpacks to over {limit // MB:,} MB or {MAX_RATIO} times its size"
            )
        return io.BufferedReader(self.zipped.open(info), 2**16)  # type: ignore[type-var]

    def manifest(self) -> dict[str, Any]:
        """The keys of certificate.json."""
        text = self.open("certificate.json", MAX_MANIFEST).read(MAX_MANIFEST)
        parsed = sum(text.count(sign) * size for sign, size in JSON_BYTES.items())
        characters = len(text) * (3 if text.isascii() else 9)  # as bytes, as text, and as strings
        self._expect_room("certificate.json", parsed + characters)
        manifest = json.loads(text)
        if type(manifest["format"]) is not int or manifest["format"] not in READABLE_FORMATS:
            raise InputError("this release reads certificates of formats 1 and 2 only")
        return dict(manifest)

    def lines(self, name: str) -> Iterator[list[bytes]]:
        """The words of each line of a member."""
        file = self.open(name)
        info = self.zipped.getinfo(name)
        if info.file_size > MB + MAX_TEXT_RATIO * info.compress_size:
            raise InputError(f"{name} unpacks to over {MAX_TEXT_RATIO} times its size")
        while line := file.readline(MAX_LINE):
            require(line.endswith(b"\n"), f"{name} is cut short, or has a line that is too long")
            if len(line) > MB // WORD_BYTES:
                self._expect_room(name, len(line) // 2 * WORD_BYTES)
            yield line.split()

    def _expect_room(self, name: str, size: int) -> None:
        """Refuse to parse what may exceed the memory limit, since parsing cannot be interrupted."""
        if size > self.memory_mb * MB:
            raise InputError(f"reading {name} may need over {self.memory_mb:g} MB of memory")


@contextmanager
def opened(path: str | Path, tick: Tick, memory_mb: float) -> Iterator[Archive]:
    """The archive in a file. A file that cannot be opened is bad input, not a false proof."""
    try:
        # A device or a pipe may never end, or never open, and an archive is read from its end.
        file = _Bounded(path) if stat.S_ISREG(os.stat(path).st_mode) else None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read it: {cause}") from None
    if file is None:
        raise InputError("cannot read it: it is a folder, a device or a pipe, and not a file")
    with file, zipfile.ZipFile(file) as zipped:
        file.most += MAX_MANIFEST
        yield Archive(zipped, tick, memory_mb)
