"""Work of the caller's own process, which can be cut short at a limit.

Reading, compiling, reducing and replaying are plain Python, and some of it is the user's. None of
it has to look at the clock: at a limit it is sent an exception, much as Ctrl-C would send one.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType
from typing import Generic, TypeVar

from saitan.processes.limits import resident
from saitan.processes.stops import LimitReachedError

T = TypeVar("T")
UNWINDING = 0.3  # seconds that abandoned work gets to tidy up


class Work:
    """It is measured from when it is made."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.began = time.monotonic()
        self.memory_before = resident(os.getpid())
        self.done = threading.Event()
        self.thread = threading.current_thread()
        self.outermost: FrameType | None = None
        """Where the work begins, if its thread has other business too."""
        self.sending = threading.Lock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def memory(self) -> int:
        """The bytes by which it has grown this process."""
        return resident(os.getpid()) - self.memory_before

    def _interrupt(self, exception: type[BaseException]) -> None:
        """Raise the exception in the work's thread, again and again until the work has ended."""
        import ctypes  # slow to load, and seldom needed

        while not self.done.is_set():
            if self._is_importing():  # a library that is cut short may never load again
                self.done.wait(0.01)
                continue
            thread = ctypes.c_ulong(self.thread.ident or 0)
            with self.sending:
                if not self.done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(exception))
            self.done.wait(UNWINDING)

    def _is_importing(self) -> bool:
        frame = sys._current_frames().get(self.thread.ident or 0)
        while frame is not None and frame is not self.outermost:
            if frame.f_code.co_name == "_find_and_load":
                return True
            frame = frame.f_back
        return False


_THIS_THREADS: ContextVar[Work] = ContextVar("phase")


def go_on_to(name: str) -> None:
    """From inside a Phase: the next one begins. For a tiny puzzle, a new thread is much work."""
    phase = _THIS_THREADS.get()
    phase.name = name
    phase.began = time.monotonic()


class Phase(Work, Generic[T]):
    """Work in a thread of its own, which starts at once."""

    def __init__(self, name: str, work: Callable[[], T]) -> None:
        super().__init__(name)
        self.error: BaseException | None = None
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self.thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        _THIS_THREADS.set(self)
        try:
            self.value = work()
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            self.error = error
        finally:
            self.done.set()

    def result(self) -> T:
        if self.error is not None:
            raise self.error
        return self.value

    def abandon(self) -> None:
        """End the work, and wait a moment for it to unwind."""
        threading.Thread(target=self._interrupt, args=(SystemExit,), daemon=True).start()
        self.done.wait(UNWINDING)

    def halt(self, signal: threading.Event) -> None:
        """End work that may be inside a solver, and wait: Python cannot exit while that runs."""
        signal.set()
        if not self.done.wait(UNWINDING):
            self.abandon()
            self.thread.join()


class _CutShort(BaseException):
    """Sent to the caller's thread. A user's `except Exception` does not catch it."""


class CallersPhase(Work):
    """Work in the caller's own thread, where a debugger can follow it."""

    reached: LimitReachedError

    def run(self, work: Callable[[], T]) -> T:
        """Raises LimitReachedError if it is cut short."""
        self.outermost = sys._getframe()
        try:
            try:
                return work()
            finally:
                with self.sending:  # so that nothing is sent to what the caller does next
                    self.done.set()
        except _CutShort:
            self.done.set()
            raise self.reached from None

    def cut_short(self, reached: LimitReachedError) -> None:
        """For another thread to call."""
        self.reached = reached
        self._interrupt(_CutShort)
