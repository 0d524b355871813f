"""A list of goals in `define` and in `task` files: reading it, reducing it and explaining it."""

import math

import pytest
from alternatives import jugs, shelf, tasks_with_alternatives
from costly import declared
from oracles import brute_force, costs_to_the_goal, depths

import saitan
from saitan.models.errors import InputError
from saitan.models.formats.task_keys import keys_of_task
from saitan.models.keys import from_keys
from saitan.output import puzzle_file
from saitan.proving import audit

EITHER = [{"a": 1}, {"b": 4}]
DOOR = """kind = "task"
variables = { door = ["shut", "open"], window = ["shut", "ajar", "open"] }
start = { door = "shut", window = "shut" }
goal = [{ door = "open" }, { window = "open" }]
actions = [
  { name = "unlatch", when = { window = "shut" }, then = { window = "ajar" } },
  { name = "push", when = { window = "ajar" }, then = { window = "open" } },
]
"""


def test_any_one_of_the_goals_solves_the_puzzle():
    assert [brute_force(jugs(goal)) for goal in (*EITHER, EITHER, iter(EITHER))] == [4, 6, 4, 4]
    assert jugs(EITHER[:1]).task == jugs(EITHER[0]).task
    assert not jugs(EITHER[:1]).has_alternative_goals


def test_a_file_has_a_list_too(cli, tmp_path):
    (tmp_path / "door.toml").write_text(DOOR)
    assert cli("prove", "door.toml", "--engine", "symbolic", "--json").json["length"] == 2


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ([], "goal: a list needs from 1 to 10,000 alternatives"),
        (iter(dict, None), "goal: a list needs from 1 to 10,000 alternatives"),
        ([{"a": 1}, {"c": 1}], "goal: alternative 2: unknown variable 'c'"),
        ([{"a": 1}, {"a": 9}], "goal: alternative 2: variable 'a' has no value 9"),
        ([("a", 1)], "goal: alternative 1: expected a dict"),
        ("a", "goal: expected a dict"),
    ],
)
def test_a_bad_list_is_refused(goal, message):
    with pytest.raises(InputError, match=message):
        jugs(goal)


def test_the_view_and_the_digest_show_the_alternatives():
    assert jugs(EITHER).view.goal_diagram() == "a = 1\nor\nb = 4"
    many = jugs([{"a": a, "b": b} for a in range(4) for b in range(5)])
    assert many.view.goal_diagram().endswith("or\n12 more, not shown")
    assert jugs(EITHER).rules != jugs([{"a": 1}, {"b": 3}]).rules


def test_a_written_file_keeps_the_alternatives(tmp_path):
    puzzle = jugs(EITHER)
    (tmp_path / "jugs.toml").write_text(puzzle_file.with_start(puzzle, [(0, 0)], "jugs", ""))
    assert saitan.load(tmp_path / "jugs.toml").task == puzzle.task
    assert from_keys(keys_of_task(puzzle.task, (0, 0))).task == puzzle.task


def test_an_unreachable_alternative_is_dropped_and_then_no_longer_shields_a_trap():
    whole = {"vase": "whole", "lamp": "on"}
    reduced = saitan.reduced(shelf([{"door": "open"}, whole]))
    assert reduced == saitan.reduced(shelf(whole))
    assert [action.name for action in reduced.actions] == ["light"]
    assert len(saitan.reduced(shelf([{"vase": "broken"}, whole])).actions) == 2


def test_unsolvable_has_a_reason_for_each_alternative():
    reason = audit.checked_reduction(shelf([{"door": "open"}, {"door": "open", "lamp": "on"}]))
    assert reason.obstacle().startswith(
        "each of the goal's 2 alternatives is out of reach: door cannot become open"
    )


def test_the_reduction_keeps_the_optimum_and_gives_only_true_reasons():
    narrowed = explained = 0
    for task in tasks_with_alternatives(seed=3, count=300):
        reduction = audit.checked_reduction(declared(task))
        costs = costs_to_the_goal(task)
        assert costs_to_the_goal(reduction.task)[reduction.task.start] == costs[task.start]
        dead = reduction.dead
        alive = [state for state in depths(task) if costs[state] < math.inf]
        assert not any(x in dead[v] for state in alive for v, x in enumerate(state))
        reasons = []
        if reduction.obstacle(lambda facts, found=reasons: found.append(facts) or ""):
            assert not alive
            for goal, (v, wanted, possible) in zip(task.goals, reasons, strict=False):
                assert set(wanted) == goal[v] and goal[v].isdisjoint(possible)
            explained += 1
        else:
            narrowed += len(reduction.task.goals) < len(task.goals)
    assert narrowed > 30 and explained > 3


def test_sas_is_exact_or_refused(tmp_path):
    with pytest.raises(InputError, match="jugs: SAS cannot state a goal with alternatives"):
        saitan.export(jugs(EITHER), tmp_path / "a.sas")
    saitan.export(shelf([{"door": "open"}, {"lamp": "on"}]), tmp_path / "a.sas")
    assert brute_force(saitan.load(tmp_path / "a.sas")) == 1
