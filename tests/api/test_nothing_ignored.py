"""What is given and not used gets a note, and an argument that cannot work is named."""

import pytest

import saitan
import saitan.testing
from saitan.proving.arguments import checked_settings
from saitan.solvers.bounded.cpsat import engine, parameters
from saitan.solvers.bounded.pruning import move_pruning, windows
from saitan.solvers.engine import Job


def test_a_repeated_flag_keeps_its_last_value_with_a_note(cli):
    words = (
        "prove hanoi:2 --engine cpsat --json --schedule gallop --schedule linear --seed 1 --seed 1 "
        "--param use_phase_saving=true --param use_phase_saving=false --param symmetry_level=0"
    )
    done = cli(*words.split())
    assert "--schedule is given more than once; only the last value, 'linear'" in done.err
    assert "--param use_phase_saving is given more than once" in done.err
    assert done.err.count("more than once") == 2
    assert [tried["horizon"] for tried in done.json["engines"]["cpsat"]["horizons"]] == [0, 1, 2, 3]


def test_every_command_notes_a_repeated_flag(cli):
    done = cli("hanoi", "moves", 2, "--at", 1, "--at", 2)
    assert done.code == 0 and "--at is given more than once" in done.err


def test_options_that_no_chosen_engine_takes():
    options = {"formulation": "basic", "rules": ["order"], "schedule": [3], "seed": 1}
    result = saitan.prove("hanoi:2", engines=["csp"], **options)
    assert result.length == 3
    assert len(result.notes) == 4
    assert result.notes[0] == "the formulation is not used: it is for cpsat or sat, not for csp"


def warnings(params=None):
    job = Job(saitan.load("hanoi:3").task, checked_settings(params=params))
    reports = list(engine.run(job))
    assert max(report.lower_bound for report in reports) == 7
    return sorted({warning for report in reports for warning in report.warnings})


@pytest.mark.parametrize(
    ("module", "limit", "names"),
    [
        (move_pruning, "MAX_ACTIONS", ["order", "shortcut"]),
        (move_pruning, "MAX_LITERALS", ["order", "shortcut"]),
        (windows, "MAX_FACTS", ["windows"]),
        (windows, "MAX_MUTEXES", ["windows"]),
    ],
)
def test_a_rule_that_is_dropped_for_size_is_named(monkeypatch, module, limit, names):
    assert warnings() == []
    monkeypatch.setattr(module, limit, -1)
    found = warnings()
    assert len(found) == len(names)
    assert all(name in warning for name, warning in zip(names, found, strict=True))


@pytest.mark.parametrize(
    ("params", "issue"),
    [
        ({"cp_model_presolve": "TRUE"}, "5274"),
        ({"num_workers": "10"}, "5295"),
        ({"num_workers": "0", "num_search_workers": "16"}, "5295"),
    ],
)
def test_settings_that_are_reported_to_give_a_false_infeasible(params, issue):
    (note,) = parameters.soundness_warnings(params)
    assert "false INFEASIBLE" in note and issue in note


def test_the_doubt_reaches_the_result():
    assert parameters.soundness_warnings({"num_workers": "9", "cp_model_presolve": "false"}) == []
    result = saitan.prove("hanoi:2", engines="cpsat", params={"cp_model_presolve": True})
    assert result.length == 3
    assert "false INFEASIBLE" in result.notes[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seed", "1"),
        ("seed", 2.5),
        ("time_limit", "5"),
        ("memory_limit", "1 GB"),
        ("cross_check_time", "5"),
        ("params", ["a=b"]),
        ("params", {1: 2}),
        ("certificate", True),
        ("engines", 5),
        ("engines", [["bfs"]]),
        ("progress", True),
        ("executor", "x"),
        ("scheduler", 5),
    ],
)
def test_an_argument_of_prove_whose_type_cannot_work(name, value):
    with pytest.raises(saitan.InputError, match=r"must be .*, not "):
        saitan.prove("hanoi:1", **{name: value})


@pytest.mark.parametrize(
    "call",
    [
        lambda: saitan.prove(["hanoi:1"]),
        lambda: saitan.load("startpos", goal=5),
        lambda: saitan.verify("hanoi:1", None),
        lambda: saitan.load("hanoi:1", unit_cost="no"),
        lambda: saitan.check(5),
        lambda: saitan.explore("hanoi:1", solutions="3"),
        lambda: saitan.compare(5),
        lambda: saitan.testing.check_formulation("basic", tasks="3"),
        lambda: saitan.testing.check_puzzle("hanoi:1", positions="3"),
    ],
)
def test_the_other_functions_arguments(call):
    with pytest.raises(saitan.InputError, match=r"must be .*, not "):
        call()
