"""The test of a formulation: on random Tasks, with pruning off and with pruning on."""

import math
import random

from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.solvers.bounded.claims import Claim
from saitan.solvers.bounded.formulations import resolve
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.counterexamples import shrunk, task_text
from saitan.testing.pruned import pruned_fault
from saitan.testing.random_tasks import random_task, random_task_with_costs
from saitan.testing.unpruned import unpruned_fault


def check_formulation(
    formulation: str | type[Formulation], *, tasks: int = 150, seed: int = 0
) -> None:
    """Try a formulation, with any `+rule`s after its name, on seeded random Tasks.

    With pruning off its plans must be exactly the paths to the goal, at each small horizon.
    With pruning on it must agree with search about each horizon near the optimum.
    One that says that it handles costs then gets half as many Tasks again, with costs.
    """
    if tasks < 1:
        raise InputError("there must be at least one Task to try")
    recipe = resolve(formulation)

    def fault(task: Task) -> str | None:
        return unpruned_fault(recipe, task) or pruned_fault(recipe, task)

    def fails(task: Task) -> bool:
        return fault(task) is not None

    rng = random.Random(seed)
    draws = [random_task] * tasks
    if recipe.lacking(Claim.COSTS) is None:
        draws += [random_task_with_costs] * math.ceil(tasks / 2)
    for draw in draws:
        task = draw(rng)
        if fails(task):
            smallest = shrunk(task, fails)
            raise AssertionError(f"{fault(smallest)}\n{task_text(smallest)}")
