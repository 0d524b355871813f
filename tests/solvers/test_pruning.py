"""The table of rules, and the analyses behind `windows` and `potential`, against true distances."""

import math
import random
from itertools import combinations_with_replacement

import pytest
from oracles import costs_to_the_goal, depths
from support import shogi

import saitan
from saitan.solvers.bounded.pruning import RULES, RuleRow
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.rule import RuleSet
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


def test_order_and_shortcut_share_their_clauses():
    task = saitan.reduced("guarini")
    (order,) = RuleSet(task, [RULES["order"]]).rules
    (shortcut,) = RuleSet(task, [RULES["shortcut"]]).rules
    (both,) = RuleSet(task, [RULES["order"], RULES["shortcut"]]).rules
    assert (order.banned != shortcut.banned).any()
    assert (both.banned == order.banned | shortcut.banned).all()


def test_no_window_shuts_out_a_real_state_or_move():
    for task in random_tasks(5):
        windows = Windows(task)
        since, until = depths(task), costs_to_the_goal(task)
        for state in since:
            facts = [windows.facts.offset[v] + x for v, x in enumerate(state)]
            for f, g in combinations_with_replacement(facts, 2):
                assert windows.pair_from_start[f, g] <= since[state]
                assert windows.pair_to_goal[f, g] <= min(until[state], NEVER)
            for a, after in task.successors(state):
                assert windows.action_from_start[a] <= since[state] + 1
                assert windows.action_to_goal[a] <= min(until[after], NEVER) + 1


def test_windows_know_distances_and_mutexes():
    task = saitan.reduced(shogi("G4", "4G"))
    windows = Windows(task)
    gold_on = [windows.facts.offset[v] + 1 for v in range(5)]
    assert [windows.pair_from_start[f, f] for f in gold_on] == [0, 1, 2, 3, 4]
    assert [windows.pair_to_goal[f, f] for f in gold_on] == [4, 3, 2, 1, 0]
    assert windows.pair_from_start[gold_on[0], gold_on[3]] == NEVER
    assert windows.estimate == 4


def test_the_reduced_costs_of_a_shortest_plan_fit_its_slack():
    bounded = 0
    for task in random_tasks(6):
        potential = Potential(task)
        until = costs_to_the_goal(task)
        if until[task.start] == math.inf:
            continue
        length = until[task.start]
        state = task.start
        used = 0
        while until[state]:
            onward = task.successors(state)
            a, state = next((a, to) for a, to in onward if until[to] == until[state] - 1)
            used += potential.reduced_costs[a]
        assert used <= potential.slack(length)
        assert potential.estimate <= length
        bounded += potential.estimate > 0
    assert bounded > 30


@pytest.mark.parametrize(("name", "estimate"), [("shogi-mino", 6), ("eight-puzzle", 21)])
def test_the_potential_is_the_sum_of_the_pieces_distances(name, estimate):
    assert Potential(saitan.reduced(name)).estimate == estimate
