"""An executor for work that only waits for child processes."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class DaemonThreads(Executor):
    """Python waits at exit for a ThreadPoolExecutor's work, even if nobody wants it any more."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]
        self.calls = queue.SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        self.calls.put((future, partial(fn, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Each thread ends when it has no more to do. It is never waited for."""
        for _ in range(self.count):
            self.calls.put(None)

    def _work(self) -> None:
        for future, call in iter(self.calls.get, None):
            if not future.set_running_or_notify_cancel():
                continue
            try:
                future.set_result(call())
            except Exception as error:  # noqa: BLE001 - raised again for whoever asks the future
                future.set_exception(error)
