"""Keep all the work of one request inside its limits: the engines, and this process's phases.

Work runs in other threads and processes, while the caller's thread only monitors it. So the limits
hold, progress shows and Ctrl-C works whatever the work is doing. The exception is `do_here`, where
the caller's thread works and another thread monitors it.
"""

import math
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self, TypeVar

from saitan.models.argument_types import expect_types
from saitan.processes.child import Ended
from saitan.processes.limits import MB, Limits, Progress, silent
from saitan.processes.phases import CallersPhase, Phase, Work
from saitan.processes.process import Inbox, Order, Process, Thread, pickled_order
from saitan.processes.process_pool import POOL
from saitan.processes.stops import Cause, LimitReachedError, Stop

T = TypeVar("T")
POLL = 0.025
GRACE = 0.75  # seconds; a phase this short may pass the limit, so a late plan is still replayed
PROGRESS_EVERY = 1.0
COMPILING = "compiling its kernels; they are kept for later runs"


class Supervisor:
    """Runs phases and engines within the limits. Leaving its `with` block kills what still runs.

    With `reuses_processes`, engines' processes come from the process pool and are returned to it.
    """

    def __init__(
        self, limits: Limits, progress: Progress = silent, reuses_processes: bool = False
    ) -> None:
        expect_types(progress=progress)
        self.reuses_processes = reuses_processes
        self.limits = limits
        self.progress = progress
        self.running: dict[str, Process | Thread] = {}
        """The engines whose last message has not been received."""
        self.compiling: dict[str, str] = {}
        """The target of each engine that compiles or loads kernels, until its first message."""
        self.inbox: Inbox = queue.SimpleQueue()
        self.memory_held = 0
        """The bytes by which the finished phases have grown this process."""
        self.memory_seen = math.inf
        self.next_poll = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_all()

    def stop_all(self) -> None:
        while self.running:
            _, engine = self.running.popitem()
            engine.stop()

    # Phases.

    def do(
        self,
        name: str,
        work: Callable[[], T],
        *,
        to_the_end: bool = False,
        detail: Callable[[], str] | None = None,
        halt: threading.Event | None = None,
    ) -> T:
        """Run `work`, watching the engines meanwhile. Raises LimitReachedError at a limit.

        `to_the_end` exempts it from the limits, and `detail` gives its line of progress.
        Work that calls a solver must also end when `halt` is set.
        """
        phase = Phase(name, work)
        next_line = time.monotonic() + PROGRESS_EVERY
        try:
            while not phase.done.wait(POLL):
                self._enforce(None if to_the_end else phase)
                if time.monotonic() >= next_line:
                    next_line = time.monotonic() + PROGRESS_EVERY
                    line = detail() if detail else f"{phase.seconds:.0f} s so far"
                    self.progress(phase.name, line)
        except BaseException:
            if halt is None:
                phase.abandon()
            else:
                phase.halt(halt)
            raise
        self.memory_held = max(0, self.memory_held + phase.memory())
        return phase.result()

    def do_here(self, name: str, work: Callable[[], T]) -> T:
        """Like `do`, but in the caller's thread and with no progress, so that a debugger works."""
        phase = CallersPhase(name)

        def watch() -> None:
            try:
                while not phase.done.wait(POLL):
                    self._enforce(phase)
            except LimitReachedError as error:
                phase.cut_short(error)

        def watched_work() -> T:
            threading.Thread(target=watch, daemon=True).start()
            return work()

        value = phase.run(watched_work)
        self.memory_held = max(0, self.memory_held + phase.memory())
        return value

    # Engines.

    def start(
        self, name: str, target: str, job: Any, *, here: bool = False, runs_programs: bool = False
    ) -> None:
        """Run the generator `module:function` on `job`; `here` keeps it in this process."""
        if here:
            self.running[name] = Thread(name, target, job, self.inbox)
            return
        order = self.do("starting", lambda: pickled_order(name, target, job, runs_programs))
        self.start_order(name, order)

    def start_order(self, name: str, order: Order) -> None:
        """Like `start`, for a job that is already pickled."""
        from saitan.solvers.search import kernel_cache  # `check` must import no solver

        if kernel_cache.has_kernels(order.target):
            self.compiling[name] = order.target
        if kernel_cache.must_compile(order.target):
            self.progress(name, COMPILING)
        begin = POOL.run if self.reuses_processes else Process
        self.running[name] = begin(name, order, self.inbox)

    @property
    def working(self) -> list[str]:
        return [name for name, engine in self.running.items() if not engine.stopped]

    def tell(self, name: str, changes: Mapping[str, object]) -> None:
        """Change fields of an engine's Job while it runs."""
        engine = self.running[name]
        assert isinstance(engine, Process)
        engine.tell(changes)

    def stop(self, name: str, stop: Stop) -> None:
        """Stop an engine now. The messages that it had sent still arrive, before its Ended."""
        engine = self.running[name]
        if not engine.stopped:
            ended = Ended(stop, cpu_seconds=engine.cpu_seconds())
            engine.stop()
            self.inbox.put((name, ended))

    def receive(self) -> tuple[str, Any] | None:
        """The next message and its engine's name, or None if none arrives within POLL seconds.

        An engine's last message is an Ended.
        """
        if time.monotonic() >= self.next_poll:
            self._enforce(None)
        try:
            name, message = self.inbox.get(timeout=POLL)
        except queue.Empty:
            return None
        if name not in self.running:
            return None
        compiled = self.compiling.pop(name, None)
        if compiled and not (isinstance(message, Ended) and message.stop):
            from saitan.solvers.search import kernel_cache

            kernel_cache.note_compiled(compiled)
        if isinstance(message, Ended):
            engine = self.running.pop(name)
            if message.is_reusable and isinstance(engine, Process) and not engine.stopped:
                POOL.give_back(engine)
            else:
                engine.stop()
            if message.error:
                raise message.error
        return name, message

    def stream(self, name: str, target: str, job: Any, *, here: bool = False) -> Iterator[Any]:
        """Run one generator alone, and yield its messages."""
        self.start(name, target, job, here=here)
        while name in self.running:
            received = self.receive()
            if received is not None:
                yield received[1]

    # Limits.

    def _enforce(self, phase: Work | None) -> None:
        now = time.monotonic()
        self.next_poll = now + POLL
        if now >= self.limits.deadline + self.limits.engines_grace:
            for name in self.working:
                self.stop(name, Stop(Cause.TIME_LIMIT))
        overdue = now - self.limits.deadline
        if phase and overdue >= 0 and max(overdue, phase.seconds) >= GRACE:
            raise LimitReachedError(Stop(Cause.TIME_LIMIT, f" while {phase.name}"))
        if self.limits.memory_mb < math.inf:
            self._enforce_memory(phase)

    def _enforce_memory(self, phase: Work | None) -> None:
        """Stop the largest engine or phase, if all together are about to pass the limit."""
        sizes = {name: self.running[name].memory() for name in self.working}
        own = self.memory_held + (phase.memory() if phase else 0)
        used = own + sum(sizes.values())
        growth = max(0, used - self.memory_seen)
        self.memory_seen = used
        # Looking two polls ahead keeps the peak inside the limit.
        if used + 2 * growth <= self.limits.memory_mb * MB:
            return
        limit = f"{self.limits.memory_mb:g} MB"
        if phase and own >= max(sizes.values(), default=0):
            raise LimitReachedError(Stop(Cause.MEMORY_LIMIT, f"{limit} while {phase.name}"))
        if sizes:
            self.stop(max(sizes, key=lambda name: sizes[name]), Stop(Cause.MEMORY_LIMIT, limit))
