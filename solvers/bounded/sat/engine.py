"""The engine `sat`: the horizon loop, with the user's SAT solver deciding each horizon.

A satisfying assignment is checked against the clauses. A refutation cannot be checked. So after
each refutation the solver is given a *control*: the same formula with a new true literal in every
clause. A solver that refutes the control too is broken.
"""

import time
from collections.abc import Iterator

from saitan.models.errors import InternalError
from saitan.solvers.bounded.cpsat.solving import read_plan
from saitan.solvers.bounded.encoder import Encoder
from saitan.solvers.bounded.loop import Outcome, Query, try_horizons
from saitan.solvers.bounded.sat.clauses import Clause, Clauses, clauses_of
from saitan.solvers.bounded.sat.external_solver import ExternalSolver, Reply, UndecidedError
from saitan.solvers.bounded.schedules import schedule_for
from saitan.solvers.engine import Horizon, Job, Report


def run(job: Job) -> Iterator[Report]:
    encoder = Encoder(job.task, job.settings.model_spec)
    backend = Sat(encoder, ExternalSolver(job.settings.sat_solver))
    schedule = schedule_for(job.settings.schedule)
    if job.settings.seed or job.settings.params:
        yield Report(warnings=["the seed and parameters are CP-SAT's, and do not reach its solver"])
    for report in try_horizons(job, backend.decide, schedule, encoder.estimate()):
        yield report._replace(warnings=(*report.warnings, *encoder.notes))


class Sat:
    """The back end of the horizon loop. Two threads may each be deciding a horizon."""

    def __init__(self, encoder: Encoder, solver: ExternalSolver) -> None:
        self.encoder = encoder
        self.solver = solver

    def decide(self, query: Query) -> Outcome:
        horizon = query.horizon
        began = time.monotonic()
        formulation = self.encoder.encode(horizon)
        formula = clauses_of(formulation)
        query.mark_built()
        built = time.monotonic()
        try:
            reply = self.solver.solve(formula.variables, formula.clauses, query.stop)
            seconds = time.monotonic() - built
            self._check(reply, formula, query)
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

    def _check(self, reply: Reply, formula: Clauses, query: Query) -> None:
        """Raise InternalError if the solver can be shown to be wrong."""
        place = f"the SAT solver {self.solver.command[0]} is wrong at horizon {query.horizon}"
        if reply.true is not None:
            fault = _fault_in_model(reply.true, formula.clauses)
            if fault is not None:
                raise InternalError(f"{place}: its model {fault}")
            return
        true_literal = formula.variables + 1
        control = [[true_literal], *([true_literal, *clause] for clause in formula.clauses)]
        if self.solver.solve(true_literal, control, query.stop).true is None:
            raise InternalError(f"{place}: it calls a formula UNSATISFIABLE that is satisfiable")


def _fault_in_model(true: set[int], clauses: list[Clause]) -> str | None:
    """A model may leave out a variable, if every clause is true without it."""
    for literal in true:
        if -literal in true:
            return f"makes variable {abs(literal)} both true and false"
    for number, clause in enumerate(clauses, start=1):
        if true.isdisjoint(clause):
            return f"does not satisfy clause {number}"
    return None
