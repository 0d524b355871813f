"""Costs through every command. Nothing may answer as if they were 1."""

import csv
from dataclasses import replace

import pytest
from support import EXAMPLES, make

import saitan
from saitan.models.reduction import reduce
from saitan.models.task import Action
from saitan.proving import audit

BRIDGE = EXAMPLES / "bridge.toml"
QUICKEST_ESCORT = "A and B cross, A returns, A and C cross, A returns, A and D cross"
DOMAIN = """(define (domain roads) (:requirements :strips :action-costs)
 (:predicates (at ?x) (road ?x ?y) (lit)) (:functions (total-cost) (toll ?x ?y))
 (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
  :effect (and (at ?y) (not (at ?x)) (increase (total-cost) (toll ?x ?y))))
 (:action light :parameters () :precondition () :effect (and (lit) (increase (total-cost) 7))))"""
PROBLEM = """(define (problem trip) (:domain roads) (:objects a b c)
 (:init (at a) (road a b) (road b c) (road a c) (= (total-cost) 0)
  (= (toll a b) 2) (= (toll b c) 0) (= (toll a c) 5))
 (:goal (at c)) (:metric minimize (total-cost)))"""


def detour(**more):
    """One dear move, or two cheap ones."""
    moves = [("fly", 0, 2), ("walk", 0, 1), ("walk on", 1, 2), ("back", 1, 0)]
    return saitan.define(
        "detour",
        variables={"at": range(3)},
        actions=[saitan.Move(name, {"at": here}, {"at": there}) for name, here, there in moves],
        start={"at": 0},
        goal={"at": 2},
        **more,
    )


@pytest.fixture
def trip(cli, tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "trip.pddl").write_text(PROBLEM)
    return "trip.pddl"


def test_an_action_rebuilt_from_its_fields_keeps_its_cost():
    assert Action(*Action("dear", {}, {0: 1}, 5)).cost == 5


def test_the_bridge_costs_17_in_5_crossings(cli, tmp_path):
    done = cli("prove", BRIDGE, "-o", "r.json", "-o", "r.html", "-o", "r.plan")
    assert "the cheapest solution costs 17, in 5 moves" in done.out and "Cross-checked" in done.out
    assert "costs 10" in done.out and "costs 10" in (tmp_path / "r.html").read_text()
    found = cli("verify", BRIDGE, "--moves", "r.plan", "--json").json
    assert [found[key] for key in ("length", "cost", "optimum", "lower_bound")] == [5, 17, 17, 17]
    assert "2 more than the cheapest, 17" in cli("verify", BRIDGE, "--moves", QUICKEST_ESCORT).out


@pytest.mark.parametrize(("walk", "cost"), [(1, 2), (0, 0)])
def test_a_certificate_is_of_the_cost(cli, walk, cost):
    puzzle = detour(costs={"fly": 3, "walk": walk, "walk on": walk})
    assert saitan.prove(puzzle, certificate="c.zip").certificate
    assert f"cheapest solution of this puzzle costs {cost}, in 2 moves" in cli("check", "c.zip").out
    with pytest.raises(saitan.InputError, match=r"engines astar$"):
        saitan.prove(puzzle, engines=["cpsat", "symbolic"], certificate="d.zip")


def test_the_json_keeps_the_engines_that_were_left_out():
    result = saitan.prove(detour(costs={"fly": 3, "back": 0, "walk": 0})).to_json()
    assert [result[key] for key in ("length", "cost", "lower_bound")] == [2, 1, 1]
    assert "only for" in result["engines"]["bfs"]["stopped"]
    assert "only for" in result["engines"]["cpsat"]["stopped"]


def test_at_unit_cost_the_cost_is_the_length():
    result = saitan.prove(detour(costs={"fly": 1}), engines=["bfs"])
    assert (result.length, result.cost, result.engines["bfs"].cost) == (1, 1, 1)


def test_an_engine_that_cannot_is_left_out_and_says_so():
    puzzle = detour(costs={"fly": 3})
    result = saitan.prove(puzzle, engines=["bfs", "csp", "astar"])
    assert (result.cost, result.cross_checked) == (2, False)
    assert sum("left out" in note for note in result.notes) == 2
    with pytest.raises(saitan.InputError, match="every move costs 1"):
        saitan.prove(puzzle, engines=["bfs"])


def test_compare_shows_costs_and_who_was_left_out(cli, tmp_path):
    done = cli("compare", BRIDGE, "--engine", "astar", "--engine", "bfs", "-o", "r.csv")
    assert done.code == 0 and " 17 " in done.out and "left out" in done.out
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert [(row["length"], row["cost"]) for row in rows] == [("5", "17"), ("", "")]


@pytest.mark.parametrize("command", ["explore", "export --horizon 5 -o f.cnf"])
def test_a_command_that_counts_moves_refuses(cli, command):
    done = cli(*command.split(), BRIDGE)
    assert done.code == 2 and "has costs" in done.err


def test_costs_go_through_sas(cli):
    assert cli("export", BRIDGE, "-o", "bridge.sas").code == 0
    assert saitan.prove("bridge.sas", engines=["astar"]).cost == 17
    assert saitan.prove(saitan.load("bridge.sas", unit_cost=True), engines=["bfs"]).cost == 5


def test_costs_come_from_pddl(cli, trip):
    found = cli("prove", trip, "--engine", "astar", "--json").json
    assert (found["length"], found["cost"]) == (2, 2)
    assert cli("prove", trip, "--unit-cost", "--engine", "bfs", "--json").json["cost"] == 1


@pytest.mark.parametrize(("flags", "cost", "optimum"), [((), 12, 2), (("--unit-cost",), 2, 1)])
def test_a_pddl_plan_pays_for_a_needless_action(cli, trip, flags, cost, optimum):
    found = cli("verify", trip, "--moves", "(light) (go a c)", "--json", *flags).json
    assert (found["solves"], found["cost"], found["optimum"]) == (True, cost, optimum)


def test_pddl_costs_without_a_metric_get_a_note(cli, trip, tmp_path):
    (tmp_path / trip).write_text(PROBLEM.replace("(:metric minimize (total-cost))", ""))
    found = cli("prove", trip, "--engine", "bfs", "--json").json
    assert found["cost"] == 1 and "no :metric" in found["notes"][0]


def test_of_two_moves_between_two_positions_the_cheaper_is_named():
    actions = [{"name": name, "then": {"x": 1}} for name in ("dear", "cheap")]
    ends = {"variables": {"x": [0, 1]}, "start": {"x": 0}, "goal": {"x": 1}}
    puzzle = make("task", actions=actions, costs={"dear": 9, "cheap": 4}, **ends)
    assert saitan.prove(puzzle, engines=["astar"]).moves == ("cheap",)


def test_a_numbered_name_never_takes_another_actions_cost():
    names = {"go": 1, "go ": 2, "go #2": 3}
    actions = [{"name": name, "then": {"x": x}} for name, x in names.items()]
    ends = {"variables": {"x": [0, 1, 2, 3]}, "start": {"x": 0}, "goal": {"x": 2}}
    puzzle = make("task", actions=actions, costs={"go": 5, "go #2": 2}, **ends)
    assert saitan.prove(puzzle, engines=["astar"]).cost == 5


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"flyy": 2}, "did you mean 'fly'"),
        ({"fly": -1}, "from 0 to"),
        ({"fly": 10**9}, "from 0 to"),
        ({"fly": 1.5}, "whole number"),
        ({"fly": True}, "whole number"),
        ([3], "expected a dict"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(saitan.InputError, match=message):
        detour(costs=costs)


def test_a_reduction_that_loses_the_costs_is_caught():
    puzzle = detour(costs={"fly": 3})
    right = reduce(puzzle.task)
    rebuilt = tuple(action._replace(cost=1) for action in right.task.actions)
    with pytest.raises(saitan.InternalError, match="justification"):
        audit.check_reduction(puzzle, replace(right, task=replace(right.task, actions=rebuilt)))


def test_a_task_that_misprices_a_move_off_the_plan_is_caught():
    puzzle = detour(costs={"fly": 3})
    dearer = tuple(a._replace(cost=9) if a.name == "walk" else a for a in puzzle.task.actions)
    puzzle.task = replace(puzzle.task, actions=dearer)
    with pytest.raises(saitan.InternalError, match="cost of a move"):
        saitan.prove(puzzle, engines=["astar"])
