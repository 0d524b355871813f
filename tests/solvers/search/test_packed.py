"""Packed states against the Task's own plain methods, on states of one word and of several."""

import random
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from searching import small_sizes

from saitan.models.task import Action, Task, Variable, holds
from saitan.solvers.search import matching
from saitan.solvers.search.census import of_a_task as census
from saitan.solvers.search.census.messages import Layer, Request
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.state_set import StateSet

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


def packed_moves(task, states):
    """For each move: its state's index, its action, and its result."""
    packing = Packing(task)
    batch = packing.pack(states)
    moves = []
    for origins, taken, after in Expander(task, packing, task.actions).expand(batch):
        moves += zip(origins.tolist(), taken.tolist(), packing.unpack(after), strict=True)
    assert packing.unpack(batch) == states
    return sorted(moves)


def plain_moves(task, states):
    return sorted((s, *move) for s, state in enumerate(states) for move in task.successors(state))


@pytest.mark.parametrize(("sizes", "words"), SHAPES.values(), ids=SHAPES)
def test_packing_loses_nothing(sizes, words):
    rng = random.Random(1)
    packing = Packing(some_task(rng, sizes))
    states = some_states(rng, sizes)
    batch = packing.pack(states)
    assert batch.shape == (len(states), words)
    assert packing.unpack(batch) == states


@each_shape
@pytest.mark.parametrize("count", [0, 1, 64, 65, 200])
@pytest.mark.parametrize("few", [0, 10**6], ids=["indexed", "all tested"])
def test_just_the_preconditions_that_hold_are_found(sizes, count, few, monkeypatch):
    monkeypatch.setattr(matching, "FEW", few)
    rng = random.Random(count)
    task = some_task(rng, sizes, actions=count)
    states = some_states(rng, sizes)
    expected = []
    for s, state in enumerate(states):
        expected += [(s, a) for a, action in enumerate(task.actions) if holds(action.pre, state)]
    assert [(s, a) for s, a, _ in packed_moves(task, states)] == expected


@pytest.mark.parametrize("few", [0, 10**6], ids=["indexed", "all tested"])
def test_a_condition_that_allows_no_value_never_holds(few, monkeypatch):
    monkeypatch.setattr(matching, "FEW", few)
    actions = tuple(Action(f"a{v}", {v: frozenset()}, {0: 1}) for v in range(2))
    task = replace(some_task(random.Random(1), [3, 1]), actions=actions)
    assert packed_moves(task, [(0, 0), (1, 0), (2, 0)]) == []


@each_shape
@pytest.mark.parametrize(("actions", "forbidden"), [(0, 0), (10, 0), (150, 2)])
def test_an_expander_gives_the_tasks_successors(sizes, actions, forbidden):
    rng = random.Random(actions)
    task = some_task(rng, sizes, actions, forbidden)
    states = some_states(rng, sizes)
    assert packed_moves(task, states) == plain_moves(task, states)


def test_an_empty_batch_has_no_successors():
    assert packed_moves(some_task(random.Random(1), [2] * 65, actions=10, forbidden=1), []) == []


@each_shape
@pytest.mark.parametrize("small", [True, False])
def test_the_layers_are_the_states_at_each_distance(sizes, small):
    task = some_task(random.Random(2), sizes, actions=30)
    layers = [{task.start}]
    while len(layers) < 4:
        reached = {after for state in layers[-1] for _, after in task.successors(state)}
        layers.append(reached.difference(*layers))
    with small_sizes(small):
        found = (m.states for m in census.run(Request(task, 0)) if isinstance(m, Layer))
        assert list(islice(found, 4)) == [len(layer) for layer in layers if layer]


@pytest.mark.parametrize("words", [1, 3])
def test_the_state_set_is_a_set(words):
    stored = StateSet(Packing(some_task(random.Random(1), [2] * 64 * words)))
    rng = np.random.default_rng(3)
    truth = set()
    for _ in range(12):
        batch = rng.integers(0, round(60_000 ** (1 / words)), (5000, words)) << 48
        keys = list(map(tuple, batch.tolist()))
        assert (stored.find(batch) != 0).tolist() == [key in truth for key in keys]
        numbers = stored.add(batch)
        truth.update(keys)
        assert stored.count == len(truth)
        assert (stored.find(batch) == numbers).all() and (stored.states[numbers] == batch).all()
