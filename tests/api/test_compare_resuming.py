"""A saved run is used again if, and only if, nothing that it depends on has changed."""

import runpy
import shutil
import sys

import pytest
from support import DATA

import saitan
from saitan.api.resuming import fingerprints
from saitan.experiments import runs
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.proving.preparing import Source
from saitan.proving.result import Run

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
SCRIPT = """
import sys, saitan
from functools import cache
WORDS = {"a", "b", "c"}

@cache
def most():
    return GLOBAL

def made(closed_over):
    class Mine(saitan.Basic):
        def prune(self):
            super().prune()
            return most(), closed_over, WORDS
    return Mine

GLOBAL, closed_over, attribute = sys.argv[1:]
Mine = made(closed_over)
Mine.attribute = attribute
saitan.compare("hanoi:1", formulations=[Mine], output="r.csv")
"""


@pytest.fixture
def measured(monkeypatch, tmp_path):
    """The labels of the runs that are made. They take no time, and claim nothing to check."""
    monkeypatch.chdir(tmp_path)
    labels = []

    def measure(cell, progress):
        labels.append(cell.method.label)
        nothing = {"status": "unknown", "length": None, "lower_bound": 0, "horizons": ()}
        return Run(**cell.description(), **nothing, seconds=1, timed_out=True, stopped="time")

    monkeypatch.setattr(runs, "measure", measure)
    return labels


@pytest.fixture
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def compare():
    return saitan.compare("p.toml", methods="m.toml", output="r.csv")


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
def test_a_run_during_which_a_file_changed_is_not_saved(measured, tmp_path, monkeypatch):
    measure = runs.measure

    def edited_meanwhile(cell, progress):
        (tmp_path / "late.py").write_text("K = 2\n")
        return measure(cell, progress)

    monkeypatch.setattr(runs, "measure", edited_meanwhile)
    compare()
    assert not (tmp_path / "r.runs.jsonl").exists()


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("line", ["open('p.toml').close()", "import importlib"])
def test_code_that_may_depend_on_other_files_runs_again(measured, cli, tmp_path, line):
    (tmp_path / "deeper.py").write_text(line)
    compare()
    done = cli("compare", "p.toml", "--methods", "m.toml", "-o", "r.csv")
    assert len(measured) == 2 and "not saved for resuming: deeper.py uses" in done.err


def test_a_script_resumes_until_a_value_that_its_class_holds_changes(
    measured, tmp_path, monkeypatch
):
    (tmp_path / "script.py").write_text(SCRIPT)
    totals = []
    for arguments in ("111", "111", "211", "121", "112", "111"):
        monkeypatch.setattr(sys, "argv", ["script.py", *arguments])
        runpy.run_path(str(tmp_path / "script.py"), run_name="__main__")
        totals.append(len(measured))
    assert totals == [1, 1, 2, 3, 4, 4]


def test_code_that_is_in_no_file_runs_again(measured):
    cell = {"__name__": "notebook", "saitan": saitan}
    exec("class Mine(saitan.Basic): pass\ndef pick(lower, upper): return lower", cell)
    methods = {"class": {"formulation": cell["Mine"]}, "function": {"schedule": cell["pick"]}}
    for _ in range(2):
        saitan.compare("hanoi:1", methods=methods | {"built in": {}}, output="r.csv")
    assert measured == ["class", "function", "built in", "class", "function"]


def test_a_puzzles_own_rules_count(measured, tmp_path):
    (tmp_path / "rules.py").write_text("def up(step): return lambda state: {'up': {'n': step}}")

    def counter(step):
        rules = runpy.run_path(str(tmp_path / "rules.py"))["up"](step)
        ends = {"start": {"n": 0}, "goal": {"n": 1}}
        actions = [saitan.Move("up", {}, {"n": 1})]
        return saitan.define("c", variables={"n": [0, 1, 2]}, actions=actions, rules=rules, **ends)

    bare = saitan.from_rules("b", start=0, moves=lambda n: [("up", 1)], solved=bool)
    totals = []
    for puzzle in (counter(1), counter(1), counter(2), bare, bare):
        saitan.compare(puzzle, engines=["reference"], output="r.csv")
        totals.append(len(measured))
    assert totals == [1, 1, 2, 3, 4]


def test_an_edit_to_saitan_itself_runs_it_again(measured, monkeypatch):
    saitan.compare("hanoi:1", formulations="basic", output="r.csv")
    monkeypatch.setattr(fingerprints, "of_saitan", lambda: "edited")
    saitan.compare("hanoi:1", formulations="basic", output="r.csv")
    assert len(measured) == 2


def test_a_new_label_keeps_its_runs_and_a_twin_gets_its_own(measured):
    saitan.compare("hanoi:1", methods={"old": {}}, output="r.csv")
    found = saitan.compare("hanoi:1", methods={"new": {}, "twin": {}}, output="r.csv")
    assert measured == ["old", "twin"]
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

    found = saitan.compare(Source("slow.toml", too_slow), engines=["bfs"], output=tmp_path / "r.md")
    assert found.runs[0].timed_out and not (tmp_path / "r.runs.jsonl").exists()


def test_the_releases_runs_are_kept_and_made_again(tmp_path, measured):
    shutil.copytree(DATA / "format-1" / "comparison", tmp_path, dirs_exist_ok=True)
    before = (tmp_path / "old.runs.jsonl").read_text()
    (run,) = saitan.compare("hanoi:2", engines=["bfs"], output="old.csv").runs
    assert (run.length, measured) == (3, ["bfs"])
    assert (tmp_path / "old.runs.jsonl").read_text().startswith(before + "\n")
