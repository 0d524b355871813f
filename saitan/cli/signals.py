"""On SIGTERM or SIGHUP, clean up processes and files, and then die of that signal."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

TERMINATION_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class _Terminated(BaseException):
    """Unwinds the stack, so that each `with` block kills its processes and removes its files."""


@contextmanager
def clean_up_on_signals() -> Iterator[None]:
    """On a signal, leave the block by an exception, and then die of that signal."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:  # `timeout` and a closing terminal send two; let the clean-up finish
            received.append(number)
            raise _Terminated

    handled = _with_default_handler()
    try:
        for number in handled:
            signal.signal(number, unwind)
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
            # A container's first process survives that. Exit as a shell would report the signal.
            raise SystemExit(128 + received[0])


def _with_default_handler() -> list[signal.Signals]:
    """The termination signals that have their default handler. `nohup`, for one, ignores SIGHUP."""
    if threading.current_thread() is not threading.main_thread():
        return []  # only the main thread may set handlers
    return [number for number in TERMINATION_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
