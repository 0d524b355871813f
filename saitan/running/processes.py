"""One running engine: in a process of its own or, with an executor, in a thread.

A process can be killed at once, and its crash harms no other. It is a fresh interpreter, not a fork
and not `multiprocessing`, so callers need no `__main__` guard and may have threads.
"""

import json
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

import cloudpickle
import psutil

from saitan.models.errors import InputError
from saitan.running import worker
from saitan.running.limits import resident
from saitan.running.stops import Cause, Stop
from saitan.running.worker import Ended

LOG_TAIL = 300  # bytes
_BOOT = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]);"
    "from saitan.running import worker; worker.main()"
)
Inbox = queue.SimpleQueue[tuple[str, Any]]
"""Each message, under the name of the engine that sent it."""


def packed(name: str, target: str, job: Any) -> bytes:
    """The order for a Process. A user's own classes and functions travel by value."""
    try:
        order: bytes = cloudpickle.dumps((target, job))
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"{name}: its input cannot be sent to a process: {error}") from None
    return order


class Process:
    """A child process, with a thread that writes to it and one that reads from it."""

    def __init__(self, name: str, order: bytes, inbox: Inbox) -> None:
        self.name = name
        self.inbox = inbox
        self.stopped = False
        self.seconds_worked = 0.0
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - closed in stop()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, json.dumps(list(map(str, sys.path)))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self.outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.outbox.put(order)
        self.threads = [threading.Thread(target=f, daemon=True) for f in (self._write, self._read)]
        for thread in self.threads:
            thread.start()

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it has died, which the reader reports
            while data := self.outbox.get():
                self.process.stdin.write(data)
                self.process.stdin.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self.inbox.put((self.name, pickle.load(self.process.stdout)))
        code = self.process.wait()
        if not self.stopped:
            self.inbox.put((self.name, Ended(Stop(Cause.CRASH, self._death(code)))))

    def _death(self, code: int) -> str:
        """How the process died, with the last line that it wrote."""
        how = f"was killed by signal {-code}" if code < 0 else f"crashed with exit code {code}"
        size = self.log.seek(0, os.SEEK_END)
        self.log.seek(max(0, size - LOG_TAIL))
        last_line = self.log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"{how}: {last_line}" if last_line else how

    def tell(self, changes: Mapping[str, object]) -> None:
        """Change fields of its Job."""
        self.outbox.put(pickle.dumps(changes))

    def memory(self) -> int:
        return 0 if self.stopped else resident(self.process.pid)

    def worked(self) -> float:
        """Its seconds of processor time, which a busy machine does not inflate."""
        with suppress(psutil.Error):
            times = psutil.Process(self.process.pid).cpu_times()
            self.seconds_worked = times.user + times.system
        return self.seconds_worked

    def stop(self) -> None:
        self.stopped = True
        self.process.kill()
        self.outbox.put(b"")
        for thread in self.threads:
            thread.join()
        for file in (self.process.stdin, self.process.stdout, self.log):
            assert file
            with suppress(OSError):
                file.close()


class Thread:
    """For an engine that works through the caller's executor, which must stay in this process."""

    def __init__(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        self.job = job
        self.stopped = False
        self.began = time.monotonic()
        self.thread = threading.Thread(target=self._run, args=(name, target, inbox), daemon=True)
        self.thread.start()

    def _run(self, name: str, target: str, inbox: Inbox) -> None:
        with closing(worker.messages(target, self.job)) as messages:
            for message in messages:
                if self.stopped:
                    return
                inbox.put((name, message))

    def tell(self, changes: Mapping[str, object]) -> None:
        vars(self.job).update(changes)

    def memory(self) -> int:
        """Its memory is the executor's."""
        return 0

    def worked(self) -> float:
        return time.monotonic() - self.began

    def stop(self) -> None:
        self.stopped = True
        self.thread.join(1)
