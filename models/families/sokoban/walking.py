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


class Node(NamedTuple):
    position: Position
    remaining: tuple[Push, ...]
    """The pushes still to make, in the plan's order."""


def with_less_walking(level: Level, moves: Sequence[str]) -> list[str]:
    """Legal moves that make the same pushes as these, and so leave the boxes where these do."""
    original = Node(level.start, tuple(_pushes(level, moves)))
    width = WORK // (len(level.floor) * len(original.remaining) + 1)
    beam = {original: ""}
    while original.remaining:
        successors: dict[Node, str] = {}
        for node, so_far in beam.items():
            for after, more in _successors(level, node):
                if after not in successors or len(so_far + more) < len(successors[after]):
                    successors[after] = so_far + more
        original = _after(level, original, 0)
        shortest = sorted(successors, key=lambda node: len(successors[node]))[:width]
        beam = {node: successors[node] for node in (*shortest, original)}
    best = min(beam.values(), key=len)
    return list(best)


def _pushes(level: Level, moves: Sequence[str]) -> Iterator[Push]:
    position = level.start
    for move in moves:
        if move.isupper():
            yield position.player, move
        _, position = rules.step(level, position, move.lower())


def _successors(level: Level, node: Node) -> Iterator[tuple[Node, str]]:
    """Each node that one of the remaining pushes leads to, with the walk and the push."""
    walks = _walks(level, node.position)
    for push in dict.fromkeys(node.remaining):
        square, move = push
        if square not in walks:
            continue
        with suppress(MoveError):
            after = _after(level, node, node.remaining.index(push))
            if after.position.boxes != node.position.boxes:
                yield after, walks[square] + move


def _after(level: Level, node: Node, index: int) -> Node:
    square, move = node.remaining[index]
    _, position = rules.step(level, Position(square, node.position.boxes), move.lower())
    return Node(position, node.remaining[:index] + node.remaining[index + 1 :])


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
