"""Cubes, on a real local Dask cluster and on executors that misbehave."""

import itertools
import os
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from support import EXAMPLES

import saitan
from saitan.solvers.bounded.cpsat import cubes, solving
from saitan.solvers.bounded.formulations import resolve

MINE = f"{EXAMPLES / 'my_encoding.py'}:MyEncoding"


@pytest.fixture(autouse=True)
def every_horizon_is_hard(monkeypatch):
    monkeypatch.setattr(cubes, "WHOLE_SECONDS", 0.0)


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


class Meddler(ThreadPoolExecutor):
    """Passes each piece of work and its answer through `meddle`."""

    def __init__(self, meddle):
        super().__init__(2)
        self.meddle = meddle

    def submit(self, function, work):
        return super().submit(lambda: self.meddle(work, function(work)))


def solve(executor, horizon):
    formulation = solving.Encoder(saitan.load("hanoi:4").task, resolve("basic")).encode(horizon)
    return cubes.solve(executor, formulation, {}, 0, threading.Event()).status


def test_cubes_cover_every_assignment_exactly_once():
    parts = list(cubes.divide((), [(0, 1), (2,), ()], 3))
    for values in itertools.product([False, True], repeat=3):
        assert (
            sum(all(any(values[i] for i in s) == some for s, some in cube) for cube in parts) == 1
        )


@pytest.mark.parametrize("formulation", ["tuned", "split", "integer", MINE])
def test_any_executor_serves(formulation):
    with ThreadPoolExecutor(2) as executor:
        result = saitan.prove("hanoi:4", formulation=formulation, executor=executor)
    assert (result.length, result.cross_checked) == (15, True)


def test_a_lost_cube_is_solved_again_and_never_counted_as_refuted():
    seen = set()

    def lose_once(work, answer):
        if work.cube not in seen:
            seen.add(work.cube)
            raise ConnectionError
        return answer

    def lose_every_plan(work, answer):
        if answer[2].status == "feasible":
            raise ConnectionError
        return answer

    with Meddler(lose_once) as executor:
        assert (solve(executor, 14), solve(executor, 15)) == ("infeasible", "feasible")
    assert len(seen) > 8
    with Meddler(lose_every_plan) as executor:
        result = saitan.prove("hanoi:3", engines=["cpsat"], executor=executor)
    assert result.status == "unknown" and result.lower_bound <= 7
    assert "lost" in result.engines["cpsat"].stopped


def test_an_answer_for_another_model_is_refused():
    with (
        Meddler(lambda _, answer: ("0" * 64, *answer[1:])) as executor,
        pytest.raises(saitan.InternalError),
    ):
        solve(executor, 14)


def test_a_worker_killed_in_mid_run_changes_nothing(client):
    pids, killed, done = client.run(os.getpid), [], threading.Event()

    def kill_a_busy_worker():
        while not (killed or done.is_set()):
            for address in (a for a, tasks in client.processing().items() if len(tasks) > 1):
                os.kill(pids[address], signal.SIGKILL)
                killed.append(address)
                break
            time.sleep(0.01)

    (killer := threading.Thread(target=kill_a_busy_worker)).start()
    try:
        result = saitan.prove("hanoi:6", engines=["cpsat"], scheduler=client.scheduler.address)
    finally:
        done.set()
        killer.join()
    assert killed and (result.status, result.length) == ("optimal", 63)


def test_compare_spreads_its_grid(cli, client):
    words = "--engine", "bfs", "--formulation", "basic", "--scheduler", client.scheduler.address
    runs = cli("compare", "hanoi:2", "hanoi:3", *words, "--json").json["runs"]
    assert [run["length"] for run in runs] == [3, 3, 7, 7]


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr("saitan.running.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound and not listening, so nobody else is there
        done = cli("prove", "hanoi:2", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert done.code == 2 and "cannot reach a Dask scheduler" in done.err
