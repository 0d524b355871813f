"""The model and rules of `csp`, against search."""

import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from oracles import reaches_the_goal
from support import EXAMPLES, optimum

import saitan
from saitan.models.task import Action, ConditionalEffect, Task, Variable
from saitan.solvers.bounded.csp import model
from saitan.solvers.bounded.csp.model import find_plan
from saitan.solvers.bounded.csp.path import Path
from saitan.solvers.bounded.csp.pruning import all_rules
from saitan.testing.random_tasks import random_task, random_task_with_conditional_effects

RULES = ["too far", "twin", "detour", "out of order"]


def first_plans(task):
    """For each state in reach, nearest first, the shortest plan that is lexicographically first."""
    plans = {task.start: []}
    queue = [task.start]
    for state in queue:
        for a, after in sorted(task.successors(state)):
            if after not in plans:
                plans[after] = [*plans[state], a]
                queue.append(after)
    return plans


def first_plan(task):
    return next((plan for state, plan in first_plans(task).items() if task.is_goal(state)), None)


def odometer(rng):
    """Wheels that wait for each other or carry, so that plans are long and repeat actions."""
    sizes = [rng.randint(3, 5) for _ in range(3)]

    def values(v):
        return frozenset(rng.sample(range(sizes[v]), rng.randint(1, 2)))

    actions = []
    for v, size in enumerate(sizes):
        for x in range(size):
            pre = {v: frozenset([x])}
            effects = {v: (x + 1) % size}
            conditional = ()
            if v > 0 and rng.random() < 0.8:
                pre[v - 1] = values(v - 1)
                if rng.random() < 0.5:
                    effects[v - 1] = rng.randrange(sizes[v - 1])
                else:
                    conditional = (ConditionalEffect({0: values(0)}, v - 1, 0),)
            actions.append(Action(f"a{len(actions)}", pre, effects, conditional=conditional))
    rng.shuffle(actions)
    variables = tuple(Variable(f"v{v}", tuple("abcde"[:size])) for v, size in enumerate(sizes))
    pit = {v: values(v) for v in range(3)}
    task = Task(variables, tuple(actions), (0, 0, 0), {}, (pit,))
    farthest = list(first_plans(task))[-1]
    return replace(task, goal={v: frozenset([x]) for v, x in enumerate(farthest)})


@cache
def drawn(draw, count):
    rng = random.Random(1)
    tasks = [draw(rng) for _ in range(count)]
    return [(task, first_plan(task)) for task in tasks]


def shallow():
    return drawn(random_task, 400) + drawn(random_task_with_conditional_effects, 400)


def deep():
    return drawn(odometer, 150)


def agrees_with_search(task, plan, rules):
    if plan is None:
        assert find_plan(task, 4, rules) is None
        return
    if plan:
        assert find_plan(task, len(plan) - 1, rules) is None
    for horizon in (len(plan), len(plan) + 1):
        found = find_plan(task, horizon, rules)
        assert len(plan) <= len(found) <= horizon
        assert reaches_the_goal(task, found)


@pytest.mark.parametrize("names", [[], *([name] for name in RULES), RULES], ids=str)
def test_the_rules_change_no_answer(names):
    short_enough_for_any_rule = [(task, plan) for task, plan in deep() if len(plan) <= 10]
    for task, plan in shallow() + short_enough_for_any_rule:
        rules = all_rules(task)
        agrees_with_search(task, plan, [rules[name] for name in names])


def test_all_the_rules_together_change_no_answer_on_deep_tasks():
    assert sum(len(plan) >= 15 for _, plan in deep()) >= 30
    for task, plan in deep():
        agrees_with_search(task, plan, all_rules(task).values())


def test_each_rule_keeps_the_first_shortest_plan_and_prunes_beside_it():
    pruned = Counter()
    for task, plan in shallow() + deep():
        rules = all_rules(task)
        path = Path(task, len(plan or ()))
        for step, kept in enumerate(plan or (), start=1):
            for name, prunes in rules.items():
                assert not prunes(path, kept), name
                pruned[name] += any(prunes(path, a) for a in path.here.moves)
            path.take(step, kept)
    assert list(pruned) == RULES
    assert min(pruned.values()) >= 20


@pytest.mark.parametrize(
    ("name", "length"), [("hanoi:5", 31), ("shogi-mino", 6), ("guarini", 16), ("hanoi-4peg:4", 9)]
)
def test_known_optima(name, length):
    assert optimum(saitan.load(name), "csp") == length


def test_the_board_of_the_readme():
    puzzle = saitan.load(EXAMPLES / "start.txt", goal=EXAMPLES / "goal.txt")
    assert saitan.prove(puzzle, engines=["csp"]).length == 6


def test_the_library_does_the_search(monkeypatch):
    """Its own enumeration, with no rule, gives every plan: two wheels in 6 orders."""
    problems = []
    monkeypatch.setattr(model.Problem, "getSolution", lambda problem: problems.append(problem))
    turns = [Action("", {v: frozenset([x])}, {v: x + 1}) for v in (0, 1) for x in (0, 1)]
    wheels = tuple(Variable(name, ("0", "1", "2")) for name in "ab")
    task = Task(wheels, tuple(turns), (0, 0), {0: frozenset([2]), 1: frozenset([2])})
    assert find_plan(task, 4, []) is None
    assert find_plan(task, 4, all_rules(task).values()) is None
    assert [len(problem.getSolutions()) for problem in problems] == [6, 1]


def test_it_loads_none_of_the_code_that_cpsat_prunes_with():
    script = "import sys, saitan.solvers.bounded.csp.engine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "constraint" in loaded
    shared = ("ortools", "saitan.solvers.bounded.pruning.", "saitan.solvers.weights")
    assert [name for name in loaded if name.startswith(shared)] == []
