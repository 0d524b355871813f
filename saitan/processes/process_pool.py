"""Processes that are kept between jobs, so that a tiny job does not pay for starting one."""

import queue
import threading
from typing import Self

from saitan.processes.child import Ended
from saitan.processes.process import Inbox, Process, packed


class Spares:
    """Each process has only ever run one `module:function`, so it holds no other's libraries.

    Several threads may share these. Leaving the `with` block kills the idle ones.
    """

    def __init__(self) -> None:
        self.idle: dict[str, list[Process]] = {}
        self.targets: dict[Process, str] = {}
        """Of those that are at work."""
        self.lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_all()

    def stop_all(self) -> None:
        for target in list(self.idle):
            self.stop(target)

    def stop(self, target: str) -> None:
        """Kill the idle processes that have run this."""
        with self.lock:
            processes = self.idle.pop(target, [])
        for process in processes:
            process.stop()

    def start(
        self, name: str, target: str, order: bytes, inbox: Inbox, runs_programs: bool
    ) -> Process:
        """Give an order to an idle process, or else to a new one. It must be handed to `keep`."""
        process = self._take(target)
        if process is None:
            process = Process(name, order, inbox, runs_programs, stays=True)
        else:
            process.run_next(name, order, inbox)
        with self.lock:
            self.targets[process] = target
        return process

    def keep(self, process: Process, ended: Ended | None) -> None:
        """Keep the process if its job has ended and left it as it was, and otherwise kill it."""
        is_fit = ended is not None and ended.is_fit_for_more and not process.stopped
        with self.lock:
            target = self.targets.pop(process)
            if is_fit:
                self.idle.setdefault(target, []).append(process)
        if not is_fit:
            process.stop()

    def warm(self, target: str, runs_programs: bool) -> None:
        """Have a process ready. Otherwise a short time limit would kill each one as it loads."""
        if self.idle.get(target):
            return
        inbox: Inbox = queue.SimpleQueue()
        process = self.start(target, target, packed(target, target, None), inbox, runs_programs)
        ended = None
        try:
            _, ended = inbox.get()
        finally:
            self.keep(process, ended)

    def _take(self, target: str) -> Process | None:
        while True:
            with self.lock:
                if not self.idle.get(target):
                    return None
                process = self.idle[target].pop()
            if process.is_alive:
                return process
            process.stop()
