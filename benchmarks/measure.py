"""Time whole processes, from start to exit, and watch the memory of all that they start."""

import contextlib
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

SAITAN = [sys.executable, "-m", "saitan"]
PLAIN = [sys.executable, str(Path(__file__).with_name("plain_bfs.py").resolve())]
MEMORY_MB = 8192
LONG = 10  # seconds; a longer run is not repeated
ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / ".venv" / "peers"
PLANNERS = {
    "SymK": ("up_symk", "sym_bd()"),
    "FD ipdb": ("up_fast_downward", "astar(ipdb())"),
    "FD blind": ("up_fast_downward", "astar(blind())"),
    "FD lmcut": ("up_fast_downward", "astar(lmcut())"),
}


class Measured(NamedTuple):
    seconds: float | None
    """None if it passed the time or the memory limit."""
    megabytes: float
    output: str

    def __str__(self) -> str:
        if self.seconds is None:
            return "memory" if self.megabytes > MEMORY_MB else "time-out"
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"

    @property
    def json(self) -> dict:
        """What a command printed with --json; nothing if it was stopped."""
        lines = [line for line in self.output.splitlines() if line.startswith("{")]
        return json.loads(lines[-1]) if lines else {}

    def number(self, pattern: str) -> int:
        found = re.search(pattern, self.output)
        if not found:
            raise SystemExit(f"no {pattern!r} in:\n{self.output[-2000:]}")
        return int(found[1])


def once(command: Sequence[object], limit: float, stdin: Path | None = None) -> Measured:
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+") as output,
        open(stdin or os.devnull) as source,
    ):
        began, peak = time.perf_counter(), 0.0
        words = list(map(str, command))
        process = subprocess.Popen(words, stdin=source, stdout=output, stderr=output, cwd=folder)
        while time.perf_counter() - began < limit and peak <= MEMORY_MB:
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family) / 2**20)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
                seconds = time.perf_counter() - began
                output.seek(0)
                return Measured(seconds, peak, output.read())
        process.kill()
        process.wait()
        return Measured(None, peak, "")


def in_turn(
    commands: dict[str, Sequence[object]], limit: float, repeats: int, stdin: Path | None = None
) -> dict[str, Measured]:
    """Medians. The commands take turns, so that the machine's moods fall on all alike."""
    runs: dict[str, list[Measured]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            if all(run.seconds is not None and run.seconds < LONG for run in runs[name]):
                runs[name].append(once(command, limit, stdin))
    return {
        name: Measured(
            None if each[-1].seconds is None else median(run.seconds for run in each),
            max(run.megabytes for run in each),
            each[-1].output,
        )
        for name, each in runs.items()
    }


def planner(name: str) -> list[object]:
    """The command for a planner that reads SAS on its standard input."""
    package, search = PLANNERS[name]
    binary = next(PEERS.glob(f"{package}/*/builds/release/bin/downward"), None)
    if binary is None:
        raise SystemExit(f"{package} is not in {PEERS}; `make benchmark` installs it")
    return [binary.resolve(), "--search", search]


def ratio(ours: Measured, theirs: Measured) -> str:
    if ours.seconds is None or theirs.seconds is None:
        return "-"
    return f"{ours.seconds / theirs.seconds:.2f}"


def head(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def hardware() -> str:
    memory = psutil.virtual_memory().total / 2**30
    python = platform.python_version()
    return f"{os.cpu_count()} cores, {memory:.0f} GB, {platform.machine()}, Python {python}"
