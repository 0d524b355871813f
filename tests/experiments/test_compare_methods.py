"""Labelled methods: how they are read, what each output records, and the check by search."""

import csv
import json
import shutil

import pytest
from support import DATA, EXAMPLES

import saitan
from saitan.experiments import search_check
from saitan.experiments.methods import chosen_methods
from saitan.solvers.engine import ENGINES, Engine

SAMPLE = DATA / "format-1" / "comparison"
METHODS = """
[plain]
formulation = "basic"

["my rule"]
formulation = "basic"
rules = ["order", "mine.py:Harmless"]
schedule = [2, 3]
params = { symmetry_level = 2 }

[search]
engine = "symbolic"
"""
HARMLESS = "import saitan\nclass Harmless(saitan.Rule):\n    def apply(self, formulation): pass\n"


def test_each_method_has_its_own_settings_and_every_output_records_them(cli, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "methods.toml").write_text(METHODS)
    (tmp_path / "lab" / "mine.py").write_text(HARMLESS)
    names = [f"r.{ending}" for ending in ("json", "csv", "md", "tex", "svg")]
    words = "compare hanoi:2 --methods lab/methods.toml --param linearization_level=1"
    done = cli(*words.split(), *(f"--output={name}" for name in names))
    assert done.code == 0

    plain, mine, search = json.loads((tmp_path / "r.json").read_text())["runs"]
    assert [run["method"] for run in (plain, mine, search)] == ["plain", "my rule", "search"]
    assert [run["checked_by"] for run in (plain, mine, search)] == ["bfs", "bfs", "bfs"]
    assert (plain["rules"], plain["params"]) == ([], {"linearization_level": "1"})
    assert (mine["rules"], mine["schedule"]) == (["order", "Harmless"], "2,3")
    assert [tried["horizon"] for tried in mine["horizons"]] == [2, 3]
    assert (search["params"], search["schedule"], search["total_conflicts"]) == ({}, None, None)
    assert all(run["cpu_seconds"] > 0 for run in (plain, mine, search))

    for text in (done.out, *((tmp_path / name).read_text() for name in names[1:])):
        unescaped = text.replace("\\_", "_")
        for setting in ("my rule", "Harmless", "2,3", "symmetry_level=2", "linearization_level=1"):
            assert setting in unescaped
    last = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))[-1]
    assert (last["method"], last["engine"], last["checked_by"]) == ("search", "symbolic", "bfs")


@pytest.mark.skipif(not shutil.which("cadical"), reason="there is no cadical")
def test_a_sat_solver_is_a_method_and_resumes_on_request(cli, tmp_path):
    (tmp_path / "lab").mkdir()
    script = tmp_path / "lab" / "wrapped"
    script.write_text('#!/bin/sh\nexec cadical "$@"\n')
    script.chmod(0o755)
    (tmp_path / "lab" / "m.toml").write_text('[script]\nsat_solver = "./wrapped"')
    words = ["--methods", "lab/m.toml", "--engine", "sat", "--sat-solver", "cadical -q"]
    first, second = (
        cli("compare", "hanoi:2", *words, "--seeds", 2, "-o", "r.md", "--json", "--resume")
        for _ in range(2)
    )
    rows = [(row["proved"], row["seeds"], row["checked_by"]) for row in first.json["medians"]]
    assert rows == [(1, 1, "bfs")] * 2
    assert [run["sat_solver"] for run in first.json["runs"]] == ["./wrapped", "cadical -q"]
    assert second.json["runs"] == first.json["runs"]


def test_the_solvers_effort_is_summed_over_the_horizons():
    (run,) = saitan.compare("hanoi:4", formulations="basic", schedule="linear").runs
    each = [tried.deterministic_seconds for tried in run.horizons]
    assert run.deterministic_seconds == pytest.approx(sum(each)) and sum(each) > max(each)
    conflicts = [tried.conflicts for tried in run.horizons]
    assert run.total_conflicts == sum(conflicts) > max(conflicts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no method"),
        ('formulation = "basic"', "formulation is not a method"),
        ('[[a]]\nengine = "bfs"', "a is not a method"),
        ("[a]\n[a]", "repeated"),
        ('[a]\n[" a"]', "the label a is repeated"),
        ('[""]', "a label: '' must be one line"),
        ('[v1.2]\nengine = "bfs"', '["v1.2"]'),
        ('[methods.a]\nengine = "bfs"', "write [a]"),
        ('[a]\nformulaton = "basic"', "[a]: unknown key 'formulaton'; did you mean 'formulation'"),
        ("[a]\nparam = { symmetry_level = 2 }", "did you mean 'params'"),
        ('[a]\nengine = "bfs"\nschedule = "linear"', "[a]: the bfs engine takes no schedule"),
        ('[a]\nengine = ["bfs"]', "[a]: engine: expected a string"),
        ('[a]\nparams = "symmetry_level=2"', "[a]: params: expected a table"),
        ("[a]\nparams = { symetry_level = 2 }", "did you mean 'symmetry_level'"),
        ('[a]\nformulation = ["basic", "tuned"]', "[a]: formulation: expected a string"),
        ('[a]\nformulation = "gone.py:Mine"', "[a]: gone.py: there is no such Python file"),
        ('[a]\nengine = "sat"', "[a]: the sat engine needs a SAT solver"),
        ('[a]\nengine = "cpsat"\nsat_solver = "x"', "[a]: the cpsat engine takes no sat_solver"),
        ("[a]\nschedule = 3", "[a]: the schedule must be"),
    ],
)
def test_a_bad_methods_file_gets_one_message(cli, tmp_path, text, message):
    (tmp_path / "m.toml").write_text(text)
    done = cli("compare", "hanoi:2", "--methods", "m.toml")
    assert done.code == 2 and done.err.startswith("saitan: m.toml: ") and message in done.err
    assert done.err.count("\n") == 1


@pytest.mark.parametrize("methods", [{}, [], [{"engine": "bfs"}], {"a": "basic"}, {1: {}}, 3])
def test_methods_of_the_wrong_shape_are_refused(methods):
    with pytest.raises(saitan.InputError, match="methods: "):
        saitan.compare("hanoi:2", methods=methods)


def test_a_label_may_not_be_another_methods_name():
    with pytest.raises(saitan.InputError, match="both named bfs"):
        saitan.compare("hanoi:2", methods={"bfs": {"engine": "astar"}}, engines=["bfs"])


def test_what_has_no_effect_gets_a_note():
    options = {"seeds": 2, "schedule": "linear", "params": {"symmetry_level": 2}}
    found = saitan.compare(["hanoi:1", "hanoi:1"], engines=["bfs", "bfs"], **options)
    assert len(found.runs) == 1
    assert sorted(found.notes) == [
        "bfs is given more than once, and is run once",
        "bfs takes no seed, so it is run once",
        "hanoi:1 is given more than once, and is run once",
        "the parameter symmetry_level is not used, since no method's engine takes it",
        "the schedule is not used, since no method's engine takes it",
    ]
    own = {"schedule": [1], "params": {"symmetry_level": 1, "random_seed": 5, "num_workers": 2}}
    notes = " ".join(saitan.compare([], methods={"a": own}, **options).notes)
    assert notes.count("each method has its own") == 2
    assert "a sets random_seed" in notes and "several cores" in notes


def test_a_flag_for_another_kind_of_puzzle_gets_a_note(cli):
    words = "--engine", "astar", "--unit-cost", "--domain", "d.pddl", "--json"
    domain, unit_cost = cli("compare", EXAMPLES / "bridge.toml", *words).json["notes"]
    assert "--domain is not used" in domain and "keeps its costs" in unit_cost


@pytest.mark.parametrize(
    "wrong",
    [{"puzzles": None}, {"time_limit": None}, {"output": 3}, {"engines": [[]]}, {"params": ["a"]}],
)
def test_an_argument_of_the_wrong_type_is_refused(wrong):
    with pytest.raises(saitan.InputError, match=r"(expected|must be) (a|the name)"):
        saitan.compare(**{"puzzles": "hanoi:1"} | wrong)


def test_every_method_gets_the_whole_of_a_schedule_that_can_be_read_once():
    methods, _, _ = chosen_methods(None, ["basic", "split"], None, {"schedule": iter([2, 3])})
    assert [method.schedule for method in methods.values()] == [(2, 3), (2, 3)]


def test_a_wrong_answer_that_stands_alone_is_caught_and_never_shown(cli, tmp_path):
    shutil.copy(SAMPLE / "small.py", tmp_path)
    for _ in ("measured", "resumed"):
        done = cli(
            *[
                "compare",
                "hanoi:4",
                "--formulation",
                "small.py:AtMostTwice",
                "-o",
                "r.md",
                "--resume",
            ]
        )
        assert (done.code, done.out) == (4, "") and not (tmp_path / "r.md").exists()
        assert "bfs has a plan of 15 moves" in done.err and "at least 17" in done.err
    assert "finished work is taken" in done.err


def test_a_wrong_bound_is_caught_though_its_run_has_no_answer(stand_in):
    with pytest.raises(saitan.InternalError, match="at least 4"):
        saitan.compare("hanoi:2", engines=[stand_in("overstates")])


def test_an_answer_that_no_search_confirms_is_marked(cli, tmp_path, stand_in, monkeypatch):
    stand_in("dawdles", under="symbolic")  # astar could, but is of bfs's own method
    monkeypatch.setattr(search_check, "FIRST_SEARCH_SECONDS", 0.1)
    done = cli("compare", "hanoi:2", "--engine", "bfs", "--time-limit", 3, "-o", "r.svg")
    assert done.code == 0 and done.out.splitlines()[1].endswith("unchecked")
    assert "1 unchecked" in (tmp_path / "r.svg").read_text()


def test_another_search_checks_when_the_first_fails(stand_in, monkeypatch):
    monkeypatch.setitem(ENGINES, "mine", Engine(ENGINES["bfs"].run, "", "its own"))
    stand_in("is_killed", under="bfs")
    (run,) = saitan.compare("hanoi:2", engines=["mine"]).runs
    assert run.checked_by in ("astar", "symbolic")


def test_no_search_is_tried_on_a_tower_that_none_can_do():
    (run,) = saitan.compare("hanoi:40", engines=["theorem"], time_limit=600).runs
    assert (run.length, run.checked_by) == (2**40 - 1, None)
