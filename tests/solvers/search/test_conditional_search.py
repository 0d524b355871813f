"""Conditional effects in the packed search, against the Task's own plain methods."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from copying import conditional_tasks, copy, exactly, lights_out, pancakes, variables
from costly import costly_tasks
from oracles import all_states, costs_to_the_goal, reaches_the_goal
from searching import check_census, small_sizes

from saitan.models.task import Action, ConditionalEffect, Task
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs, inverse_actions
from saitan.solvers.search.census import of_a_task as census
from saitan.solvers.search.census.messages import Layer, Request
from saitan.solvers.search.copies import Copy, changes_of
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packing import Packing

UNIT = (1,)


def packed_moves(task, actions, states):
    packing = Packing(task)
    moves = []
    for origins, taken, after in Expander(task, packing, actions).expand(packing.pack(states)):
        moves += zip(
            [states[i] for i in origins], taken.tolist(), packing.unpack(after), strict=True
        )
    return sorted(moves)


def plain_moves(task, states):
    return sorted((state, a, after) for state in states for a, after in task.successors(state))


def test_an_expander_gives_the_tasks_successors():
    for task in conditional_tasks(1, 300):
        states = all_states(task)
        assert packed_moves(task, task.actions, states) == plain_moves(task, states)


def test_values_are_copied_from_word_to_word():
    rng = random.Random(2)
    sizes = [3, 17, 2, 1, 300, 8] * 8
    actions = []
    for a in range(20):
        first, second, *targets = rng.sample(range(len(sizes)), 8)
        both = {first: frozenset([0]), second: frozenset(range(0, sizes[second], 2))}
        effects = [ConditionalEffect(both, first, sizes[first] - 1)]
        for v in targets:
            source = rng.randrange(len(sizes))
            effects += copy(source, v, rng.choices(range(sizes[v]), k=sizes[source]))
        actions.append(Action(f"a{a}", {}, {second: 0}, conditional=tuple(effects)))
    task = Task(variables(sizes), tuple(actions), (0,) * len(sizes), {})
    states = [tuple(map(rng.randrange, sizes)) for _ in range(30)]
    assert Packing(task).words == 3
    assert packed_moves(task, task.actions, states) == plain_moves(task, states)
    assert packed_moves(task, task.actions, []) == []


def test_a_copy_is_known_as_a_planner_writes_it():
    yes, no = frozenset([1]), frozenset([0])
    effects = (ConditionalEffect({0: yes}, 1, 1), ConditionalEffect({0: no, 1: yes}, 1, 0))
    task = Task(variables([2, 2]), (Action("copy", {}, {}, conditional=effects),), (0, 0), {})
    assert changes_of(task, task.actions[0]).copies == {1: Copy(0, {0: 0, 1: 1})}


def test_the_inverse_actions_are_exactly_the_moves_backwards(monkeypatch):
    monkeypatch.setattr(inverse_actions, "MAX_INVERSES_PER_ACTION", math.inf)
    for task in conditional_tasks(3, 300):
        task = replace(task, forbidden=())
        states = all_states(task)
        backwards = packed_moves(task, inverse_actions.inverse_actions(task), states)
        forwards = plain_moves(task, states)
        assert Counter((s, t) for t, _, s in backwards) == Counter((s, t) for s, _, t in forwards)


@pytest.mark.parametrize("task", [pancakes(range(9)), lights_out(5)], ids=["pancakes", "lights"])
def test_an_action_that_permutes_has_one_inverse(task):
    assert len(inverse_actions.inverse_actions(task)) == len(task.actions)


def test_bfs_finds_the_optimum_with_or_without_a_backward_side(monkeypatch):
    from_both_ends = 0
    for number, task in enumerate(conditional_tasks(4, 300, UNIT)):
        monkeypatch.setattr(inverse_actions, "MAX_INVERSES_PER_ACTION", 8 if number % 3 else 0)
        truth = costs_to_the_goal(task)[task.start]
        *reports, last = bfs.run(Job(task))
        assert last.unsolvable == (truth == math.inf)
        assert all(report.lower_bound <= truth for report in reports)
        if not last.unsolvable:
            assert len(last.plan) == last.lower_bound == truth
            assert reaches_the_goal(task, last.plan)
            from_both_ends += "from the goal" in last.note and " 0 from" not in last.note
    assert from_both_ends > 15


@pytest.mark.parametrize("small", [True, False])
def test_the_census_counts_positions_and_shortest_plans(small):
    with small_sizes(small):
        for task in conditional_tasks(5, 50, UNIT) + costly_tasks(5, 20, UNIT):
            check_census(task)


def test_eight_pancakes_by_distance():
    messages = census.run(Request(pancakes(range(8)), 1))
    sizes = [message.states for message in messages if isinstance(message, Layer)]
    assert (sum(sizes), len(sizes) - 1) == (math.factorial(8), 9)


def test_a_goal_that_no_shuffle_reaches():
    task = replace(pancakes(range(6)), goal=exactly([0, 0, 1, 2, 3, 4]))
    assert list(bfs.run(Job(task)))[-1].unsolvable
