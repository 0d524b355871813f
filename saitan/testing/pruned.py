"""With pruning on, every model that `cpsat` may build for a horizon must agree with search."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saitan.models.errors import InternalError
from saitan.models.task import Task
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cpsat import cost_constraints
from saitan.solvers.bounded.cpsat.horizon_tasks import HorizonTask, HorizonTasks
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.counterexamples import plan_text
from saitan.testing.search import Optimum, dijkstra
from saitan.testing.solver import find_plan

UNSOLVABLE_HORIZONS = (1, 6)


class _Model(NamedTuple):
    horizon_task: HorizonTask
    formulation: Formulation
    which: str
    """For messages: what distinguishes this model from the horizon's others."""


def pruned_fault(spec: ModelSpec, task: Task) -> str | None:
    return fault_near(spec, task, dijkstra(task))


def fault_near(spec: ModelSpec, task: Task, optimum: Optimum | None) -> str | None:
    """Describe the first model, at a horizon near the optimum, that disagrees with search."""
    tasks = HorizonTasks(task, spec, check_trim)
    try:
        for horizon, budget in _queries(task, optimum):
            for model in _models(tasks, horizon):
                found = _disagreement(task, optimum, model, budget)
                if found:
                    return found
    except InternalError as error:
        return f"A check fails: {error}."
    return None


def _queries(task: Task, optimum: Optimum | None) -> list[tuple[int, int | None]]:
    """Horizons and budgets, on both sides of the optimum."""
    if optimum is None:
        return [(horizon, None) for horizon in UNSOLVABLE_HORIZONS]
    cost, moves = optimum
    if not task.has_costs:
        return [(horizon, None) for horizon in range(max(moves - 1, 0), moves + 3)]
    return [(max(moves - 1, 0), None), (moves, cost), (moves + 1, cost - 1), (moves + 2, cost)]


def _models(tasks: HorizonTasks, horizon: int) -> Iterator[_Model]:
    """The models of the whole Task and the trimmed one, with and without the deferred rules."""
    choices = {"": HorizonTask(tasks.whole)}
    trimmed = tasks.for_horizon(horizon)
    if trimmed.trim:
        choices[" on its smaller Task"] = trimmed
    for which, horizon_task in choices.items():
        encoder = horizon_task.encoder
        yield _Model(horizon_task, encoder.encode(horizon), which)
        if encoder.deferred:
            trial = encoder.encode_without_deferred_rules(horizon)
            yield _Model(horizon_task, trial, f"{which} without the deferred rules")


def _disagreement(
    task: Task, optimum: Optimum | None, model: _Model, budget: int | None
) -> str | None:
    formulation = model.formulation
    name = f"{formulation.horizon}{model.which}"
    if budget is not None:
        name += f" with budget {budget}"
    if task.has_costs:
        cost_constraints.cost_within(formulation, budget)
    found = find_plan(formulation)
    if found is None:
        if optimum is None or not _fits(optimum, formulation.horizon, budget):
            return None
        size = f"{optimum.moves} moves"
        if task.has_costs:
            size += f" that costs {optimum.cost}"
        return f"Horizon {name} is refuted, but search finds a plan of {size}."
    plan = model.horizon_task.in_whole_task(found)
    if not _solves(task, plan):
        return f"At horizon {name}, {plan_text(task, plan)} is accepted, and is not a plan."
    if budget is not None and task.cost_of(plan) > budget:
        cost = task.cost_of(plan)
        return f"At horizon {name}, {plan_text(task, plan)} is accepted, and costs {cost}."
    return None


def _fits(optimum: Optimum, horizon: int, budget: int | None) -> bool:
    return optimum.moves <= horizon and (budget is None or optimum.cost <= budget)


def _solves(task: Task, plan: Sequence[int]) -> bool:
    state = task.start
    for a in plan:
        after = task.apply(task.actions[a], state)
        if after is None:
            return False
        state = after
    return task.is_goal(state)
