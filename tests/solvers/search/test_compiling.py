"""Compiling the kernels, running without the compiler, and stopping a process that is in either.

A whole compilation is too slow for a test. So these compile one small module, or switch the
compiler off, or end the process long before it has finished.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from copying import exactly, variables
from support import DATA, ROOT, SAITAN

from saitan.models.task import Action, Task
from saitan.processes.limits import Limits
from saitan.processes.stops import Cause
from saitan.processes.supervisor import Supervisor
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packing import Packing

ONE_SMALL_MODULE = """
from numba.extending import is_jitted
from saitan.solvers.search.kernels import lookups
kernels = [each for each in vars(lookups).values() if is_jitted(each) and each.signatures]
assert kernels
print("loaded" if all(each.stats.cache_hits for each in kernels) else "compiled", lookups.__file__)
"""

COUNTING_THE_NOTICES = """
import saitan
from saitan.processes.supervisor import COMPILING
for options in {}:
    lines = []
    result = saitan.prove("hanoi:2", engines=["bfs"], progress=lambda _, line: lines.append(line),
                          **options)
    print(result.length, lines.count(COMPILING))
"""

EVERY_SEARCH = """
import numba, random
from copying import pancakes
from searching import EVERY_LEVEL, astar, check_census, check_engine, counts_moves
from searching import small_sizes, with_levels
from symmetric import planted, two_teams
from saitan.solvers.search import bfs

assert numba.config.DISABLE_JIT
rng = random.Random(5)
features = [["steps"], ["costs", "forbidden"], ["conditional", "alternatives"]]
tasks = [planted(rng, two_teams, each).task for each in features]
for task in [pancakes([2, 0, 3, 1]), *tasks]:
    with small_sizes():
        check_census(task, cores=2)
        if counts_moves(task):
            check_engine(bfs, task)
    with with_levels(*EVERY_LEVEL):
        check_engine(astar, task)
        assert "IDA*" in check_engine(astar, task, memory_mb=0.001)[-1].note
"""

PROVING_WITH_THE_ENDLESS_KERNEL = """
import saitan
from saitan.solvers.engine import ENGINES
ENGINES["bfs"] = ENGINES["bfs"]._replace(run="endless_kernel:run")
try:
    saitan.prove("hanoi:3", engines=["bfs"], progress=lambda _, line: print(line, flush=True))
except saitan.Interrupted as interrupted:
    print("interrupted at", interrupted.result.lower_bound)
"""


def python(script, cwd=ROOT / "tests", **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    command = [sys.executable, "-c", script]
    return subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True)


def words_of(process):
    out, _ = process.communicate()
    assert process.returncode == 0
    return out.split()


def busy_child(parent, seconds):
    """The one child of a process, once it has worked for so much longer."""
    while not (children := psutil.Process(parent.pid).children()):
        time.sleep(0.02)
    (child,) = children
    until = child.cpu_times().user + seconds
    while child.cpu_times().user < until:
        time.sleep(0.02)
    return child


def ends_soon(process):
    """An orphan may stay a zombie where nothing reaps it. One that lives on is killed."""
    for _ in range(250):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    process.kill()
    return False


def test_an_index_past_its_array_raises():
    task = Task(variables([2] * 65), (Action("a", exactly([0] * 65), {64: 1}),), (0,) * 65, {})
    expander = Expander(task, Packing(task), task.actions)
    with pytest.raises(IndexError):
        list(expander.expand(np.zeros((4, 1), np.int64)))  # a state has two words


@pytest.mark.slow
def test_every_search_works_with_the_compiler_off(tmp_path):
    assert words_of(python(EVERY_SEARCH, NUMBA_DISABLE_JIT=1, NUMBA_CACHE_DIR=tmp_path)) == []


def test_compiling_is_shown_until_it_has_once_been_finished(tmp_path):
    script = COUNTING_THE_NOTICES.format([{"time_limit": 0.05}, {}, {}])
    words = words_of(python(script, NUMBA_DISABLE_JIT=1, NUMBA_CACHE_DIR=tmp_path))
    assert words[0] == "None" and words[2:] == ["3", "1", "3", "0"]


def test_two_processes_compile_at_once_and_a_third_loads_their_work(tmp_path):
    both = [python(ONE_SMALL_MODULE, NUMBA_CACHE_DIR=tmp_path) for _ in range(2)]
    assert "compiled" in [words_of(process)[0] for process in both]
    assert words_of(python(ONE_SMALL_MODULE, NUMBA_CACHE_DIR=tmp_path))[0] == "loaded"


def test_with_no_writable_cache_the_kernels_are_compiled_each_time(tmp_path):
    (tmp_path / "file").touch()  # not even root can make a folder under it
    nowhere = tmp_path / "file" / "cache"
    compiling = python(ONE_SMALL_MODULE, NUMBA_CACHE_DIR=nowhere)
    script = COUNTING_THE_NOTICES.format([{}, {}])
    proving = python(script, NUMBA_DISABLE_JIT=1, NUMBA_CACHE_DIR=nowhere)
    assert words_of(compiling)[0] == "compiled"
    assert words_of(proving) == ["3", "1", "3", "1"]


def test_an_install_is_only_read_and_an_edit_to_any_kernel_is_noticed(tmp_path):
    site = tmp_path / "site"
    shutil.copytree(ROOT / "saitan", site / "saitan", ignore=shutil.ignore_patterns("__pycache__"))
    kernels = site / "saitan" / "solvers" / "search" / "kernels"
    (kernels / "__pycache__").touch()  # where Numba would write; permissions do not bind root
    files = set(site.rglob("*"))

    def run():
        environment = {"NUMBA_CACHE_DIR": tmp_path / "cache", "PYTHONDONTWRITEBYTECODE": 1}
        return words_of(python(ONE_SMALL_MODULE, cwd=site, **environment))

    assert run() == ["compiled", str(kernels / "lookups.py")]
    assert list((tmp_path / "cache").rglob("*.nbi")) and set(site.rglob("*")) == files
    with (kernels / "states.py").open("a") as file:
        file.write("# edited\n")
    assert run()[0] == "compiled"


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_signal_while_compiling_leaves_no_process(tmp_path, sent):
    command = [*SAITAN, "prove", "hanoi:3", "--engine", "astar", "--json"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as parent:
        child = busy_child(parent, seconds=0.8)
        parent.send_signal(sent)
        out, _ = parent.communicate(timeout=30)
    assert ends_soon(child)
    assert sent == signal.SIGKILL or json.loads(out)["status"] == "unknown"


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_signal_inside_a_kernel_leaves_no_process(sent):
    with python(PROVING_WITH_THE_ENDLESS_KERNEL) as parent:
        assert any("entering the kernel" in line for line in parent.stdout)
        child = busy_child(parent, seconds=0.1)
        parent.send_signal(sent)
        out, _ = parent.communicate(timeout=30)
    assert ends_soon(child)
    assert sent == signal.SIGKILL or "interrupted at 2" in out


def test_the_time_limit_holds_inside_a_kernel():
    with Supervisor(Limits(None, None)) as supervisor:
        messages = supervisor.stream("endless", "endless_kernel:run", "any job")
        assert next(messages).lower_bound == 2
        supervisor.limits.deadline = time.monotonic() + 0.2
        assert next(messages).stop.cause is Cause.TIME_LIMIT


def test_the_callers_process_never_loads_numba():
    script = f"""
import sys, saitan
assert saitan.check({str(DATA / "format-2" / "tiles-estimates.zip")!r}).accepted
assert saitan.prove("hanoi:2", engines=["bfs", "reference"]).length == 3
line = saitan.from_rules("line", start=0, moves=lambda n: {{"up": min(n + 1, 3)}}, solved=bool)
assert saitan.explore(line).states == 4
print("numba" in sys.modules)
"""
    assert words_of(python(script)) == ["False"]
