"""Solve one horizon with CP-SAT, in the caller's process.

The model is that of the whole reduced Task, with all of the pruning rules. The reduction keeps
every plan, apart from moves that change nothing. If a horizon has any plan, the built-in rules keep
one. So a refutation is true of the puzzle, whatever its moves cost.

With costs, a user's pruning promises only to keep a cheapest plan, and may lose every shorter one.
So a refutation with such pruning does not count, and the horizon is solved again without pruning.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ortools.sat.python.cp_model import CpModel

from saitan.models.errors import InputError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.models.replay import task_audit
from saitan.models.task import Condition, Task
from saitan.processes.stops import Cause, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing
from saitan.proving.goal_cores import CoreSearch, UndecidedError
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.parameters import for_horizon, soundness_warnings
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations import ModelSpec
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.size_limit import expect_buildable
from saitan.solvers.engine import Horizon
from saitan.solvers.settings import Settings

ASKED_AGAIN = (
    "with your pruning the horizon has no plan; but with costs it need only keep a cheapest one, "
    "so this answer and its model are without pruning"
)


class HorizonRun:
    """One call of `solve`. Its attributes hold only what is proved, so it can stop at any time."""

    def __init__(self, supervisor: Supervisor, puzzle: Puzzle[Any], horizon: int) -> None:
        self.supervisor = supervisor
        self.puzzle = puzzle
        self.tried = Horizon(horizon, "unknown", seconds=0.0)
        self.model: CpModel | None = None
        self.moves: list[str] | None = None
        self.rests_on: list[str] = []
        """The user's code on whose soundness the refutation depends."""
        self.refuted: list[Task] = []
        """Holds the reduced Task, once that is refuted without any of the user's code."""
        self.search: CoreSearch | None = None
        self.cores: list[Condition] | None = None
        self.notes = list(puzzle.notes)
        self.stop: Stop | None = None
        self.params: dict[str, str] = {}
        """CP-SAT's default parameters for the model that was built last."""
        self.has_own_objective = False
        """Whether the formulation gave that model an objective."""

    def decide(self, settings: Settings, log: solving.Log | None) -> None:
        self.notes += soundness_warnings(settings.params)
        reduction = self._prepare(settings)
        spec = settings.model_spec.for_puzzle(self.puzzle)
        formulation = self._built(reduction.task, spec, Encoder.encode)
        answer = self._solve(formulation, settings, log)
        if answer.status == "infeasible" and reduction.task.has_costs and _user_prunes(spec):
            self.notes.append(ASKED_AGAIN)
            spec = spec._replace(rules=(), deferred=(), users_rules=())
            formulation = self._built(reduction.task, spec, Encoder.encode_unpruned)
            answer = self._solve(formulation, settings, log)
        if answer.status == "feasible":
            read = partial(solving.read_plan, formulation, answer.solution)
            plan = self.supervisor.do_here("replaying", read)
            self.moves = self.supervisor.do("replaying", partial(self._replayed, reduction, plan))
        if answer.status == "infeasible":
            self.rests_on = spec.trusted
            self.refuted = [] if self.rests_on else [reduction.task]
        self.tried = replace(self.tried, status=answer.status)
        if answer.status == "unknown":
            self.stop = self.stop or Stop(Cause.GAVE_UP)
        else:
            self.stop = None  # the answer came just as a limit did

    def explain(self, settings: Settings) -> None:
        """Find a minimal core of a horizon that has been refuted."""
        search = self.search = CoreSearch(self.puzzle, self.tried.horizon, settings, self.refuted)
        try:
            self.cores = self.supervisor.do(
                "explaining", search.cores, detail=lambda: search.doing, halt=search.halt
            )
        except UndecidedError:
            self.stop = Stop(Cause.GAVE_UP)
        finally:
            # A conflict in one of several alternatives does not yet refute the horizon.
            has_one_goal = not self.puzzle.task.has_alternative_goals
            if self.cores or (search.conflict and has_one_goal):  # so a built-in has refuted it too
                self.rests_on = []

    def _prepare(self, settings: Settings) -> Reduction:
        puzzle = self.puzzle
        reduction = preparing.reduced(self.supervisor, puzzle)
        refusal = settings.model_spec.refusal(puzzle)
        if refusal is not None:
            raise InputError(f"{puzzle.name}: {refusal}")
        expect_buildable(reduction.task, self.tried.horizon)
        self.notes += preparing.survey(self.supervisor, puzzle)
        return reduction

    def _built(
        self, task: Task, spec: ModelSpec, encode: Callable[[Encoder, int], Formulation]
    ) -> Formulation:
        def build() -> Formulation:
            encoder = Encoder(task, spec)
            formulation = encode(encoder, self.tried.horizon)
            self.notes += encoder.notes
            if encoder.tables:
                self.notes.append(encoder.tables.in_words())
            self.params = for_horizon(self.tried.horizon, encoder.bound_of_tables)
            self.has_own_objective = formulation.model.has_objective()
            solving.set_objective(formulation, task.has_costs, budget=None)
            return formulation

        began = time.monotonic()
        try:
            return self.supervisor.do_here("building", build)
        finally:
            self.tried = replace(self.tried, build_seconds=time.monotonic() - began)

    def _solve(
        self, formulation: Formulation, settings: Settings, log: solving.Log | None
    ) -> solving.Answer:
        model = self.model = formulation.model
        params = {**self.params, **settings.params}
        halt = threading.Event()
        answer = solving.Answer("unknown")

        def work() -> None:
            nonlocal answer
            answer = solving.solve(model, params, settings.seed, halt, log)

        began = time.monotonic()
        try:
            self.supervisor.do("solving", work, halt=halt)
        except LimitReachedError as error:
            self.stop = error.stop
        finally:
            if not self.has_own_objective:  # Saitan's would stop the caller from counting plans
                model.proto.clear_objective()
            self.tried = replace(
                self.tried,
                seconds=time.monotonic() - began,
                variables=len(model.proto.variables),
                constraints=len(model.proto.constraints),
                conflicts=answer.conflicts,
                deterministic_seconds=answer.deterministic_seconds,
            )
        return answer

    def _replayed(self, reduction: Reduction, plan: list[int]) -> list[str]:
        moves = audit.follow(self.puzzle, reduction, plan)
        task_audit.replay(self.puzzle, moves)
        return moves


def _user_prunes(spec: ModelSpec) -> bool:
    """Whether a user's rule or formulation prunes. No built-in formulation overrides `prune`."""
    return bool(spec.users_rules) or spec.formulation_class().prune is not Formulation.prune
