"""Phases: work that runs in the caller's own process, and can be interrupted at a limit.

Reading, compiling, reducing and replaying are plain Python, and some of that code is the user's.
None of it has to check the clock: at a limit an exception is raised in its thread, much as Ctrl-C
would raise one.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from types import FrameType
from typing import Generic, TypeVar

from saitan.models.collector import collecting_rarely
from saitan.processes.limits import resident
from saitan.processes.stops import LimitReachedError

T = TypeVar("T")
UNWIND_SECONDS = 0.3  # for interrupted work to clean up


class Work:
    """The base class of phases. Time and memory are measured from construction."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.began = time.monotonic()
        self.memory_before = resident(os.getpid())
        self.done = threading.Event()
        self.thread = threading.current_thread()
        self.outermost: FrameType | None = None
        """The frame in which the work begins, if the thread is the caller's own."""
        self.sending = threading.Lock()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def memory(self) -> int:
        """The bytes by which this process has grown since the work began."""
        return resident(os.getpid()) - self.memory_before

    def _interrupt(self, exception: type[BaseException]) -> None:
        """Raise the exception in the work's thread, again and again until the work has ended."""
        import ctypes  # slow to load, and seldom needed

        while not self.done.is_set():
            if self._is_importing():  # an interrupted import may leave a library unusable
                self.done.wait(0.01)
                continue
            thread = ctypes.c_ulong(self.thread.ident or 0)
            with self.sending:
                if not self.done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(exception))
            self.done.wait(UNWIND_SECONDS)

    def _is_importing(self) -> bool:
        frame = sys._current_frames().get(self.thread.ident or 0)
        while frame is not None and frame is not self.outermost:
            if frame.f_code.co_name == "_find_and_load":
                return True
            frame = frame.f_back
        return False


_CURRENT_PHASE: ContextVar[Work] = ContextVar("phase")


def begin_phase(name: str) -> None:
    """Rename the current Phase and restart its clock. This saves starting another thread."""
    phase = _CURRENT_PHASE.get()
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
        _CURRENT_PHASE.set(self)
        try:
            with collecting_rarely():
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
        self.done.wait(UNWIND_SECONDS)

    def halt(self, signal: threading.Event) -> None:
        """Stop work that may be inside a solver, and wait: Python cannot exit while that runs."""
        signal.set()
        if not self.done.wait(UNWIND_SECONDS):
            self.abandon()
            self.thread.join()


class _CutShort(BaseException):
    """Raised in the caller's thread at a limit. A user's `except Exception` does not catch it."""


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
                with self.sending:  # so that no exception reaches the caller's later code
                    self.done.set()
        except _CutShort:
            self.done.set()
            raise self.reached from None

    def cut_short(self, reached: LimitReachedError) -> None:
        """Interrupt `run`, from another thread, so that it raises `reached`."""
        self.reached = reached
        self._interrupt(_CutShort)
