"""Build the model for one horizon, and put it to CP-SAT."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError
from saitan.models.task import Task
from saitan.solvers.bounded.cpsat import spending
from saitan.solvers.bounded.cpsat.parameters import parameters
from saitan.solvers.bounded.formulations import Recipe
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal
from saitan.solvers.bounded.pruning.rule import Pruning
from saitan.solvers.bounded.user_code import neighbours_in

POLL = 0.02  # seconds
LEAST_PATIENCE = 0.05  # seconds to wait for a better plan,
PATIENCE_SHARE = 1 / 8  # and this share of the time spent so far

Log = Callable[[str], object]


class Answer(NamedTuple):
    status: str
    """`infeasible`, `feasible` or `unknown`."""
    solution: Sequence[int] = ()
    conflicts: int = 0
    deterministic_seconds: float = 0.0


class Encoder:
    """Builds the models of one Task. Each rule analyses the Task once, when it is first needed."""

    def __init__(self, task: Task, recipe: Recipe) -> None:
        refusal = recipe.refusal(task)
        if refusal is not None:
            raise InputError(refusal)
        self.task = task
        self.notes = [
            f"it left out {row.name}, which does not say that it handles {claim}"
            for row, claim in recipe.switched_off(task).items()
        ]
        """What was asked for and is not in the models."""
        self.recipe = recipe = recipe.with_rules_for(task)
        self.kind = recipe.build()
        self.folders = [part.folder for part in recipe.users_parts.values() if part.folder]
        self.find_outline = None
        if recipe.outline is not None:
            self.find_outline = cache(partial(recipe.outline.with_moves_of, task))
        with neighbours_in(self.folders):
            users = [rule.code._made(self.find_outline, task) for rule in recipe.users_rules]
        at_once = [row for row in recipe.rules if row not in recipe.deferred]
        self.pruning = Pruning(task, at_once, users)

    @cached_property
    def deferred_pruning(self) -> Pruning:
        return Pruning(self.task, self.recipe.deferred)

    def encode(self, horizon: int) -> Formulation:
        """The model with all of the recipe's rules."""
        formulation = self.encode_cheaply(horizon)
        self.add_deferred_rules(formulation)
        return formulation

    def add_deferred_rules(self, formulation: Formulation) -> None:
        self._apply(self.deferred_pruning, formulation)

    def _apply(self, pruning: Pruning, formulation: Formulation) -> None:
        pruning.apply(formulation)
        self.notes += [note for note in pruning.dropped() if note not in self.notes]

    def encode_cheaply(self, horizon: int) -> Formulation:
        """The model without the deferred rules. They can be added to it later."""
        with neighbours_in(self.folders):
            formulation = self.encode_unpruned(horizon)
            formulation.prune()
            self._apply(self.pruning, formulation)
        return formulation

    def encode_unpruned(self, horizon: int) -> Formulation:
        """The model of every plan: with no rule, and without the formulation's own `prune`."""
        with neighbours_in(self.folders):
            model = cp_model.CpModel()
            formulation = self.kind._made(self.find_outline, model, self.task, horizon)
            formulation.encode()
        return formulation


def aim(formulation: Formulation, has_costs: bool, budget: int | None) -> None:
    """Steer the solver to a cheap plan, or at unit cost to a short one."""
    if has_costs:
        spending.spend_little(formulation, budget)
    else:
        prefer_short(formulation)


def prefer_short(formulation: Formulation) -> None:
    """Let the solver shorten the plan that it finds, while it still has what it learned."""
    idles = [formulation.takes(t, formulation.idle) for t in range(formulation.horizon)]
    formulation.model.maximize(cp_model.LinearExpr.sum(idles))


def read_plan(formulation: Formulation, solution: Sequence[int]) -> list[int]:
    """The actions that a solution takes, without the idle steps."""

    def value(literal: Literal) -> int:
        index = literal.index
        return solution[index] if index >= 0 else 1 - solution[-index - 1]

    steps = (formulation.action(t, value) for t in range(formulation.horizon))
    return [a for a in steps if a != formulation.idle]


class _Patience(cp_model.CpSolverSolutionCallback):
    """Once plans stop getting better, the rest would be a refutation, which is asked for apart."""

    def __init__(self) -> None:
        super().__init__()
        self.began = time.monotonic()
        self.until = math.inf

    def on_solution_callback(self) -> None:
        now = time.monotonic()
        self.until = now + LEAST_PATIENCE + PATIENCE_SHARE * (now - self.began)


def new_solver(params: Mapping[str, str], seed: int = 0) -> cp_model.CpSolver:
    """A solver with Saitan's defaults, and `params` over them."""
    solver = cp_model.CpSolver()
    solver.parameters.copy_from(parameters(params, seed))
    return solver


def _line_by_line(log: Log, text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        log(line)


def solve(
    model: cp_model.CpModel,
    params: Mapping[str, str],
    seed: int,
    stop: threading.Event,
    log: Log | None = None,
) -> Answer:
    """Solve until there is an answer, a limit in `params` is reached, or `stop` is set.

    `log` is called with each line of the solver's log.
    """
    solver = new_solver(params, seed)
    if log is not None:
        solver.parameters.log_search_progress = True
        solver.log_callback = partial(_line_by_line, log)
    patience = _Patience()
    done = threading.Event()

    def watch() -> None:
        while not done.wait(POLL):
            if stop.is_set() or time.monotonic() > patience.until:
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    try:
        status = solver.solve(model, patience)
    finally:
        done.set()
    if status == cp_model.MODEL_INVALID:
        cause = model.validate() or solver.solution_info()
        raise InputError(f"CP-SAT refuses the model: {cause[:300]}")
    effort = solver.num_conflicts, solver.deterministic_time
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer("feasible", list(solver.response_proto.solution), *effort)
    # Only INFEASIBLE is a refutation. Anything else means that the solver did not finish.
    if status == cp_model.INFEASIBLE:
        return Answer("infeasible", (), *effort)
    return Answer("unknown", (), *effort)
