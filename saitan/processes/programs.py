"""The programs that an engine's process runs, such as a SAT solver, and their temporary files."""

import os
import shutil
import time
from contextlib import suppress

import psutil

from saitan.processes.limits import resident

LOOK_EVERY = 0.1  # seconds; looking means reading about every process on the machine
ROUNDS = 50  # of killing, since a program may start another just before it is killed


class Programs:
    """Those of the process `pid`, which leads a session and has `folder` for temporary files."""

    def __init__(self, pid: int, folder: str) -> None:
        self.pid = pid
        self.folder = folder
        self.seen: set[psutil.Process] = set()
        self.next_look = 0.0

    def memory(self) -> int:
        if time.monotonic() >= self.next_look:
            self.look()
        return sum(resident(program.pid) for program in self.seen)

    def worked(self) -> float:
        """The seconds of processor time of those that are running."""
        seconds = 0.0
        for program in self.seen:
            with suppress(psutil.Error):
                times = program.cpu_times()
                seconds += times.user + times.system
        return seconds

    def end(self) -> None:
        """Kill them all, and remove the folder."""
        for _ in range(ROUNDS):
            self.look()
            if not self.seen:
                break
            for program in self.seen:
                with suppress(psutil.Error):
                    program.kill()
            time.sleep(0.01)
        shutil.rmtree(self.folder, ignore_errors=True)

    def look(self) -> None:
        """A program may leave the session or lose its parent, so one that was seen stays seen."""
        with suppress(psutil.Error):
            self.seen.update(psutil.Process(self.pid).children(recursive=True))
        if os.name == "posix":
            for pid in psutil.pids():
                with suppress(OSError, psutil.Error):
                    if pid != self.pid and os.getsid(pid) == self.pid:
                        self.seen.add(psutil.Process(pid))
        self.seen = set(filter(_is_alive, self.seen))
        self.next_look = time.monotonic() + LOOK_EVERY


def _is_alive(program: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return program.is_running() and program.status() != psutil.STATUS_ZOMBIE
    return False
