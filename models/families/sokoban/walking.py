"""Shorten the walks of a plan. Where walking is free, an engine's plan may wander.

This is a beam search over the orders in which the plan's pushes can be made, each after a shortest
walk. The beam always holds the plan's own order, so the search cannot fail.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from saitan.models.errors import MoveError
from saitan.models.families.sokoban import rules
from saitan.models.families.sokoban.level import Level, Position, Square

WORK = 200_000  # squares looked at, which is a few tenths of a second

Push = tuple[Square, str]  # where the player stands, and the move


class Stage(NamedTuple):
    position: Position
    left: tuple[Push, ...]
    """The pushes still to make, in the plan's order."""


def with_less_walking(level: Level, moves: Sequence[str]) -> list[str]:
    """Legal moves that make the same pushes as these, and so leave the boxes where these do."""
    own = Stage(level.start, tuple(_pushes(level, moves)))
    width = WORK // (len(level.floor) * len(own.left) + 1)
    ways = {own: ""}
    while own.left:
        onward: dict[Stage, str] = {}
        for stage, so_far in ways.items():
            for after, more in _one_push_on(level, stage):
                if after not in onward or len(so_far + more) < len(onward[after]):
                    onward[after] = so_far + more
        own = _after(level, own, 0)
        shortest = sorted(onward, key=lambda stage: len(onward[stage]))[:width]
        ways = {stage: onward[stage] for stage in (*shortest, own)}
    best = min(ways.values(), key=len)
    return list(best)


def _pushes(level: Level, moves: Sequence[str]) -> Iterator[Push]:
    position = level.start
    for move in moves:
        if move.isupper():
            yield position.player, move
        _, position = rules.step(level, position, move.lower())


def _one_push_on(level: Level, stage: Stage) -> Iterator[tuple[Stage, str]]:
    """Each stage that one of the pushes left leads to, with the walk and the push."""
    walks = _walks(level, stage.position)
    for push in dict.fromkeys(stage.left):
        square, move = push
        if square not in walks:
            continue
        with suppress(MoveError):
            after = _after(level, stage, stage.left.index(push))
            if after.position.boxes != stage.position.boxes:
                yield after, walks[square] + move


def _after(level: Level, stage: Stage, index: int) -> Stage:
    square, move = stage.left[index]
    _, position = rules.step(level, Position(square, stage.position.boxes), move.lower())
    return Stage(position, stage.left[:index] + stage.left[index + 1 :])


def _walks(level: Level, position: Position) -> dict[Square, str]:
    """A shortest walk to each square that the player can reach without a push."""
    walks = {position.player: ""}
    queue = [position.player]
    for square in queue:
        for way in rules.WORDS:
            there = rules.beside(square, way)
            if there in level.floor and there not in position.boxes and there not in walks:
                walks[there] = walks[square] + way
                queue.append(there)
    return walks
