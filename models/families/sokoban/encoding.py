"""A level as a Task: a variable for the player's square, and one for each square's box.

Nothing here knows of dead squares. The goal says that every square but the targets is clear, so the
generic reduction finds them itself: the squares from which no box can reach a target are a trap.
"""

from collections.abc import Iterator, Sequence
from math import comb

from saitan.models.families.sokoban.level import Level, Position, Square, place
from saitan.models.parts.encoding import Encoding
from saitan.models.task import WITHOUT_LOSING, Action, State, Task, Unreachable, Variable, bounded

PLAYER = 0
CLEAR = 0
BOX = 1
_IS_CLEAR = frozenset([CLEAR])
_HAS_BOX = frozenset([BOX])
_SHIFTS = {"left": (0, -1), "up": (-1, 0), "right": (0, 1), "down": (1, 0)}


class SokobanEncoding(Encoding[Position]):
    """Variable 0 is the number of the player's square. Variable n + 1 is for a box on square n."""

    def __init__(self, level: Level, walk_cost: int) -> None:
        self.level = level
        self.walk_cost = walk_cost
        self.squares = sorted(level.floor)
        self.number = {square: n for n, square in enumerate(self.squares)}
        self.variable = {square: n + 1 for square, n in self.number.items()}

    def square_of(self, variable: int) -> Square:
        return self.squares[variable - 1]

    def encode(self, position: Position) -> State:
        state = [CLEAR] * (1 + len(self.squares))
        state[PLAYER] = self.number[position.player]
        for box in position.boxes:
            state[self.variable[box]] = BOX
        return tuple(state)

    def compile(self) -> Task:
        names = tuple(map(_name, self.squares))
        variables = [Variable("player", names)]
        variables += [Variable(name, ("clear", "box")) for name in names]
        goal = dict.fromkeys(self.variable.values(), _IS_CLEAR)
        for target in self.level.targets:
            goal[self.variable[target]] = _HAS_BOX
        start = self.encode(self.level.start)
        return Task(tuple(variables), bounded(self._actions()), start, goal)

    def _actions(self) -> Iterator[Action]:
        for here in self.squares:
            # No box is ever under the player. Saying so keeps a backward search to real positions.
            stands = {PLAYER: frozenset([self.number[here]]), self.variable[here]: _IS_CLEAR}
            for way, (down, right) in _SHIFTS.items():
                near = here[0] + down, here[1] + right
                far = here[0] + 2 * down, here[1] + 2 * right
                if near not in self.number:
                    continue
                arrives = {PLAYER: self.number[near]}
                pre = stands | {self.variable[near]: _IS_CLEAR}
                yield Action(f"walk {_name(here)} {way}", pre, arrives, self.walk_cost)
                if far in self.number:
                    pre = stands | {self.variable[near]: _HAS_BOX, self.variable[far]: _IS_CLEAR}
                    effects = arrives | {self.variable[near]: CLEAR, self.variable[far]: BOX}
                    yield Action(f"push {_name(here)} {way}", pre, effects)

    def describe_frozen(self, variables: Sequence[int]) -> str:
        squares = {self.square_of(v) for v in variables if v != PLAYER}
        stuck = len(squares & self.level.start.boxes)
        dead = len(squares) - stuck
        parts = []
        if dead:
            parts.append(f"{dead} of {len(self.level.floor)} squares, where no box ever goes")
        if stuck:
            parts.append("1 box that stays put" if stuck == 1 else f"{stuck} boxes that stay put")
        return ", and ".join(parts)

    def describe_goal(self, variable: int) -> str:
        square = self.square_of(variable)
        if square in self.level.targets:
            return f"a box is on the target at {place(square)}"
        return f"no box is at {place(square)}"

    def describe_unreachable(self, facts: Unreachable) -> str:
        square = self.square_of(facts.variable)
        if square in self.level.targets:
            return f"no box can be pushed to the target at {place(square)} {WITHOUT_LOSING}"
        return f"the box at {place(square)} is on no target, and cannot be pushed {WITHOUT_LOSING}"

    def count_arrangements(self, live: Sequence[int]) -> int:
        """The movable boxes go on any live squares, and the player on any square with no box."""
        squares = {self.square_of(v) for v in live if v != PLAYER}
        arrangements = comb(len(squares), len(squares & self.level.start.boxes))
        return arrangements * (len(self.level.floor) - len(self.level.start.boxes))


def _name(square: Square) -> str:
    return f"r{square[0] + 1}c{square[1] + 1}"
