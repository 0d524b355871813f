"""Whole jobs through executors of this machine, some of which misbehave."""

import importlib
import itertools
import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from operator import neg

import psutil
import pytest
from clusters import wait_until
from support import EXAMPLES

import saitan
from saitan.experiments.runs import measure
from saitan.jobs import mapping
from saitan.jobs.executors import workers_at
from saitan.jobs.worker import Call
from saitan.proving.arguments import checked_settings
from saitan.proving.proof_jobs import proof_call

MINE = f"{EXAMPLES / 'my_encoding.py'}:MyEncoding"


class Meddler(ThreadPoolExecutor):
    """Has `meddle(number, run)` stand in for the worker of each job that is sent."""

    def __init__(self, meddle):
        super().__init__(1)
        self.meddle = meddle
        self.numbers = itertools.count()

    def submit(self, run):
        return super().submit(self.meddle, next(self.numbers), run)


class Stalls(saitan.Basic):
    def prune(self):
        if self.horizon > 2:
            time.sleep(600)


@pytest.mark.parametrize("formulation", ["tuned", MINE])
def test_threads_serve_and_nothing_is_left_running(formulation):
    before = psutil.Process().children()
    with ThreadPoolExecutor(2) as executor:
        result = saitan.prove("hanoi:3", formulation=formulation, executor=executor)
    assert (result.length, result.cross_checked) == (7, True)
    assert all(tried.variables for tried in result.engines["cpsat"].horizons)
    wait_until(lambda: set(psutil.Process().children()) <= set(before))


def test_the_certificate_comes_back(tmp_path):
    with ThreadPoolExecutor(1) as executor:
        result = saitan.prove("guarini", certificate=tmp_path / "c.zip", executor=executor)
    assert saitan.check(result.certificate).length == result.length == 16
    result.save(tmp_path / "replay.html")


def test_the_time_limit_holds_though_no_worker_takes_the_job():
    class Busy:
        def submit(self, run):
            return Future()

    result = saitan.prove("hanoi:2", time_limit=0.1, executor=Busy())
    assert (result.status, result.engines["bfs"].stopped) == (
        "unknown",
        "it reached the time limit",
    )


@pytest.mark.slow
def test_an_answer_from_a_job_that_had_to_queue_arrives_within_the_limit():
    with ThreadPoolExecutor(1) as executor:
        executor.submit(time.sleep, 2)
        options = {"engines": ["bfs", "cpsat"], "formulation": Stalls, "time_limit": 7}
        assert saitan.prove("hanoi:3", executor=executor, **options).status == "optimal"


def test_a_users_functions_stay_in_this_process():
    count = saitan.from_rules("up", start=0, moves=lambda n: [("up", n + 1)], solved=bool)
    with Meddler(None) as executor:
        result = saitan.prove(count, executor=executor)
    assert result.length == 1 and "the executor is not used" in result.notes[-1]


def test_work_that_is_called_off_frees_its_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        options = {"engines": ["cpsat"], "executor": pool}

        def interrupt(who, text):
            if any(child.children() for child in psutil.Process().children()):
                raise KeyboardInterrupt

        with pytest.raises(saitan.Interrupted):
            saitan.prove("hanoi:3", formulation=Stalls, schedule=[7], progress=interrupt, **options)
        assert saitan.prove("hanoi:2", time_limit=100, **options).length == 3


def test_a_lost_job_is_sent_again():
    def lose_the_first(number, run):
        if number == 0:
            raise ConnectionError
        return run()

    with Meddler(lose_the_first) as executor:
        assert saitan.prove("hanoi:3", engines=["symbolic"], executor=executor).length == 7


def test_a_job_that_is_always_lost_proves_nothing():
    def lose(number, run):
        raise ConnectionError("the line is down")

    with Meddler(lose) as executor:
        result = saitan.prove("hanoi:3", engines=["cpsat"], executor=executor)
    assert (result.status, result.lower_bound) == ("unknown", 0)
    assert "lost 4 times: ConnectionError: the line is down" in result.engines["cpsat"].stopped


def test_a_solver_that_dies_on_a_worker_refutes_nothing():
    class Dies(saitan.Basic):
        def prune(self):
            os._exit(5)

    with ThreadPoolExecutor(1) as executor:
        result = saitan.prove("hanoi:2", engines=["cpsat"], formulation=Dies, executor=executor)
    assert (result.status, result.lower_bound) == ("unknown", 0)
    assert "crashed with exit code 5" in result.engines["cpsat"].stopped


def test_an_error_in_the_users_code_on_a_worker_is_named_as_it_is_here():
    class Faulty(saitan.Basic):
        def prune(self):
            raise KeyError("mine")

    options = {"engines": ["cpsat"], "formulation": Faulty}
    with ThreadPoolExecutor(1) as executor:
        there = saitan.prove("hanoi:2", executor=executor, **options)
    assert there.status == "unknown" and "in prune: KeyError" in there.engines["cpsat"].stopped
    assert (
        there.engines["cpsat"].stopped
        == saitan.prove("hanoi:2", **options).engines["cpsat"].stopped
    )


def test_a_job_that_is_cancelled_by_others_is_sent_again():
    class CancelsTheFirst(ThreadPoolExecutor):
        cancelled = None

        def submit(self, *call):
            if self.cancelled is None:
                self.cancelled = Future()
                self.cancelled.cancel()
                return self.cancelled
            return super().submit(*call)

    jobs = [(n, Call(pickle.dumps(partial(neg, n)))) for n in range(9)]
    with CancelsTheFirst(1) as executor, workers_at(None, executor, None) as workers:
        found = list(mapping.map_jobs(jobs, workers, lambda *pair: pair))
    assert found == [(n, -n) for n in range(9)]


def test_a_broken_pool_ends_compare_with_the_runs_in_hand(tmp_path):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:

        def kill_the_worker(who, text):
            if text.startswith("1 of"):
                (worker,) = pool._processes.values()
                worker.kill()

        puzzles = [f"hanoi:{discs}" for discs in range(1, 8)]
        output = tmp_path / "runs.csv"
        with pytest.raises(saitan.ClusterError, match="takes no more work") as raised:
            saitan.compare(
                puzzles,
                engines=["symbolic"],
                executor=pool,
                progress=kill_the_worker,
                output=output,
            )
    assert raised.value.result.runs[0].length == 1
    assert "hanoi:1" in output.read_text() and "hanoi:7" not in output.read_text()


def test_each_job_checks_the_release(monkeypatch):
    monkeypatch.setattr(mapping, "RELEASE", "0.1.0 (source 0)")
    with ThreadPoolExecutor(1) as executor:
        result = saitan.prove("hanoi:2", engines=["cpsat"], executor=executor)
    assert result.status == "unknown"
    assert f"(process {os.getpid()}) has another release" in result.engines["cpsat"].stopped


@pytest.mark.parametrize("is_imported", [False, True])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_users_files_travel(tmp_path, monkeypatch, is_imported, is_edited):
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "at_once.py").write_text("def one():\n    return 1\n")
    (folder / "later.py").write_text("TWO = 2\n")
    (folder / "travels.py").write_text(
        "import saitan, at_once\n"
        "class Mine(saitan.Rule):\n"
        "    def apply(self, formulation):\n"
        "        import later\n"
        "        assert later.TWO == 2 * at_once.one()\n"
    )
    rule = f"{folder / 'travels.py'}:Mine"
    if is_imported:
        monkeypatch.syspath_prepend(folder)
        rule = importlib.import_module("travels").Mine
    try:
        settings = checked_settings(engines=["cpsat"], formulation="basic", rules=[rule])
        call = proof_call(measure, saitan.load("hanoi:2"), settings)
    finally:
        for name in ("travels", "at_once"):
            sys.modules.pop(name, None)
    if is_edited:
        (folder / "later.py").write_text("TWO = 3\n")
    else:
        shutil.rmtree(folder)
    worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer)().status)"
    done = subprocess.run([sys.executable, "-c", worker], input=call.pickled, capture_output=True)
    assert done.stdout.strip() == b"optimal"
