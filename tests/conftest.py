import gc
import json
import os
import signal
from collections import namedtuple
from pkgutil import resolve_name

import pytest
from hypothesis import HealthCheck, settings

from saitan.cli import main
from saitan.processes import process_pool
from saitan.processes.process_pool import POOL
from saitan.processes.supervisor import Supervisor
from saitan.solvers.engine import ENGINES, Engine
from saitan.solvers.search import kernel_cache

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba is not imported yet, and child processes inherit it
# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

ABOUT_PROCESSES = ("experiments", "jobs", "processes", "proving")  # folders of tests

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SAITAN_EXAMPLES", 36)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Compile the kernels before any time limit runs, and before xdist starts its workers."""
    for name in kernel_cache.COMPILED:
        target = f"saitan.solvers.search.{name}"
        if kernel_cache.must_compile(target):
            resolve_name(target)
            kernel_cache.note_compiled(target)


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every imported module and every test


@pytest.fixture(autouse=True)
def warm_engines(request, monkeypatch):
    """Where only answers are tested, reuse an engine's process, since its imports are slow."""
    if request.path.parent.name in ABOUT_PROCESSES:
        POOL.clear()
        return
    monkeypatch.setattr(process_pool, "IDLE_SECONDS", 60)
    start_order = Supervisor.start_order

    def in_a_warm_process(self, name, order):
        with monkeypatch.context() as patched:
            is_engine = order.target.startswith(("saitan.solvers.", "saitan.lean."))
            if is_engine and not order.runs_programs:
                patched.setattr(self, "reuses_processes", True)
            start_order(self, name, order)

    monkeypatch.setattr(Supervisor, "start_order", in_a_warm_process)


class Outcome(namedtuple("Outcome", "code out err")):
    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main([str(word) for word in words])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def stand_in(monkeypatch):
    """Enter a function of stand_ins.py as an engine: a new one, or under a real one's row."""

    def install(name, under=None):
        row = ENGINES[under] if under else Engine("", "", method=name)
        monkeypatch.setitem(ENGINES, under or name, row._replace(run=f"stand_ins:{name}"))
        return under or name

    return install
