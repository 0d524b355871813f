"""`batch` on 3x3 shogi exchanges. Name the parts to run; with none named, all run."""

import json
import random
import runpy
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from measure import ROOT, Measured, hardware, once

EXAMPLE = ROOT / "examples" / "longest_exchange.py"
COUNT = 1000
LIMIT = 3600

# It reads puzzles as lines of JSON, and prints the sum of their optima.
BATCH = """
import json, sys, saitan
results = saitan.batch(map(json.loads, sys.stdin), engines=["bfs"], scheduler=sys.argv[1] or None)
print("total", sum(result.length or 0 for result in results))
"""


def exchanges() -> list[dict[str, object]]:
    """A seeded sample."""
    example = runpy.run_path(str(EXAMPLE))
    return random.Random(0).sample(list(example["exchanges"](example["PIECES"])), COUNT)


def as_lines(folder: Path, count: int) -> Path:
    """A longer file repeats the sample, so that the work is in proportion."""
    path = folder / f"{count}.jsonl"
    path.write_text("".join(json.dumps(keys) + "\n" for keys in islice(cycle(exchanges()), count)))
    return path


def batch(puzzles: Path, scheduler: str = "") -> Measured:
    return once([sys.executable, "-c", BATCH, scheduler], LIMIT, puzzles)


def total(run: Measured) -> int:
    return run.number(r"total (\d+)")


def ten_times_as_many(folder: Path) -> None:
    """Ten times as long, in the same memory."""
    few = batch(as_lines(folder, COUNT))
    many = batch(as_lines(folder, 10 * COUNT))
    assert total(many) == 10 * total(few)
    print(f"{COUNT:,}: {few}; {10 * COUNT:,}: {many}; ratio {many.seconds / few.seconds:.1f}")
    assert many.seconds <= 11 * few.seconds
    assert many.megabytes <= 1.1 * few.megabytes


def on_dask(folder: Path) -> None:
    """On two local workers, at most 1.3 of the time without them. They are started beforehand."""
    from distributed import LocalCluster

    puzzles = as_lines(folder, COUNT)
    alone = batch(puzzles)
    on_loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, **on_loopback
    ) as cluster:
        shared = batch(puzzles, cluster.scheduler_address)
    assert total(shared) == total(alone)
    ratio = shared.seconds / alone.seconds
    print(f"{COUNT:,} on Dask: {shared.seconds:.1f} s; without: {alone}; ratio {ratio:.2f}")
    assert ratio <= 1.3


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ten_times_as_many, on_dask)}
    print(hardware())
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
        sys.stdout.flush()
