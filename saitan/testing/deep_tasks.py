"""Random Tasks with few states and long plans, in which some action is taken again and again.

Each is a *machine* that has to count, such as an odometer, plus a few random actions and forbidden
states. They catch pruning that is wrong only on long plans, such as "no action is used thrice".
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from saitan.models.task import Action, Condition, ConditionalEffect, State, Task
from saitan.testing.random_tasks import ConditionalTaskGenerator, TaskGenerator
from saitan.testing.search import StateSpace

LENGTHS = range(15, 41)
LEAST_REPEATS = 4


class _Machine(NamedTuple):
    """Every variable starts at 0."""

    sizes: list[int]
    actions: list[Action]
    end: State


def deep_task(rng: random.Random) -> Task:
    """A Task whose shortest plans have 15 to 40 moves."""
    return _deep(rng, rng.choice([_odometer, _rings, _tower]), TaskGenerator)


def deep_task_with_conditional_effects(rng: random.Random) -> Task:
    """Like `deep_task`, but a plan may also have to take one action twice in a row."""
    return _deep(rng, _clock, ConditionalTaskGenerator)


def _deep(
    rng: random.Random,
    build: Callable[[random.Random], _Machine],
    generator_class: type[TaskGenerator],
) -> Task:
    while True:
        machine = build(rng)
        if rng.random() < 0.5:
            machine = _with_two_independent_moves(machine)
        task = _randomized(machine, generator_class(rng, machine.sizes))
        space = StateSpace(task)
        if space.shortest is not None and space.shortest in LENGTHS:
            uses = Counter(space.random_plan(space.shortest, rng))
            if max(uses.values()) >= LEAST_REPEATS:
                return task


def _randomized(machine: _Machine, generator: TaskGenerator) -> Task:
    """The machine as a Task, with up to two random actions added, and the actions shuffled."""
    rng = generator.rng
    start = (0,) * len(machine.sizes)
    extras = [generator.action("") for _ in range(rng.randint(0, 2))]
    actions = machine.actions + extras
    rng.shuffle(actions)
    named = tuple(action._replace(name=f"a{a}") for a, action in enumerate(actions))
    task = Task(generator.variables, named, start, _exactly(dict(enumerate(machine.end))))
    return replace(task, forbidden=generator.forbidden(start)) if rng.random() < 0.5 else task


def _exactly(facts: dict[int, int]) -> Condition:
    return {v: frozenset([x]) for v, x in facts.items()}


def _with_two_independent_moves(machine: _Machine) -> _Machine:
    """The plan needs two more moves, which commute with the machine's own."""
    v = len(machine.sizes)
    steps = [Action("", _exactly({v: x}), {v: x + 1}) for x in range(2)]
    return _Machine([*machine.sizes, 3], machine.actions + steps, (*machine.end, 2))


def _odometer(rng: random.Random) -> _Machine:
    """A digit goes up when all below it are at the top, and they go back to 0."""
    sizes = [rng.randint(2, 3) for _ in range(rng.randint(3, 4))]
    actions = []
    for v, size in enumerate(sizes):
        tops = {below: sizes[below] - 1 for below in range(v)}
        for x in range(size - 1):
            effects = {**dict.fromkeys(tops, 0), v: x + 1}
            actions.append(Action("", _exactly({**tops, v: x}), effects))
    return _Machine(sizes, actions, tuple(size - 1 for size in sizes))


def _rings(rng: random.Random) -> _Machine:
    """The Chinese rings: one goes on or off when, of those before it, only its neighbour is on."""
    count = rng.randint(4, 5)
    actions = []
    for v in range(count):
        before = {ring: int(ring == v - 1) for ring in range(v)}
        actions += [Action("", _exactly(before), {v: x}) for x in range(2)]
    return _Machine([2] * count, actions, (0,) * (count - 1) + (1,))


def _tower(rng: random.Random) -> _Machine:
    """Three discs of Hanoi, with the pegs in a row or in a ring."""
    in_a_row = [(a, b) for a, b in permutations(range(3), 2) if abs(a - b) == 1]
    arcs = rng.choice([in_a_row, [(0, 1), (1, 2), (2, 0)]])
    actions = []
    for disc in range(3):
        for origin, target in arcs:
            smaller = dict.fromkeys(range(disc), 3 - origin - target)
            actions.append(Action("", _exactly({**smaller, disc: origin}), {disc: target}))
    return _Machine([3, 3, 3], actions, (2, 2, 2))


def _clock(rng: random.Random) -> _Machine:
    """Three hands. One action advances the first and carries. The other carries into the third."""
    first, second, last = sizes = [rng.randint(2, 4) for _ in range(3)]
    turns = [ConditionalEffect(_exactly({0: x}), 0, (x + 1) % first) for x in range(first)]
    carries = [
        ConditionalEffect(_exactly({0: first - 1, 1: x}), 1, (x + 1) % second)
        for x in range(second)
    ]
    last_carries = [ConditionalEffect(_exactly({2: x}), 2, x + 1) for x in range(last - 1)]
    at_the_top = _exactly({0: first - 1, 1: second - 1})
    actions = [
        Action("", {}, {}, conditional=(*turns, *carries)),
        Action("", at_the_top, {0: 0, 1: 0}, conditional=tuple(last_carries)),
    ]
    return _Machine(sizes, actions, tuple(size - 1 for size in sizes))
