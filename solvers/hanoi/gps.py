"""Newell, Shaw and Simon's General Problem Solver: means-ends analysis, with Hanoi's tables.

A state lists each disc's peg, smallest disc first. The three methods (transform, reduce, apply) use
three tables: the differences in order of difficulty, the operator for each, and what it needs.
"""

from collections.abc import Generator, Iterator, Mapping
from typing import NamedTuple

from saitan.solvers.hanoi.recursion import third

State = tuple[int, ...]
Goal = Mapping[int, int]  # some discs' pegs
PEGS = "ABC"


class Operator(NamedTuple):
    """The move of one disc. Discs are numbered from 0 here."""

    disc: int
    origin: int
    target: int

    def __str__(self) -> str:
        return f"move(disc {self.disc + 1}, {PEGS[self.target]})"

    @property
    def needs(self) -> Goal:
        """The disc must be at its origin, with every smaller one on the spare peg."""
        pegs = dict.fromkeys(range(self.disc), third(self.origin, self.target))
        pegs[self.disc] = self.origin
        return pegs


class Line(NamedTuple):
    """A line of the trace, with the state at that point."""

    depth: int
    text: str
    state: State
    applied: Operator | None = None


def differences(state: State, goal: Goal) -> list[int]:
    """The discs that are not on their goal pegs, the hardest to move first."""
    return sorted((disc for disc, peg in goal.items() if state[disc] != peg), reverse=True)


def relevant(state: State, goal: Goal, disc: int) -> Operator:
    """The operator table: what reduces a difference."""
    return Operator(disc, state[disc], goal[disc])


def solve(start: State, goal: Goal) -> Iterator[Line]:
    """The goal trace, depth first. No state is remembered, and no other operator is ever tried."""
    yield from _transform(start, goal, 0)


def _transform(state: State, goal: Goal, depth: int) -> Generator[Line, None, State]:
    """Reach a goal by reducing its hardest difference, until none is left."""
    wanted = "".join(PEGS[goal[disc]] if disc in goal else "?" for disc in range(len(state)))
    yield Line(depth, f"Transform {show(state)} into {wanted}", state)
    while differences(state, goal):
        hardest = differences(state, goal)[0]
        state = yield from _reduce(state, goal, hardest, depth + 1)
    return state


def _reduce(state: State, goal: Goal, disc: int, depth: int) -> Generator[Line, None, State]:
    """Remove one difference by applying the operator that is relevant to it."""
    yield Line(depth, f"Reduce: disc {disc + 1} is not on {PEGS[goal[disc]]}", state)
    operator = relevant(state, goal, disc)
    state = yield from _apply(state, operator, depth + 1)
    return state


def _apply(state: State, operator: Operator, depth: int) -> Generator[Line, None, State]:
    """Apply an operator, after transforming the state into one that meets its precondition."""
    if differences(state, operator.needs):
        yield Line(depth, f"Try {operator}: smaller discs are in the way", state)
        state = yield from _transform(state, operator.needs, depth + 1)
    state = (*state[: operator.disc], operator.target, *state[operator.disc + 1 :])
    yield Line(depth, f"Apply {operator} -> {show(state)}", state, operator)
    return state


def show(state: State) -> str:
    """A state as its pegs' letters, such as `CBA`."""
    return "".join(PEGS[peg] for peg in state)
