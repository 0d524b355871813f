"""Limits hold in every phase. Each slow phase here would never end by itself."""

import threading
import time
from pathlib import Path

import psutil
import pytest
from support import DATA

import saitan
from saitan.models import catalog
from saitan.models.replay import task_audit
from saitan.processes.limits import Limits
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing

PHASES = {
    "reading": (catalog, "load"),
    "checking the options": ("saitan.api.prove.checked_settings",),
    "compiling": (type(saitan.load("hanoi:2").encoding), "compile"),
    "reducing": (preparing, "reduce"),
    "justifying": (audit, "justify"),
    "replaying": (audit, "replay"),
}

# Random 3-SAT of this size and density is unsatisfiable, and beyond every solver's refuting.
ENDLESS = """
import random, saitan

class Endless(saitan.Basic):
    def encode(self):
        super().encode()
        rng = random.Random(0)
        variables = [self.model.new_bool_var("") for _ in range(1000)]
        for _ in range(4700):
            self.model.add_bool_or([rng.choice([x, ~x]) for x in rng.sample(variables, 3)])
"""


def for_ever(*_, **__):
    while True:
        time.sleep(0.01)


def hoard(*_, **__):
    heap = []
    while len(heap) < 500:
        heap.append(b"x" * 2**22)
        time.sleep(0.005)


@pytest.mark.parametrize("phase", PHASES)
def test_the_time_limit_holds_and_progress_shows(monkeypatch, phase):
    monkeypatch.setattr(*PHASES[phase], for_ever)
    speakers = set()
    result = saitan.prove(
        "hanoi:2",
        engines=["bfs"],
        time_limit=4 if phase == "replaying" else 1.5,
        progress=lambda who, _: speakers.add(who),
    )
    assert (result.status, result.length) == ("unknown", None)
    assert result.engines["bfs"].stopped == f"it reached the time limit while {phase}"
    assert phase in speakers


@pytest.mark.parametrize("phase", ["reading", "reducing", "replaying"])
def test_the_memory_limit_holds(monkeypatch, phase):
    monkeypatch.setattr(*PHASES[phase], hoard)
    result = saitan.prove("hanoi:2", engines=["bfs"], memory_limit=500)
    assert result.engines["bfs"].stopped == f"it reached the memory limit of 500 MB while {phase}"


def test_engines_are_watched_during_a_phase(monkeypatch, stand_in):
    def until_no_engine_is_left(*_):
        while set(psutil.Process().children()) - others:
            time.sleep(0.01)

    others = set(psutil.Process().children())
    monkeypatch.setattr(task_audit, "survey", until_no_engine_is_left)
    result = saitan.prove("hanoi:2", engines=[stand_in("hoards")], memory_limit=150, time_limit=60)
    assert result.engines["hoards"].stopped == "it reached the memory limit of 150 MB"


def test_abandoned_work_really_ends():
    ended = threading.Event()

    def work():
        try:
            for_ever()
        finally:
            ended.set()

    with pytest.raises(LimitReachedError):
        Supervisor(Limits(0.01, None)).do("working", work)
    assert ended.wait(10)


@pytest.mark.parametrize(
    "command", ["prove -o r.html -o r.svg -o r.plan", "explore -o r.csv", "verify --moves a"]
)
def test_an_unread_puzzle_is_undecided_in_every_command(cli, monkeypatch, command):
    monkeypatch.setattr(catalog, "load", for_ever)
    done = cli(*command.split(), "slow.pddl", "--time-limit", 0.1)
    assert done.code == 3 and "time limit while reading" in done.out


def test_a_move_list_that_is_not_read_in_time_gets_no_verdict(cli, monkeypatch):
    monkeypatch.setattr("saitan.api.verify.judge_text", for_ever)
    done = cli("verify", "hanoi:1", "--moves", "A>C", "--time-limit", 0.1)
    assert done.code == 3 and "Not a solution" not in done.out


def test_a_solver_that_never_finishes_is_stopped_at_the_limit(cli):
    Path("endless.py").write_text(ENDLESS)
    words = "--engine cpsat --formulation endless.py:Endless --time-limit 3 --json"
    done = cli("prove", "hanoi:2", *words.split())
    assert (done.code, done.json["status"]) == (3, "unknown")
    assert done.json["engines"]["cpsat"]["stopped"] == "it reached the time limit"


def test_a_check_out_of_time_neither_accepts_nor_rejects(cli, monkeypatch):
    monkeypatch.setattr("saitan.certificates.checker.judge.confirm", for_ever)
    done = cli("check", DATA / "format-1" / "chess-layers.zip", "--time-limit", 0.1, "--json")
    assert (done.code, done.json["accepted"], done.json["reason"]) == (3, False, None)
    assert done.json["stopped"] == "it reached the time limit"
