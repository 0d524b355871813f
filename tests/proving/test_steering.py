"""The portfolio's steps carried out on real engines, and on some that misbehave."""

import random

import pytest
from copying import pancakes
from costly import declared, with_costs
from oracles import costs_to_the_goal
from support import EXAMPLES

import saitan

LONG = "hanoi-linear:4"  # 80 moves


def provers(result):
    return {name for name, engine in result.engines.items() if engine.is_decided}


@pytest.fixture
def no_second_method(stand_in):
    stand_in("dawdles", "cpsat")
    stand_in("raises", "symbolic")
    stand_in("raises", "reference")


@pytest.mark.parametrize(("name", "length"), [("hanoi:7", 127), ("shogi-mino", 6)])
def test_cpsat_is_one_of_the_two_on_the_founding_puzzles(name, length):
    result = saitan.prove(name)
    assert (result.length, list(result.engines)) == (length, ["cpsat", "bfs"])
    assert provers(result) == {"cpsat", "bfs"}
    tried = {(h.horizon, h.status) for h in result.engines["cpsat"].horizons}
    assert {(length - 1, "infeasible"), (length, "feasible")} <= tried


def test_a_long_puzzle_is_cross_checked_by_another_method(cli):
    done = cli("prove", EXAMPLES / "dads.toml")
    assert "takes 59 moves" in done.out and "Cross-checked" in done.out
    assert "cpsat" not in done.out and "at least 0" not in done.out


def test_the_json_keeps_the_engines_that_did_not_finish(stand_in):
    stand_in("dawdles", "cpsat")
    result = saitan.prove("guarini")
    engines = result.to_json()["engines"]
    assert (result.cross_checked, list(engines)[:2]) == (True, ["cpsat", "bfs"])
    assert (engines["cpsat"]["status"], bool(engines["cpsat"]["stopped"])) == ("unknown", True)


def test_only_an_engine_that_takes_it_is_told_the_length(stand_in):
    stand_in("waits_for_the_length", "cpsat")
    assert saitan.prove("hanoi:3").engines["cpsat"].note == "it was told 7"


def test_when_the_first_two_fail_the_others_get_their_turn(stand_in):
    stand_in("raises", "cpsat")
    stand_in("runs_out_of_memory", "bfs")
    result = saitan.prove(LONG)
    assert (result.length, provers(result)) == (80, {"astar", "symbolic"})


@pytest.mark.usefixtures("no_second_method")
def test_with_no_method_on_course_it_gives_up_and_says_what_to_try(cli):
    done = cli("prove", LONG, "--cross-check-time", 1)
    assert done.code == 0 and "not cross-checked" in done.out
    assert "try --cross-check-time" in done.out and "at least 0" not in done.out


def test_a_hopeless_run_ends_and_its_progress_has_the_best_bound(stand_in):
    stand_in("gets_far_and_runs_out_of_memory", "bfs")
    stand_in("spins", "cpsat")
    stand_in("raises", "astar")
    stand_in("raises", "symbolic")
    said = []
    result = saitan.prove(LONG, progress=lambda *line: said.append(line))
    assert (result.status, result.lower_bound) == ("unknown", 70)
    assert "too far behind bfs" in result.engines["cpsat"].stopped
    assert "--memory-limit" in result.notes[-1]
    assert ("cpsat", "spinning; best bound 70, by bfs") in said


def test_an_engine_that_gives_evidence_keeps_running_for_a_certificate(stand_in, tmp_path):
    stand_in("raises", "cpsat")
    stand_in("is_late", "bfs")
    result = saitan.prove(LONG, certificate=tmp_path / "c", cross_check_time=0.01)
    assert provers(result) == {"symbolic", "bfs"}
    assert saitan.check(tmp_path / "c").length == 80


@pytest.mark.usefixtures("no_second_method")
def test_a_limit_in_the_cross_check_loses_nothing(cli, tmp_path):
    words = "--certificate c.zip -o p.plan --time-limit 4 --cross-check-time 600"
    done = cli("prove", LONG, *words.split())
    assert done.code == 0 and "time limit" in done.out
    assert saitan.check("c.zip").length == len((tmp_path / "p.plan").read_text().split()) == 80


@pytest.mark.usefixtures("no_second_method")
def test_ctrl_c_in_the_cross_check_loses_nothing(tmp_path):
    def interrupt_once_bfs_has_ended(who, text):
        if text.startswith("optimal after"):
            raise KeyboardInterrupt

    with pytest.raises(saitan.Interrupted) as caught:
        saitan.prove(LONG, certificate=tmp_path / "c.zip", progress=interrupt_once_bfs_has_ended)
    assert saitan.check(tmp_path / "c.zip").length == len(caught.value.result.moves) == 80


def test_free_copies_are_cross_checked_and_certified(tmp_path):
    task = with_costs(pancakes([0, 2, 5, 1, 4, 3]), random.Random(1), (0, 2, 3))
    assert any(action.cost == 0 for action in task.actions)
    result = saitan.prove(declared(task), certificate=tmp_path / "proof.zip")
    assert result.cost == costs_to_the_goal(task)[task.start] > 0
    assert result.cross_checked
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.evidence, found.cost) == ("estimates", result.cost)
