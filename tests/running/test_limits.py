"""Limits hold in every phase. Each slow phase here would never end by itself."""

import threading
import time

import psutil
import pytest
from support import DATA

import saitan
from saitan.models import catalog
from saitan.processes.limits import Limits
from saitan.processes.stops import LimitReachedError
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing

PHASES = {
    "reading": (catalog, "load"),
    "checking the options": ("saitan.api.inputs.options.checked_options",),
    "compiling": (type(saitan.load("hanoi:2")), "compile"),
    "reducing": (preparing, "reduce"),
    "justifying": (audit, "justify"),
    "replaying": (audit, "replay"),
}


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
    result = saitan.prove("hanoi:2", engines=["bfs"], memory_limit=150)
    assert result.engines["bfs"].stopped == f"it reached the memory limit of 150 MB while {phase}"


def test_engines_are_watched_during_a_phase(monkeypatch, stand_in):
    def until_no_engine_is_left(*_):
        while set(psutil.Process().children()) - others:
            time.sleep(0.01)

    others = set(psutil.Process().children())
    monkeypatch.setattr(audit, "survey", until_no_engine_is_left)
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


def test_a_board_that_is_slow_to_compile(cli):
    words = "--time-limit 0.2 --memory-limit 100 --json"
    done = cli("prove", DATA / "wide-board.toml", *words.split())
    assert (done.code, list(done.json["engines"])) == (3, ["cpsat", "bfs"])
    assert " while " in done.json["engines"]["bfs"]["stopped"]


def test_parameters_that_never_finish_a_search_keep_to_the_limit(cli):
    words = "--engine cpsat --param use_probing_search=true --time-limit 3"
    assert cli("prove", "hanoi:2", *words.split()).code in (0, 3)


def test_a_check_out_of_time_neither_accepts_nor_rejects(cli, monkeypatch):
    monkeypatch.setattr("saitan.certificates.checker.judge.confirm", for_ever)
    done = cli("check", DATA / "format-1" / "chess-layers.zip", "--time-limit", 0.1, "--json")
    assert (done.code, done.json["accepted"], done.json["reason"]) == (3, False, None)
    assert done.json["stopped"] == "it reached the time limit"
