"""Newell, Shaw and Simon's General Problem Solver: means-ends analysis, with Hanoi's tables.

A state lists each disc's peg, smallest disc first. The three methods (transform, reduce, apply) use
three tables: the differences in order of difficulty, the operator for each, and what it needs.
"""

from collections.abc import Generator, Iterator, Mapping
from typing import NamedTuple

State = tuple[int, ...]
Goal = Mapping[int, int]  # some discs' pegs
PEGS = "ABC"


class Operator(NamedTuple):
    disc: int
    origin: int
    target: int

    def __str__(self) -> str:
        return f"move(disc {self.disc + 1}, {PEGS[self.target]})"

    @property
    def needs(self) -> Goal:
        spare = 3 - self.origin - self.target
        return {**dict.fromkeys(range(self.disc), spare), self.disc: self.origin}


class Line(NamedTuple):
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
    wanted = "".join(PEGS[goal[disc]] if disc in goal else "?" for disc in range(len(state)))
    yield Line(depth, f"Transform {show(state)} into {wanted}", state)
    while left := differences(state, goal):
        state = yield from _reduce(state, goal, left[0], depth + 1)
    return state


def _reduce(state: State, goal: Goal, disc: int, depth: int) -> Generator[Line, None, State]:
    yield Line(depth, f"Reduce: disc {disc + 1} is not on {PEGS[goal[disc]]}", state)
    return (yield from _apply(state, relevant(state, goal, disc), depth + 1))


def _apply(state: State, operator: Operator, depth: int) -> Generator[Line, None, State]:
    if differences(state, operator.needs):
        yield Line(depth, f"Try {operator}: smaller discs are in the way", state)
        state = yield from _transform(state, operator.needs, depth + 1)
    state = (*state[: operator.disc], operator.target, *state[operator.disc + 1 :])
    yield Line(depth, f"Apply {operator} -> {show(state)}", state, operator)
    return state


def show(state: State) -> str:
    return "".join(PEGS[peg] for peg in state)
