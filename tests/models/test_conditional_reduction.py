"""The reduction and its justification, on Tasks with conditional effects."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from oracles import shortest_plans

from saitan.certificates.checker.justification import justify
from saitan.certificates.checker.rejection import Rejected
from saitan.certificates.task_data import for_the_checker
from saitan.models.effect_conflicts import ConflictFinder
from saitan.models.errors import InputError
from saitan.models.reduction import reduce
from saitan.models.task import Action, ConditionalEffect, Task, Variable, holds
from saitan.testing.random_tasks import random_task_with_conditional_effects

BITS = tuple(Variable(name, ("0", "1")) for name in "ab")
ZERO = frozenset([0])
ONE = frozenset([1])


def test_the_reduction_keeps_every_shortest_plan_and_is_justified():
    rng = random.Random(1)
    with_traps = 0
    for _ in range(600):
        task = random_task_with_conditional_effects(rng)
        reduction = reduce(task)
        assert justify(for_the_checker(task), reduction.traps).task == for_the_checker(
            reduction.task
        )
        assert shortest_plans(reduction.task) == shortest_plans(task)
        with_traps += any(reduction.dead) and reduction.task.has_conditional_effects
    assert with_traps > 20


def test_a_conditional_effect_leads_out_of_a_trap():
    mend = Action("mend", {}, {}, conditional=(ConditionalEffect({1: ONE}, 0, 0),))
    task = Task(BITS, (Action("break", {}, {0: 1, 1: 1}), mend), (0, 0), {0: ZERO, 1: ONE})
    assert reduce(task).task == task
    with pytest.raises(Rejected, match="mend leads out"):
        justify(for_the_checker(task), [[{1}, set()]])


def test_a_conditional_effect_into_a_trap_gets_no_action_dropped():
    risky = Action("risky", {}, {1: 1}, conditional=(ConditionalEffect({1: ONE}, 0, 1),))
    task = Task(BITS, (risky,), (0, 0), {0: ZERO, 1: ONE})
    reduction = reduce(task)
    assert reduction.dead == [{1}, set()]
    assert reduction.task == task


def test_a_conditional_effect_closes_no_trap():
    leave = Action("leave", {}, {1: 1}, conditional=(ConditionalEffect({1: ONE}, 0, 1),))
    task = Task(BITS, (leave,), (0, 0), {0: ZERO, 1: ONE})
    with pytest.raises(Rejected, match="leave leads out"):
        justify(for_the_checker(task), [[{1}, {0}]])


def test_tasks_that_differ_only_in_conditional_effects_are_unequal():
    action = Action("go", {}, {1: 1}, conditional=(ConditionalEffect({1: ONE}, 0, 1),))
    task = Task(BITS, (action,), (0, 0), {})
    assert task != replace(task, actions=(action._replace(conditional=()),))


def test_the_clash_finder_agrees_with_trying_every_state():
    rng = random.Random(2)

    def condition(chance):
        variables = [v for v in range(3) if rng.random() < chance]
        return {v: frozenset(rng.sample(range(3), rng.choice([1, 1, 2]))) for v in variables}

    clashes = 0
    for _ in range(1000):
        pre = condition(0.2)
        effects = [(condition(0.8), 0, rng.randrange(3)) for _ in range(rng.randint(2, 5))]
        states = [state for state in product(range(3), repeat=3) if holds(pre, state)]
        clash = any(
            len({x for when, _, x in effects if holds(when, state)}) > 1 for state in states
        )
        assert (ConflictFinder().conflicting_variable(pre, effects) == 0) == clash
        clashes += clash
    assert 200 < clashes < 800


def test_effects_too_tangled_to_compare_are_refused():
    effects = [({v: ONE, w: ONE}, 0, v) for v, w in combinations(range(80), 2)]
    with pytest.raises(InputError, match="comparisons, the limit"):
        ConflictFinder().conflicting_variable({}, effects)
