"""What a batch's workers do: prove one puzzle after another, with their engines kept warm."""

import pickle
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits
from saitan.processes.process_pool import Spares
from saitan.processes.stops import Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving.ledger import Ledger
from saitan.proving.portfolio import Wishes, likely_engines
from saitan.proving.race import Race
from saitan.solvers.bounded.user_code import UserPart
from saitan.solvers.engine import ENGINES, Options, Takes

Findings = dict[str, Any]
"""The fields of a Verdict, without the puzzle itself, which the caller already has."""


class Terms(NamedTuple):
    """How each puzzle of a batch is to be proved."""

    wishes: Wishes
    options: Options
    time_limit: float | None
    memory_limit: float | None

    def limits(self) -> Limits:
        """One puzzle's. The other cores have puzzles of their own, but a cross-check needs two."""
        limits = Limits(self.time_limit, self.memory_limit)
        limits.cores = 1 if self.wishes.engines else 2
        return limits


class Order:
    """A puzzle and its terms, as the batch pickled them. They are never a file.

    It arrives in a worker as that pair. So what the pair imports, such as the solver for a user's
    rule, is there before the first job, and the worker is not replaced for having grown by it.
    """

    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.pickled,)


def prove_order(order: tuple[Puzzle[Any], Terms]) -> Iterator[Findings]:
    """A worker's job."""
    puzzle, terms = order
    yield prove(puzzle, terms, _workers_engines())


def prove(puzzle: Puzzle[Any], terms: Terms, engines: Spares) -> Findings:
    """The puzzle's clock starts once its engines have loaded."""
    if puzzle.has_task:
        for name in likely_engines(puzzle, terms.wishes):
            engines.warm(ENGINES[name].run, runs_programs=Takes.SAT_SOLVER in ENGINES[name].takes)
    ledger = Ledger(puzzle)
    try:
        with Supervisor(terms.limits(), spares=engines) as supervisor:
            Race(ledger, supervisor, terms.wishes).run(terms.options)
    finally:
        _forget_the_users_code(terms.options, engines)
    return _findings(ledger)


def _forget_the_users_code(options: Options, engines: Spares) -> None:
    """In `prove` it sees one puzzle, so it may remember things that are false of the next."""
    if options.recipe.is_built_in and not isinstance(options.schedule, UserPart):
        return
    for row in ENGINES.values():
        if Takes.OPTIONS in row.takes:
            engines.stop(row.run)


def stopped(puzzle: Puzzle[Any], terms: Terms, stop: Stop) -> Findings:
    """The findings of a proof that was lost, or never began."""
    ledger = Ledger(puzzle)
    Race(ledger, Supervisor(terms.limits()), terms.wishes).end(stop)
    return _findings(ledger)


def refused(puzzle: Puzzle[Any], error: str) -> Findings:
    """The findings for bad input."""
    return _findings(Ledger(puzzle)) | {"error": error}


def _findings(ledger: Ledger) -> Findings:
    return {name: value for name, value in vars(ledger.verdict()).items() if name != "_subject"}


@cache
def _workers_engines() -> Spares:
    """They end when the worker does."""
    return Spares()
