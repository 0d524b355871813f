"""The engine `cpsat`: the horizon loop, with CP-SAT deciding each horizon.

Some pruning rules take longer to build than an easy horizon takes to solve. So `tuned` *defers*
them: the solver first has a short *trial* without them, and they are added only if it gives up.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.cpsat.horizon_tasks import HorizonTasks
from saitan.solvers.bounded.cpsat.parameters import for_horizon, has_a_limit, soundness_warnings
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.schedules import Estimate, schedule_for
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    backend = CpSat(job)
    schedule = schedule_for(job.settings.schedule)
    warnings = soundness_warnings(job.settings.params)
    for report in try_horizons(job, backend.decide, schedule, backend.estimate()):
        yield report._replace(warnings=(*report.warnings, *warnings, *backend.notes()))


@dataclass(frozen=True)
class Trial:
    """Which Tasks get a trial, and its limit: about half the time to build the deferred rules.

    The limit is in CP-SAT's deterministic seconds, which do not depend on the machine.
    """

    few_actions: int = 300
    """Up to this many, building the deferred rules is about as quick as a trial."""
    seconds_per_pair: float = 1e-7
    """For each pair of actions at each step."""
    max_seconds: float = 2.0

    def suits(self, encoder: Encoder) -> bool:
        return bool(encoder.deferred) and len(encoder.task.actions) > self.few_actions

    def seconds(self, formulation: Formulation) -> float:
        pairs = len(formulation.task.actions) ** 2 * (formulation.horizon + 1)
        return min(pairs * self.seconds_per_pair, self.max_seconds)


@dataclass
class _Effort:
    """What the solver has spent on one horizon, summed over the trial and the full solve."""

    seconds: float = 0.0
    conflicts: int = 0
    deterministic_seconds: float = 0.0


class CpSat:
    """The back end of the horizon loop. Two threads may each be deciding a horizon."""

    def __init__(self, job: Job, trial: Trial | None = None) -> None:
        self.job = job
        self.trial = trial or Trial()
        self.tasks = HorizonTasks(job.task, job.settings.model_spec, job.justify)
        self.needs_all_rules: set[Encoder] = set()
        """Once a Task has needed the deferred rules, its later horizons get no trial."""

    def estimate(self) -> Estimate:
        """The horizon to try first. No deferred rule is analysed just for this guess."""
        whole = self.tasks.whole
        if self.trial.suits(whole):
            return whole.eager_rules.estimate
        return whole.estimate()

    def notes(self) -> list[str]:
        """Every Encoder's notes, and the bound that the pattern databases give, if any."""
        whole = self.tasks.whole
        notes = [note for encoder in (whole, *self.tasks.trimmed) for note in encoder.notes]
        return [*notes, whole.tables.in_words()] if whole.tables else notes

    def decide(self, query: Query) -> Outcome:
        began = time.monotonic()
        horizon_task = self.tasks.for_horizon(query.horizon)
        encoder = horizon_task.encoder
        formulation = encoder.encode_without_deferred_rules(query.horizon)
        # Ask the whole Task about costs: the budget holds even if a trimmed one has unit costs.
        solving.set_objective(formulation, self.job.task.has_costs, query.budget)
        effort = _Effort()
        params = for_horizon(query.horizon, encoder.bound_of_tables)
        params |= self.job.settings.params

        answer = solving.Answer("unknown")
        if self._gets_a_trial(encoder):
            limit = {"max_deterministic_time": str(self.trial.seconds(formulation))}
            answer = self._solve(formulation, query, effort, params | limit)
        if answer.status == "unknown" and not query.stop.is_set():
            self.needs_all_rules.add(encoder)
            encoder.add_deferred_rules(formulation)
            query.mark_built()
            answer = self._solve(formulation, query, effort, params)

        tried = Horizon(
            query.horizon,
            answer.status,
            seconds=effort.seconds,
            build_seconds=time.monotonic() - began - effort.seconds,
            variables=len(formulation.model.proto.variables),
            constraints=len(formulation.model.proto.constraints),
            conflicts=effort.conflicts,
            budget=query.budget,
            deterministic_seconds=effort.deterministic_seconds,
        )
        if answer.status != "feasible":
            return Outcome(tried, None)
        plan = solving.read_plan(formulation, answer.solution)
        return Outcome(tried, horizon_task.in_whole_task(plan))

    def _gets_a_trial(self, encoder: Encoder) -> bool:
        if has_a_limit(self.job.settings.params):
            return False  # the user's limit is for a whole horizon, so it is solved only once
        return self.trial.suits(encoder) and encoder not in self.needs_all_rules

    def _solve(
        self, formulation: Formulation, query: Query, effort: _Effort, params: Mapping[str, str]
    ) -> solving.Answer:
        began = time.monotonic()
        answer = solving.solve(formulation.model, params, self.job.settings.seed, query.stop)
        effort.seconds += time.monotonic() - began
        effort.conflicts += answer.conflicts
        effort.deterministic_seconds += answer.deterministic_seconds
        return answer
