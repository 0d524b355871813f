"""The partial plan that the library has assigned so far, with the state after each step."""

from typing import NamedTuple

from saitan.models.task import State, Task

IDLE = -1  # a step that takes no action


class Position(NamedTuple):
    arrived_by: int
    """The action of the step that led here."""
    state: State
    moves: dict[int, State]
    """Each action that is legal here, with the state that it leads to."""
    first_action_to: dict[State, int]
    """Each state that is one move away, with the first action that leads to it."""


class Path:
    """`positions[t]` is the position after t steps. Nothing is kept of an abandoned branch."""

    def __init__(self, task: Task, horizon: int) -> None:
        self.task = task
        self.horizon = horizon
        self.positions = [self._position(IDLE, task.start)]

    @property
    def here(self) -> Position:
        return self.positions[-1]

    @property
    def steps_left(self) -> int:
        return self.horizon - (len(self.positions) - 1)

    def take(self, step: int, a: int) -> None:
        """Make `a` the action of this step, counted from 1, and forget all later steps."""
        del self.positions[step:]
        state = self.here.state if a == IDLE else self.here.moves[a]
        self.positions.append(self._position(a, state))

    def _position(self, arrived_by: int, state: State) -> Position:
        moves = dict(self.task.successors(state))
        first_action_to: dict[State, int] = {}
        for a in sorted(moves):
            first_action_to.setdefault(moves[a], a)
        return Position(arrived_by, state, moves, first_action_to)
