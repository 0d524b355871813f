"""Idle child processes, kept for reuse so that a tiny job does not pay for starting Python."""

import os
import queue
import threading
import time

from saitan.processes.child import PIPE_THREAD
from saitan.processes.process import Inbox, Order, Process, pickled_order

IDLE = 3.0  # seconds with no job; a cluster's worker is not told when a request has ended


class ProcessPool:
    """A process only ever runs one target, so it holds no other's libraries. It is thread-safe."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Begin with no processes. A fork must, since those that it inherits are not its own."""
        self.idle: list[Process] = []
        self.last_used = 0.0
        self.lock = threading.Lock()
        self.is_watched = False

    def run(self, name: str, order: Order, inbox: Inbox) -> Process:
        """Give the order to an idle process, or else to a new one."""
        while (process := self._take(order.target)) is not None:
            if process.is_alive:
                process.run_next(name, order, inbox)
                return process
            process.stop()
        return Process(name, order, inbox, stays=True)

    def give_back(self, process: Process) -> None:
        with self.lock:
            self.idle.append(process)
            self.last_used = time.monotonic()
            if not self.is_watched:
                self.is_watched = True
                threading.Thread(
                    target=self._clear_when_idle, name=PIPE_THREAD, daemon=True
                ).start()

    def preload(self, target: str, runs_programs: bool) -> None:
        """Have a process ready. Otherwise a short time limit would kill each one as it loads."""
        with self.lock:
            self.last_used = time.monotonic()
            if any(process.target == target for process in self.idle):
                return
        inbox: Inbox = queue.SimpleQueue()
        process = self.run(target, pickled_order(target, target, None, runs_programs), inbox)
        is_reusable = False
        try:
            _, ended = inbox.get()
            is_reusable = ended.is_reusable
        finally:
            if is_reusable:
                self.give_back(process)
            else:
                process.stop()

    def clear(self) -> None:
        """Kill the idle processes."""
        with self.lock:
            processes, self.idle = self.idle, []
        for process in processes:
            process.stop()

    def _take(self, target: str) -> Process | None:
        with self.lock:
            self.last_used = time.monotonic()
            for process in reversed(self.idle):
                if process.target == target:
                    self.idle.remove(process)
                    return process
        return None

    def _clear_when_idle(self) -> None:
        while time.monotonic() < self.last_used + IDLE:
            time.sleep(IDLE / 4)
        self.is_watched = False
        self.clear()


POOL = ProcessPool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.forget)
