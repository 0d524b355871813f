"""The same bounded planning problem in python-constraint, a solver unrelated to CP-SAT.

It backtracks and learns nothing, so its time is exponential in the horizon.
"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from constraint import OptimizedBacktrackingSolver, Problem

from saitan.models.task import Action, Condition, Task
from saitan.solvers.bounded.loop import Outcome, Question, try_horizons
from saitan.solvers.bounded.schedules import Knowledge, linear
from saitan.solvers.engine import Horizon, Job, Report

STEP = -1  # variable (t, STEP) is the action that leads to the state variables (t, v)


class InTimeOrder(OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's own order would choose every action before looking at any state."""

    def getSortedVariables(self, domains: dict[Any, Any], _: object) -> list[Any]:  # noqa: N802
        return sorted(domains)


def run(job: Job) -> Iterator[Report]:
    if job.task.is_goal(job.task.start):
        yield Report(plan=[])
        return
    start_is_no_goal = Knowledge(refuted={0: 0})
    yield from try_horizons(job, partial(_decide, job.task), linear, start_is_no_goal)


def _decide(task: Task, question: Question) -> Outcome:
    horizon = question.horizon
    began = time.monotonic()
    goal_has_values = all(task.goal.values())  # the library refuses an empty domain
    solution = _problem(task, horizon).getSolution() if goal_has_values else None
    seconds = time.monotonic() - began
    if not solution:
        return Outcome(Horizon(horizon, "infeasible", seconds), None)
    idle = len(task.actions)
    steps = [solution[t, STEP] for t in range(1, horizon + 1)]
    return Outcome(Horizon(horizon, "feasible", seconds), [a for a in steps if a != idle])


def _problem(task: Task, horizon: int) -> Any:
    actions = [*task.actions, Action("idle", {}, {})]
    idle = len(task.actions)
    problem = Problem(InTimeOrder())

    def precondition(v: int, a: int, before: int) -> bool:
        return v not in actions[a].pre or before in actions[a].pre[v]

    def effect_or_frame(v: int, a: int, before: int, after: int) -> bool:
        return after == actions[a].effects.get(v, before)

    def not_forbidden(condition: Condition, a: int, *values: int) -> bool:
        pairs = zip(values, condition.values(), strict=True)
        holds = all(x in allowed for x, allowed in pairs)
        return a == idle or not holds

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
