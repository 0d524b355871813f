"""What a Dask scheduler costs for each job, and what that implies for 100 workers.

The jobs do nothing, and go out as any others do, to two workers on this machine.
"""

import os
import pickle
import statistics
import time
from functools import partial
from multiprocessing import get_context
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Event

import psutil
from distributed import Client, LocalCluster

from saitan.jobs import mapping
from saitan.jobs.executors import workers_at
from saitan.jobs.worker import Call

JOBS = 2000
ALONE = 200
SIZE = 2000  # bytes in a job and in its outcome
WORKERS = 100


def echoes(workers: mapping.Workers, count: int) -> None:
    """Send jobs that return their argument, each in a chunk of its own."""
    mapping.LARGEST_CHUNK = 1
    sent = (os.urandom(SIZE) for _ in range(count))
    jobs = ((data, Call(pickle.dumps(partial(bytes, data)))) for data in sent)
    assert all(mapping.map_jobs(jobs, workers, lambda data, outcome: data == outcome))


def cpu_seconds(pids: list[int]) -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def round_trip(client: Client) -> float:
    """The median time from sending one job to having its outcome, with no other under way."""
    times = []
    with workers_at(None, client.get_executor(), None) as workers:
        for _ in range(ALONE):
            began = time.perf_counter()
            echoes(workers, 1)
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def costs(client: Client) -> dict[str, float]:
    """The processor time that each party spends on a job, in a stream of them."""
    parties = {
        "the scheduler": [client.run_on_scheduler(os.getpid)],
        "the caller": [os.getpid()],
        "a worker": list(client.run(os.getpid).values()),
    }
    before = {party: cpu_seconds(pids) for party, pids in parties.items()}
    with workers_at(None, client.get_executor(), None) as workers:
        echoes(workers, JOBS)
    return {party: (cpu_seconds(pids) - before[party]) / JOBS for party, pids in parties.items()}


def serve(addresses: "Queue[str]", done: Event) -> None:
    """In a process of its own, so that the scheduler's time can be told from the caller's."""
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs=no_dashboard, **loopback
    ) as cluster:
        addresses.put(cluster.scheduler_address)
        done.wait()


def main() -> None:
    context = get_context("spawn")
    addresses, done = context.Queue(), context.Event()
    server = context.Process(target=serve, args=(addresses, done))
    server.start()
    try:
        with Client(addresses.get(timeout=60)) as client:
            waited = round_trip(client)
            spent = costs(client)
    finally:
        done.set()
        server.join()

    print("| for each job | ms |\n|---|---|")
    for party, seconds in spent.items():
        print(f"| processor time of {party} | {1000 * seconds:.1f} |")
    print(f"| there and back, alone | {1000 * waited:.0f} |")
    slowest = max(spent["the scheduler"], spent["the caller"])
    print(f"\nA projection: at most {1 / slowest:.0f} jobs a second,")
    print(f"so {WORKERS} workers stay busy on jobs of {WORKERS * slowest:.2f} s or more.")


if __name__ == "__main__":
    main()
