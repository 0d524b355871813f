"""Players: each holds a position, and plays written moves on it one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any

from saitan.models.errors import InputError, InternalError, MoveError
from saitan.models.families.pddl.notation import PddlNotation
from saitan.models.parts.named_moves import folded, not_legal
from saitan.models.puzzle import Puzzle

MAX_READINGS = 1000


class Player(ABC):
    cost = 0
    """Of the moves played so far."""
    joined = 0
    """How many of those moves continued the one before, and so do not count."""

    @abstractmethod
    def play(self, written: str, is_last: bool) -> None:
        """Raises MoveError for an illegal move, and InputError for one that is not understood."""

    @abstractmethod
    def solved(self) -> bool: ...

    @abstractmethod
    def diagram(self) -> str: ...


class NotationPlayer(Player):
    """Plays moves in the family's own notation."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.position = puzzle.plain.start
        self.previous: str | None = None

    def play(self, written: str, is_last: bool) -> None:
        notation = self.puzzle.notation
        read = notation.read_last if is_last else notation.read
        move = read(self.position, written, self.previous)
        legal = self.puzzle.plain.priced_moves(self.position)
        self.position, cost = next((after, c) for name, after, c in legal if name == move)
        if self.previous is not None and notation.continues(self.previous, move):
            self.joined += 1
        else:
            self.cost += cost
        self.previous = move

    def solved(self) -> bool:
        return self.puzzle.plain.solved(self.position)

    def diagram(self) -> str:
        return self.puzzle.view.diagram(self.position)


class BranchingPlayer(Player):
    """Plays a planner's steps, where two actions may have one name.

    Every reading is followed, and the plan solves the puzzle if one of them does.
    """

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.readings: dict[Hashable, int] = {puzzle.plain.start: 0}
        """Each position that the steps may have led to, with the least that they then cost."""

    @abstractmethod
    def outcomes(self, position: Any, written: str) -> list[tuple[Hashable, int]]:
        """Each position that the step can lead to, with its cost. MoveError if there is none."""

    def play(self, written: str, is_last: bool) -> None:
        reached: dict[Hashable, int] = {}
        faults = {}
        for here, so_far in self.readings.items():
            try:
                for after, cost in self.outcomes(here, written):
                    reached[after] = min(so_far + cost, reached.get(after, so_far + cost))
            except MoveError as fault:
                faults[here] = fault
        if not reached:
            raise faults[self._best()]
        if len(reached) > MAX_READINGS:
            raise InputError(
                f"actions share their names, and the plan can be read in over {MAX_READINGS:,} ways"
            )
        self.readings = reached
        self.cost = reached[self._best()]

    def _best(self) -> Hashable:
        """The cheapest reading that solves the puzzle, or else the cheapest."""
        solving = [position for position in self.readings if self.puzzle.plain.solved(position)]
        return min(solving or self.readings, key=self.readings.__getitem__)

    def solved(self) -> bool:
        return self.puzzle.plain.solved(self._best())

    def diagram(self) -> str:
        return self.puzzle.view.diagram(self._best())


class PddlPlayer(BranchingPlayer):
    """Plays steps on the PDDL as written, so an action that the Task has no need of is legal."""

    def __init__(self, puzzle: Puzzle[Any], notation: PddlNotation) -> None:
        super().__init__(puzzle)
        self.notation = notation

    def outcomes(self, position: Any, written: str) -> list[tuple[Hashable, int]]:
        rules = self.notation.rules
        return [
            (rules.after(schema, binding, position), rules.cost(schema.move_name(binding)))
            for schema, binding in self.notation.legal_meanings(position, written)
        ]


class OperatorPlayer(BranchingPlayer):
    """Plays a planner's plan for an exported `.sas`, whose steps name the Task's actions."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        super().__init__(puzzle)
        self.names = [folded(action.name) for action in puzzle.task.actions]

    def outcomes(self, position: Any, written: str) -> list[tuple[Hashable, int]]:
        """The Task says only what the step means. The plain rules say whether it is legal."""
        puzzle = self.puzzle
        name = folded(written)
        successors = puzzle.task.successors(puzzle.encoding.encode(position))
        meant = {
            (state, puzzle.task.actions[a].cost) for a, state in successors if self.names[a] == name
        }
        legal = list(puzzle.plain.moves(position))
        found = [
            (after, puzzle.plain.cost(move))
            for move, after in legal
            if (puzzle.encoding.encode(after), puzzle.plain.cost(move)) in meant
            or folded(move) == name
        ]
        if not found:
            raise not_legal([move for move, _ in legal])
        return found


class StepPlayer(Player):
    """Plays a planner's plan where moves are in steps. The plain rules judge each whole move."""

    def __init__(self, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.task = puzzle.task
        self.position = puzzle.plain.start
        """Where the last whole move ended."""
        self.state = self.task.start

    def play(self, written: str, is_last: bool) -> None:
        actions = self.task.actions
        legal = {folded(actions[a].name): after for a, after in self.task.successors(self.state)}
        if folded(written) not in legal:
            raise not_legal(list(legal))
        if self.task.is_at_rest(self.state):
            self.cost += 1
        else:
            self.joined += 1
        self.state = legal[folded(written)]
        if self.task.is_at_rest(self.state):
            self._end_the_move()

    def _end_the_move(self) -> None:
        # A piece may have come back to where it began.
        ends = [self.position, *(after for _, after in self.puzzle.plain.moves(self.position))]
        position_of = {self.puzzle.encoding.encode(end): end for end in ends}
        if self.state not in position_of:
            raise InternalError("the Task allows a path that the plain rules do not")
        self.position = position_of[self.state]

    def solved(self) -> bool:
        return self.task.is_at_rest(self.state) and self.puzzle.plain.solved(self.position)

    def diagram(self) -> str:
        return self.puzzle.view.diagram(self.position)
