"""The warm processes that whoever runs pieces of work keeps for one request."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Self

from saitan.processes.process_pool import Spares

IDLE = 3.0  # seconds with no piece; a remote worker hears of a request's end in no other way


class Pool:
    """The spare processes that this process has for one request."""

    changed = threading.Condition()
    by_request: ClassVar[dict[str, "Pool"]] = {}

    def __init__(self, request: str) -> None:
        self.request = request
        self.spares = Spares()
        self.users = 0
        self.last_used = time.monotonic()
        self.has_ended = False
        threading.Thread(target=self._leave_when_idle, daemon=True).start()

    @classmethod
    def of(cls, request: str) -> "Pool":
        with cls.changed:
            if request not in cls.by_request:
                cls.by_request[request] = cls(request)
            pool = cls.by_request[request]
            pool.last_used = time.monotonic()  # so that it does not leave before it is used
            return pool

    @contextmanager
    def in_use(self) -> Iterator[Self]:
        with self.changed:
            self.users += 1
        try:
            yield self
        finally:
            with self.changed:
                self.users -= 1
                self.last_used = time.monotonic()
                self.changed.notify_all()

    def end(self) -> None:
        """Wait for the pieces that are at work, which must have been called off, and kill all."""
        with self.changed:
            self.has_ended = True
            self.changed.wait_for(lambda: self.users == 0, timeout=IDLE)
        self.spares.stop_all()

    def _leave_when_idle(self) -> None:
        while True:
            time.sleep(IDLE / 4)
            with self.changed:
                if self.users == 0 and time.monotonic() > self.last_used + IDLE:
                    del self.by_request[self.request]
                    break
        self.spares.stop_all()
