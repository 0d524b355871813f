"""Random Tasks with few states and long plans, in which some action is taken again and again.

Each is a machine that has to count, with a few random actions and forbidden states thrown in.
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from saitan.models.task import Action, Condition, ConditionalEffect, State, Task
from saitan.testing.random_tasks import ConditionalDraw, Draw
from saitan.testing.search import Distances

LENGTHS = range(15, 41)
LEAST_REPEATS = 4


class _Machine(NamedTuple):
    """Every variable starts at 0."""

    sizes: list[int]
    actions: list[Action]
    end: State


def deep_task(rng: random.Random) -> Task:
    """Its shortest plans have 15 moves or more."""
    return _deep(rng, rng.choice([_odometer, _rings, _tower]), Draw)


def deep_task_with_conditional_effects(rng: random.Random) -> Task:
    """Here one action may also have to follow itself."""
    return _deep(rng, _clock, ConditionalDraw)


def _deep(
    rng: random.Random, build: Callable[[random.Random], _Machine], drawing: type[Draw]
) -> Task:
    while True:
        machine = build(rng)
        if rng.random() < 0.5:
            machine = _with_a_side_track(machine)
        task = _disguised(machine, drawing(rng, machine.sizes))
        distances = Distances(task)
        if distances.shortest is not None and distances.shortest in LENGTHS:
            uses = Counter(distances.random_plan(distances.shortest, rng))
            if max(uses.values()) >= LEAST_REPEATS:
                return task


def _disguised(machine: _Machine, draw: Draw) -> Task:
    """With random extras, and with the actions in any order."""
    rng = draw.rng
    start = (0,) * len(machine.sizes)
    extras = [draw.action("") for _ in range(rng.randint(0, 2))]
    actions = machine.actions + extras
    rng.shuffle(actions)
    named = tuple(action._replace(name=f"a{a}") for a, action in enumerate(actions))
    task = Task(draw.variables, named, start, _exactly(dict(enumerate(machine.end))))
    return replace(task, forbidden=draw.forbidden(start)) if rng.random() < 0.5 else task


def _exactly(facts: dict[int, int]) -> Condition:
    return {v: frozenset([x]) for v, x in facts.items()}


def _with_a_side_track(machine: _Machine) -> _Machine:
    """Two more moves, which commute with all the others."""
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
    """One action turns the first hand round, and carries into the second. The last needs a push."""
    first, second, last = sizes = [rng.randint(2, 4) for _ in range(3)]
    turns = [ConditionalEffect(_exactly({0: x}), 0, (x + 1) % first) for x in range(first)]
    carries = [
        ConditionalEffect(_exactly({0: first - 1, 1: x}), 1, (x + 1) % second)
        for x in range(second)
    ]
    pushes = [ConditionalEffect(_exactly({2: x}), 2, x + 1) for x in range(last - 1)]
    at_the_top = _exactly({0: first - 1, 1: second - 1})
    actions = [
        Action("", {}, {}, conditional=(*turns, *carries)),
        Action("", at_the_top, {0: 0, 1: 0}, conditional=tuple(pushes)),
    ]
    return _Machine(sizes, actions, tuple(size - 1 for size in sizes))
