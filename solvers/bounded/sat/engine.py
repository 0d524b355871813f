"""The engine `sat`: the horizon loop, with the user's SAT solver deciding each horizon.

A model is checked against the clauses. A refutation cannot be checked, so the solver is tested
after each one, on a formula of the same size that is known to be satisfiable.
"""

import time
from collections.abc import Iterator

from saitan.models.errors import InternalError
from saitan.solvers.bounded.cpsat.solving import read_plan
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.sat.clauses import Clause, Clauses, clauses_of
from saitan.solvers.bounded.sat.external_solver import Program, Reply, UndecidedError
from saitan.solvers.bounded.schedules import Knowledge, schedule_for
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    encoder = Encoder(job.task, job.settings.model_spec)
    backend = Sat(encoder, Program(job.settings.sat_solver))
    known = Knowledge(encoder.estimate())
    schedule = schedule_for(job.settings.schedule)
    if job.settings.seed or job.settings.params:
        yield Report(warnings=["the seed and parameters are CP-SAT's, and do not reach its solver"])
    for report in try_horizons(job, backend.decide, schedule, known):
        yield report._replace(warnings=(*report.warnings, *encoder.notes))


class Sat:
    """The back end of the horizon loop. Two threads may each be deciding a horizon."""

    def __init__(self, encoder: Encoder, program: Program) -> None:
        self.encoder = encoder
        self.program = program

    def decide(self, question: Query) -> Outcome:
        horizon = question.horizon
        began = time.monotonic()
        formulation = self.encoder.encode(horizon)
        formula = clauses_of(formulation)
        question.mark_built()
        built = time.monotonic()
        try:
            reply = self.program.ask(formula.variables, formula.clauses, question.stop)
            seconds = time.monotonic() - built
            self._check(reply, formula, question)
        except UndecidedError as error:
            undecided = Horizon(horizon, "unknown", time.monotonic() - built, built - began)
            return Outcome(undecided, None, why=f"it {error}")
        tried = Horizon(
            horizon,
            "infeasible" if reply.true is None else "feasible",
            seconds,
            build_seconds=built - began,
            variables=formula.variables,
            constraints=len(formula.clauses),
            conflicts=reply.conflicts,
        )
        if reply.true is None:
            return Outcome(tried, None)
        return Outcome(tried, read_plan(formulation, formula.values(reply.true)))

    def _check(self, reply: Reply, formula: Clauses, question: Query) -> None:
        """Raise InternalError if the solver can be shown to be wrong."""
        place = f"the SAT solver {self.program.command[0]} is wrong at horizon {question.horizon}"
        if reply.true is not None:
            fault = _fault_of_model(reply.true, formula.clauses)
            if fault is not None:
                raise InternalError(f"{place}: its model {fault}")
            return
        way_out = formula.variables + 1
        control = [[way_out], *([way_out, *clause] for clause in formula.clauses)]
        if self.program.ask(way_out, control, question.stop).true is None:
            raise InternalError(f"{place}: it calls a formula UNSATISFIABLE that is satisfiable")


def _fault_of_model(true: set[int], clauses: list[Clause]) -> str | None:
    """A model may leave out a variable, if every clause is true without it."""
    for literal in true:
        if -literal in true:
            return f"makes variable {abs(literal)} both true and false"
    for number, clause in enumerate(clauses, start=1):
        if true.isdisjoint(clause):
            return f"does not satisfy clause {number}"
    return None
