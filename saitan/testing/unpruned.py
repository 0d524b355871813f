"""With pruning off, a formulation's plans must be exactly the paths to the goal."""

import random
from itertools import islice

from ortools.sat.python import cp_model

from saitan.models.task import Task
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.parameters import new_solver
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.testing.counterexamples import plan_text
from saitan.testing.search import Plan, StateSpace
from saitan.testing.solver import find_plan, solve

COUNTED_HORIZONS = 4
MAX_SOLUTIONS = 3000
MAX_EXCLUDED = 1000
DETOURS = (0, 4)  # random plans have up to this many more moves than a shortest plan


def unpruned_fault(spec: ModelSpec, task: Task, seed: int = 0) -> str | None:
    """Describe a wrong plan, if any. All plans of small horizons are tested, and some longer."""
    space = StateSpace(task)
    encoder = Encoder(task, spec._replace(rules=(), deferred=(), users_rules=()))
    found = _compare_all_plans(encoder, space)
    shortest = space.shortest
    if found or shortest is None or shortest < COUNTED_HORIZONS:
        return found
    found = _refused_plan(encoder, space, shortest, random.Random(seed))
    return found or _false_plan(encoder, space, shortest)


def _compare_all_plans(encoder: Encoder, space: StateSpace) -> str | None:
    """Describe the first small horizon at which the model's plans differ from the paths."""
    for horizon in range(COUNTED_HORIZONS):
        paths = set(space.plans(horizon))
        plans = _plans(encoder, horizon, paths)
        counts = f"Unpruned, horizon {horizon} has {len(plans)} plans for {len(paths)} paths"
        if plans - paths:
            extra = plan_text(encoder.task, min(plans - paths))
            return f"{counts}: {extra} is accepted, and is not a plan."
        if paths - plans:
            missing = plan_text(encoder.task, min(paths - plans))
            return f"{counts}: the plan {missing} is refused."
    return None


def _refused_plan(
    encoder: Encoder, space: StateSpace, shortest: int, rng: random.Random
) -> str | None:
    for detour in DETOURS:
        plan = space.random_plan(shortest + detour, rng)
        horizon = len(plan) + 1
        if not _accepts(encoder.encode_unpruned(horizon), plan):
            text = plan_text(encoder.task, plan)
            return f"Unpruned, at horizon {horizon} the plan {text} is refused."
    return None


def _false_plan(encoder: Encoder, space: StateSpace, shortest: int) -> str | None:
    """With every shortest plan ruled out, the shortest horizon must have no solution."""
    paths = list(islice(space.plans(shortest), MAX_EXCLUDED + 1))
    if len(paths) > MAX_EXCLUDED:
        return None
    formulation = encoder.encode_unpruned(shortest)
    for path in paths:
        formulation.model.add_bool_or([~formulation.takes(t, a) for t, a in enumerate(path)])
    extra = find_plan(formulation)
    if extra is None:
        return None
    text = plan_text(encoder.task, extra)
    return f"Unpruned, at horizon {shortest} {text} is accepted, and is not a plan."


class _Collector(cp_model.CpSolverSolutionCallback):
    """Collects plans, up to a limit, since auxiliary variables can give a plan many solutions."""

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


def _plans(encoder: Encoder, horizon: int, expected: set[Plan]) -> set[Plan]:
    """The model's plans. If the listing is cut short, each expected plan is tried by itself."""
    formulation = encoder.encode_unpruned(horizon)
    collector = _Collector(formulation)
    solver = new_solver({})
    solver.parameters.enumerate_all_solutions = True
    solve(solver, formulation, collector)
    if collector.solutions >= MAX_SOLUTIONS:
        for plan in sorted(expected - collector.plans):
            if _accepts(encoder.encode_unpruned(horizon), plan):
                collector.plans.add(plan)
    return collector.plans


def _accepts(formulation: Formulation, plan: Plan) -> bool:
    padding = (formulation.idle,) * (formulation.horizon - len(plan))
    formulation.model.add_bool_and([formulation.takes(t, a) for t, a in enumerate(plan + padding)])
    return find_plan(formulation) is not None
