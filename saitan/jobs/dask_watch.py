"""A Dask cluster's workers, watched: Dask itself would wait for ever for a scheduler or a worker.

A thread of its own asks the scheduler, so the caller waits for the network only at the first look.
"""

import logging
import pkgutil
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

import distributed

from saitan.jobs.release import RELEASE, mismatch
from saitan.jobs.worker import Done, IsWanted

# Seconds.
LOOK_EVERY = 0.5
RESTART_SECONDS = 5.0  # for the last worker, which its nanny may be restarting
SILENCE = 20.0  # a machine that loses its power or its network closes no connection

Described = Mapping[str, Any]
"""What the scheduler says of a worker."""


class DaskWorkers:
    """The `Workers` of an executor from `Client.get_executor`."""

    is_local = False

    def __init__(self, executor: Any, client: Any, uses_every_worker: bool) -> None:
        """If the executor's `client` is not known, the watch connects one of its own."""
        self.executor = executor
        self.client = client
        self.uses_every_worker = uses_every_worker
        self.is_wanted: IsWanted = _is_wanted
        self.address = getattr(getattr(client, "scheduler", None), "address", "its address")
        self.slots: int | None = None
        self.fault: str | None = None
        self.unfit: str | None = None
        """Why some worker cannot run a job."""
        self.heartbeats: dict[str, float] = {}
        """Of each worker that was there at the last look."""
        self.under_way: set[Future[list[Done]]] = set()
        self.arrived: set[str] = set()
        """The names of those workers that the caller's cluster plans, and that have been seen."""
        self.empty_looks = 0
        """How many in a row found no worker, though one was needed."""
        self.silence = 0.0
        self.last_asked = time.monotonic()
        self.closed = threading.Event()
        self.has_looked = threading.Event()

    def watch(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        while self.client and not self.has_looked.wait(0.05) and not self.failure(False):
            pass

    def submit(self, run: Callable[[], list[Done]]) -> Future[list[Done]]:
        # Without `pure=False`, Dask would give a job that is sent again its cached result.
        future: Future[list[Done]] = self.executor.submit(run, pure=False)
        self.under_way.add(future)
        future.add_done_callback(self.under_way.discard)
        return future

    def failure(self, has_lost_a_job: bool) -> str | None:
        if self.client is None:
            return None
        now = time.monotonic()
        self.silence += min(now - self.last_asked, 1)  # this process may have been suspended
        self.last_asked = now
        if self.client.status != "running":
            return self._scheduler_is_gone()
        if self.fault is None and self.silence > SILENCE:
            return f"no worker has been heard from through {self.address} for {SILENCE:g} s"
        # The caller's executor may be kept to other workers than an unfit one.
        return self.fault or (self.unfit if self.uses_every_worker or has_lost_a_job else None)

    def close(self) -> None:
        self.closed.set()

    def _scheduler_is_gone(self) -> str:
        return f"the connection to the Dask scheduler at {self.address} was lost"

    def _watch(self) -> None:
        with ExitStack() as stack:
            try:
                if self.client is None:
                    self._connect(stack)
                while self.fault is None and not self.closed.is_set():
                    self.fault = self._look()
                    self.has_looked.set()
                    self.closed.wait(LOOK_EVERY)
            except Exception:  # noqa: BLE001 - Dask has many for this, and none says more
                self.fault = self._scheduler_is_gone()

    def _connect(self, stack: ExitStack) -> None:
        """A lambda travels by value, so the worker that answers needs no Saitan."""
        asked = self.executor.submit(lambda: distributed.get_worker().scheduler.address, pure=False)
        self.address = asked.result()
        connect: Any = distributed.Client
        self.client = connect(self.address, set_as_default=False)
        stack.callback(close_quietly, self.client)

    def _look(self) -> str | None:
        """Take stock of the workers. Returns the cause if they have all gone."""
        self.client.nthreads()  # it fails without a scheduler, where the next call gives old news
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        newcomers = {at: workers[at] for at in workers.keys() - self.heartbeats.keys()}
        self.unfit = self.unfit or self._refusal(newcomers)
        heartbeats = {address: worker["last_seen"] for address, worker in workers.items()}
        # The caller's own cluster may plan workers that have yet to start, or none while idle.
        planned = set(map(str, getattr(self.client.cluster, "plan", ())))
        self.arrived = planned & self.arrived.union(str(each["name"]) for each in workers.values())
        may_be_empty = not workers and (planned != self.arrived or not self.under_way)
        if heartbeats != self.heartbeats or may_be_empty:
            self.silence = 0.0
        self.heartbeats = heartbeats
        self.slots = sum(worker["nthreads"] for worker in workers.values()) or None
        self.empty_looks = 0 if workers or may_be_empty else self.empty_looks + 1
        if self.empty_looks * LOOK_EVERY >= RESTART_SECONDS:
            return (
                f"the Dask scheduler at {self.address} has lost its last worker, or never had one"
            )
        return None

    def _refusal(self, newcomers: Mapping[str, Described]) -> str | None:
        """Why one of these workers cannot run a job, if one cannot."""
        if not newcomers:
            return None
        releases = self._ask(list(newcomers), "saitan.jobs.release:RELEASE")
        for address, release in sorted(releases.items()):
            has_died = isinstance(release, OSError)
            if release == RELEASE or has_died:
                continue
            name = newcomers[address]["name"]
            worker = address if name == address else f"{name} at {address}"
            if isinstance(release, str):
                return mismatch(worker, release, RELEASE)
            number = self._ask([address], "saitan:__version__").get(address)
            if isinstance(number, str):
                return mismatch(worker, f"{number} (an earlier source)", RELEASE)
            return f"the worker {worker} has no Saitan ({release}); install it there"
        return None

    def _ask(self, addresses: list[str], name: str) -> dict[str, object]:
        """Each worker's value for `module:name`, or its error. It needs no Saitan to answer."""
        answers: dict[str, object] = self.client.run(
            pkgutil.resolve_name, name, workers=addresses, on_error="return"
        )
        return answers


def close_quietly(client: Any) -> None:
    """A client that is still calling a dead scheduler logs a traceback when it is closed."""
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        client.close()
    finally:
        log.setLevel(level)


def _is_wanted() -> bool:
    """On a worker, which lets a task run on when it is released or its scheduler has gone."""
    worker = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status.name in ("closing", "closed", "failed")
    return task is not None and task.state != "cancelled" and not is_closing
