"""The state space of a Task, on packed states."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from saitan.models.task import State
from saitan.solvers.search.bidirectional import Graph
from saitan.solvers.search.census.class_sizes import states_in
from saitan.solvers.search.census.messages import Route
from saitan.solvers.search.census.narrowing import layers_before, side_of
from saitan.solvers.search.census.space import UNKNOWN, MoveFinder, Moves, Nodes, Space
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.matching import matches
from saitan.solvers.search.side import Side

FEW_NODES = 4096  # storing their moves is quicker than building the inverse actions


class TaskSpace(Space):
    """`moves_from` and `inverse` look nodes up, so they need a StateSet with `needs_numbers`."""

    def __init__(self, graph: Graph, side: Side, cores: int = 1) -> None:
        self.cores = cores
        self.graph = graph
        self.task = graph.task
        self.side = side
        self.classes = side.classes

    @property
    def depth(self) -> int:
        return self.side.depth

    def grow(self) -> None:
        depth = self.depth
        while self.depth == depth:
            self.side.grow(self.graph.no_target, widest=0, cores=self.cores)

    def layer(self, depth: int) -> range:
        return self.side.layer(depth)

    def positions_in(self, nodes: range | Nodes) -> int:
        return states_in(self.classes, self._states(nodes))

    def goals(self, nodes: range) -> Nodes:
        return nodes.start + np.flatnonzero(matches(self.graph.goal.goals, self._states(nodes)))

    def narrowed(self, goals: Nodes) -> "TaskSpace":
        last = self._states(goals)
        layers = layers_before(self.graph, self.side, self.depth, last, self.graph.backwards)
        return TaskSpace(self.graph, side_of(self.graph, self.classes, [*layers, last]))

    def moves_from(self, nodes: Nodes) -> Iterator[Moves]:
        return self._expand(self.graph.forwards, nodes)

    def successors(self, nodes: Nodes) -> Iterator[tuple[Nodes, Nodes]]:
        for places, _, after in self.graph.forwards.expand(self._states(nodes)):
            targets = self.side.seen.find(self.classes.canonical(after))
            known = np.flatnonzero(targets != UNKNOWN)
            _, firsts = np.unique(np.c_[places, after][known], axis=0, return_index=True)
            distinct = known[np.sort(firsts)]
            yield nodes[places[distinct]], targets[distinct]

    def inverse(self) -> MoveFinder | None:
        # Inverse actions never lead to a forbidden state, as the start may be.
        if self.task.is_forbidden(self.task.start) or self.end <= FEW_NODES:
            return None
        backwards = self.graph.backwards
        return None if backwards is None else partial(self._moves_into, backwards)

    def members(self, nodes: Nodes) -> Iterable[tuple[State, int]]:
        packing = self.graph.packing
        found = dict(zip(packing.unpack(self._states(nodes)), nodes.tolist(), strict=True))
        newest = dict(found)
        while newest:
            states = packing.pack(list(newest))
            images: dict[State, int] = {}
            for symmetry in self.classes.generators():
                mapped = packing.unpack(self.classes.mapped(symmetry, states))
                images.update(zip(mapped, newest.values(), strict=True))
            newest = {image: node for image, node in images.items() if image not in found}
            found |= newest
        return found.items()

    def path_to(self, node: int) -> list[int]:
        path: list[int] = self.side.seen.path_to(node).tolist()
        return path

    def plans_along(self, path: Sequence[int]) -> Iterator[list[int]]:
        for _, plan in self.graph.forwards.real_paths(self._states(np.array(path)), self.classes):
            yield plan

    def routes(self, path: Sequence[int], stop: int) -> Iterator[Route]:
        """The images of one real path under the symmetries, one for each position at `stop`."""
        expander = self.graph.forwards
        plan_along = partial(expander.plan_along, classes=Classes(self.graph.packing))
        first, _ = next(expander.real_paths(self._states(np.array(path)), self.classes))
        paths = [first]
        seen = {first[stop].tobytes()}
        for real in paths:
            yield Route(plan_along(real[: stop + 1]), plan_along(real))
            for symmetry in self.classes.generators():
                image = self.classes.mapped(symmetry, real)
                if image[stop].tobytes() not in seen:
                    seen.add(image[stop].tobytes())
                    paths.append(image)

    def _moves_into(self, backwards: Expander, nodes: Nodes) -> Iterator[Moves]:
        for targets, origins, costs in self._expand(backwards, nodes):
            yield Moves(origins, targets, costs)

    def _expand(self, expander: Expander, nodes: Nodes) -> Iterator[Moves]:
        for places, actions, after in expander.expand(self._states(nodes)):
            targets = self.side.seen.find(self.classes.canonical(after))
            yield Moves(nodes[places], targets, expander.actions.costs[actions])

    def _states(self, nodes: range | Nodes) -> Rows:
        states = self.side.seen.states
        return states[nodes.start : nodes.stop] if isinstance(nodes, range) else states[nodes]
