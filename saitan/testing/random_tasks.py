"""Tiny random Tasks, with forbidden states, costs, conditional effects and alternative goals."""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import product

from saitan.models.task import (
    MAX_COST,
    Action,
    Condition,
    ConditionalEffect,
    State,
    Task,
    Variable,
    any_of,
)

COST_SETS = ((1, 2, 3), (2, 3), (1, 1, 10), (1, MAX_COST))
STRIDES = (-1, 1, 1, 2, 3)


def random_task(rng: random.Random) -> Task:
    """A tiny Task. Most have a distant goal, since that is where pruning goes wrong."""
    return _task_from(TaskGenerator(rng))


def random_task_with_conditional_effects(rng: random.Random) -> Task:
    """A tiny Task in which most actions have conditional effects, and some have no others."""
    return _task_from(ConditionalTaskGenerator(rng))


def _task_from(generator: "TaskGenerator") -> Task:
    rng = generator.rng
    start = tuple(rng.randrange(size) for size in generator.sizes)
    forbidden = generator.forbidden(start)
    tries = rng.choice([1, 8, 8])
    candidates = [
        Task(generator.variables, generator.actions(), start, {}, forbidden) for _ in range(tries)
    ]
    largest = max(candidates, key=lambda task: len(reachable(task)))
    if rng.random() < 0.25:
        return replace(largest, goal=generator.condition(most=4))
    farthest = reachable(largest)[-1]
    return replace(largest, goal=generator.goal_around(farthest))


def random_task_with_costs(rng: random.Random) -> Task:
    """A tiny Task with positive costs. Often its cheapest plan is not a shortest one."""
    if rng.random() < 0.6:
        return _counters(rng)
    return with_random_costs(random_task, rng)


def with_random_costs(draw: Callable[[random.Random], Task], rng: random.Random) -> Task:
    """A Task from `draw`, with a random positive cost for each action."""
    task = draw(rng)
    costs = rng.choice(COST_SETS)
    actions = tuple(action._replace(cost=rng.choice(costs)) for action in task.actions)
    return replace(task, actions=actions)


def with_alternative_goals(draw: Callable[[random.Random], Task], rng: random.Random) -> Task:
    """A Task from `draw`, with more ways to meet its goal. Most are distant, or out of reach."""
    while True:
        task = draw(rng)
        sizes = [len(variable.values) for variable in task.variables]
        generator = TaskGenerator(rng, sizes)
        states = reachable(task)
        goals = [task.goal]
        for _ in range(rng.randint(1, 3)):
            distant = rng.choice(states[len(states) // 2 :])
            anywhere = tuple(map(rng.randrange, sizes))
            goals.append(generator.goal_around(rng.choice([distant, anywhere])))
        rng.shuffle(goals)
        task = replace(task, goal=any_of(goals))
        if task.has_alternative_goals and not task.is_goal(task.start):
            return task


def _counters(rng: random.Random) -> Task:
    """Counters to raise to their maximum. One long stride often costs more than several short."""
    sizes = [rng.randint(3, 4) for _ in range(rng.randint(1, 2))]
    actions: list[Action] = []
    for v, size in enumerate(sizes):
        for x, stride in product(range(size), STRIDES):
            if 0 <= x + stride < size and rng.random() < 0.7:
                cost = rng.randint(1, 2 * stride**2)
                name = f"a{len(actions)}"
                actions.append(Action(name, {v: frozenset([x])}, {v: x + stride}, cost))
    goal = {v: frozenset([size - 1]) for v, size in enumerate(sizes)}
    forbidden = {v: frozenset([rng.randrange(size - 1)]) for v, size in enumerate(sizes)}
    return Task(_variables(sizes), tuple(actions), (0,) * len(sizes), goal, (forbidden,))


def _variables(sizes: list[int]) -> tuple[Variable, ...]:
    return tuple(Variable(f"v{v}", tuple(map(str, range(size)))) for v, size in enumerate(sizes))


def reachable(task: Task) -> list[State]:
    """The states that the start can reach, the nearest first."""
    queue = [task.start]
    for state in queue:  # it grows as it is read
        successors = {after for _, after in task.successors(state)}
        queue += sorted(successors.difference(queue))
    return queue


class TaskGenerator:
    """Draws the parts of a Task. It draws the variables too, unless their `sizes` are given."""

    def __init__(self, rng: random.Random, sizes: list[int] | None = None) -> None:
        self.rng = rng
        self.sizes = sizes or [rng.randint(2, 3) for _ in range(rng.randint(1, 4))]
        self.variables = _variables(self.sizes)

    def some_variables(self, most: int, least: int = 0) -> list[int]:
        available = len(self.sizes)
        count = self.rng.randint(min(least, available), min(most, available))
        return self.rng.sample(range(available), count)

    def values(self, v: int) -> frozenset[int]:
        count = self.rng.choice([1, 1, 2])
        return frozenset(self.rng.sample(range(self.sizes[v]), count))

    def condition(self, most: int, least: int = 0) -> Condition:
        return {v: self.values(v) for v in self.some_variables(most, least)}

    def actions(self) -> tuple[Action, ...]:
        return tuple(self.action(f"a{a}") for a in range(self.rng.randint(1, 7)))

    def action(self, name: str) -> Action:
        """An action that reads most of the variables that it sets, and perhaps one more."""
        written = self.some_variables(most=self.rng.choice([1, 1, 2]), least=1)
        effects = {v: self.rng.randrange(self.sizes[v]) for v in written}
        read = [v for v in written if self.rng.random() < 0.7]
        read += self.some_variables(most=1)
        return Action(name, {v: self.values(v) for v in read}, effects)

    def forbidden(self, start: State) -> tuple[Condition, ...]:
        """A few conditions, and now and then one that holds in the start."""
        conditions = [self.condition(most=3, least=2) for _ in range(self.rng.randint(0, 2))]
        if self.rng.random() < 0.2:
            variables = self.some_variables(most=2, least=1)
            conditions.append({v: frozenset([start[v]]) for v in variables})
        return tuple(conditions)

    def goal_around(self, state: State) -> Condition:
        """A goal that holds in the state, and perhaps in a few others."""
        goal = {}
        for v, x in enumerate(state):
            goal[v] = frozenset([x])
            if self.rng.random() < 0.1:
                goal[v] |= self.values(v)
        return {v: allowed for v, allowed in goal.items() if self.rng.random() < 0.85}


class ConditionalTaskGenerator(TaskGenerator):
    def action(self, name: str) -> Action:
        plain = super().action(name)
        changed = self.some_variables(most=2)
        effects = {v: x for v, x in plain.effects.items() if v not in changed}
        conditional = tuple(effect for v in changed for effect in self.effects_on(v))
        pre = plain.pre if self.rng.random() < 0.6 else {}
        return Action(name, pre, effects, conditional=conditional)

    def effects_on(self, v: int) -> list[ConditionalEffect]:
        """Either one value under conditions that may overlap, or a table on some variable."""
        rng = self.rng
        if rng.random() < 0.4:
            x = rng.randrange(self.sizes[v])
            conditions = [self.condition(most=2) for _ in range(rng.randint(1, 2))]
            return [ConditionalEffect(when, v, x) for when in conditions]
        source = rng.randrange(len(self.sizes))
        besides = self.condition(most=1)
        effects = []
        for y in range(self.sizes[source]):
            if rng.random() < 0.85:
                when = {**besides, source: frozenset([y])}
                effects.append(ConditionalEffect(when, v, rng.randrange(self.sizes[v])))
        return effects
