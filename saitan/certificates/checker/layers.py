"""Check distance layers: that they hold every state so near the start, and so near the goal.

If no position within a moves of the start is solved, or is among the states within b moves of the
goal, then no plan has a + b moves or fewer. Where a side runs out of states, there is no plan.
"""

import math
import struct
from collections.abc import Iterator
from itertools import product
from typing import Any

from saitan.certificates.checker.archive import Archive
from saitan.certificates.checker.justification import Justified, Rejected, require
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action, State, Task, bounded

MAX_GOAL_STATES = 2**16


def lower_bound(
    archive: Archive, evidence: dict[str, Any], puzzle: Puzzle[Any], justified: Justified
) -> float:
    task = justified.task
    wide = any(len(variable.values) > 256 for variable in task.variables)
    row = struct.Struct(f">{len(task.variables)}{'I' if wide else 'B'}")
    forward, backward = evidence["forward"], evidence["backward"]
    require(len(forward) > 1 or not backward, "the forward side must take the first move")
    ahead, behind = (
        _labels(archive, name, evidence[name], row.size) for name in ("forward", "backward")
    )
    numbers = [(v, {x: i for i, x in enumerate(values)}) for v, values in justified.kept.items()]
    frozen = [(v, x) for v, x in enumerate(puzzle.task.start) if v not in justified.kept]
    seen: set[Any] = set()

    def admit(position: Any, move: str, depth: int) -> bool:
        """Whether a position is live and new. If so the evidence must have it, early enough."""
        if position in seen or justified.is_dead(state := puzzle.encode(position)):
            return False
        if any(state[v] != x for v, x in frozen) or any(state[v] not in n for v, n in numbers):
            raise Rejected(
                f"the plain rules' {move} leads to a position that the Task cannot reach"
            )
        key = row.pack(*[number[state[v]] for v, number in numbers])
        if (label := ahead.pop(key, None)) is None or label > depth:
            fault = "is left out" if label is None else f"is labelled {label}"
            raise Rejected(f"the position after {move}, {depth} moves from the start, {fault}")
        require(not puzzle.solved(position), "the layers from the start reach the goal")
        require(key not in behind, "the two sides meet, so a shorter plan may exist")
        seen.add(position)
        archive.tick("positions from the start", len(seen))
        return True

    layer = [puzzle.start] if admit(puzzle.start, "no move", 0) else []
    for depth in range(1, len(forward)):
        layer = [
            to for at in layer for move, to in archive.moves(puzzle, at) if admit(to, move, depth)
        ]
    if not layer:
        return math.inf
    if not backward:
        return max(len(forward), 1)
    _check_backward(archive, task, behind, len(backward) - 1, row)
    return len(forward) + len(backward) - 1 if backward[-1] else math.inf


def _labels(archive: Archive, side: str, sizes: list[int], width: int) -> dict[bytes, int]:
    file, labels = archive.open(f"{side}.bin"), dict[bytes, int]()
    for depth, size in enumerate(sizes):
        require(type(size) is int and size >= 0, "a layer's size must be a count")
        for _ in range(size):
            key = file.read(width)
            require(len(key) == width and key not in labels, f"{side}.bin is cut short or repeats")
            labels[key] = depth
            archive.tick(f"reading {side}.bin", len(labels))
    require(not file.read(1), f"{side}.bin is longer than its layers")
    return labels


def _check_backward(
    archive: Archive, task: Task, labels: dict[bytes, int], last: int, row: struct.Struct
) -> None:
    """Only the start of a plan can be forbidden, and the forward side has dealt with that."""

    def expect(state: State, depth: int) -> None:
        if labels.get(row.pack(*state), math.inf) > depth:
            raise Rejected(f"a state {depth} moves from the goal is left out or labelled higher")

    def undoings() -> Iterator[Action]:
        for action in task.actions:
            after = dict(action.pre) | {v: frozenset([x]) for v, x in action.effects.items()}
            for old in product(*(task.before(action, v) for v in action.effects)):
                yield Action(action.name, after, dict(zip(action.effects, old, strict=True)))

    ends = product(*(task.goal.get(v, task.domain(v)) for v in range(len(task.variables))))
    for count, state in enumerate(ends):
        require(count < MAX_GOAL_STATES, "the goal has too many states for a backward side")
        if not task.is_forbidden(state):
            expect(state, 0)
    undone = Task(task.variables, bounded(undoings()), task.start, {}, task.forbidden)
    for count, (key, depth) in enumerate(labels.items()):
        archive.tick("states from the goal", count)
        for _, before in undone.successors(row.unpack(key)) if depth < last else ():
            expect(before, depth + 1)
