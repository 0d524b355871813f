"""The programs that an engine's process runs, such as a SAT solver, and their temporary files."""

import os
import shutil
import time
from contextlib import suppress

import psutil

from saitan.processes.limits import resident

SCAN_SECONDS = 0.1  # between scans, since a scan inspects every process on the machine
KILL_ROUNDS = 50  # a program may start another just before it is killed


class Programs:
    """The descendants of process `pid`, a session leader. `folder` has their temporary files."""

    def __init__(self, pid: int, folder: str) -> None:
        self.pid = pid
        self.folder = folder
        self.seen: set[psutil.Process] = set()
        self.next_scan = 0.0

    def memory(self) -> int:
        if time.monotonic() >= self.next_scan:
            self.scan()
        return sum(resident(program.pid) for program in self.seen)

    def cpu_seconds(self) -> float:
        """The processor time of the programs that are still running."""
        seconds = 0.0
        for program in self.seen:
            with suppress(psutil.Error):
                times = program.cpu_times()
                seconds += times.user + times.system
        return seconds

    def end(self) -> None:
        """Kill them all, and remove the folder."""
        for _ in range(KILL_ROUNDS):
            self.scan()
            if not self.seen:
                break
            for program in self.seen:
                with suppress(psutil.Error):
                    program.kill()
            time.sleep(0.01)
        shutil.rmtree(self.folder, ignore_errors=True)

    def scan(self) -> None:
        """Update `seen`. A live program stays in it, even if orphaned or in a new session."""
        with suppress(psutil.Error):
            self.seen.update(psutil.Process(self.pid).children(recursive=True))
        if os.name == "posix":
            for pid in psutil.pids():
                with suppress(OSError, psutil.Error):
                    if pid != self.pid and os.getsid(pid) == self.pid:
                        self.seen.add(psutil.Process(pid))
        self.seen = set(filter(_is_alive, self.seen))
        self.next_scan = time.monotonic() + SCAN_SECONDS


def _is_alive(program: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return program.is_running() and program.status() != psutil.STATUS_ZOMBIE
    return False
