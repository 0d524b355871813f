"""The same bounded planning problem in python-constraint, a solver unrelated to CP-SAT.

It backtracks and learns nothing, so its time is exponential in the horizon.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from constraint import OptimizedBacktrackingSolver, Problem

from saitan.models.task import Action, Condition, Task
from saitan.solvers.engine import Horizon, Job, Report, beyond_every_plan

STEP = -1  # variable (t, STEP) is the action that leads to the state variables (t, v)


class InTimeOrder(OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's own order would choose every action before looking at any state."""

    def getSortedVariables(self, domains: dict[Any, Any], _: object) -> list[Any]:  # noqa: N802
        return sorted(domains)


def run(job: Job) -> Iterator[Report]:
    task = job.task
    if task.is_goal(task.start):
        yield Report(plan=[])
        return
    for horizon in count(1):
        if horizon > beyond_every_plan(task):
            yield Report(
                unsolvable=True, note="a longer plan than those tried would repeat a state"
            )
            return
        began = time.monotonic()
        solution = _problem(task, horizon).getSolution() if all(task.goal.values()) else None
        tried = Horizon(horizon, "feasible" if solution else "infeasible", time.monotonic() - began)
        doing = f"horizon {horizon}: {tried.status} ({tried.seconds:.1f} s)"
        if solution:
            steps = (solution[t, STEP] for t in range(1, horizon + 1))
            yield Report(doing, horizon, [a for a in steps if a < len(task.actions)], horizon=tried)
            return
        yield Report(doing, horizon + 1, horizon=tried)


def _problem(task: Task, horizon: int) -> Any:
    actions, idle = [*task.actions, Action("idle", {}, {})], len(task.actions)
    problem = Problem(InTimeOrder())

    def precondition(v: int, a: int, before: int) -> bool:
        return v not in actions[a].pre or before in actions[a].pre[v]

    def effect_or_frame(v: int, a: int, before: int, after: int) -> bool:
        return after == actions[a].effects.get(v, before)

    def not_forbidden(condition: Condition, a: int, *values: int) -> bool:
        return a == idle or not all(map(frozenset.__contains__, condition.values(), values))

    def idle_only_at_the_end(a: int, following: int) -> bool:
        return a != idle or following == idle

    for v, x in enumerate(task.start):
        problem.addVariable((0, v), [x])
    for t in range(1, horizon + 1):
        step = t, STEP
        problem.addVariable(step, range(idle + 1))
        for v in range(len(task.variables)):
            values = task.goal.get(v, task.domain(v)) if t == horizon else task.domain(v)
            problem.addVariable((t, v), sorted(values))
            problem.addConstraint(partial(precondition, v), [step, (t - 1, v)])
            problem.addConstraint(partial(effect_or_frame, v), [step, (t - 1, v), (t, v)])
        for condition in task.forbidden:
            problem.addConstraint(
                partial(not_forbidden, condition), [step, *((t, v) for v in condition)]
            )
        if t > 1:
            problem.addConstraint(idle_only_at_the_end, [(t - 1, STEP), step])
    return problem
