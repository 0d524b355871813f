"""The table of rules, and the analyses behind `windows` and `potential`, against true distances."""

import math
import random
from itertools import combinations_with_replacement

import pytest
from oracles import costs_to_the_goal, depths
from support import shogi

import saitan
from saitan.models.reduction import reduce
from saitan.solvers.bounded.pruning import RULES, RuleRow
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.rule import Pruning
from saitan.solvers.bounded.pruning.windows import NEVER, Windows
from saitan.testing.random_tasks import random_task


def random_tasks(seed, count=150):
    rng = random.Random(seed)
    return [random_task(rng) for _ in range(count)]


def test_a_rule_added_to_the_table_is_listed_and_applied(cli, monkeypatch):
    monkeypatch.setitem(RULES, "never-idle", RuleRow("stand_ins:NeverIdle", "no idle step"))
    assert "never-idle" in cli("list").out
    sizes = []
    for formulation in ("basic", "basic+never-idle"):
        result = saitan.prove(
            "hanoi:2", engines="cpsat", formulation=formulation, schedule="linear"
        )
        sizes.append(result.engines["cpsat"].horizons[2].constraints)
    assert sizes[1] == sizes[0] + 2


def test_the_two_neighbour_rules_share_their_clauses():
    task = reduce(saitan.load("guarini").task).task
    (order,) = Pruning(task, [RULES["order"]]).rules
    (shortcut,) = Pruning(task, [RULES["shortcut"]]).rules
    (both,) = Pruning(task, [RULES["order"], RULES["shortcut"]]).rules
    assert (order.banned != shortcut.banned).any()
    assert (both.banned == order.banned | shortcut.banned).all()


def test_no_window_shuts_out_a_real_state_or_move():
    for task in random_tasks(5):
        windows = Windows(task)
        since, until = depths(task), costs_to_the_goal(task)
        for state in since:
            facts = [windows.facts.first[v] + x for v, x in enumerate(state)]
            for f, g in combinations_with_replacement(facts, 2):
                assert windows.since[f, g] <= since[state]
                assert windows.until[f, g] <= min(until[state], NEVER)
            for a, after in task.successors(state):
                assert windows.first[a] <= since[state] + 1
                assert windows.last[a] <= min(until[after], NEVER) + 1


def test_windows_know_distances_and_mutexes():
    task = reduce(shogi("G4", "4G").task).task
    windows = Windows(task)
    gold_on = [windows.facts.first[v] + 1 for v in range(5)]
    assert [windows.since[f, f] for f in gold_on] == [0, 1, 2, 3, 4]
    assert [windows.until[f, f] for f in gold_on] == [4, 3, 2, 1, 0]
    assert windows.since[gold_on[0], gold_on[3]] == NEVER
    assert windows.estimate == 4


def test_no_shortest_plan_wastes_more_than_its_slack():
    bounded = 0
    for task in random_tasks(6):
        potential = Potential(task)
        until = costs_to_the_goal(task)
        if until[task.start] == math.inf:
            continue
        length = until[task.start]
        state = task.start
        wasted = 0
        while until[state]:
            onward = task.successors(state)
            a, state = next((a, to) for a, to in onward if until[to] == until[state] - 1)
            wasted += potential.waste[a]
        assert wasted <= length * potential.most - potential.fall
        assert potential.estimate <= length
        bounded += potential.estimate > 0
    assert bounded > 30


@pytest.mark.parametrize(("name", "estimate"), [("shogi-mino", 6), ("eight-puzzle", 21)])
def test_the_potential_is_the_sum_of_the_pieces_distances(name, estimate):
    assert Potential(reduce(saitan.load(name).task).task).estimate == estimate
