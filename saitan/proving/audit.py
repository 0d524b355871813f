"""Independent checks of the reduction, and of each engine's plan."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from saitan.certificates.checker.justification import justify
from saitan.certificates.checker.rejection import Rejected
from saitan.certificates.task_data import for_the_checker
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce
from saitan.models.replay.task_audit import (
    COMPARED_POSITIONS,
    NotASolutionError,
    probe_traps,
    replay,
)
from saitan.models.task import Action, State, Task
from saitan.solvers.engine import Plan, Positions


def checked_reduction(puzzle: Puzzle[Any]) -> Reduction:
    reduction = reduce(puzzle.task)
    check_reduction(puzzle, reduction)
    return reduction


def check_reduction(puzzle: Puzzle[Any], reduction: Reduction, task: Task | None = None) -> None:
    """Rebuild the reduction with the checker's separate code, since every engine relies on it.

    Give `task` if the Task that was reduced is the puzzle's with another goal.
    """
    try:
        justified = justify(for_the_checker(task or puzzle.task), reduction.traps)
        probe_traps(puzzle, justified.dead)
    except (Rejected, InternalError) as error:
        raise InternalError(f"the reduction is not justified: {error}") from None
    if justified.task != for_the_checker(reduction.task) or justified.kept != reduction.kept:
        raise InternalError("the reduced Task is not the one that its justification gives")


def as_moves(puzzle: Puzzle[Any], reduction: Reduction | None, plan: Plan) -> list[str]:
    """An engine's plan, as the names of the plain rules' moves."""
    if not plan or isinstance(plan[0], str):
        return list(cast(Sequence[str], plan))
    assert reduction
    return follow(puzzle, reduction, cast(Sequence[int], plan))


def replayed(puzzle: Puzzle[Any], reduction: Reduction | None, plan: Plan | Positions) -> list[str]:
    """An engine's plan as the plain rules' moves, after their replay."""
    if isinstance(plan, Positions):
        plan = puzzle.plain.moves_along(plan.path)
        if not puzzle.has_task:  # so there is nothing to audit on the way
            return plan
    if reduction and len(plan) > COMPARED_POSITIONS and not isinstance(plan[0], str):
        # Most families name moves as they name actions, which spares a long plan a second pass.
        with suppress(NotASolutionError):
            moves = [reduction.task.actions[a].name for a in cast(Sequence[int], plan)]
            replay(puzzle, moves)
            return moves
    moves = as_moves(puzzle, reduction, plan)
    replay(puzzle, moves)
    return moves


def follow(puzzle: Puzzle[Any], reduction: Reduction, plan: Sequence[int]) -> list[str]:
    """Translate a path of the reduced Task's actions into the names of the plain rules' moves."""
    position = puzzle.plain.start
    moves = []
    for number, (action, state) in enumerate(_moves_of(reduction.task, plan), 1):
        name = action.name
        wanted = reduction.lift(state)
        matches = {
            move: to
            for move, to in puzzle.plain.moves(position)
            if puzzle.plain.cost(move) == action.cost and puzzle.encoding.encode(to) == wanted
        }
        if not matches:
            fault = f"step {number} of a plan, {name}, breaks the plain rules"
            raise puzzle.plain.disagreement(fault)
        move = name if name in matches else next(iter(matches))
        moves.append(move)
        position = matches[move]
    return moves


def _moves_of(task: Task, plan: Sequence[int]) -> Iterator[tuple[Action, State]]:
    """Each move of a plan: its first action, and the state in which it ends."""
    state = task.start
    first = None
    for number, a in enumerate(plan, 1):
        is_an_action = 0 <= a < len(task.actions)
        after = task.apply(task.actions[a], state) if is_an_action else None
        if after is None:
            raise InternalError(f"step {number} of a plan is not legal in the Task")
        state = after
        if first is None:
            first = task.actions[a]
        if task.is_at_rest(state):
            yield first, state
            first = None
    if first is not None:
        raise InternalError(f"a plan ends while {first.name} is still under way")
