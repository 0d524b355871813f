"""A Dask cluster's workers, watched: Dask itself would wait for ever for a scheduler or a worker.

Nothing that the caller's thread does here waits for the network, but for the first look.
"""

import asyncio
import pkgutil
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

import distributed

from saitan.jobs.release import RELEASE, mismatch
from saitan.running.executors import Call

# Seconds.
LOOK_EVERY = 0.5
TO_RETURN = 5.0  # for the last worker, which its nanny may be restarting
SILENCE = 20.0  # a machine that loses its power or its network closes no connection

Described = Mapping[str, Any]
"""What the scheduler says of a worker."""


class DaskWorkers:
    """The `Workers` of an executor from `Client.get_executor`."""

    def __init__(self, executor: Any) -> None:
        self.client = executor._client
        self.settings = {**executor._kwargs, "pure": False}  # a piece sent again must run again
        self.address = getattr(self.client.scheduler, "address", "its address")
        self.slots: int | None = None
        self.fault: str | None = None
        self.heartbeats: dict[str, float] = {}
        """Of each worker that was there at the last look, and so has the right release."""
        self.empty_looks: int | None = None
        """How many in a row found no worker. None until there has been one."""
        self.silence = 0.0
        self.last_asked = time.monotonic()
        self.closed = threading.Event()
        self.has_looked = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            while not self.has_looked.wait(0.05) and not self.failure():
                pass
        except BaseException:
            self.close()
            raise

    def submit(self, call: Call) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(self._outcome(call), self.client.loop.asyncio_loop)

    async def _outcome(self, call: Call) -> Any:
        future = self.client.submit(call, _is_wanted, **self.settings)
        try:
            return await future
        finally:
            future.release()

    def call_off(self, future: Future[Any]) -> None:
        future.cancel()

    def failure(self) -> str | None:
        now = time.monotonic()
        self.silence += min(now - self.last_asked, 1)  # this process may have been suspended
        self.last_asked = now
        if self.client.status != "running":
            return self._scheduler_is_gone()
        if self.fault is None and self.silence > SILENCE:
            return f"no worker has been heard from through {self.address} for {SILENCE:g} s"
        return self.fault

    def close(self) -> None:
        self.closed.set()

    def _scheduler_is_gone(self) -> str:
        return f"the connection to the Dask scheduler at {self.address} was lost"

    def _watch(self) -> None:
        while self.fault is None and not self.closed.is_set():
            try:
                self.fault = self._look()
            except Exception:  # noqa: BLE001 - Dask has many for this, and none says more
                self.fault = self._scheduler_is_gone()
            self.has_looked.set()
            self.closed.wait(LOOK_EVERY)

    def _look(self) -> str | None:
        """Take stock of the workers, and return what is wrong with them, if anything."""
        self.client.nthreads()  # it fails without a scheduler, where the next call gives old news
        everyone = self.client.scheduler_info(n_workers=-1)["workers"]
        workers = {at: worker for at, worker in everyone.items() if self._may_use(at, worker)}
        refusal = self._refusal({at: workers[at] for at in workers.keys() - self.heartbeats.keys()})
        if refusal is not None:
            return refusal
        heartbeats = {address: worker["last_seen"] for address, worker in workers.items()}
        if heartbeats != self.heartbeats:
            self.silence = 0.0
        self.heartbeats = heartbeats
        self.slots = sum(worker["nthreads"] for worker in workers.values()) or None
        if workers:
            self.empty_looks = 0
        elif self._expects_workers():
            self.silence = 0.0
        elif self.empty_looks is not None:
            self.empty_looks += 1
            if self.empty_looks * LOOK_EVERY >= TO_RETURN:
                return f"the Dask scheduler at {self.address} has lost its last worker"
        return None

    def _expects_workers(self) -> bool:
        """Whether the caller's own cluster starts them on demand, or has its first ones queued."""
        cluster = self.client.cluster
        adaptive = getattr(cluster, "_adaptive", None)
        if adaptive is not None and adaptive.periodic_callback is not None:
            return True
        has_had_a_worker = self.empty_looks is not None
        return not has_had_a_worker and bool(getattr(cluster, "plan", ()))

    def _may_use(self, address: str, worker: Described) -> bool:
        """The caller's executor may be kept to some of the workers."""
        chosen = self.settings.get("workers")
        if not chosen or self.settings.get("allow_other_workers"):
            return True
        names = {address, address.partition("://")[2], worker["name"], worker["host"]}
        return not names.isdisjoint([chosen] if isinstance(chosen, str) else chosen)

    def _refusal(self, newcomers: Mapping[str, Described]) -> str | None:
        """Why one of these workers must be given no work, if one must."""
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


def _is_wanted() -> bool:
    """On a worker, which lets a task run on when it is released or its scheduler has gone."""
    worker = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    is_closing = worker.status.name in ("closing", "closed", "failed")
    return task is not None and task.state != "cancelled" and not is_closing
