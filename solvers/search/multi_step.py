"""Expand whole moves, for a Task in which a move is a sequence of actions (see `Task.at_rest`).

The intermediate states are kept only while their batch is expanded. So breadth-first search sees
only the states between moves, one move apart, as it does on any other Task.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from saitan.models.task import Action, Task
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.packed import Batch, Indices, Matcher, Packing
from saitan.solvers.search.stateset import FIRST, StateSet

FAN_OUT = 8  # a batch grows about so many times in one step


class MultiStepExpander:
    """Applies actions until the states are at rest again. It works on inverse actions too."""

    def __init__(self, task: Task, packing: Packing, actions: Sequence[Action]) -> None:
        self.single = Expander(task, packing, actions)
        self.at_rest = Matcher(packing, [task.at_rest])
        self.chunk = max(1, self.single.chunk // FAN_OUT)

    def chunks(self, begin: int, end: int) -> Iterator[slice]:
        for first in range(begin, end, self.chunk):
            yield slice(first, min(first + self.chunk, end))

    def expand(self, batch: Batch) -> tuple[Indices, None, Batch]:
        """For each legal move: its state's index, None in place of an action, and its result."""
        met = self._runs(batch)
        labelled = met.states[:, FIRST + batch.shape[1] : met.end]
        ends = labelled.compress(self.at_rest.any(labelled[:-1]), axis=1)
        return ends[-1].astype(np.intp), None, ends[:-1]

    def actions_along(self, path: Batch) -> list[int]:
        """The steps of a move from each state of a path to the next."""
        plan = []
        for i in range(path.shape[1] - 1):
            met = self._runs(path[:, [i]])
            end = met.find(_labelled(path[:, [i + 1]])).item()
            plan += self.single.actions_along(met.path_to_root(end)[:-1, ::-1])
        return plan

    def _runs(self, batch: Batch) -> StateSet:
        """The batch's states, and then every state that a single move from them passes or reaches.

        Each is labelled with the state where its move began, so that different moves stay apart.
        """
        met = StateSet(words=len(batch) + 1)
        met.add(_labelled(batch), parents=np.zeros(batch.shape[1], np.intp))
        under_way = np.arange(FIRST, met.end)
        while len(under_way):
            begin = met.end
            for chunk in self.single.chunks(0, len(under_way)):
                numbers = under_way[chunk]
                labelled = met.states.take(numbers, axis=1)
                origins, _, after = self.single.expand(labelled[:-1])
                met.add(np.vstack([after, labelled[-1].take(origins)]), numbers.take(origins))
            has_ended = self.at_rest.any(met.states[:-1, begin : met.end])
            under_way = begin + np.flatnonzero(~has_ended)
        return met


def _labelled(batch: Batch) -> Batch:
    """The states with one more word, which holds each one's place in the batch."""
    return np.vstack([batch, np.arange(batch.shape[1], dtype=np.uint64)])


MoveExpander = Expander | MultiStepExpander


def move_expander(task: Task, packing: Packing, actions: Sequence[Action]) -> MoveExpander:
    """The expander whose successors are one whole move away."""
    kind = MultiStepExpander if task.moves_in_steps else Expander
    return kind(task, packing, actions)
