"""A whole proof as one job for `map_jobs`, and the Result that comes back."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from saitan.jobs.pickling import pickled_with_users_files
from saitan.jobs.worker import Call
from saitan.models.parts.view import View
from saitan.models.puzzle import Puzzle
from saitan.processes.stops import Stop
from saitan.proving.race import unproved
from saitan.proving.result import Result
from saitan.solvers.settings import Settings


def proof_call(
    prove: Callable[[Puzzle[Any], Settings], object], puzzle: Puzzle[Any], settings: Settings
) -> Call | None:
    """The job for a worker, or None if the puzzle must be proved in this process.

    A worker would import the user's modules afresh, without any state that was set at run time.
    Plain rules that the user wrote could then describe a different puzzle.
    """
    if puzzle.plain.users_functions:
        return None
    sent = copy.copy(puzzle)
    sent.view = View()  # a proof draws nothing, and the user's `draw` may not be on the worker
    return Call(pickled_with_users_files(partial(prove, sent, settings)), settings.time_limit)


def for_sending(result: Result) -> Result:
    """The Result without its Puzzle, which the caller already has."""
    return replace(result, _puzzle=None)


def received(outcome: Result | Stop | Exception, puzzle: Puzzle[Any], settings: Settings) -> Result:
    """A job's outcome as a Result. If the outcome is an exception, it is raised."""
    if isinstance(outcome, Exception):
        raise outcome
    if isinstance(outcome, Stop):
        return unproved(puzzle, settings, outcome)
    return replace(outcome, _puzzle=puzzle)
