"""What only large Tasks need: several words, an index of actions, a dense set, probed layers."""

import random
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from alternatives import tasks_with_alternatives
from copying import conditional_tasks, exactly, lights_out, line, pancakes, variables
from costly import costly_tasks
from oracles import depths
from searching import (
    EVERY_LEVEL,
    astar,
    check_census,
    check_engine,
    counts_moves,
    small_sizes,
    with_levels,
)
from symmetric import map_action, map_condition, planted, rotations

from saitan.models.task import Action, Task, any_of
from saitan.processes.limits import Limits
from saitan.processes.process_pool import POOL
from saitan.processes.supervisor import Supervisor
from saitan.solvers.engine import ENGINES, Job
from saitan.solvers.search import bfs, bidirectional, matching
from saitan.solvers.search.kernels.state_set import DENSE
from saitan.solvers.search.packing import Packing
from saitan.solvers.search.state_set import StateSet

UNIT = (1,)
PADDING = 15  # variables of 4 bits


def widened(task):
    """The same Task in two or more words: constants come after its first and its last but one."""
    count = len(task.variables)
    places = [v + PADDING * ((v > 0) + (v == count - 1)) for v in range(count)]
    sizes = [9] * (count + 2 * PADDING)
    start = [8] * len(sizes)
    for v, place in enumerate(places):
        sizes[place] = len(task.domain(v))
        start[place] = task.start[v]
    constants = {v: allowed for v, allowed in exactly(start).items() if v not in places}
    p = {(v, x): (places[v], x) for v in range(count) for x in task.domain(v)}
    return Task(
        variables(sizes),
        tuple(map_action(p, action) for action in task.actions),
        tuple(start),
        any_of([map_condition(p, goal) | constants for goal in task.goals]),
        tuple(map_condition(p, pit) for pit in task.forbidden),
        map_condition(p, task.at_rest),
    )


def with_a_forbidden_start(task):
    return replace(task, forbidden=(*task.forbidden, exactly(task.start)))


def in_steps(seed, count):
    rng = random.Random(seed)
    return [planted(rng, rotations, ["steps", "forbidden"], False).task for _ in range(count)]


KINDS = {
    "conditional effects": lambda: conditional_tasks(21, 8, UNIT),
    "costs": lambda: costly_tasks(22, 3) + conditional_tasks(22, 3),
    "a forbidden start": lambda: map(with_a_forbidden_start, costly_tasks(23, 6, UNIT)),
    "alternative goals": lambda: tasks_with_alternatives(24, 6),
    "moves in steps": lambda: in_steps(25, 3),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_states_of_several_words(kind, monkeypatch):
    for number, task in enumerate(map(widened, KINDS[kind]())):
        assert Packing(task).words > 1
        monkeypatch.setattr(matching, "FEW", 10**6 if number % 4 < 2 else 0)
        with small_sizes(number % 3), with_levels(*EVERY_LEVEL):
            check_census(task, cores=1 + number % 2)
            check_engine(astar, task)
            if counts_moves(task):
                check_engine(bfs, task, cores=1 + number % 2)


def test_many_actions_on_wide_variables():
    rng = random.Random(1)
    sizes = [700, 300, 3]
    actions = []
    for a in range(900):
        v = rng.randrange(2)
        pre = {v: frozenset(rng.sample(range(0, sizes[v], 23), rng.choice([1, 1, 3])))}
        pre[1 - v] = frozenset(rng.sample(range(0, sizes[1 - v], 23), rng.choice([1, 2])))
        effects = {v: rng.randrange(0, sizes[v], 23), 2: rng.randrange(3)}
        actions.append(Action(f"a{a}", pre, effects))
    pits = [exactly([rng.randrange(0, size, 23) for size in sizes]) for _ in range(300)]
    pits += [exactly([rng.randrange(size) for size in sizes]) for _ in range(300)]
    task = Task(variables(sizes), tuple(actions), (0, 0, 0), {}, tuple(pits))
    reached = list(depths(task))
    assert min(len(actions), len(pits)) > matching.FEW and len(reached) > 200
    task = replace(task, goal=exactly(reached[-1]))
    check_census(task)
    check_engine(bfs, task)
    check_engine(astar, task)


@pytest.mark.parametrize("engine", ["bfs", "astar"])
def test_a_variable_with_20_000_values_takes_little_memory(engine):
    POOL.clear()  # a warm process holds what other tests' engines have loaded
    with Supervisor(Limits(None, 400)) as supervisor:
        *_, verdict, ended = supervisor.stream(engine, ENGINES[engine].run, Job(line(19_999)))
    assert ended.stop is None and verdict.plan == list(range(19_999))


@pytest.mark.parametrize(("memory", "is_dense"), [(2**30, True), (2**14, False)])
def test_a_set_becomes_dense_on_the_way_if_memory_allows(memory, is_dense):
    sizes = [7, 300, 5, 11, 3]
    packing = Packing(Task(variables(sizes), (), (0,) * len(sizes), {}))
    stored = StateSet(packing, memory, needs_numbers=False)
    rng = np.random.default_rng(1)
    truth = {}
    was_dense = []
    for _ in range(12):
        rows = rng.integers(0, sizes, (1000, len(sizes)))
        rows[500:] = rows[:500] if not truth else np.array(list(truth))[rng.choice(len(truth), 500)]
        states = list(map(tuple, rows.tolist()))
        assert (stored.find(packing.pack(states)) != 0).tolist() == [s in truth for s in states]
        stored.add(packing.pack(states))
        truth |= dict.fromkeys(states)
        was_dense.append(stored.store.kind == DENSE)
    assert packing.unpack(stored.states[1:]) == list(truth)
    assert (was_dense[0], was_dense[-1]) == (False, is_dense)


@pytest.mark.parametrize("first_size", [4, 64, 512])
def test_a_search_goes_on_when_its_sets_become_dense(first_size):
    task = pancakes([3, 5, 1, 4, 0, 2])
    with patch("saitan.solvers.search.state_set.FIRST_SIZE", first_size):
        check_census(task)
        check_engine(bfs, task)
        check_engine(bfs, replace(task, goal=exactly([0, 0, 1, 2, 3, 4])))


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("most_goals", [0, 100], ids=["forwards", "both ends"])
@pytest.mark.slow
def test_a_layer_is_probed_before_it_is_stored(monkeypatch, cores, most_goals):
    monkeypatch.setattr(bidirectional, "MAX_GOAL_STATES", most_goals)
    rng = random.Random(cores)
    tasks = [pancakes(rng.sample(range(6), 6)) for _ in range(6)]
    tasks += [replace(lights_out(3), start=tuple(rng.choices([0, 1], k=9))) for _ in range(4)]
    probing = patch.object(bidirectional, "on_each_core", wraps=bidirectional.on_each_core)
    with small_sizes(), probing as probes:
        for task in tasks:
            check_engine(bfs, task, cores=cores)
        assert probes.call_count > 3
        for task in tasks[4:8]:
            check_census(task, cores)
