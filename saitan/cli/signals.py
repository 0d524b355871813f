"""SIGTERM and SIGHUP end the command as they always do, but only after it has tidied up."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class _Terminated(BaseException):
    """Unwinds the stack, so that each `with` block kills its processes and removes its files."""


@contextmanager
def tidy_endings() -> Iterator[None]:
    """On a signal, leave the block by an exception, and then die of that signal."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:  # `timeout` and a closing terminal send two; let the tidying finish
            received.append(number)
            raise _Terminated

    ours = _unclaimed()
    try:
        for number in ours:
            signal.signal(number, unwind)
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
            # A container's first process survives that. Exit as a shell would report the signal.
            raise SystemExit(128 + received[0])


def _unclaimed() -> list[signal.Signals]:
    """The signals that nobody else has a plan for, as `nohup` has for SIGHUP."""
    if threading.current_thread() is not threading.main_thread():
        return []  # only the main thread may set handlers
    return [number for number in ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
