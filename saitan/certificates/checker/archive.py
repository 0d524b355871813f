"""Read a certificate's ZIP archive inside fixed limits. Nothing in it is unpacked or executed."""

import io
import json
import os
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from saitan.certificates.checker.justification import require
from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.running.limits import MB, Limits, Progress, resident

FORMAT = 1
MAX_MANIFEST = 16 * MB
MAX_LINE = 16 * MB
MAX_UNPACKED = 2**34
MAX_RATIO = 500
ANY_RATIO = 256 * MB  # a smaller member may be compressed any amount


class _Bounded(io.FileIO):
    """zipfile reads an archive's whole directory at once, however large it claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_MANIFEST + MB:
            raise InputError("its list of members is too large")
        return super().read(size)


class Archive:
    def __init__(self, zipped: zipfile.ZipFile, limits: Limits, progress: Progress) -> None:
        self.zipped, self.limits, self.progress = zipped, limits, progress
        self.memory_before, self.next_look = resident(os.getpid()), 0.0
        names = zipped.namelist()
        require(len(set(names)) == len(names), "two members have one name")

    def open(self, name: str, limit: int = MAX_UNPACKED) -> IO[bytes]:
        require(name in self.zipped.namelist(), f"{name} is missing")
        info = self.zipped.getinfo(name)
        plain = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(
            plain and not info.flag_bits & 1, f"{name} must be stored or deflated, in the clear"
        )
        if info.file_size > min(limit, ANY_RATIO + MAX_RATIO * info.compress_size):
            raise InputError(
                f"{name} unpacks to over {limit // MB:,} MB or {MAX_RATIO} times its size"
            )
        return io.BufferedReader(self.zipped.open(info), 2**16)  # type: ignore[type-var]

    def manifest(self) -> dict[str, Any]:
        manifest = json.loads(self.open("certificate.json", MAX_MANIFEST).read(MAX_MANIFEST))
        if type(manifest["format"]) is not int or manifest["format"] != FORMAT:
            raise InputError(f"this release reads certificates of format {FORMAT} only")
        return dict(manifest)

    def lines(self, name: str) -> Iterator[list[bytes]]:
        """The words of each line."""
        file = self.open(name)
        while line := file.readline(MAX_LINE):
            require(line.endswith(b"\n"), f"{name} is cut short, or has a line that is too long")
            yield line.split()

    def moves(self, puzzle: Puzzle[Any], position: Any) -> Iterator[tuple[str, Any]]:
        """The plain rules' moves, watched, since even one position's may be many and large."""
        for count, move in enumerate(puzzle.moves(position), 1):
            if count % 256 == 0:
                self.tick("moves from one position", count)
            yield move

    def tick(self, doing: str, done: int) -> None:
        """Called from every long loop: report progress, and keep inside the memory limit."""
        if (now := time.monotonic()) >= self.next_look:
            self.next_look = now + 0.05
            self.progress("check", f"{doing}: {done:,}")
            if resident(os.getpid()) - self.memory_before > self.limits.memory_mb * MB:
                raise InputError(f"checking it needs over {self.limits.memory_mb:g} MB of memory")


@contextmanager
def opened(path: str | Path, limits: Limits, progress: Progress) -> Iterator[Archive]:
    try:
        file = _Bounded(path)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None
    with file, zipfile.ZipFile(file) as zipped:
        yield Archive(zipped, limits, progress)
