"""With pruning on, every model that `cpsat` may build for a horizon must agree with search."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saitan.models.errors import InternalError
from saitan.models.task import Task
from saitan.proving.trim_audit import check_trim
from saitan.solvers.bounded.cpsat import cost_constraints
from saitan.solvers.bounded.cpsat.horizon_tasks import Chosen, Encoders
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.cheapest import Optimum, cheapest
from saitan.testing.counterexamples import plan_text
from saitan.testing.solver import plan_of

UNSOLVABLE_HORIZONS = (1, 6)


class _Model(NamedTuple):
    chosen: Chosen
    formulation: Formulation
    which: str
    """Words that tell it from the horizon's other models."""


def pruned_fault(spec: ModelSpec, task: Task) -> str | None:
    return fault_near(spec, task, cheapest(task))


def fault_near(spec: ModelSpec, task: Task, optimum: Optimum | None) -> str | None:
    """What is wrong with the first model, at a horizon near the optimum, that disagrees."""
    encoders = Encoders(task, spec, check_trim)
    try:
        for horizon, budget in _questions(task, optimum):
            for model in _models(encoders, horizon):
                found = _disagreement(task, optimum, model, budget)
                if found:
                    return found
    except InternalError as error:
        return f"A check fails: {error}."
    return None


def _questions(task: Task, optimum: Optimum | None) -> list[tuple[int, int | None]]:
    """Horizons and budgets, on both sides of the optimum."""
    if optimum is None:
        return [(horizon, None) for horizon in UNSOLVABLE_HORIZONS]
    cost, moves = optimum
    if not task.has_costs:
        return [(horizon, None) for horizon in range(max(moves - 1, 0), moves + 3)]
    return [(max(moves - 1, 0), None), (moves, cost), (moves + 1, cost - 1), (moves + 2, cost)]


def _models(encoders: Encoders, horizon: int) -> Iterator[_Model]:
    """On the whole Task and on the smaller one; with the deferred rules and without them."""
    choices = {"": Chosen(encoders.whole)}
    trimmed = encoders.choose(horizon)
    if trimmed.trim:
        choices[" on its smaller Task"] = trimmed
    for which, chosen in choices.items():
        encoder = chosen.encoder
        yield _Model(chosen, encoder.encode(horizon), which)
        if encoder.spec.deferred:
            cheap = encoder.encode_cheaply(horizon)
            yield _Model(chosen, cheap, f"{which} without the deferred rules")


def _disagreement(
    task: Task, optimum: Optimum | None, model: _Model, budget: int | None
) -> str | None:
    formulation = model.formulation
    name = f"{formulation.horizon}{model.which}"
    if budget is not None:
        name += f" with budget {budget}"
    if task.has_costs:
        cost_constraints.spend_little(formulation, budget)
    found = plan_of(formulation)
    if found is None:
        if optimum is None or not _fits(optimum, formulation.horizon, budget):
            return None
        size = f"{optimum.moves} moves"
        if task.has_costs:
            size += f" that costs {optimum.cost}"
        return f"Horizon {name} is refuted, but search finds a plan of {size}."
    plan = model.chosen.in_whole_task(found)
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
