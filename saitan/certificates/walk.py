"""Walk a certificate's forward layers on the plain rules, so that a move the Task lacks is caught.

This repeats the closed set's argument with positions in place of states. Each position that a
cheaper plan could pass through must be covered, and must not be solved. It uses no symmetry. The
traps and the perimeter are still taken from the Task.
"""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from saitan.certificates.checker import search
from saitan.certificates.checker.certificate import Certificate
from saitan.certificates.checker.rejection import Rejected, require
from saitan.certificates.checker.search.members import Batch, value_type
from saitan.models.puzzle import Puzzle
from saitan.models.task import State, has_one_of

CHUNK = 2**12  # positions
UNREACHABLE = -1

Arrival = tuple[str, Any, State]
"""A move, with the position and the state that it reaches."""


class Walk:
    """The checker has accepted the certificate, whose evidence is `layers`."""

    def __init__(self, certificate: Certificate, puzzle: Puzzle[Any]) -> None:
        self.puzzle = puzzle
        self.tick = certificate.tick
        self.closed_set, self.perimeter = search.read_layers(certificate)
        reduction = certificate.reduction
        self.dead = reduction.dead
        self.kept = list(reduction.kept)
        self.value_type = value_type(reduction.task.sizes)
        # For each fact of the full Task: its value in the reduced Task, if it has one.
        sizes = certificate.task.sizes
        self.first_facts = np.cumsum([0, *sizes])[:-1]
        self.numbers = np.full(sum(sizes), UNREACHABLE, np.int32)
        for v, first in enumerate(self.first_facts.tolist()):
            values = reduction.kept.get(v, (certificate.task.start[v],))
            self.numbers[[first + x for x in values]] = range(len(values))
        self.seen: set[Any] = set()

    def run(self) -> None:
        start = self.puzzle.plain.start
        layer = [start]
        self.seen.add(self.puzzle.task.start if self.puzzle.encoding.is_projection else start)
        depth = 0
        while layer and (depth := depth + 1) < self.closed_set.claim:
            layer = [each for chunk in self._arrivals(layer) for each in self._open(chunk, depth)]

    def _arrivals(self, layer: list[Any]) -> Iterator[list[Arrival]]:
        """The new positions one move on, less those in a trap, a chunk at a time."""
        encode = self.puzzle.encoding.encode
        # Where the Task leaves out irrelevant facts, one position stands for all with its state.
        is_projection = self.puzzle.encoding.is_projection
        chunk = []
        for position in layer:
            for move, after in self.puzzle.plain.moves(position):
                identity = encode(after) if is_projection else after
                if identity in self.seen:
                    continue
                state = identity if is_projection else encode(after)
                if has_one_of(self.dead, state):
                    continue
                self.seen.add(identity)
                chunk.append((move, after, state))
                if len(chunk) == CHUNK:
                    yield chunk
                    chunk = []
        if chunk:
            yield chunk

    def _open(self, chunk: list[Arrival], depth: int) -> list[Any]:
        """Check these positions. Returns those from which a cheaper plan might go on."""
        self.tick("positions from the start", len(self.seen))
        values = self.numbers[np.array([state for _, _, state in chunk]) + self.first_facts]
        for i in np.flatnonzero((values == UNREACHABLE).any(axis=1))[:1]:
            move = chunk[i][0]
            raise Rejected(
                f"the plain rules' {move} leads to a position that the Task cannot reach"
            )
        is_solved = any(self.puzzle.plain.solved(position) for _, position, _ in chunk)
        require(not is_solved, f"the plain rules reach the goal in {depth} moves")

        states: Batch = values[:, self.kept].T.astype(self.value_type, order="C")
        for i in self.closed_set.uncovered(states, np.full(len(chunk), depth))[:1]:
            raise Rejected(
                f"the position after {chunk[i][0]}, {depth} moves from the start, "
                "is left out or labelled higher"
            )
        h = self.perimeter.estimates(states, self.closed_set.classes.keys(states))
        return [position for _, position, _ in compress(chunk, depth + h < self.closed_set.claim)]
