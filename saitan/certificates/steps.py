"""Add to breadth-first layers the states in the middle of a move, where moves are in steps.

A search by whole moves lists only states at rest. The checker takes one action at a time, so it
needs the others too. It does not trust what is added here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from saitan.certificates.checker.archive import Tick
from saitan.certificates.checker.search.members import Batch
from saitan.certificates.checker.search.predecessors import Predecessors
from saitan.certificates.checker.search.space import Moves, Space
from saitan.certificates.checker.task import Task

Layers = list[Batch]
SIDES = ("forward", "backward")


def with_steps(
    task: Task, sizes: Mapping[str, Sequence[int]], members: Mapping[str, bytes], tick: Tick
) -> tuple[dict[str, list[int]], dict[str, bytes]]:
    """The new sizes of each side's layers, and its new member. The Task is the reduced one."""
    space = Space(task)
    stored_type = space.value_type.newbyteorder(">")
    new_sizes = {}
    new_members = {}
    for side, moves in zip(SIDES, (space.moves, Predecessors(space, tick).of), strict=True):
        rows = np.frombuffer(members[f"{side}.bin"], stored_type).reshape(-1, len(task.variables))
        bounds = pairwise([0, *accumulate(sizes[side])])
        layers = [rows[begin:end].T.astype(space.value_type) for begin, end in bounds]
        filled = list(_Filler(space, moves, tick).filled(layers))
        new_sizes[side] = [layer.shape[1] for layer in filled]
        new_members[f"{side}.bin"] = b"".join(
            layer.T.astype(stored_type).tobytes() for layer in filled
        )
    return new_sizes, new_members


class _Filler:
    """One side's layers, with the states that are not at rest."""

    def __init__(self, space: Space, moves: Callable[[Batch], Iterable[Moves]], tick: Tick) -> None:
        self.space = space
        self.moves = moves
        self.tick = tick
        self.seen: set[tuple[int, ...]] = set()

    def filled(self, layers: Layers) -> Iterator[Batch]:
        """A layer gains what one first step reaches from the layer before, and then free steps."""
        previous = self.space.batch_of([])
        for layer in layers:
            parts = [np.hstack([layer, self._new_states(previous, cost=1)])]
            while parts[-1].size:
                parts.append(self._new_states(parts[-1], cost=0))
            previous = np.hstack(parts)
            yield previous

    def _new_states(self, states: Batch, cost: int) -> Batch:
        """The unseen states in the middle of a move that an action of this cost reaches."""
        new: set[tuple[int, ...]] = set()
        for moves in self.moves(states):
            self.tick("states in the middle of a move", len(self.seen))
            is_under_way = ~self.space.meet_any(moves.after, [self.space.task.at_rest])
            reached = moves.only(is_under_way & (self.space.costs[moves.actions] == cost)).after
            new.update(map(tuple, reached.T.tolist()))
        new -= self.seen
        self.seen |= new
        return self.space.batch_of(sorted(new))
