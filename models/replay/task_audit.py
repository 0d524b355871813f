"""Audit a Task: compare it with the plain rules along a plan, near the start, and in its traps."""

from collections.abc import Iterable, Sequence
from typing import Any

from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, has_one_of

Moves = Iterable[tuple[str, Any]]

COMPARED_POSITIONS = 2000  # along a longer plan, this many, evenly spaced
MAX_BRANCHING = 30  # successors for each position compared; above this the survey ends early
PROBED_POSITIONS = 200


class NotASolutionError(InternalError):
    """Some moves that an engine gave do not solve the puzzle by its plain rules."""


def replay(puzzle: Puzzle[Any], moves: Sequence[str]) -> None:
    """Play a plan on the plain rules, and compare their moves with the Task's on the way.

    A replay alone cannot detect a move that the Task lacks, which would give a false lower bound.
    """
    position = puzzle.plain.start
    stride = len(moves) // COMPARED_POSITIONS + 1
    for played, move in enumerate(moves):
        listed = list(puzzle.plain.moves(position))
        if played % stride == 0:
            compare_moves(puzzle, position, listed)
        legal = dict(listed)
        if move not in legal:
            raise NotASolutionError(f"step {played + 1} of a plan, {move}, breaks the plain rules")
        position = legal[move]
    compare_moves(puzzle, position)
    if not puzzle.plain.solved(position):
        raise NotASolutionError("a plan does not reach the goal of the plain rules")


def survey(puzzle: Puzzle[Any], positions: int | None = None) -> bool:
    """Compare the Task with the plain rules near the start. True if every position was compared.

    Comparing along plans is not enough: a move that the Task lacks may be far from all of its
    plans, and an unsolvable Task has no plan.
    """
    positions = puzzle.plain.audited_positions if positions is None else positions
    queue = [puzzle.plain.start]
    seen = {puzzle.plain.start}
    moves = 0
    for compared, position in enumerate(queue):
        # If a move is a run of actions, each move costs as much work as a new position does.
        found = moves if puzzle.moves_in_steps else len(seen)
        if compared >= positions or found > MAX_BRANCHING * positions:
            return False
        legal = list(puzzle.plain.moves(position))
        compare_moves(puzzle, position, legal)
        for _, after in legal:
            moves += 1
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return True


def compare_moves(puzzle: Puzzle[Any], position: Any, legal: Moves | None = None) -> None:
    """The Task and the plain rules must agree on the moves, their costs, and the goal.

    `legal` is the plain rules' moves, if the caller has them already.
    """
    if not puzzle.has_task:
        return
    fault = _difference(puzzle, position, puzzle.plain.moves(position) if legal is None else legal)
    if fault:
        raise puzzle.plain.disagreement(f"{fault} here:\n{puzzle.view.diagram(position)}")


def _difference(puzzle: Puzzle[Any], position: Any, legal: Moves) -> str | None:
    task = puzzle.task
    state = puzzle.encoding.encode(position)
    plain = {puzzle.encoding.encode(after): name for name, after in legal}
    compiled = {after: task.actions[a].name for a, after in task.moves(state)}
    # A move that changes nothing is in no shortest plan, so either side may lack it.
    missing = plain.keys() - compiled.keys() - {state}
    extra = compiled.keys() - plain.keys() - {state}
    if missing:
        return f"the plain rules allow {plain[min(missing)]} and the Task does not"
    if extra:
        return f"the Task allows {compiled[min(extra)]} and the plain rules do not"
    prices_moves = puzzle.has_costs or (task.has_costs and not task.moves_in_steps)
    if prices_moves and not _costs_agree(puzzle, position):
        return "the Task and the plain rules differ on the cost of a move"
    if task.is_goal(state) != puzzle.plain.solved(position):
        return "the Task and the plain rules differ on whether this is the goal"
    if position == puzzle.plain.start and state != task.start:
        return "the Task does not start"
    return None


def _costs_agree(puzzle: Puzzle[Any], position: Any) -> bool:
    """Whether the cheapest move to each other position costs the same on both sides."""
    task = puzzle.task
    state = puzzle.encoding.encode(position)

    def cheapest(moves: Iterable[tuple[int, State]]) -> dict[State, int]:
        return {after: cost for cost, after in sorted(moves, reverse=True) if after != state}

    plain = (
        (puzzle.plain.cost(name), puzzle.encoding.encode(after))
        for name, after in puzzle.plain.moves(position)
    )
    compiled = ((task.actions[a].cost, after) for a, after in task.moves(state))
    return cheapest(plain) == cheapest(compiled)


def probe_traps(puzzle: Puzzle[Any], dead: Sequence[set[int]]) -> None:
    """Spot-check that no move of the plain rules leaves the traps, whose facts are `dead`.

    It follows only the moves that reach a new fact, so that a few positions cover many facts.
    """
    if not any(dead):
        return
    queue = [(puzzle.plain.start, puzzle.encoding.encode(puzzle.plain.start))]
    facts_met: set[tuple[int, int]] = set()
    for position, state in queue:  # it grows as it is read
        is_dead = has_one_of(dead, state)
        for move, after in puzzle.plain.moves(position):
            reached = puzzle.encoding.encode(after)
            if is_dead and not has_one_of(dead, reached):
                raise InternalError(f"the plain rules' {move} leads out of a position called dead")
            facts = set(enumerate(reached))
            if len(queue) < PROBED_POSITIONS and not facts <= facts_met:
                facts_met |= facts
                queue.append((after, reached))
