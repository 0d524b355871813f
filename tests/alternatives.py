"""Puzzles and random Tasks whose goals have alternatives."""

import math
import random
from functools import partial
from itertools import product

from oracles import costs_to_the_goal

import saitan
from saitan.testing import random_tasks


def tasks_with_alternatives(seed, count, costs=False):
    """Every other one has conditional effects."""
    rng = random.Random(seed)
    draws = [random_tasks.random_task, random_tasks.random_task_with_conditional_effects]
    if costs:
        draws = [
            random_tasks.random_task_with_costs,
            partial(random_tasks.with_random_costs, draws[1]),
        ]
    return [random_tasks.with_alternative_goals(draws[i % 2], rng) for i in range(count)]


def least_cost(task):
    """None if there is no plan."""
    cost = costs_to_the_goal(task)[task.start]
    return None if cost == math.inf else cost


def jugs(goal, **more):
    """Jugs of 3 and 5 litres. It takes 4 moves to have 1 in `a`, and 6 to have 4 in `b`."""
    actions = []
    for a, b in product(range(4), range(6)):
        ab, ba = min(a, 5 - b), min(b, 3 - a)
        results = {
            "fill a": (3, b),
            "fill b": (a, 5),
            "empty a": (0, b),
            "empty b": (a, 0),
            "a into b": (a - ab, b + ab),
            "b into a": (a + ba, b - ba),
        }
        for name, (x, y) in results.items():
            actions.append(saitan.Move(name, {"a": a, "b": b}, {"a": x, "b": y}))
    variables = {"a": range(4), "b": range(6)}
    start = {"a": 0, "b": 0}
    return saitan.define(
        "jugs", variables=variables, actions=actions, start=start, goal=goal, **more
    )


def shelf(goal):
    """A vase can be broken and never mended, a door cannot be opened, and a lamp can be lit."""
    return saitan.define(
        "shelf",
        variables={"vase": ["whole", "broken"], "door": ["shut", "open"], "lamp": ["off", "on"]},
        actions=[
            saitan.Move("drop", {}, {"vase": "broken"}),
            saitan.Move("light", {"lamp": "off"}, {"lamp": "on"}),
        ],
        start={"vase": "whole", "door": "shut", "lamp": "off"},
        goal=goal,
    )
