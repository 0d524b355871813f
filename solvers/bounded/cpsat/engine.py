"""The engine `cpsat`: the horizon loop, with CP-SAT deciding each horizon.

Some pruning rules cost more to build than an easy horizon costs to solve. So a spec may defer
them: the solver first has a short attempt without them, and they are added only if it gives up.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.horizon_tasks import Encoders
from saitan.solvers.bounded.cpsat.parameters import for_horizon, has_a_limit, soundness_warnings
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.schedules import Knowledge, schedule_for
from saitan.solvers.engine import Horizon, Job, Report

FEW_ACTIONS = 300  # with no more, the deferred rules cost about as little as an attempt would

# A cheap attempt may take about half as long as the deferred rules would take to build. Its effort
# is in CP-SAT's deterministic seconds, which count work done and do not depend on the machine.
EFFORT_PER_PAIR = 1e-7  # for each pair of actions at each step
MAX_CHEAP_EFFORT = 2.0


def run(job: Job) -> Iterator[Report]:
    refusal = job.settings.model_spec.refusal(job.task)
    if refusal is not None:
        yield Report(note=refusal)
        return
    backend = CpSat(job)
    schedule = schedule_for(job.settings.schedule)
    doubted = soundness_warnings(job.settings.params)
    for report in try_horizons(job, backend.decide, schedule, Knowledge(backend.estimate())):
        yield report._replace(warnings=(*report.warnings, *doubted, *backend.notes()))


@dataclass
class _Effort:
    """What the solver has spent on one horizon."""

    seconds: float = 0.0
    conflicts: int = 0
    deterministic_seconds: float = 0.0


class CpSat:
    """The back end of the horizon loop. Two threads may each be deciding a horizon."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.encoders = Encoders(job.task, job.settings.model_spec, job.justify)
        self.proved_hard: set[Encoder] = set()
        """A cheap attempt has given up on each one's Task, so it gets no other."""

    def estimate(self) -> int:
        """The horizon to try first, from the rules that will be analysed in any case."""
        whole = self.encoders.whole
        if self._may_defer(whole):
            return whole.pruning.estimate
        return whole.estimate()

    def notes(self) -> list[str]:
        """What was asked for, and has been left out of some model."""
        encoders = [self.encoders.whole, *self.encoders.smaller]
        return [note for encoder in encoders for note in encoder.notes]

    def decide(self, question: Query) -> Outcome:
        began = time.monotonic()
        chosen = self.encoders.choose(question.horizon)
        encoder = chosen.encoder
        formulation = encoder.encode_cheaply(question.horizon)
        # The whole Task's costs count, even if every action of a smaller one costs 1.
        solving.set_objective(formulation, self.job.task.has_costs, question.budget)
        effort = _Effort()

        answer = solving.Answer("unknown")
        if self._deserves_a_cheap_attempt(encoder):
            limit = {"max_deterministic_time": str(_cheap_effort(formulation))}
            answer = self._solve(formulation, question, effort, limit)
        if answer.status == "unknown" and not question.stop.is_set():
            self.proved_hard.add(encoder)
            encoder.add_deferred_rules(formulation)
            question.mark_built()
            answer = self._solve(formulation, question, effort, {})

        tried = Horizon(
            question.horizon,
            answer.status,
            seconds=effort.seconds,
            build_seconds=time.monotonic() - began - effort.seconds,
            variables=len(formulation.model.proto.variables),
            constraints=len(formulation.model.proto.constraints),
            conflicts=effort.conflicts,
            budget=question.budget,
            deterministic_seconds=effort.deterministic_seconds,
        )
        if answer.status != "feasible":
            return Outcome(tried, None)
        plan = solving.read_plan(formulation, answer.solution)
        return Outcome(tried, chosen.in_whole_task(plan))

    def _may_defer(self, encoder: Encoder) -> bool:
        return bool(encoder.spec.deferred) and len(encoder.task.actions) > FEW_ACTIONS

    def _deserves_a_cheap_attempt(self, encoder: Encoder) -> bool:
        if has_a_limit(self.job.settings.params):
            return False  # the user's limit is on the one solve of a horizon
        return self._may_defer(encoder) and encoder not in self.proved_hard

    def _solve(
        self,
        formulation: Formulation,
        question: Query,
        effort: _Effort,
        limit: Mapping[str, str],
    ) -> solving.Answer:
        began = time.monotonic()
        settings = self.job.settings
        params = {**for_horizon(question.horizon), **settings.params, **limit}
        answer = solving.solve(formulation.model, params, settings.seed, question.stop)
        effort.seconds += time.monotonic() - began
        effort.conflicts += answer.conflicts
        effort.deterministic_seconds += answer.deterministic_seconds
        return answer


def _cheap_effort(formulation: Formulation) -> float:
    pairs = len(formulation.task.actions) ** 2 * (formulation.horizon + 1)
    return min(pairs * EFFORT_PER_PAIR, MAX_CHEAP_EFFORT)
