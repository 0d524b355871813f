"""One running engine: in a child process or, if it runs the user's plain rules, in a thread.

A process can be killed at once, and its crash harms no other engine. It is a fresh interpreter,
started without `fork` or `multiprocessing`, so callers need no `__main__` guard and may have
threads.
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
from functools import partial
from typing import Any, NamedTuple

import cloudpickle
import psutil

from saitan.models import disk
from saitan.models.errors import InputError
from saitan.processes import child
from saitan.processes.child import Ended
from saitan.processes.limits import process_of, resident
from saitan.processes.phases import Phase
from saitan.processes.programs import Programs
from saitan.processes.stops import Cause, Stop

LOG_TAIL = 300  # bytes
BACKLOG = 500  # unread messages; a longer queue would delay the stop at a limit
STOP_SECONDS = 0.2  # seconds for a thread to see that it was stopped, before it is interrupted
_BOOT = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]);"
    "from saitan.processes import child; child.main(*json.loads(sys.argv[2]))"
)
Inbox = queue.SimpleQueue[tuple[str, Any]]
"""Each message, under the name of the engine that sent it."""


class Order(NamedTuple):
    """What a child process is to run."""

    target: str
    """A generator, as `module:function`."""
    pickled: bytes
    """The target with its argument."""
    runs_programs: bool
    """Whether the child starts programs. They count towards its memory, and are killed with it."""


def pickled_order(name: str, target: str, job: Any, runs_programs: bool) -> Order:
    """The Order to run `target` on `job`. The user's classes and functions are pickled by value."""
    try:
        return Order(target, cloudpickle.dumps((target, job)), runs_programs)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"{name}: its input cannot be sent to a process: {error}") from None


class Process:
    """A child process, with a thread that writes to it and one that reads from it.

    A `reusable` process waits for another order when its job has ended.
    """

    def __init__(self, name: str, order: Order, inbox: Inbox, reusable: bool = False) -> None:
        self.target = order.target
        self.name = name
        self.inbox = inbox
        self.stopped = False
        self.seconds_worked = 0.0
        self.worked_before = 0.0
        """The processor seconds that its earlier orders took."""
        self.log = tempfile.TemporaryFile(dir=disk.temporary_folder())  # noqa: SIM115 - closed in stop()
        command = [sys.executable, "-P", "-c", _BOOT, json.dumps(list(map(str, sys.path)))]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        folder = tempfile.mkdtemp(prefix="saitan-") if order.runs_programs else None
        if folder is not None:
            environment["TMPDIR"] = folder
        command.append(json.dumps([folder, reusable]))
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env=environment,
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self.programs = None if folder is None else Programs(self.process.pid, folder)
        self.outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.outbox.put(order.pickled)
        self.threads = [
            threading.Thread(target=carry, name=child.PIPE_THREAD, daemon=True)
            for carry in (self._write, self._read)
        ]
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
                message = pickle.load(self.process.stdout)  # the inbox may change meanwhile
                self.inbox.put((self.name, message))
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

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def run_next(self, name: str, order: Order, inbox: Inbox) -> None:
        """Send another order. The Ended of the previous order must have arrived."""
        self.name = name
        self.inbox = inbox
        self.worked_before += self.cpu_seconds()
        self.outbox.put(order.pickled)

    def tell(self, changes: Mapping[str, object]) -> None:
        """Change fields of its Job."""
        self.outbox.put(pickle.dumps(dict(changes)))

    def memory(self) -> int:
        if self.stopped:
            return 0
        return resident(self.process.pid) + (self.programs.memory() if self.programs else 0)

    def cpu_seconds(self) -> float:
        """The processor time of its current order, which a busy machine does not inflate."""
        with suppress(psutil.Error):
            times = process_of(self.process.pid).cpu_times()
            ended_programs = times.children_user + times.children_system
            running_programs = self.programs.cpu_seconds() if self.programs else 0
            self.seconds_worked = times.user + times.system + ended_programs + running_programs
        return self.seconds_worked - self.worked_before

    def stop(self) -> None:
        self.stopped = True
        if self.programs is not None:
            self.programs.scan()  # while they are still its children
        self.process.kill()
        self.outbox.put(b"")
        for thread in self.threads:
            thread.join()
        if self.programs is not None:
            self.programs.end()
        for file in (self.process.stdin, self.process.stdout, self.log):
            assert file
            with suppress(OSError):
                file.close()


class Thread:
    """An engine that must stay in this process, since it searches the user's own functions.

    Another process would import the user's modules afresh. It would lack any state that was set at
    run time, and objects compared by identity would differ, so it could prove a result about a
    different puzzle.
    """

    def __init__(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        self.stopped = False
        self.phase = Phase(name, partial(self._run, name, target, job, inbox))

    def _run(self, name: str, target: str, job: Any, inbox: Inbox) -> None:
        try:
            with closing(child.messages(target, job)) as messages:
                for message in messages:
                    if self.stopped:
                        return
                    inbox.put((name, message))
                    while inbox.qsize() > BACKLOG and not self.stopped:
                        time.sleep(0.001)
        except BaseException as error:  # noqa: BLE001 - such as a user's sys.exit()
            if not self.stopped:
                inbox.put((name, Ended(Stop(Cause.CRASH, f"ended with {error!r}"))))

    def memory(self) -> int:
        return 0 if self.stopped else self.phase.memory()

    def cpu_seconds(self) -> float:
        return self.phase.seconds

    def stop(self) -> None:
        if self.stopped:
            return
        self.stopped = True
        if not self.phase.done.wait(STOP_SECONDS):
            self.phase.abandon()
