"""Time whole processes, from start to exit, and watch the memory of all that they start."""

import argparse
import contextlib
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

SAITAN = [sys.executable, "-m", "saitan"]
PLAIN = [sys.executable, str(Path(__file__).with_name("plain_bfs.py").resolve())]
MEMORY_MB = 8192
SAMPLING = 0.05  # seconds between two readings of the memory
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
    def results(self) -> list[dict]:
        """What a command printed with --json, for each puzzle; nothing if it was stopped."""
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]

    @property
    def json(self) -> dict:
        """The last of the results."""
        results = self.results
        return results[-1] if results else {}

    @property
    def error(self) -> str:
        """Why a command gave no result, refused a puzzle or crashed; empty if it did not."""
        results = self.results
        if not results and self.seconds is not None:
            return self.output.strip().rpartition("\n")[2][:100] or "no output"
        errors = [result["error"] for result in results if result.get("error")]
        engines = [engine for result in results for engine in result.get("engines", {}).values()]
        errors += [engine["stopped"] for engine in engines if "crashed" in engine["stopped"]]
        return errors[0][:100] if errors else ""

    @property
    def provers(self) -> str:
        """The engines that each proved the optimum."""
        engines = self.json.get("engines", {})
        return ", ".join(name for name in engines if engines[name]["status"] == "optimal")

    def number(self, pattern: str) -> int:
        found = re.search(pattern, self.output)
        if not found:
            raise SystemExit(f"no {pattern!r} in:\n{self.output[-2000:]}")
        return int(found[1])


def _family(pid: int) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    return []


def _megabytes(family: list[psutil.Process]) -> float:
    resident = 0
    for member in family:
        with contextlib.suppress(psutil.Error):
            resident += member.memory_info().rss
    return resident / 2**20


def _peak_memory(pid: int, ended: threading.Event, limit: float) -> float:
    """Watch a process and its descendants until it ends or passes a limit.

    Finding the descendants reads every process of the machine, which takes time from the one that
    is measured. So they are listed often at first, and then only once a second.
    """
    began = time.perf_counter()
    family: list[psutil.Process] = []
    peak = next_listing = 0.0
    while peak <= MEMORY_MB and not ended.wait(SAMPLING):
        elapsed = time.perf_counter() - began
        if elapsed > limit:
            break
        if elapsed >= next_listing:
            family = _family(pid)
            next_listing = elapsed + min(elapsed / 2, 1)
        peak = max(peak, _megabytes(family))
    return peak


def once(command: Sequence[object], limit: float, stdin: Path | None = None) -> Measured:
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+") as output,
        open(stdin or os.devnull) as source,
        ThreadPoolExecutor(1) as waiter,
    ):
        words = list(map(str, command))
        ended = threading.Event()
        began = time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=output, stderr=output, cwd=folder)

        def wait() -> float:
            """A wait with a time-out would poll, and see the exit up to 50 ms late."""
            process.wait()
            ended.set()
            return time.perf_counter() - began

        seconds = waiter.submit(wait)
        try:
            peak = _peak_memory(process.pid, ended, limit)
            if not ended.is_set():
                return Measured(None, peak, "")
        finally:
            if not ended.is_set():  # a worker that lived on would slow the next run
                for member in _family(process.pid):
                    with contextlib.suppress(psutil.Error):
                        member.kill()
        output.seek(0)
        return Measured(seconds.result(), peak, output.read())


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


def warm_up(saitan: Sequence[object]) -> None:
    """Whatever is compiled on first use is compiled here, and not in a run that is timed."""
    once([*saitan, "explore", "eight-puzzle"], 300)
    for engine in ("bfs", "astar"):
        once([*saitan, "prove", "eight-puzzle", "--engine", engine], 300)


def command_line(text: str) -> list[str]:
    """Another installation's command, as typed.

    Its path is made absolute, since runs start in another folder. It gets no PYTHONPATH, which
    could make it run this checkout's code.
    """
    program, *arguments = shlex.split(text) or [""]
    found = shutil.which(program)
    if found is None:
        raise argparse.ArgumentTypeError(f"{program!r} is not a program")
    return ["env", "-u", "PYTHONPATH", os.path.abspath(found), *arguments]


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
