"""Real Dask clusters on loopback, whose scheduler and workers are processes that can be killed."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
from distributed import Client
from support import ROOT

WITHOUT_SAITAN = "sys.modules['saitan'] = None"  # importing it then fails as if it were not there


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Cluster:
    """Its workers start in an empty folder, and no nanny restarts them."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        file = folder / "scheduler.json"
        flags = "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
        self.scheduler = self._start("scheduler", *flags)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False, timeout=2)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, command, *words, source=ROOT, setup="pass"):
        code = f"import sys; {setup}; from distributed.cli.dask_{command} import main; main()"
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", code, "--host", "127.0.0.1", "--no-dashboard", *words],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(source), "TMPDIR": str(self.folder)},
            stderr=subprocess.DEVNULL,
        )
        self.processes.append(process)
        return process

    def add_workers(self, *names, threads=1, **how):
        flags = "--nthreads", str(threads), "--no-nanny", "--dashboard-address", "127.0.0.1:0"
        added = [self._start("worker", self.address, "--name", n, *flags, **how) for n in names]
        wait_until(lambda: self.names().issuperset(names))
        return added

    def run_saitan(self, *words):
        """Start the command on this cluster, in a process of its own."""
        process = subprocess.Popen(
            [sys.executable, "-m", "saitan", *words, "--scheduler", self.address],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.processes.append(process)
        return process

    def names(self):
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        return {worker["name"] for worker in workers.values()}

    def remove(self, worker):
        count = len(self.names())
        worker.kill()
        wait_until(lambda: len(self.names()) < count)


def children_of(worker):
    """The processes in which a worker runs its jobs."""
    found = []
    for child in psutil.Process(worker.pid).children():
        with suppress(psutil.Error):
            if "saitan.processes" in " ".join(child.cmdline()):
                found.append(child)
    return found
