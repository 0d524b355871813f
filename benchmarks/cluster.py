"""What a Dask scheduler costs for each piece of work, and what that implies for 100 workers.

The pieces do nothing, and go out as any others do, to two workers on this machine.
"""

import os
import statistics
import time
from multiprocessing import get_context
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Event

import psutil
from distributed import Client, LocalCluster

from saitan.processes.limits import silent
from saitan.running.pieces import UnderWay, finished

PIECES = 2000
ALONE = 200
SIZE = 2000  # bytes in a piece and in its outcome
WORKERS = 100


def echo(piece: bytes, progress: object) -> bytes:
    return piece


def cpu_seconds(pids: list[int]) -> float:
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def round_trip(client: Client) -> float:
    """The median time from sending one piece to having its outcome, with no other under way."""
    times = []
    with UnderWay(echo, client.get_executor()) as under_way:
        for _ in range(ALONE):
            began = time.perf_counter()
            under_way.send(os.urandom(SIZE))
            under_way.arrived()
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def costs(client: Client) -> dict[str, float]:
    """The processor time that each party spends on a piece, in a stream of them."""
    parties = {
        "the scheduler": [client.run_on_scheduler(os.getpid)],
        "the caller": [os.getpid()],
        "a worker": list(client.run(os.getpid).values()),
    }
    before = {party: cpu_seconds(pids) for party, pids in parties.items()}
    pieces = (os.urandom(SIZE) for _ in range(PIECES))
    for piece, outcome in finished(echo, pieces, client.get_executor(), silent):
        assert outcome == piece
    return {party: (cpu_seconds(pids) - before[party]) / PIECES for party, pids in parties.items()}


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

    print("| for each piece | ms |\n|---|---|")
    for party, seconds in spent.items():
        print(f"| processor time of {party} | {1000 * seconds:.1f} |")
    print(f"| there and back, alone | {1000 * waited:.0f} |")
    slowest = max(spent["the scheduler"], spent["the caller"])
    print(f"\nA projection: at most {1 / slowest:.0f} pieces a second,")
    print(f"so {WORKERS} workers stay busy on pieces of {WORKERS * slowest:.2f} s or more.")


if __name__ == "__main__":
    main()
