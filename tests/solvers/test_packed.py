"""Packed states against the Task's own plain methods, on states of one word and of several."""

import random

import numpy as np
import pytest

from saitan.models.task import Action, Task, Variable, holds
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packed import Matcher, Packing
from saitan.solvers.search.side import Side

# The sizes of the variables' domains, and the words that a state then takes.
SHAPES = {
    "no variable": ([], 1),
    "small": ([2, 3, 1, 5], 1),
    "a full word, then a constant": ([2] * 64 + [1], 1),
    "one bit over": ([2] * 65, 2),
    "a field that would straddle": ([5] * 22, 2),
    "more values than a byte": ([300, 2, 1000, 257], 1),
    "wide": ([3, 17, 2, 1, 300, 8] * 8, 3),
}
each_shape = pytest.mark.parametrize("sizes", [s for s, _ in SHAPES.values()], ids=SHAPES)


def some_states(rng, sizes, count=40):
    extremes = [tuple(0 for _ in sizes), tuple(size - 1 for size in sizes)]
    return extremes + [tuple(rng.randrange(size) for size in sizes) for _ in range(count)]


def some_variables(rng, sizes, least=0):
    return rng.sample(range(len(sizes)), min(len(sizes), rng.randint(least, 3)))


def some_condition(rng, sizes, least=0):
    condition = {}
    for v in some_variables(rng, sizes, least):
        condition[v] = frozenset(rng.sample(range(sizes[v]), rng.randint(1, sizes[v])))
    return condition


def some_task(rng, sizes, actions=0, forbidden=0):
    variables = [Variable(f"v{v}", tuple(map(str, range(n)))) for v, n in enumerate(sizes)]
    made = []
    for a in range(actions):
        effects = {v: rng.randrange(sizes[v]) for v in some_variables(rng, sizes)}
        made.append(Action(f"a{a}", some_condition(rng, sizes), effects))
    conditions = [some_condition(rng, sizes, least=3) for _ in range(forbidden)]
    return Task(tuple(variables), tuple(made), (0,) * len(sizes), {}, tuple(conditions))


def unpack(packing, batch):
    columns = [packing.values(batch, v).tolist() for v in range(len(packing.fields))]
    return [tuple(column[i] for column in columns) for i in range(batch.shape[1])]


@pytest.mark.parametrize(("sizes", "words"), SHAPES.values(), ids=SHAPES)
def test_packing_loses_nothing(sizes, words):
    rng = random.Random(1)
    packing = Packing(some_task(rng, sizes))
    states = some_states(rng, sizes)
    batch = packing.pack(states)
    assert batch.shape == (words, len(states))
    assert unpack(packing, batch) == states


@each_shape
@pytest.mark.parametrize("count", [0, 1, 64, 65, 200])
@pytest.mark.parametrize("few_words", [0, 10**6])
def test_a_matcher_finds_just_the_conditions_that_hold(sizes, count, few_words, monkeypatch):
    monkeypatch.setattr("saitan.solvers.search.packed.FEW_WORDS", few_words)
    rng = random.Random(count)
    packing = Packing(some_task(rng, sizes))
    conditions = [some_condition(rng, sizes) for _ in range(count)]
    states = some_states(rng, sizes)
    expected = []
    for s, state in enumerate(states):
        expected += [(s, c) for c, condition in enumerate(conditions) if holds(condition, state)]

    matcher = Matcher(packing, conditions)
    batch = packing.pack(states)
    assert sorted(zip(*matcher.pairs(batch), strict=True)) == expected
    assert set(np.flatnonzero(matcher.any(batch))) == {s for s, _ in expected}


def test_a_condition_that_allows_no_value_never_holds():
    packing = Packing(some_task(random.Random(1), [3, 1]))
    matcher = Matcher(packing, [{0: frozenset()}, {1: frozenset()}])
    assert not matcher.any(packing.pack([(0, 0), (1, 0), (2, 0)])).any()


@each_shape
@pytest.mark.parametrize(("actions", "forbidden"), [(0, 0), (10, 0), (150, 2)])
def test_an_expander_gives_the_tasks_successors(sizes, actions, forbidden):
    rng = random.Random(actions)
    task = some_task(rng, sizes, actions, forbidden)
    states = some_states(rng, sizes)
    expected = []
    for s, state in enumerate(states):
        expected += [(s, a, after) for a, after in task.successors(state)]

    packing = Packing(task)
    batch = packing.pack(states)
    origins, taken, after = Expander(task, packing, task.actions).expand(batch)
    assert sorted(zip(origins, taken, unpack(packing, after), strict=True)) == sorted(expected)
    assert unpack(packing, batch) == states


def test_an_empty_batch_has_no_successors():
    task = some_task(random.Random(1), [2] * 65, actions=10, forbidden=1)
    packing = Packing(task)
    origins, _, after = Expander(task, packing, task.actions).expand(packing.pack([]))
    assert (len(origins), after.shape) == (0, (2, 0))


@each_shape
def test_a_sides_layers_are_the_states_at_each_distance(sizes):
    task = some_task(random.Random(2), sizes, actions=30)
    packing = Packing(task)
    expander = Expander(task, packing, task.actions)
    expander.chunk = 3  # so that a layer takes several
    side = Side(expander, packing.pack([task.start]))
    layer = {task.start}
    seen = {task.start}
    for depth in range(1, 4):
        layer = {after for state in layer for _, after in task.successors(state)} - seen
        seen |= layer
        list(side.grow())
        assert sorted(unpack(packing, side.states(side.layer(depth)))) == sorted(layer)
