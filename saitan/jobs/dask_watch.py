"""Monitor a Dask cluster's health. Dask itself would wait for ever for a scheduler or a worker.

A background thread polls the scheduler, so the caller waits for the network only at the first poll.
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

POLL_SECONDS = 0.5
RESTART_SECONDS = 5.0  # for the last worker, which its nanny may be restarting
SILENCE_SECONDS = 20.0  # a machine that loses its power or its network closes no connection

WorkerInfo = Mapping[str, Any]
"""What the scheduler says of a worker."""


class DaskWorkers:
    """The `Workers` of an executor from `Client.get_executor`."""

    is_local = False

    def __init__(self, executor: Any, client: Any, uses_every_worker: bool) -> None:
        """If `client` is None, the monitoring thread connects a client of its own."""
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
        """The time of the last heartbeat of each worker that was present at the last poll."""
        self.in_flight: set[Future[list[Done]]] = set()
        self.arrived: set[str] = set()
        """The workers that the caller's cluster object plans to run, and that have been seen."""
        self.empty_polls = 0
        """How many consecutive polls found no worker, though one was needed."""
        self.silence = 0.0
        self.last_asked = time.monotonic()
        self.closed = threading.Event()
        self.has_polled = threading.Event()

    def watch(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        while self.client and not self.has_polled.wait(0.05) and not self.failure(False):
            pass

    def submit(self, run: Callable[[], list[Done]]) -> Future[list[Done]]:
        # Without `pure=False`, Dask would give a job that is sent again its cached result.
        future: Future[list[Done]] = self.executor.submit(run, pure=False)
        self.in_flight.add(future)
        future.add_done_callback(self.in_flight.discard)
        return future

    def failure(self, has_lost_a_job: bool) -> str | None:
        if self.client is None:
            return None
        now = time.monotonic()
        self.silence += min(now - self.last_asked, 1)  # this process may have been suspended
        self.last_asked = now
        if self.client.status != "running":
            return self._scheduler_is_gone()
        if self.fault is None and self.silence > SILENCE_SECONDS:
            return f"no worker has been heard from through {self.address} for {SILENCE_SECONDS:g} s"
        # The caller's executor may be restricted to workers other than the unfit one.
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
                    self.fault = self._poll()
                    self.has_polled.set()
                    self.closed.wait(POLL_SECONDS)
            except Exception:  # noqa: BLE001 - Dask raises many types for a lost scheduler
                self.fault = self._scheduler_is_gone()

    def _connect(self, stack: ExitStack) -> None:
        """Ask a worker for the scheduler's address, and connect.

        A lambda is pickled by value, so the worker that answers needs no Saitan.
        """
        asked = self.executor.submit(lambda: distributed.get_worker().scheduler.address, pure=False)
        self.address = asked.result()
        connect: Any = distributed.Client
        self.client = connect(self.address, set_as_default=False)
        stack.callback(close_quietly, self.client)

    def _poll(self) -> str | None:
        """Update what is known of the workers. Returns the failure if they have all gone."""
        self.client.nthreads()  # raises without a scheduler; the next call would use a cache
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        newcomers = {at: workers[at] for at in workers.keys() - self.heartbeats.keys()}
        self.unfit = self.unfit or self._refusal(newcomers)
        heartbeats = {address: worker["last_seen"] for address, worker in workers.items()}
        # The caller's own cluster may plan workers that have yet to start, or none while idle.
        planned = set(map(str, getattr(self.client.cluster, "plan", ())))
        self.arrived = planned & self.arrived.union(str(each["name"]) for each in workers.values())
        may_be_empty = not workers and (planned != self.arrived or not self.in_flight)
        if heartbeats != self.heartbeats or may_be_empty:
            self.silence = 0.0
        self.heartbeats = heartbeats
        self.slots = sum(worker["nthreads"] for worker in workers.values()) or None
        self.empty_polls = 0 if workers or may_be_empty else self.empty_polls + 1
        if self.empty_polls * POLL_SECONDS >= RESTART_SECONDS:
            return (
                f"the Dask scheduler at {self.address} has lost its last worker, or never had one"
            )
        return None

    def _refusal(self, newcomers: Mapping[str, WorkerInfo]) -> str | None:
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
        """Each worker's value of `module:name`, or its error. A worker needs no Saitan for it."""
        answers: dict[str, object] = self.client.run(
            pkgutil.resolve_name, name, workers=addresses, on_error="return"
        )
        return answers


def close_quietly(client: Any) -> None:
    """Close a client, without the traceback that it logs if its scheduler is dead."""
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        client.close()
    finally:
        log.setLevel(level)


def _is_wanted() -> bool:
    """On a worker: whether the current task is still wanted.

    Dask lets a running task continue after it is cancelled, or after its scheduler has gone.
    """
    worker = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status.name in ("closing", "closed", "failed")
    return task is not None and task.state != "cancelled" and not is_closing
