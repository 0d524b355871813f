"""`prove`, `compare` and `batch` on real Dask clusters on loopback, which fail in each way."""

import asyncio
import json
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import distributed
import psutil
import pytest
from clusters import WITHOUT_SAITAN, Cluster, children_of, wait_until
from support import EXAMPLES, ROOT

import saitan
from saitan.jobs import dask_watch

MINE = f"{EXAMPLES / 'my_encoding.py'}:MyEncoding"

# It is quick up to horizon 3. Beyond that it leaves a mark, and never ends.
STALLS = """
import os, time, saitan

class Stalls(saitan.Basic):
    def prune(self):
        if self.horizon > 3:
            os.mkdir(os.path.join({marks!r}, str(os.getpid())))
            time.sleep(600)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.workers = cluster.add_workers("first", "second")
        yield cluster


@pytest.fixture
def stalls(tmp_path):
    """The formulation, and a function that counts the horizons on which it has stalled."""
    marks = tmp_path / "marks"
    marks.mkdir()
    (tmp_path / "stalls.py").write_text(STALLS.format(marks=str(marks)))
    return f"{tmp_path / 'stalls.py'}:Stalls", lambda: len(list(marks.iterdir()))


def test_each_command_runs_on_a_cluster(cli, cluster):
    there = "--scheduler", cluster.address, "--json"
    proof = cli("prove", "hanoi:3", "--formulation", MINE, *there)
    assert (proof.code, proof.json["length"], proof.json["cross_checked"]) == (0, 7, True)
    runs = cli("compare", "hanoi:2", "hanoi:3", "--engine", "symbolic", *there).json["runs"]
    assert [run["length"] for run in runs] == [3, 7]
    rows = cli("batch", "hanoi:2", "hanoi:3", "--engine", "symbolic", *there).out.splitlines()
    assert [json.loads(row)["length"] for row in rows] == [3, 7]


@pytest.mark.parametrize("is_the_current_client", [False, True])
def test_work_that_is_called_off_stops_on_the_workers(cluster, stalls, is_the_current_client):
    formulation, stalled = stalls

    def interrupt(who, text):
        if stalled():
            assert any(map(children_of, cluster.workers))
            raise KeyboardInterrupt

    options = {"engines": ["cpsat"], "executor": cluster.client.get_executor()}
    with cluster.client.as_current() if is_the_current_client else nullcontext():
        with pytest.raises(saitan.Interrupted):
            saitan.prove(
                "hanoi:3", formulation=formulation, schedule=[7], progress=interrupt, **options
            )
        wait_until(lambda: not any(map(children_of, cluster.workers)))
        assert saitan.prove("hanoi:2", time_limit=100, **options).length == 3


def test_the_callers_own_executor_is_watched_too(tmp_path, stalls, monkeypatch):
    formulation, stalled = stalls
    monkeypatch.setattr(dask_watch, "RESTART_SECONDS", 1)
    with Cluster(tmp_path) as cluster:
        (worker,) = cluster.add_workers("only")
        options = {"formulation": formulation, "executor": cluster.client.get_executor()}
        with (
            meanwhile(stalled, worker.kill),
            pytest.raises(saitan.ClusterError, match="last worker"),
        ):
            list(saitan.batch("hanoi:3", engines=["cpsat"], schedule=[7], **options))


def test_a_worker_killed_in_mid_run_changes_nothing(cluster):
    def busy():
        return list(filter(children_of, cluster.workers))

    def kill_one():
        victim = busy()[0]
        victim.kill()
        cluster.workers.remove(victim)

    wait_until(lambda: not busy())
    with meanwhile(busy, kill_one):
        result = saitan.prove("hanoi:4", engines=["cpsat"], scheduler=cluster.address)
    assert (result.status, result.length, len(cluster.names())) == ("optimal", 15, 1)
    cluster.workers += cluster.add_workers("third")


@contextmanager
def meanwhile(condition, act):
    def wait_and_act():
        try:
            wait_until(condition)
        finally:
            act()

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(wait_and_act)
        yield
        done.result()


def commands(formulation):
    """`compare` and `batch` have something in hand before they stall."""
    method = "--engine", "cpsat", "--formulation", formulation, "--schedule", "linear"
    return {
        "prove": ("prove", "hanoi:3", *method, "-o", "prove.json"),
        "compare": ("compare", "hanoi:1", "hanoi:3", *method, "-o", "compare.json"),
        "batch": ("batch", "hanoi:1", "hanoi:3", *method, "-o", "batch.jsonl"),
    }


def in_hand(command, text):
    if command == "prove":
        return json.loads(text)["lower_bound"]
    rows = json.loads(text)["runs"] if command == "compare" else map(json.loads, text.splitlines())
    return [row["length"] for row in rows]


@pytest.mark.parametrize(
    ("victim", "cause"), [("scheduler", "was lost"), ("worker", "has lost its last worker")]
)
@pytest.mark.slow
def test_a_death_ends_each_command_with_what_is_in_hand(tmp_path, stalls, victim, cause):
    formulation, stalled = stalls
    words = commands(formulation)
    running = {}
    with Cluster(tmp_path) as cluster:
        (worker,) = cluster.add_workers("only", threads=3)
        for command in ("compare", "batch"):
            running[command] = cluster.run_saitan(*words[command], "--json")
        journals = [tmp_path / f"{command}.runs.jsonl" for command in running]
        wait_until(lambda: stalled() == 2 and all(map(Path.exists, journals)))
        running["prove"] = cluster.run_saitan(*words["prove"], "--json")
        wait_until(lambda: stalled() == 3)
        solvers = psutil.Process(worker.pid).children(recursive=True)
        (worker if victim == "worker" else cluster.scheduler).kill()
        for command, process in running.items():
            out, err = process.communicate(timeout=60)
            assert process.returncode == 3 and "Traceback" not in err
            assert f"{cluster.address} {cause}" in err
            written = (tmp_path / words[command][-1]).read_text()
            expected = 0 if command == "prove" else [1]
            assert in_hand(command, out) == in_hand(command, written) == expected
        wait_until(lambda: not any(map(is_at_work, solvers)))


def is_at_work(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_scheduler_that_falls_silent_is_given_up(tmp_path, monkeypatch, stalls):
    formulation, stalled = stalls
    frozen_at = []

    def freeze():
        cluster.scheduler.send_signal(signal.SIGSTOP)
        frozen_at.append(time.monotonic())
        monkeypatch.setattr(dask_watch, "SILENCE_SECONDS", 1)

    with Cluster(tmp_path) as cluster:
        cluster.add_workers("only")
        options = {"formulation": formulation, "schedule": [7], "scheduler": cluster.address}
        with meanwhile(stalled, freeze):
            result = saitan.prove("hanoi:3", engines=["cpsat"], **options)
        waited = time.monotonic() - frozen_at[0]
        cluster.scheduler.send_signal(signal.SIGCONT)
    # Now and then Dask reports the connection lost first. Its own time-outs are 30 s and more.
    stopped = result.engines["cpsat"].stopped
    assert "no worker has been heard from" in stopped or "was lost" in stopped
    assert result.status == "unknown" and waited < 20


@pytest.mark.parametrize("ask", ["adapt", "scale"])
@pytest.mark.slow
def test_workers_that_the_callers_cluster_has_yet_to_start_are_waited_for(ask, monkeypatch):
    class Queued(distributed.Nanny):
        async def start_unsafe(self):
            await asyncio.sleep(4)
            return await super().start_unsafe()

    monkeypatch.setattr(dask_watch, "SILENCE_SECONDS", 3)
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(
            n_workers=0, worker_class=Queued, dashboard_address=None, **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        if ask == "adapt":
            cluster.adapt(minimum=0, maximum=1)
        else:
            cluster.scale(1)
        (result,) = saitan.batch(["hanoi:2"], engines=["symbolic"], executor=client.get_executor())
    assert result.length == 3


def test_a_cluster_may_have_no_worker_while_no_job_is_under_way(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_watch, "RESTART_SECONDS", 1)

    def puzzles():
        time.sleep(2)
        cluster.add_workers("late")
        yield "hanoi:2"

    with Cluster(tmp_path) as cluster, cluster.client.as_current():
        (row,) = saitan.batch(
            puzzles(), engines=["symbolic"], executor=cluster.client.get_executor()
        )
    assert row.length == 3


def another_source(folder):
    shutil.copytree(ROOT / "saitan", folder / "saitan", ignore=shutil.ignore_patterns("*.pyc"))
    with (folder / "saitan" / "solvers" / "bounded" / "loop.py").open("a") as file:
        file.write("MAX_HORIZON = 9\n")
    return {"source": folder}


def an_earlier_release(folder):
    (folder / "saitan").mkdir()
    (folder / "saitan" / "__init__.py").write_text(f"__version__ = {saitan.__version__!r}\n")
    return {"source": folder}


@pytest.mark.parametrize(
    ("install", "cause"),
    [
        (lambda _: {"setup": WITHOUT_SAITAN}, "has no Saitan"),
        (another_source, "has another release of Saitan"),
        (an_earlier_release, "has another release of Saitan"),
    ],
)
def test_an_unfit_worker_is_refused_by_name(cli, cluster, tmp_path, install, cause):
    (odd,) = cluster.add_workers("odd", **install(tmp_path))
    try:
        for command, words in commands("basic").items():
            done = cli(*words, "--scheduler", cluster.address, "--json")
            assert done.code == 3 and "the worker odd at tcp://" in done.err and cause in done.err
            assert not in_hand(command, done.out)
            assert not in_hand(command, Path(words[-1]).read_text())
    finally:
        cluster.remove(odd)


def test_rows_behind_a_lost_one_keep_their_places(tmp_path, stalls):
    formulation, stalled = stalls
    output = tmp_path / "rows.jsonl"
    options = {"engines": ["cpsat"], "formulation": formulation, "schedule": "linear"}
    lengths = []
    with Cluster(tmp_path) as cluster:
        cluster.add_workers("only", threads=2)
        puzzles = ["hanoi:3", "hanoi:1", "hanoi:4"]
        rows = saitan.batch(puzzles, output=output, scheduler=cluster.address, **options)
        journal = output.with_suffix(".runs.jsonl")
        with (
            meanwhile(lambda: stalled() and journal.exists(), cluster.scheduler.terminate),
            pytest.raises(saitan.ClusterError, match="was lost"),
        ):
            lengths.extend(row.length for row in rows)
    assert lengths == in_hand("batch", output.read_text()) == [None, 1]


@pytest.mark.parametrize("command", ["prove", "compare", "batch"])
def test_an_unreachable_scheduler_is_bad_input_within_the_time_limit(cli, monkeypatch, command):
    monkeypatch.setattr("saitan.jobs.dask_cluster.CONNECT_SECONDS", 600)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if command == "prove":
            ours.listen()  # it takes the connection, and never answers
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        done = cli(command, "hanoi:2", "--scheduler", address, "--time-limit", 1)
    assert done.code == 2 and "cannot reach a Dask scheduler" in done.err
