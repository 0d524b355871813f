"""Run engines side by side, each in a process of its own, inside a time and a memory limit.

A process can be killed at once, and its crash harms no other. It is a fresh interpreter, not a fork
and not `multiprocessing`, so callers need no `__main__` guard and may have threads.
"""

import json
import math
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any, Self

import cloudpickle

from saitan.models.errors import InputError
from saitan.running import worker
from saitan.running.limits import MB, TIME_UP, Limits, resident
from saitan.running.worker import Ended

POLL = 0.025
_BOOT = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]);"
    "from saitan.running import worker; worker.main()"
)
Inbox = queue.SimpleQueue[tuple[str, Any]]


class _Process:
    def __init__(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        try:
            order = cloudpickle.dumps((target, job))
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"{name}: its input cannot be sent to a process: {error}") from None
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - closed in stop()
        self.briefed = threading.Event()
        self.stopped = False
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self.thread = threading.Thread(target=self._relay, args=(name, order, inbox), daemon=True)
        self.thread.start()

    def _relay(self, name: str, order: bytes, inbox: Inbox) -> None:
        assert self.process.stdout
        self._send(order)
        self.briefed.set()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((name, pickle.load(self.process.stdout)))
        code = self.process.wait()
        if self.stopped:
            return
        self.log.seek(max(0, self.log.seek(0, os.SEEK_END) - 300))
        said = self.log.read().decode(errors="replace").strip().rpartition("\n")[2]
        how = f"was killed by signal {-code}" if code < 0 else f"crashed with exit code {code}"
        inbox.put((name, Ended(f"it {how}" + (f": {said}" if said else ""))))

    def _send(self, data: bytes) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # it has died, which the relay reports
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def grant(self, cores: int) -> None:
        self.briefed.wait()
        self._send(bytes([min(cores, 255)]))

    def memory(self) -> int:
        return 0 if self.stopped else resident(self.process.pid)

    def stop(self) -> None:
        self.stopped = True
        self.process.kill()
        self.thread.join()
        for file in (self.process.stdin, self.process.stdout, self.log):
            assert file
            with suppress(OSError):
                file.close()


class _Thread:
    """For an engine that works through the caller's executor, which must stay in this process."""

    def __init__(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        self.stopped = False
        self.thread = threading.Thread(
            target=self._run, args=(name, target, job, inbox), daemon=True
        )
        self.thread.start()

    def _run(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        with closing(worker.messages(target, job)) as messages:
            for message in messages:
                if self.stopped:
                    return
                inbox.put((name, message))

    def grant(self, cores: int) -> None:
        """Its cores are the executor's."""

    def memory(self) -> int:
        return 0

    def stop(self) -> None:
        self.stopped = True
        self.thread.join(2)


class Crew:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.deadlines: dict[str, tuple[float, str]] = {}  # when, and why
        self.running: dict[str, _Process | _Thread] = {}
        self.inbox: Inbox = queue.SimpleQueue()
        self.used = math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self.running:
            self.running.popitem()[1].stop()

    def start(self, name: str, target: str, job: Any, *, here: bool = False) -> None:
        """Run the generator `module:function` on `job`; `here` keeps it in this process."""
        self.running[name] = (_Thread if here else _Process)(name, target, job, self.inbox)
        self.deadlines[name] = self.limits.deadline, TIME_UP

    def end_within(self, names: Iterable[str], seconds: float, cause: str) -> None:
        for name in names:
            self.deadlines[name] = min(self.deadlines[name], (time.monotonic() + seconds, cause))

    def grant(self, name: str, cores: int) -> None:
        if name in self.running:
            self.running[name].grant(cores)

    def messages(self) -> Iterator[tuple[str, Any]]:
        """Each name with what it yields, and last with an Ended, until none is running."""
        next_poll = time.monotonic() + POLL
        while self.running:
            try:
                name, message = self.inbox.get(timeout=POLL)
            except queue.Empty:
                pass
            else:
                if name in self.running and isinstance(message, Ended):
                    self.running.pop(name).stop()
                    if message.error:
                        raise message.error
                    yield name, message
                elif name in self.running:
                    yield name, message
            if time.monotonic() >= next_poll:
                next_poll = time.monotonic() + POLL
                self._enforce()

    def _enforce(self) -> None:
        for name in self.running:
            deadline, cause = self.deadlines[name]
            if time.monotonic() >= deadline:
                self._stop(name, cause)
        sizes = {name: member.memory() for name, member in self.running.items()}
        before, self.used = self.used, sum(sizes.values())
        # Looking two polls ahead keeps the peak inside the limit.
        if sizes and self.used + 2 * max(0, self.used - before) > self.limits.memory_mb * MB:
            cause = f"it reached the memory limit of {self.limits.memory_mb:g} MB"
            self._stop(max(sizes, key=lambda name: sizes[name]), cause)

    def _stop(self, name: str, cause: str) -> None:
        """End the work now. What it had already sent still arrives, ahead of this cause."""
        member = self.running[name]
        if not member.stopped:
            member.stop()
            self.inbox.put((name, Ended(cause)))
