"""Conditional effects in CP-SAT's formulations and pruning rules, against counting and search."""

import random
from dataclasses import replace

import numpy as np
import pytest
from copying import copy, exactly, variables
from oracles import all_states
from ortools.sat.python import cp_model

import saitan
from saitan.models.errors import InternalError
from saitan.models.task import Action, Task
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.pruning.move_pruning import Order, Shortcut
from saitan.solvers.bounded.pruning.potential import Potential
from saitan.solvers.bounded.pruning.trim import trim
from saitan.testing.pruned import pruned_fault
from saitan.testing.random_tasks import random_task_with_conditional_effects, reachable
from saitan.testing.unpruned import unpruned_fault


def random_lookups(rng):
    """A Task of copies, turns and plain effects, which often commute or undo each other."""
    count, size = rng.randint(2, 4), rng.randint(2, 3)

    def condition(most):
        chosen = rng.sample(range(count), rng.randint(0, most))
        return {v: frozenset(rng.sample(range(size), rng.randint(1, 2))) for v in chosen}

    def action(name):
        u, v = rng.sample(range(count), 2)
        turn = [(y + rng.choice([1, 1, -1])) % size for y in range(size)]
        effects, conditional = rng.choice(
            [
                ({}, copy(v, v, turn)),
                ({}, copy(u, u, turn) + copy(v, v, turn)),
                ({}, copy(v, u, range(size)) + copy(u, v, range(size))),
                ({}, copy(v, u, turn)),
                ({u: rng.randrange(size)}, copy(v, v, turn)[1:]),
                ({u: rng.randrange(size)}, []),
            ]
        )
        return Action(name, condition(rng.choice([0, 2])), effects, conditional=tuple(conditional))

    actions = tuple(action(f"a{a}") for a in range(rng.randint(2, 6)))
    forbidden = (exactly(rng.choices(range(size), k=2)),) if rng.random() < 0.3 else ()
    task = Task(variables([size] * count), actions, (0,) * count, {}, forbidden)
    return replace(task, goal=exactly(reachable(task)[-1]))


def drawn(seed, count, costs=False):
    rng = random.Random(seed)
    for _ in range(count):
        task = rng.choice([random_task_with_conditional_effects, random_lookups])(rng)
        if costs:
            actions = tuple(action._replace(cost=rng.randint(1, 4)) for action in task.actions)
            task = replace(task, actions=actions)
        yield task


def after(task, state, *actions):
    for action in actions:
        state = None if state is None else task.apply(action, state)
    return state


def legal_uses_of_banned_pairs(task, rule):
    for state in all_states(task):
        for i, j in np.argwhere(rule.banned).tolist():
            end = after(task, state, task.actions[i], task.actions[j])
            if end is not None and not task.is_forbidden(state):
                yield state, i, j, end


def lights_in_a_row(count):
    def press(i):
        near = [v for v in (i - 1, i, i + 1) if 0 <= v < count]
        toggles = tuple(effect for v in near for effect in copy(v, v, [1, 0]))
        return Action(f"press {i}", {}, {}, conditional=toggles)

    presses = tuple(map(press, range(count)))
    return Task(variables([2] * count), presses, (1,) * count, exactly([0] * count))


@pytest.mark.parametrize("name", ["basic", "split", "integer"])
def test_the_plans_are_exactly_the_paths(name):
    for task in drawn(1, 50):
        assert unpruned_fault(resolve(name), task) is None


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize(
    "name", ["tuned", "split+order+shortcut+windows+potential", "integer+order"]
)
def test_pruned_models_agree_with_search(name, costs):
    for task in drawn(2, 40, costs):
        assert pruned_fault(resolve(name), task) is None


def test_a_pair_that_order_bans_can_be_exchanged():
    uses = 0
    for task in drawn(3, 400):
        order = Order(task)
        for state, i, j, end in legal_uses_of_banned_pairs(task, order):
            assert order.order.index(j) < order.order.index(i)
            assert after(task, state, task.actions[j], task.actions[i]) == end
            uses += 1
    assert uses > 1000


def test_a_pair_that_shortcut_bans_can_be_replaced():
    uses = 0
    for task in drawn(4, 400, costs=True):
        for state, i, j, end in legal_uses_of_banned_pairs(task, Shortcut(task)):
            singles = [a for a, to in task.successors(state) if to == end]
            cost = task.cost_of([i, j])
            assert end == state or any(task.cost_of([a]) <= cost for a in singles)
            uses += 1
    assert uses > 1000


def test_lights_are_pressed_in_one_order_and_never_twice():
    task = lights_in_a_row(7)
    order = Order(task)
    rank = np.argsort(order.order)
    allowed = ~(order.banned | Shortcut(task).banned)
    assert (allowed == (rank[:, None] < rank[None, :])).all()


def test_two_turns_are_replaced_by_a_third():
    def rotation(by):
        copies = [effect for v in range(3) for effect in copy((v + by) % 3, v, range(3))]
        return Action(f"by {by}", {}, {}, conditional=tuple(copies))

    task = Task(variables([3] * 3), (rotation(1), rotation(2)), (0, 1, 2), exactly([1, 2, 0]))
    assert Shortcut(task).banned.all()


def test_no_move_lowers_the_potential_by_more_than_its_reduced_cost_allows():
    falls = 0
    for task in drawn(5, 200):
        potential = Potential(task)
        for state in reachable(task):
            for a, to in task.successors(state):
                pairs = zip(potential.weights, state, to, strict=True)
                fall = sum(row[x] - row[y] for row, x, y in pairs)
                assert fall <= potential.max_decrease - potential.reduced_costs[a]
                falls += fall > 0
    assert falls > 200


def test_the_check_of_a_trim_counts_conditional_effects():
    task = lights_in_a_row(3)
    weights = [[0, 1]] * 3
    check_trim(task, 1, trim(task, weights, [1]))
    with pytest.raises(InternalError, match="press 1 is left out"):
        check_trim(task, 1, trim(task, weights, [0, 2]))


@pytest.mark.parametrize("name", ["basic", "split"])
def test_boolean_formulations_stay_clauses(name):
    for task in drawn(6, 10):
        formulation = resolve(name).formulation_class()(cp_model.CpModel(), task, 2)
        formulation.encode()
        for constraint in formulation.model.proto.constraints:
            assert (
                constraint.has_bool_or()
                or constraint.has_bool_and()
                or constraint.has_exactly_one()
            )


def test_the_engine_proves_what_search_proves_of_pancakes():
    places = [f"p{i}" for i in range(6)]
    flips = [
        saitan.Move(f"flip {k}", {}, {places[i]: saitan.Copy(places[k - 1 - i]) for i in range(k)})
        for k in range(2, 7)
    ]
    pancakes = saitan.define(
        "pancakes",
        variables=dict.fromkeys(places, range(6)),
        actions=flips,
        start=dict(zip(places, [3, 5, 1, 4, 0, 2], strict=True)),
        goal=dict(zip(places, range(6), strict=True)),
    )
    result = saitan.prove(pancakes, engines=["cpsat", "bfs"], cross_check_time=120)
    assert (result.length, result.cross_checked) == (7, True)
