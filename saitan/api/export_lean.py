"""`export` to Lean: establish the answer and the hints that the file's proof needs."""

import math
from typing import Any

from saitan.api.prove import prove
from saitan.certificates.plans import actions_for
from saitan.lean import hints
from saitan.lean.request import Meeting, Request
from saitan.lean.writer import lean_file
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction
from saitan.processes.child import Ended
from saitan.processes.limits import Limits
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit
from saitan.proving.result import DECIDED

MAX_STATES = 1_000_000  # on each side of the search
REHEARSAL = "saitan.lean.rehearsal:run"


def as_lean(puzzle: Puzzle[Any]) -> str:
    """The text of the file. Raises InputError if Lean's search would be too large."""
    reduction = audit.checked_reduction(puzzle)
    # Lean's search is rehearsed first: it stops at MAX_STATES, and the engines might run for hours.
    meeting = _rehearse(puzzle.name, reduction)
    result = prove(puzzle, cross_check_time=0)
    if result.status not in DECIDED:
        raise InputError(f"{puzzle.name}: no engine could prove it; `saitan prove` says why")
    plan = actions_for(puzzle, result.moves or ())
    cost = None if result.status == "unsolvable" else puzzle.task.cost_of(plan)
    if not cost == result.cost == meeting.optimum:
        raise InternalError("the engines and the search for Lean disagree on the optimum")
    return lean_file(puzzle, meeting, plan, hints.arguments(reduction))


def _rehearse(name: str, reduction: Reduction) -> Meeting:
    task = reduction.task
    if reduction.obstacle():
        return Meeting(None, radius=1)  # no goal state is left to search from
    if task.is_goal(task.start):
        return Meeting(0, radius=0)
    with Supervisor(Limits(None, math.inf)) as supervisor:
        for message in supervisor.stream("search", REHEARSAL, Request(task, MAX_STATES)):
            if isinstance(message, Meeting):
                return message
            if isinstance(message, Ended) and message.stop:
                raise InputError(f"{name}: the search for Lean did not finish: {message.stop}")
    raise InputError(
        f"{name}: its search visits more than {MAX_STATES:,} states, the limit for Lean; "
        "`prove --certificate` writes a proof that can be checked without Lean"
    )
