"""Whole pieces of work through executors of this machine, some of which misbehave."""

import importlib
import os
import pickle
import shutil
import subprocess
import sys
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest
from clusters import wait_until
from support import EXAMPLES

import saitan
from saitan.jobs.pickling import shipped
from saitan.models.reduction import reduce
from saitan.running import horizons, pieces
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.engine import Job, Options

MINE = f"{EXAMPLES / 'my_encoding.py'}:MyEncoding"


class Meddler(ThreadPoolExecutor):
    """Has `meddle(piece, do)` stand in for each worker."""

    def __init__(self, meddle, threads=2):
        super().__init__(threads)
        self.meddle = meddle

    def submit(self, call, is_wanted):
        _, piece = pickle.loads(call.args[-1])
        return super().submit(self.meddle, piece, lambda: call(is_wanted))


class Stalls(saitan.Basic):
    def prune(self):
        if self.horizon > 2:
            time.sleep(600)


@pytest.mark.parametrize("formulation", ["tuned", "integer", MINE])
def test_threads_serve_and_nothing_is_left_running(formulation):
    before = psutil.Process().children()
    with ThreadPoolExecutor(2) as executor:
        result = saitan.prove("hanoi:3", formulation=formulation, executor=executor)
    assert (result.length, result.cross_checked) == (7, True)
    assert all(tried.variables for tried in result.engines["cpsat"].horizons)
    wait_until(lambda: set(psutil.Process().children()) <= set(before))


def test_work_that_is_called_off_frees_its_process():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        options = {"engines": ["cpsat"], "executor": pool}

        def interrupt(who, text):
            if text.startswith("trying horizon 7"):
                wait_until(lambda: any(c.children() for c in psutil.Process().children()))
                raise KeyboardInterrupt

        with pytest.raises(saitan.Interrupted):
            saitan.prove("hanoi:3", formulation=Stalls, schedule=[7], progress=interrupt, **options)
        assert saitan.prove("hanoi:2", time_limit=100, **options).length == 3


def test_a_worker_trims_the_task_and_justifies_that():
    def refuse(task, horizon, trim):
        raise saitan.InternalError(f"{len(trim.smaller.actions)} actions are left")

    puzzle = saitan.load("shogi-swap")
    task = reduce(puzzle.task).task
    trial = horizons.Trial("trim", shipped(Job(task, justify=refuse)), 5, None, 0, 100)
    with pytest.raises(saitan.InternalError, match="actions are left") as raised:
        horizons.try_on_a_worker(trial, pieces.silent)
    assert int(str(raised.value).split()[0]) < len(task.actions)


def test_spare_workers_try_other_seeds_and_the_first_answer_stands(monkeypatch):
    monkeypatch.setattr(horizons, "HARD", 0.0)
    seeds = set()

    class OnlyTheThirdSeedAnswers(ThreadPoolExecutor):
        def submit(self, call, is_wanted):
            _, trial = pickle.loads(call.args[-1])
            seed = horizons._job_of(trial).options.seed
            seeds.add(seed)
            if seed == 7:
                return super().submit(call, is_wanted)
            return super().submit(wait_until, lambda: not is_wanted())

    with OnlyTheThirdSeedAnswers(3) as executor:
        options = {"seed": 5, "schedule": [3, 2], "time_limit": 100}
        result = saitan.prove("hanoi:2", engines=["cpsat"], executor=executor, **options)
    assert (result.status, result.length, seeds) == ("optimal", 3, {5, 6, 7})


def test_a_lost_horizon_is_sent_again():
    seen = set()

    def lose_once(trial, do):
        if trial.horizon not in seen:
            seen.add(trial.horizon)
            raise ConnectionError
        return do()

    with Meddler(lose_once) as executor:
        result = saitan.prove("hanoi:3", engines=["cpsat"], executor=executor)
    assert (result.status, result.length) == ("optimal", 7) and 6 in seen


def test_a_horizon_that_is_always_lost_is_never_refuted():
    lost = []

    def lose_every_plan(trial, do):
        if trial.horizon >= 7:
            lost.append(trial.horizon)
            raise ConnectionError("the line is down")
        return do()

    with Meddler(lose_every_plan, threads=1) as executor:
        result = saitan.prove("hanoi:3", engines=["cpsat"], schedule=[5, 9], executor=executor)
    assert (result.status, result.lower_bound, lost) == ("unknown", 6, [9] * 4)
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


def test_a_limit_of_the_solvers_is_no_refutation():
    params = {"max_number_of_conflicts": 0}
    with ThreadPoolExecutor(2) as executor:
        result = saitan.prove(
            "hanoi:5", engines=["cpsat"], schedule=[30], params=params, executor=executor
        )
    assert (result.status, result.lower_bound) == ("unknown", 0)


def test_a_piece_that_is_cancelled_by_others_is_sent_again():
    class CancelsTheFirst(ThreadPoolExecutor):
        cancelled = None

        def submit(self, *call):
            if self.cancelled is None:
                self.cancelled = Future()
                self.cancelled.cancel()
                return self.cancelled
            return super().submit(*call)

    with CancelsTheFirst(1) as executor:
        found = pieces.finished(lambda n, _: -n, range(9), executor, pieces.silent)
        assert dict(found) == {n: -n for n in range(9)}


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
                puzzles, engines=["bfs"], executor=pool, progress=kill_the_worker, output=output
            )
    assert raised.value.result.runs[0].length == 1
    assert "hanoi:1" in output.read_text() and "hanoi:7" not in output.read_text()


def test_each_piece_checks_the_release():
    class Older(ThreadPoolExecutor):
        def submit(self, call, is_wanted):
            return super().submit(call.func, "0.1.0 (source 0)", call.args[1], is_wanted)

    with Older(1) as executor:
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
        job = Job(saitan.load("hanoi:2").task, Options(resolve("basic", [rule])))
        trial = horizons.Trial("files", shipped(job), 2, None, 0, 100)
    finally:
        for name in ("travels", "at_once"):
            sys.modules.pop(name, None)
    if is_edited:
        (folder / "later.py").write_text("TWO = 3\n")
    else:
        shutil.rmtree(folder)
    worker = (
        "import pickle, sys; from saitan.running import horizons;"
        "print(horizons.try_on_a_worker(pickle.load(sys.stdin.buffer), print))"
    )
    done = subprocess.run(
        [sys.executable, "-c", worker], input=pickle.dumps(trial), capture_output=True, check=True
    )
    assert b"status='infeasible'" in done.stdout
