"""Random Tasks with costs."""

import random
from dataclasses import replace
from itertools import product

from support import make

from saitan.models.task import Action, Task, Variable
from saitan.testing.random_tasks import random_task

PRICE_LISTS = [(1,), (1, 2, 3), (0, 1), (0, 0, 2, 5), (1, 1, 10), (2, 3), (1, 99_999_999)]


def with_costs(task, rng, prices=None):
    prices = prices or rng.choice(PRICE_LISTS)
    actions = tuple(action._replace(cost=rng.choice(prices)) for action in task.actions)
    return replace(task, actions=actions)


def counters(rng):
    """Counters to be raised by strides. A long stride is often dearer than the steps it saves."""
    sizes = [rng.randint(3, 5) for _ in range(rng.randint(1, 3))]
    least = rng.choice([0, 1])
    actions = []
    for v, size in enumerate(sizes):
        for x, stride in product(range(size), (-1, 1, 1, 2, 3)):
            if 0 <= x + stride < size and rng.random() < 0.7:
                other = rng.randrange(len(sizes))
                pre = {other: frozenset(rng.sample(range(sizes[other]), sizes[other] - 1))}
                cost = rng.randint(least, 2 * stride**2)
                name = f"a{len(actions)}"
                actions.append(Action(name, pre | {v: frozenset([x])}, {v: x + stride}, cost))
    variables = tuple(Variable(f"v{v}", tuple(map(str, range(n)))) for v, n in enumerate(sizes))
    goal = {v: frozenset([size - 1]) for v, size in enumerate(sizes)}
    forbidden = [{v: frozenset([rng.randrange(size - 1)]) for v, size in enumerate(sizes)}]
    return Task(variables, tuple(actions), (0,) * len(sizes), goal, tuple(forbidden))


def costly_tasks(seed, count, prices=None):
    """Half have every oddity that a Task allows, and half have long plans with real choices."""
    rng = random.Random(seed)
    tasks = []
    for number in range(count):
        if number % 2:
            tasks.append(with_costs(random_task(rng), rng, prices))
        else:
            tasks.append(with_costs(counters(rng), rng, prices) if prices else counters(rng))
    return tasks


def declared(task):
    """A Task as a puzzle, so that it is reduced, replayed and priced like any other."""

    def named(condition):
        return {task.variables[v].name: sorted(allowed) for v, allowed in condition.items()}

    def assigned(facts):
        return {task.variables[v].name: x for v, x in facts}

    def written(action):
        keys = {"name": action.name, "when": named(action.pre)}
        keys["then"] = assigned(action.effects.items())
        for when, v, x in action.conditional:
            effect = {"when": named(when), "then": assigned([(v, x)])}
            keys.setdefault("conditional", []).append(effect)
        return keys

    return make(
        "task",
        variables={name: list(range(len(values))) for name, values in task.variables},
        actions=list(map(written, task.actions)),
        costs={action.name: action.cost for action in task.actions},
        start=assigned(enumerate(task.start)),
        goal=list(map(named, task.goals)) if task.has_alternative_goals else named(task.goal),
        forbidden=[named(condition) for condition in task.forbidden],
    )
