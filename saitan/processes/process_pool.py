"""Idle child processes, kept for reuse so that a tiny job does not pay for starting Python."""

import os
import queue
import threading
import time

from saitan.processes.child import PIPE_THREAD
from saitan.processes.process import Inbox, Order, Process, pickled_order

# Idle processes are killed after this long, since a cluster's worker is not told that a run ended.
IDLE_SECONDS = 3.0


class ProcessPool:
    """A thread-safe pool. A process is reused only for one target, so it loads no other's code."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Empty the pool and kill nothing. After a fork, its processes are the parent's."""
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
        return Process(name, order, inbox, reusable=True)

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
        """Import `target` in an idle process, so that a short time limit is not spent on that."""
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
        while time.monotonic() < self.last_used + IDLE_SECONDS:
            time.sleep(IDLE_SECONDS / 4)
        self.is_watched = False
        self.clear()


POOL = ProcessPool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.reset)
