"""Standard streams that never raise, so that a full disk or a closed pipe interrupts no work."""

import atexit
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

STDIN = 0
STDOUT = 1
STDERR = 2

# What charts, trees and the progress display are drawn with, and ASCII of the same width.
ASCII_FALLBACKS = {"█": "#", "▏": "|", "◀": "<", "─": "-", "│": "|", "├": "+", "└": "`", "…": "~"}


class Guarded:
    """A text stream that keeps its first failure, and from then on drops what is written."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.failure: OSError | None = None
        # All or none: cp932 has a few of them, but twice as wide, which would bend a tree.
        self.ascii_fallbacks = (
            None if _can_encode(stream, ASCII_FALLBACKS) else str.maketrans(ASCII_FALLBACKS)
        )
        if isinstance(stream, io.TextIOWrapper):
            self.flush()  # or `reconfigure` would, and might raise
            stream.reconfigure(errors="backslashreplace")  # for a terminal that has no kanji

    def write(self, text: str) -> int:
        try:
            self.stream.write(
                text.translate(self.ascii_fallbacks) if self.ascii_fallbacks else text
            )
        except OSError as error:
            self._give_up(error)
        return len(text)

    def writelines(self, pieces: Iterable[str]) -> None:
        """Write the pieces, and stop at a failure, since there may be 2^64 of them."""
        for piece in pieces:
            self.write(piece)
            if self.failure:
                return

    def flush(self) -> None:
        try:
            self.stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        """Redirect to the null device, or Python would flush again at exit and exit with 120."""
        self.failure = error
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.stream.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def guarded() -> Iterator[Guarded]:
    """Guard stdout and stderr, for argparse, rich and warnings too. Yields stdout."""
    _occupy_closed_descriptors()
    stdout = _guard(sys.stdout, STDOUT)
    stderr = _guard(sys.stderr, STDERR)
    atexit.unregister(_guard_the_last_flush)  # once, however many commands a process runs
    atexit.register(_guard_the_last_flush)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            yield stdout
        finally:
            stdout.flush()
            stderr.flush()


def _guard_the_last_flush() -> None:
    """Guard stderr at exit, since a library may still log then."""
    sys.stderr = _guard(sys.stderr, STDERR)


def _guard(stream: TextIO | None, descriptor: int) -> Guarded:
    if stream is None:  # it was closed when Python started
        stream = open(descriptor, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    return Guarded(stream)


def _occupy_closed_descriptors() -> None:
    """Open the null device on any closed standard descriptor.

    Otherwise the next file to be opened would take that number, and receive what is printed.
    """
    for descriptor in (STDIN, STDOUT, STDERR):
        try:
            os.fstat(descriptor)
        except OSError:
            # It gets the lowest free number, which is this one. Writing to it still fails.
            os.set_inheritable(os.open(os.devnull, os.O_RDONLY), True)


def _can_encode(stream: TextIO, characters: Iterable[str]) -> bool:
    try:
        "".join(characters).encode(stream.encoding or "utf-8")
    except UnicodeEncodeError:
        return False
    return True
