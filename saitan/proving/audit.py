"""Independent checks of the Task, of its reduction, and of each engine's plan."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from saitan.certificates.checker.justification import justify
from saitan.certificates.checker.rejection import Rejected
from saitan.models.errors import InternalError
from saitan.models.puzzle import Puzzle
from saitan.models.reduction import Reduction, reduce
from saitan.models.task import Action, State, Task
from saitan.solvers.engine import Plan

Moves = Iterable[tuple[str, Any]]

COMPARED_POSITIONS = 2000  # along a longer plan, this many, evenly spaced
SURVEYED_POSITIONS = 100
MAX_BRANCHING = 30  # successors for each position compared; above this the survey ends early


class NotASolutionError(InternalError):
    """Some moves that an engine gave do not solve the puzzle by its plain rules."""


def checked_reduction(puzzle: Puzzle[Any]) -> Reduction:
    reduction = reduce(puzzle.task)
    check_reduction(puzzle, reduction)
    return reduction


def check_reduction(puzzle: Puzzle[Any], reduction: Reduction, task: Task | None = None) -> None:
    """Rebuild the reduction with the checker's separate code, since every engine relies on it.

    Give `task` if the Task that was reduced is the puzzle's with another goal.
    """
    try:
        justified = justify(task or puzzle.task, reduction.traps)
        justified.probe(puzzle)
    except Rejected as error:
        raise InternalError(f"the reduction is not justified: {error}") from None
    if justified.task != reduction.task or justified.kept != reduction.kept:
        raise InternalError("the reduced Task is not the one that its justification gives")


def as_moves(puzzle: Puzzle[Any], reduction: Reduction | None, plan: Plan) -> list[str]:
    """An engine's plan, as the names of the plain rules' moves."""
    if not plan or isinstance(plan[0], str):
        return list(cast(Sequence[str], plan))
    assert reduction
    return follow(puzzle, reduction, cast(Sequence[int], plan))


def replayed(puzzle: Puzzle[Any], reduction: Reduction | None, plan: Plan) -> list[str]:
    """An engine's plan as the plain rules' moves, after their replay."""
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
            raise InternalError(f"step {number} of a plan, {name}, breaks the plain rules")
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


def survey(puzzle: Puzzle[Any], positions: int = SURVEYED_POSITIONS) -> bool:
    """Compare the Task with the plain rules near the start. True if every position was compared.

    Comparing along plans is not enough: a move that the Task lacks may be far from all of its
    plans, and an unsolvable Task has no plan.
    """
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
        raise InternalError(f"{fault} here:\n{puzzle.view.diagram(position)}")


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
