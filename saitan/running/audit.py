"""The checks that stand between an engine's word and an answer."""

from collections.abc import Sequence
from typing import Any

from saitan.certificates.checker.justification import Rejected, justify
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce

COMPARED_POSITIONS = 2000  # along a longer plan, this many, evenly spaced
SURVEYED_POSITIONS = 100


def checked_reduction(puzzle: Puzzle[Any]) -> Reduction:
    """The engines share the reduction, so code that shares nothing with it must agree."""
    reduction = reduce(puzzle.task)
    try:
        justified = justify(puzzle.task, reduction.traps)
        justified.probe(puzzle)
    except Rejected as error:
        raise InternalError(f"the reduction is not justified: {error}") from None
    if justified.task != reduction.task or justified.kept != reduction.kept:
        raise InternalError("the reduced Task is not the one that its justification gives")
    return reduction


def follow(puzzle: Puzzle[Any], reduction: Reduction, plan: Sequence[int]) -> list[str]:
    """The plain rules' names for a path of the reduced Task's actions."""
    task, state, position, moves = reduction.task, reduction.task.start, puzzle.start, []
    for number, a in enumerate(plan, 1):
        action = task.actions[a] if 0 <= a < len(task.actions) else None
        if action is None or (after := task.apply(action, state)) is None:
            raise InternalError(f"step {number} of a plan is not legal in the Task")
        state, wanted = after, reduction.lift(after)
        matches = {name: to for name, to in puzzle.moves(position) if puzzle.encode(to) == wanted}
        if not matches:
            raise InternalError(f"step {number} of a plan, {action.name}, breaks the plain rules")
        moves.append(action.name if action.name in matches else next(iter(matches)))
        position = matches[moves[-1]]
    return moves


def replay(puzzle: Puzzle[Any], moves: Sequence[str]) -> None:
    """Play a plan on the plain rules, and compare their moves with the Task's on the way.

    A replay alone cannot see a move that the Task lacks, and that would fake a lower bound.
    """
    position, stride = puzzle.start, len(moves) // COMPARED_POSITIONS + 1
    for number, move in enumerate(moves):
        if number % stride == 0:
            compare_moves(puzzle, position)
        if (position := dict(puzzle.moves(position)).get(move)) is None:
            raise InternalError(f"step {number + 1} of a plan, {move}, breaks the plain rules")
    compare_moves(puzzle, position)
    if not puzzle.solved(position):
        raise InternalError("a plan does not reach the goal of the plain rules")


def survey(puzzle: Puzzle[Any], positions: int = SURVEYED_POSITIONS) -> bool:
    """Compare the Task with the plain rules nearest the start. True if that was everywhere.

    A missing move may lie off every plan that the Task has, and "unsolvable" has no plan at all.
    """
    queue, seen = [puzzle.start], {puzzle.start}
    for count, position in enumerate(queue):
        if count >= positions or len(seen) > 30 * positions:  # wide puzzles cost more for each
            return False
        compare_moves(puzzle, position)
        for _, after in puzzle.moves(position):
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return True


def compare_moves(puzzle: Puzzle[Any], position: Any) -> None:
    """The Task and the plain rules must agree on where the moves lead, and on the goal."""
    task, state = puzzle.task, puzzle.encode(position)
    plain = {puzzle.encode(after): name for name, after in puzzle.moves(position)}
    compiled = {after: task.actions[a].name for a, after in task.successors(state)}
    fault = ""
    if missing := sorted(plain.keys() - compiled.keys() - {state}):
        fault = f"the plain rules allow {plain[missing[0]]} and the Task does not"
    elif extra := sorted(compiled.keys() - plain.keys() - {state}):
        fault = f"the Task allows {compiled[extra[0]]} and the plain rules do not"
    elif task.is_goal(state) != puzzle.solved(position):
        fault = "the Task and the plain rules differ on whether this is the goal"
    elif position == puzzle.start and state != task.start:
        fault = "the Task does not start"
    if fault:
        raise InternalError(f"{fault} here:\n{puzzle.diagram(position)}")
