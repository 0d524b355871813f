"""Random Tasks with costs, and their true costs to the goal by plain search."""

import math
import random
from dataclasses import replace

from saitan.testing import random_task

PRICE_LISTS = [(1,), (1, 2, 3), (0, 1), (0, 0, 2, 5), (1, 1, 10), (2, 3), (1, 99_999_999)]


def with_costs(task, rng, prices=None):
    prices = prices or rng.choice(PRICE_LISTS)
    actions = tuple(action._replace(cost=rng.choice(prices)) for action in task.actions)
    return replace(task, actions=actions)


def costly_tasks(seed, count, prices=None):
    rng = random.Random(seed)
    return [with_costs(random_task(rng), rng, prices) for _ in range(count)]


def costs_to_the_goal(task):
    """For each state that the start reaches; infinite where the goal is lost."""
    moves = {task.start: list(task.successors(task.start))}
    queue = [task.start]
    for state in queue:
        for _, after in moves[state]:
            if after not in moves:
                moves[after] = list(task.successors(after))
                queue.append(after)
    costs = {state: 0 if task.is_goal(state) else math.inf for state in moves}
    changed = True
    while changed:
        changed = False
        for state in reversed(queue):
            for a, after in moves[state]:
                if task.actions[a].cost + costs[after] < costs[state]:
                    costs[state] = task.actions[a].cost + costs[after]
                    changed = True
    return costs


def reaches_the_goal(task, plan):
    state = task.start
    for a in plan:
        state = task.apply(task.actions[a], state)
        if state is None:
            return False
    return task.is_goal(state)
