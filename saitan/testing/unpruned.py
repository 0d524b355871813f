"""With pruning off, a formulation's plans must be exactly the paths to the goal."""

from collections.abc import Iterator

from ortools.sat.python import cp_model

from saitan.models.task import State, Task
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.formulations import Recipe
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.counterexamples import plan_text

COUNTED_HORIZONS = 4
MAX_SOLUTIONS = 3000
Plan = tuple[int, ...]


def unpruned_fault(recipe: Recipe, task: Task) -> str | None:
    """What is wrong at the first small horizon where the two differ."""
    for horizon in range(COUNTED_HORIZONS):
        paths = set(_paths(task, task.start, horizon))
        plans = _plans(recipe, task, horizon, paths)
        counts = f"Unpruned, horizon {horizon} has {len(plans)} plans for {len(paths)} paths"
        if plans - paths:
            extra = plan_text(task, min(plans - paths))
            return f"{counts}: {extra} is accepted, and is not a plan."
        if paths - plans:
            missing = plan_text(task, min(paths - plans))
            return f"{counts}: the plan {missing} is refused."
    return None


def _paths(task: Task, state: State, horizon: int) -> Iterator[Plan]:
    """Every way from the state to the goal in at most `horizon` moves."""
    if task.is_goal(state):
        yield ()
    if horizon == 0:
        return
    for a, after in task.successors(state):
        for rest in _paths(task, after, horizon - 1):
            yield (a, *rest)


class _Collector(cp_model.CpSolverSolutionCallback):
    """Gathers plans. Helper variables can give one plan many solutions, so it may stop early."""

    def __init__(self, formulation: Formulation) -> None:
        super().__init__()
        self.formulation = formulation
        self.plans: set[Plan] = set()
        self.solutions = 0

    def on_solution_callback(self) -> None:
        solution = list(self.response_proto.solution)
        self.plans.add(tuple(solving.read_plan(self.formulation, solution)))
        self.solutions += 1
        if self.solutions >= MAX_SOLUTIONS:
            self.stop_search()


def _plans(recipe: Recipe, task: Task, horizon: int, expected: set[Plan]) -> set[Plan]:
    """The model's plans. If there are too many solutions to list, the expected are asked for."""
    formulation = _encode(recipe, task, horizon)
    collector = _Collector(formulation)
    solver = solving.new_solver({})
    solver.parameters.enumerate_all_solutions = True
    if solver.solve(formulation.model, collector) == cp_model.MODEL_INVALID:
        raise AssertionError(f"CP-SAT refuses the model: {formulation.model.validate()}")
    if collector.solutions >= MAX_SOLUTIONS:
        for plan in sorted(expected - collector.plans):
            if _accepts(_encode(recipe, task, horizon), plan):
                collector.plans.add(plan)
    return collector.plans


def _encode(recipe: Recipe, task: Task, horizon: int) -> Formulation:
    formulation = recipe.build()(cp_model.CpModel(), task, horizon)
    formulation.encode()
    return formulation


def _accepts(formulation: Formulation, plan: Plan) -> bool:
    padding = (formulation.idle,) * (formulation.horizon - len(plan))
    formulation.model.add_bool_and([formulation.takes(t, a) for t, a in enumerate(plan + padding)])
    return solving.new_solver({}).solve(formulation.model) == cp_model.OPTIMAL
