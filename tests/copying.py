"""Tasks with conditional effects: random ones, and some well-known puzzles."""

import random
from dataclasses import replace
from itertools import product

from costly import with_costs

from saitan.models.task import Action, ConditionalEffect, Task, Variable
from saitan.testing.random_tasks import random_task_with_conditional_effects, reachable


def variables(sizes):
    return tuple(Variable(f"v{v}", tuple(map(str, range(size)))) for v, size in enumerate(sizes))


def copy(source, target, table):
    """The table lists the new value for each value of the source."""
    return [ConditionalEffect({source: frozenset([y])}, target, x) for y, x in enumerate(table)]


def exactly(state):
    return {v: frozenset([x]) for v, x in enumerate(state)}


def pancakes(stack):
    n = len(stack)
    flips = []
    for k in range(2, n + 1):
        effects = [effect for i in range(k) for effect in copy(k - 1 - i, i, range(n))]
        flips.append(Action(f"flip {k}", {}, {}, conditional=tuple(effects)))
    return Task(variables([n] * n), tuple(flips), tuple(stack), exactly(range(n)))


def line(length, cost=1):
    """One variable, to be raised from its first value to its last, a step at a time."""
    steps = [Action(f"to {x + 1}", exactly([x]), {0: x + 1}, cost) for x in range(length)]
    return Task(variables([length + 1]), tuple(steps), (0,), exactly([length]))


def lights_out(n):
    """All the lamps are lit."""
    cells = list(product(range(n), repeat=2))
    presses = []
    for row, column in cells:
        near = [v for v, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) <= 1]
        effects = [effect for v in near for effect in copy(v, v, [1, 0])]
        presses.append(Action(f"press {row} {column}", {}, {}, conditional=tuple(effects)))
    return Task(variables([2] * n * n), tuple(presses), (1,) * n * n, exactly([0] * n * n))


def shuffles(rng):
    """Actions that mostly permute, through tables. Some need a value, or lose one."""
    size = rng.randint(2, 4)
    count = rng.randint(2, 6 - size + 1)
    actions = []
    for a in range(rng.randint(1, 4)):
        targets = rng.sample(range(count), rng.randint(1, count))
        sources = rng.sample(targets, len(targets))
        if rng.random() < 0.2:
            sources[0] = rng.randrange(count)
        effects = {targets.pop(): rng.randrange(size)} if rng.random() < 0.2 else {}
        conditional = []
        for source, target in zip(sources, targets, strict=False):
            tables = [range(size), rng.sample(range(size), size), rng.choices(range(size), k=size)]
            conditional += copy(source, target, *rng.choices(tables, [6, 3, 1]))
        needed = frozenset(rng.sample(range(size), size - 1))
        pre = {rng.randrange(count): needed} if rng.random() < 0.3 else {}
        actions.append(Action(f"a{a}", pre, effects, conditional=tuple(conditional)))
    start, pit, anywhere = (tuple(rng.choices(range(size), k=count)) for _ in range(3))
    task = Task(variables([size] * count), tuple(actions), start, {}, (exactly(pit),))
    return replace(task, goal=exactly(reachable(task)[-1] if rng.random() < 0.8 else anywhere))


def conditional_tasks(seed, count, prices=None):
    """Half have every oddity that a Task allows, and half have long plans made of copies."""
    rng = random.Random(seed)
    draws = [random_task_with_conditional_effects, shuffles]
    return [with_costs(draws[number % 2](rng), rng, prices) for number in range(count)]
