"""A saved run is used again only if nothing under it changed, and a user's only on request."""

import importlib
import math
import os

import pytest

import saitan
from saitan.experiments import keys, runs
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.proving.race import unproved

FILES = {
    "m.toml": '[a]\nformulation = "mine.py:Mine+rule.py:Ruled"\nschedule = "plan.py:pick"\n',
    "mine.py": "import saitan, helper\nclass Mine(saitan.Basic):\n"
    "    def prune(self):\n        import late\n",
    "helper.py": "import deeper\n",
    "deeper.py": 'if __name__ == "__main__":\n    open("log")\n',
    "late.py": "K = 1\n",
    "rule.py": "import saitan\nclass Ruled(saitan.Rule):\n    def apply(self, formulation): pass\n",
    "plan.py": "def pick(lower, upper): return lower\n",
    "p.toml": 'kind = "tiles"\nstart = [[1, 0]]\n',
}


@pytest.fixture
def measured(monkeypatch, tmp_path):
    """The settings of the runs that are made. They take no time, and claim nothing to check."""
    monkeypatch.chdir(tmp_path)
    made = []

    def measure(puzzle, settings, progress):
        made.append(settings)
        return unproved(puzzle, settings, Stop(Cause.TIME_LIMIT))

    monkeypatch.setattr(runs, "measure", measure)
    return made


@pytest.fixture
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def compare():
    return saitan.compare("p.toml", methods="m.toml", output="r.csv", resume=True)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("name", FILES)
def test_an_edit_to_any_file_runs_it_again(measured, tmp_path, name):
    compare(), compare()
    assert len(measured) == 1
    added = {"m.toml": "params = { symmetry_level = 2 }", "p.toml": "goal = [[0, 1]]"}
    (tmp_path / name).write_text(FILES[name] + added.get(name, "K = 2"))
    compare()
    assert len(measured) == 2


@pytest.mark.usefixtures("files")
def test_a_users_code_runs_again_unless_it_is_resumed(measured, cli):
    words = "compare", "p.toml", "--methods", "m.toml", "--engine", "bfs", "-o", "r.csv"
    cli(*words)
    assert "--resume takes it" in cli(*words).err
    cli(*words, "--resume")
    assert [settings.engines for settings in measured] == [("cpsat",), ("bfs",), ("cpsat",)]


def test_a_sat_solver_is_the_users_code(measured, tmp_path):
    solver = tmp_path / "solver"
    totals = []
    for text, resume in [("1", False), ("1", False), ("1", True), ("2", True)]:
        solver.write_text(f"#!/bin/sh\nexit {text}")
        solver.chmod(0o755)
        saitan.compare("hanoi:1", engines="sat", sat_solver=solver, output="r.csv", resume=resume)
        totals.append(len(measured))
    assert totals == [1, 2, 2, 3]


@pytest.mark.usefixtures("files")
def test_a_run_during_which_a_file_changed_is_not_saved(measured, tmp_path, monkeypatch):
    measure = runs.measure

    def edited_meanwhile(*job):
        os.utime("late.py", (0, 0))
        return measure(*job)

    monkeypatch.setattr(runs, "measure", edited_meanwhile)
    compare()
    assert measured and not (tmp_path / "r.runs.jsonl").exists()


def test_a_class_from_a_factory_is_never_resumed(measured):
    for _ in range(2):
        made = type("Mine", (saitan.Basic,), {"__module__": __name__})
        saitan.compare("hanoi:1", formulations=[made], output="r.csv", resume=True)
    assert len(measured) == 2


def test_a_module_that_was_edited_in_this_session_is_resumed_only_in_it(
    measured, tmp_path, monkeypatch
):
    """Python may have imported it before the edit."""
    (tmp_path / "edited.py").write_text("import saitan\nclass Mine(saitan.Basic): pass")
    monkeypatch.syspath_prepend(tmp_path)
    mine = importlib.import_module("edited").Mine
    totals = []
    for session_began in (0, 0, math.inf, math.inf):
        monkeypatch.setattr(keys, "IMPORTED_AT", session_began)
        saitan.compare("hanoi:1", formulations=[mine], output="r.csv", resume=True)
        totals.append(len(measured))
    assert totals == [1, 1, 2, 2]


def test_code_that_is_in_no_file_runs_again(measured):
    cell = {"__name__": "notebook", "saitan": saitan}
    exec("class Mine(saitan.Basic): pass\ndef pick(lower, upper): return lower", cell)
    methods = {"class": {"formulation": cell["Mine"]}, "function": {"schedule": cell["pick"]}}
    for _ in range(2):
        saitan.compare("hanoi:1", methods=methods | {"built in": {}}, output="r.csv", resume=True)
    assert [bool(settings.users_code) for settings in measured] == [True, True, False, True, True]


def up(state):
    return [("up", {"n": 1})]


def stuck(state):
    return []


def test_a_puzzles_own_rules_count(measured):
    def counter(rules):
        ends = {"start": {"n": 0}, "goal": {"n": 1}}
        actions = [saitan.Move("up", {}, {"n": 1})]
        return saitan.define("c", variables={"n": [0, 1, 2]}, actions=actions, rules=rules, **ends)

    bare = saitan.from_rules("b", start=0, moves=stuck, solved=bool)
    totals = []
    for puzzle in (counter(up), counter(up), counter(stuck), bare, bare):
        saitan.compare(puzzle, engines=["reference"], output="r.csv", resume=True)
        totals.append(len(measured))
    assert totals == [1, 1, 2, 3, 4]


def test_an_edit_to_saitan_itself_runs_it_again(measured, monkeypatch):
    saitan.compare("hanoi:1", formulations="basic", output="r.csv")
    monkeypatch.setattr(keys, "RELEASE", "edited")
    saitan.compare("hanoi:1", formulations="basic", output="r.csv")
    assert len(measured) == 2


def test_a_new_label_keeps_its_runs_and_a_twin_gets_its_own(measured):
    saitan.compare("hanoi:1", methods={"old": {}}, output="r.csv")
    found = saitan.compare("hanoi:1", methods={"new": {}, "twin": {}}, output="r.csv")
    assert len(measured) == 2
    assert [run.method for run in found.runs] == ["new", "twin"]


@pytest.mark.parametrize("damage", ['{"key": ', "[]", '{"key": []}', "\xff"])
def test_a_damaged_line_loses_no_other(measured, tmp_path, damage):
    (tmp_path / "r.runs.jsonl").write_bytes(damage.encode("latin-1"))
    for _ in range(2):
        saitan.compare("hanoi:1", engines=["bfs"], output="r.csv")
    assert len(measured) == 1


def test_a_puzzle_that_was_not_read_in_time_is_not_saved(tmp_path):
    def too_slow():
        raise LimitReachedError(Stop(Cause.TIME_LIMIT, " while reading"))

    found = saitan.compare(
        saitan.Source("slow.toml", too_slow), engines=["bfs"], output=tmp_path / "r.md"
    )
    assert found.runs[0].timed_out and not (tmp_path / "r.runs.jsonl").exists()
