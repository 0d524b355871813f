"""`--why`: a minimal set of goal facts that cannot be met together, against search."""

import random
import time
from dataclasses import replace

import pytest
from alternatives import jugs, tasks_with_alternatives
from oracles import depths
from support import EXAMPLES, make

import saitan
from saitan.models.formats.task_keys import keys_of_task
from saitan.models.keys import from_keys
from saitan.output import puzzle_file
from saitan.proving.goal_cores import CoreSearch, UndecidedError
from saitan.testing import random_tasks


def of_task(task):
    return from_keys(keys_of_task(task, task.start))


def met_within(puzzle, horizon):
    """The goal facts, in words, of each position that the plain rules reach within the horizon."""
    positions = {puzzle.plain.start}
    for _ in range(horizon):
        positions |= {to for position in positions for _, to in puzzle.plain.moves(position)}
    goal = puzzle.task.goal
    states = map(puzzle.encoding.encode, positions)
    return [
        {puzzle.encoding.describe_goal(v) for v in goal if state[v] in goal[v]} for state in states
    ]


def expect_minimal(puzzle, horizon, core):
    attained = met_within(puzzle, horizon)
    assert not any(met >= set(core) for met in attained)
    for fact in core:
        assert any(met >= set(core) - {fact} for met in attained)


@pytest.mark.parametrize(
    "draw",
    [
        random_tasks.random_task,
        random_tasks.random_task_with_costs,
        random_tasks.random_task_with_conditional_effects,
    ],
)
def test_statuses_and_cores_agree_with_search(draw):
    rng = random.Random(1)
    sizes = []
    for _ in range(50):
        puzzle = of_task(draw(rng))
        horizon = rng.randint(0, 3)
        found = saitan.solve(puzzle, horizon, why=True)
        has_a_plan = any(len(met) == len(puzzle.task.goal) for met in met_within(puzzle, horizon))
        assert found.status == ("feasible" if has_a_plan else "infeasible")
        assert (found.core is None) == has_a_plan
        if found.core is not None:
            expect_minimal(puzzle, horizon, found.core)
            sizes.append(len(found.core))
    assert min(sizes) == 1 < max(sizes)


@pytest.mark.parametrize(
    ("name", "horizon"),
    [("hanoi:3", 6), ("hanoi-swap:2", 2), ("guarini", 6), ("eight-puzzle", 8)],
)
def test_the_core_of_a_built_in_is_minimal(name, horizon):
    puzzle = saitan.load(name)
    expect_minimal(puzzle, horizon, saitan.solve(puzzle, horizon, why=True).core)


def test_a_move_that_the_whole_goal_rules_out_may_serve_a_part_of_it():
    """The reduction drops the quick way, since it breaks the vase for good."""
    steps = [saitan.Move(f"step {n}", {"n": n}, {"n": n + 1}) for n in range(3)]
    puzzle = saitan.define(
        "vase",
        variables={"n": range(4), "vase": ["whole", "broken"]},
        actions=[*steps, saitan.Move("leap", {"n": 0}, {"n": 3, "vase": "broken"})],
        start={"n": 0, "vase": "whole"},
        goal={"n": 3, "vase": "whole"},
    )
    assert saitan.solve(puzzle, 2, why=True).core == ("n = 3", "vase = whole")
    assert saitan.solve(puzzle, 0, why=True).core == ("n = 3",)


@pytest.mark.parametrize(
    ("keys", "facts"),
    [
        (
            {"kind": "shogi", "start": "G1p", "goal": "1Gp"},
            ["3a is empty", "2a has a gold", "1a has White's pawn"],
        ),
        (
            {"kind": "chess", "start": "Rr1", "goal": "1Rr"},
            ["a1 is empty", "b1 has a white rook", "c1 has a black rook"],
        ),
        (
            {"kind": "hanoi", "start": {"A": [1, 1], "B": [], "C": []}, "goal": {"C": [1]}},
            [
                "disc 1 is at place 1 from the bottom of peg C",
                "place 2 from the bottom of peg C is empty",
            ],
        ),
        (
            {"kind": "sliding", "start": "A.", "goal": ".A"},
            ["row 1, column 1 is empty", "A is in its place in the goal, at row 1, column 2"],
        ),
        (
            {"kind": "sokoban", "start": "#####\n#@$.#\n#####"},
            [
                "no box is at row 2, column 2",
                "no box is at row 2, column 3",
                "a box is on the target at row 2, column 4",
            ],
        ),
    ],
)
def test_the_familys_words(keys, facts):
    puzzle = make(**keys)
    assert [puzzle.encoding.describe_goal(v) for v in sorted(puzzle.task.goal)] == facts


def test_the_core_of_a_pddl_problem_is_its_own_atoms(tmp_path):
    (tmp_path / "domain.pddl").write_text(
        "(define (domain lamps) (:predicates (lit ?x))"
        " (:action light :parameters (?x) :precondition (and) :effect (lit ?x)))"
    )
    (tmp_path / "two.pddl").write_text(
        "(define (problem two) (:domain lamps) (:objects a b c) (:init (lit c))"
        " (:goal (and (lit a) (lit b) (lit c))))"
    )
    assert sorted(saitan.solve(tmp_path / "two.pddl", 1, why=True).core) == ["lit(a)", "lit(b)"]


def test_each_alternative_includes_a_minimal_core():
    several = 0
    for number, task in enumerate(tasks_with_alternatives(seed=5, count=30)):
        horizon = number % 2
        puzzle = of_task(task)
        found = saitan.solve(puzzle, horizon, why=True)
        assert (found.core is None) == (min(depths_of_goals(task), default=2) <= horizon)
        if found.core is None:
            continue
        cores = [set(core.split(" and ")) for core in found.core]
        alone = [of_task(replace(task, goal=goal)) for goal in task.goals]
        for core in cores:
            owner = next(each for each in alone if core <= goal_facts(each))
            expect_minimal(owner, horizon, core)
        for goal in task.goals:
            assert any(all(needs(task, goal, fact) for fact in core) for core in cores)
        several += len(cores) > 1
    assert several > 5


def depths_of_goals(task):
    return [depth for state, depth in depths(task).items() if task.is_goal(state)]


def goal_facts(puzzle):
    return set(map(puzzle.encoding.describe_goal, puzzle.task.goal))


def needs(task, goal, fact):
    """Whether the goal implies a fact such as "v1 = 0 or 2"."""
    name, values = fact.split(" = ")
    v = int(name.removeprefix("v"))
    return set(goal.get(v, task.domain(v))) <= set(map(int, values.split(" or ")))


def test_the_command_lists_a_core_for_each_alternative(cli, tmp_path):
    puzzle = jugs([{"a": 1, "b": 5}, {"a": 1, "b": 0}, {"b": 4}])
    (tmp_path / "jugs.toml").write_text(puzzle_file.with_start(puzzle, [(0, 0)], "jugs", ""))
    shown = cli("solve", "jugs.toml", "--horizon", 3, "--why")
    assert shown.out.endswith("None can be met within 3 moves:\n  a = 1\n  b = 4\n")


def test_the_command_lists_the_core(cli):
    shown = cli("solve", "hanoi:3", "--horizon", 3, "--why")
    assert shown.code == 1
    assert shown.out.endswith("cannot be met within 3 moves:\n  disc 3 is on peg C\n")
    solved = cli("solve", EXAMPLES / "bridge.toml", "--horizon", 5, "--why", "--json")
    assert (solved.code, solved.json["core"]) == (0, None)
    assert "there is no core" in solved.err


def give_up():
    raise UndecidedError


def hang():
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize(("fail", "cause"), [(give_up, "gave up"), (hang, "time limit")])
def test_shrinking_that_is_cut_short_claims_no_core(monkeypatch, fail, cause):
    real = CoreSearch._state_with

    def fails_while_shrinking(search, *question):
        return fail() if len(search.conflict) == 2 else real(search, *question)

    monkeypatch.setattr(CoreSearch, "_state_with", fails_while_shrinking)
    found = saitan.solve("hanoi:3", 3, why=True, time_limit=3)
    assert (found.status, found.core) == ("infeasible", None)
    assert cause in found.stopped
    assert found.notes[-1].endswith("fewer may do: disc 2 is on peg C; disc 3 is on peg C")


def test_a_core_confirms_a_refutation_by_a_users_formulation():
    class Mine(saitan.Basic):
        pass

    assert saitan.solve("hanoi:2", 2, formulation=Mine).rests_on == ("the formulation Mine",)
    assert saitan.solve("hanoi:2", 2, formulation=Mine, why=True).rests_on == ()
