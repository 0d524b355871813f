"""Goal distances and saturated costs in an explicit graph, whose edges are sorted by target."""

from typing import NamedTuple

from saitan.solvers.search.kernels.compiler import Bytes, Ints, Numbers, kernel

INFINITE = 2**60
"""The distance of a state from which the goal cannot be reached."""
MAX_DISTANCE = 2**40
"""Distances and costs are capped at this. They stay consistent, and sums cannot overflow."""


class Edges(NamedTuple):
    firsts: Ints
    """The edges into state s are those from `firsts[s]` up to `firsts[s + 1]`."""
    origins: Numbers
    labels: Numbers


@kernel
def relax(edges: Edges, costs: Ints, distances: Ints, queue: Ints, is_queued: Bytes) -> None:
    """Bellman-Ford with a queue. `distances` begins as 0 for a goal, and INFINITE elsewhere."""
    size = 0
    for state in range(len(distances)):
        is_queued[state] = distances[state] == 0
        if is_queued[state]:
            queue[size] = state
            size += 1
    head = 0
    tail = size
    while size:
        state = queue[head]
        head = head + 1 if head + 1 < len(queue) else 0
        size -= 1
        is_queued[state] = False
        for edge in range(edges.firsts[state], edges.firsts[state + 1]):
            origin = edges.origins[edge]
            offer = min(distances[state] + costs[edges.labels[edge]], MAX_DISTANCE)
            if offer < distances[origin]:
                distances[origin] = offer
                if not is_queued[origin]:
                    is_queued[origin] = True
                    queue[tail] = origin
                    tail = tail + 1 if tail + 1 < len(queue) else 0
                    size += 1


@kernel
def greatest_drops(edges: Edges, distances: Ints, drops: Ints) -> None:
    """Raise each label's entry to the most by which one of its edges lowers the distance."""
    for state in range(len(distances)):
        if distances[state] != INFINITE:  # a move into a dead end needs no cost
            for edge in range(edges.firsts[state], edges.firsts[state + 1]):
                drop = distances[edges.origins[edge]] - distances[state]
                drops[edges.labels[edge]] = max(drops[edges.labels[edge]], drop)
