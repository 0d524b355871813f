"""The engine `sat`, with real solvers and with ones that misbehave."""

import math
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from oracles import costs_to_the_goal
from support import EXAMPLES, SAITAN

import saitan
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.sat import ALL_CLAUSES, engine, external_solver
from saitan.solvers.bounded.sat.command import checked_command
from saitan.solvers.engine import Job
from saitan.solvers.settings import Settings
from saitan.testing.random_tasks import random_task, random_task_with_conditional_effects

pytestmark = pytest.mark.skipif(not shutil.which("cadical"), reason="needs cadical")

PRETEND = Path(__file__).with_name("pretend_solver.py")
UNSAT = "s UNSATISFIABLE\n"


def pretend(*words):
    return (sys.executable, "-S", str(PRETEND), *map(str, words))


def sat(command):
    return "--engine", "sat", "--sat-solver", shlex.join(command)


def reports(command, task=None, formulation=ALL_CLAUSES):
    """Of the engine, in this process."""
    options = Settings(model_spec=resolve(formulation), sat_solver=command)
    return list(engine.run(Job(task or saitan.load("hanoi:2").task, options)))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files, in this process and in its children."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def survivors(record):
    """Those of the recorded processes that still run."""
    pids = record.read_text().split()
    assert pids
    alive = []
    for process in psutil.process_iter(["status"]):
        if str(process.pid) in pids and process.info["status"] != psutil.STATUS_ZOMBIE:
            alive.append(process.pid)
    return alive


# Honest solvers.


@pytest.mark.parametrize("formulation", ["basic", "split", ALL_CLAUSES])
@pytest.mark.parametrize("draw", [random_task, random_task_with_conditional_effects])
def test_it_agrees_with_search(formulation, draw):
    rng = random.Random(formulation)
    for _ in range(15):
        task = draw(rng)
        optimum = costs_to_the_goal(task)[task.start]
        said = reports(("cadical",), task, formulation)
        if optimum == math.inf:
            assert said[-1].unsolvable
        else:
            lengths = [len(report.plan) for report in said if report.plan is not None]
            assert min(lengths) == max(report.lower_bound for report in said) == optimum


@pytest.mark.parametrize("solver", ["cadical", "minisat", "picosat", "cryptominisat5"])
def test_the_usual_solvers_need_no_flags(solver):
    if not shutil.which(solver):
        pytest.skip(f"needs {solver}")
    said = reports((solver,))
    assert max(report.lower_bound for report in said) == 3
    assert any(len(report.plan or ()) == 3 for report in said)


@pytest.mark.parametrize("how", ["reads-stdin", "exits-with-0"])
def test_other_conventions(how):
    assert any(len(report.plan or ()) == 3 for report in reports(pretend(how)))


def test_the_verdict_says_when_it_rests_on_the_solver_alone(cli, scratch):
    alone = cli("prove", "hanoi:3", *sat(["cadical", "-q"]))
    (verdict,) = [line for line in alone.out.splitlines() if "takes 7 moves" in line]
    assert alone.code == 0 and "cadical" in verdict
    checked = cli("prove", "hanoi:3", *sat(["cadical"]), "--engine", "bfs")
    assert "Proved: the shortest solution takes 7 moves.\nCross-checked" in checked.out
    assert not list(scratch.iterdir())


def test_it_and_cpsat_do_not_cross_check_each_other():
    result = saitan.prove(saitan.load("hanoi:3"), engines=["sat", "cpsat"], sat_solver="cadical")
    assert [each.status for each in result.engines.values()] == ["optimal", "optimal"]
    assert not result.cross_checked


def test_it_takes_a_formulation_and_a_schedule():
    options = {"engines": ["sat"], "sat_solver": ["cadical"], "schedule": [6, 7]}
    sizes = []
    for formulation in ("basic", None):
        result = saitan.prove(saitan.load("hanoi:3"), formulation=formulation, **options)
        refuted, solved = result.engines["sat"].horizons
        assert (refuted.horizon, solved.horizon, result.status) == (6, 7, "optimal")
        sizes.append(refuted.constraints)
    assert sizes[0] < sizes[1]


def test_no_shell_reads_the_command(cli, tmp_path):
    done = cli(
        "prove", "hanoi:2", "--engine", "sat", "--sat-solver", "cadical ; touch x $(touch y)"
    )
    assert done.code == 3
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["hanoi:3"], "--sat-solver"),
        (["hanoi:3", "--sat-solver", "no-such-solver"], "no such program"),
        (["hanoi:3", "--sat-solver", ""], "must be a command"),
        (["hanoi:3", "--sat-solver", "'cadical"], "no closing quotation"),
        (["hanoi:3", "--sat-solver", EXAMPLES / "goal.txt"], "not executable"),
        ([EXAMPLES / "bridge.toml", "--sat-solver", "cadical"], "every move costs 1"),
        (["shogi-swap", "--sat-solver", "cadical", "--formulation", "tuned"], "rule potential"),
        (["hanoi:3", "--sat-solver", "cadical", "--formulation", "integer"], "is not a clause"),
    ],
)
def test_what_is_refused(cli, words, message):
    done = cli("prove", *words, "--engine", "sat")
    assert done.code == 2 and message in done.err


def test_an_option_that_is_not_used_gets_a_note():
    puzzle = saitan.load("hanoi:2")
    (note,) = saitan.prove(puzzle, engines=["bfs"], sat_solver="cadical").notes
    assert "SAT solver" in note
    notes = saitan.prove(puzzle, engines=["sat"], sat_solver="cadical", seed=3).notes
    assert any("seed" in note for note in notes)


# Solvers that fail or lie.


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["crashes"], "exit code 1 and no answer: 'out of cheese'"),
        (["is-killed"], "killed by signal 9"),
        (["prints", "", 20], "no answer"),
        (["prints", "c s UNSATISFIABLE\n", 20], "no answer"),
        (["prints", "s UNSATISFI", 20], "said 'UNSATISFI'"),
        (["prints", "s UNKNOWN\n", 0], "said 'UNKNOWN'"),
        (["prints", UNSAT, 1], "exit code 1"),
        (["prints", UNSAT, 10], "exit code 10"),
        (["prints", UNSAT + "s SATISFIABLE\n", 20], "contradict"),
        (["prints", UNSAT + "s UNKNOWN\n", 20], "contradict"),
        (["prints", UNSAT + "v 1 0\n", 20], "but gave a model"),
        (["prints", "s SATISFIABLE\n", 10], "no whole model"),
        (["prints", "s SATISFIABLE\nv 1 x 0\n", 10], "no whole model"),
        (["cuts-its-model"], "no whole model"),
        (["floods"], "printed more than 1 MB"),
    ],
)
def test_an_unclear_answer_shows_nothing(words, cause, monkeypatch):
    monkeypatch.setattr(external_solver, "MAX_OUTPUT_MB", 1)
    said = reports(pretend(*words))
    assert cause in said[-1].note
    assert not any(report.lower_bound or report.plan or report.unsolvable for report in said)


def test_a_solver_that_crashes_leaves_the_puzzle_undecided(cli):
    done = cli("prove", "hanoi:3", *sat(pretend("crashes")), "--json")
    assert (done.code, done.json["status"], done.json["lower_bound"]) == (3, "unknown", 0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["prints", UNSAT, 20], "calls a formula UNSATISFIABLE that is satisfiable"),
        (["prints", "s SATISFIABLE\nv 1 0\n", 10], "does not satisfy clause"),
        (["prints", "s SATISFIABLE\nv 1 -1 0\n", 10], "both true and false"),
    ],
)
def test_a_solver_that_lies_is_caught(cli, words, message):
    done = cli("prove", "hanoi:3", *sat(pretend(*words)))
    assert done.code == 4 and message in done.err and "Proved" not in done.out


def test_a_single_lie_is_caught_by_another_method(cli, tmp_path):
    liar = pretend("denies-its-first-model", tmp_path / "has-lied")
    done = cli("prove", "hanoi:3", *sat(liar), "--schedule", "7", "--engine", "bfs")
    assert done.code == 4 and "disagree" in done.err and "Proved" not in done.out


# The solver's process.


@pytest.mark.parametrize(
    ("how", "limit", "stopped"),
    [
        ("hangs", {"time_limit": 4}, "time limit"),
        ("grows", {"memory_limit": 400}, "memory limit"),
        ("leaves-a-child", {}, ""),
    ],
)
@pytest.mark.slow
def test_limits_hold_and_nothing_is_left(tmp_path, scratch, how, limit, stopped):
    record = tmp_path / "pids"
    command = pretend(how, record)
    result = saitan.prove(saitan.load("hanoi:2"), engines=["sat"], sat_solver=command, **limit)
    assert stopped in result.engines["sat"].stopped
    assert result.status == ("unknown" if stopped else "optimal")
    assert not survivors(record)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_after_a_signal(tmp_path, scratch, sent):
    record = tmp_path / "pids"
    command = [*SAITAN, "prove", "hanoi:2", *sat(pretend("hangs", record))]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as parent:
        while not (record.exists() and record.read_text()):
            assert parent.poll() is None
            time.sleep(0.05)
        os.kill(parent.pid, sent)
    for _ in range(200):
        if not survivors(record) and not list(scratch.iterdir()):
            break
        time.sleep(0.05)
    assert not survivors(record)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("command", "program"),
    [
        (r"C:\tools\solver.exe -q", r"C:\tools\solver.exe"),
        (r'"C:\My tools\solver.exe" -q', r"C:\My tools\solver.exe"),
        (r"my\ solver -q", "my solver"),
    ],
)
def test_a_windows_path_keeps_its_backslashes(command, program, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    found, flag = checked_command(command)
    assert found.endswith(program) and flag == "-q"
