"""Read a certificate's ZIP archive inside fixed limits. Nothing in it is unpacked or executed."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from saitan.certificates.checker.rejection import require
from saitan.models.errors import InputError

FORMATS = (1, 2)
MB = 2**20
MAX_MANIFEST = 16 * MB
MAX_LINE = 16 * MB
MAX_UNPACKED = 2**34
MAX_RATIO = 500
ANY_RATIO = 256 * MB  # a smaller member may be compressed any amount
ENCRYPTED = 0x1  # a bit of a member's flags

Tick = Callable[[str, int], None]
"""Called from every long loop with what is being counted, and the count. It may raise, to stop."""


def unpacks_to_too_much(member: zipfile.ZipInfo, limit: int = MAX_UNPACKED) -> bool:
    return member.file_size > min(limit, ANY_RATIO + MAX_RATIO * member.compress_size)


class _Bounded(io.FileIO):
    """zipfile reads an archive's whole directory at once, however large it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_MANIFEST + MB:
            raise InputError("its list of members is too large")
        return super().read(size)


class Archive:
    """The members of a certificate, each read as a stream."""

    def __init__(self, zipped: zipfile.ZipFile, tick: Tick) -> None:
        self.zipped = zipped
        self.tick = tick
        # Otherwise `unzip` might show a reader one member while another is checked.
        names = zipped.namelist()
        require(len(set(names)) == len(names), "two members have one name")

    def open(self, name: str, limit: int = MAX_UNPACKED) -> IO[bytes]:
        """A member, refused unread if it would unpack to too much."""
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
        file = self.open("certificate.json", MAX_MANIFEST)
        manifest = json.loads(file.read(MAX_MANIFEST))
        if type(manifest["format"]) is not int or manifest["format"] not in FORMATS:
            raise InputError("this release reads certificates of formats 1 and 2 only")
        return dict(manifest)

    def lines(self, name: str) -> Iterator[list[bytes]]:
        """The words of each line of a member."""
        file = self.open(name)
        while line := file.readline(MAX_LINE):
            require(line.endswith(b"\n"), f"{name} is cut short, or has a line that is too long")
            yield line.split()


@contextmanager
def opened(path: str | Path, tick: Tick) -> Iterator[Archive]:
    """The archive in a file. A file that cannot be opened is bad input, not a false proof."""
    try:
        file = _Bounded(path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read it: {cause}") from None
    with file, zipfile.ZipFile(file) as zipped:
        yield Archive(zipped, tick)
