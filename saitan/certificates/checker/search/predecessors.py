"""The states from which an action leads to given states.

An action has an *inverse* for each choice of the old values that it may overwrite. An old value
that it copies through a one-to-one table is not chosen, but copied back. So every predecessor is
the result of some inverse. With conditional effects an inverse may give other states too, so each
result is then tested by applying the action to it.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ..archive import Tick
from ..task import Action, ConditionalEffect
from .members import Batch
from .space import Moves, Space


class Predecessors:
    def __init__(self, space: Space, tick: Tick) -> None:
        self.space = space
        inverses: list[Action] = []
        numbers = []
        for a in range(len(space.task.actions)):
            for inverse in self._inverses(a):
                tick("inverse actions", len(inverses))
                inverses.append(inverse)
                numbers.append(a)
        self.action_of = np.array(numbers, np.int64)
        self.backwards = Space(space.task._replace(actions=tuple(inverses)))
        self.are_exact = not any(action.conditional for action in space.task.actions)

    def of(self, batch: Batch) -> Iterator[Moves]:
        """Moves in reverse: `after` holds the predecessors. None of those is forbidden."""
        for origins, inverses, earlier in self.backwards.moves(batch):
            moves = Moves(origins, self.action_of[inverses], earlier)
            if self.are_exact:
                yield moves
                continue
            again = self.space.results(earlier, np.arange(len(origins)), moves.actions)
            yield moves.only((again == batch.take(origins, axis=1)).all(axis=0))

    def _inverses(self, a: int) -> Iterator[Action]:
        task = self.space.task
        action = task.actions[a]
        copies, others = self.space.conditional[a]
        changed = {*action.effects, *copies, *(effect.variable for effect in others)}
        afterwards = {v: allowed for v, allowed in action.pre.items() if v not in changed}
        afterwards |= {v: frozenset([x]) for v, x in action.effects.items()}
        copying_back = []
        for v, (source, table) in copies.items():
            afterwards[v] = frozenset(table.values())
            if source in changed and len(afterwards[v]) == len(table):
                changed.remove(source)
                for old, new in table.items():
                    copying_back.append(ConditionalEffect({v: frozenset([new])}, source, old))
        for old_values in product(*(task.before(action, v) for v in changed)):
            restoring = dict(zip(changed, old_values, strict=True))
            yield Action(action.name, afterwards, restoring, action.cost, tuple(copying_back))
