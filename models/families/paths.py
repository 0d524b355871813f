"""Two ways to put in a Task a move that takes one piece along a path.

*Routes* give each path an action of its own, which needs the path's cells empty. Every engine
takes such a Task, but an open board has too many routes.

*Steps* suit any board. A move is a first step, which costs 1, any number of further steps by that
piece, which are free, and a stop. One more variable says where the piece that is under way stands.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from saitan.models.errors import InputError
from saitan.models.task import Action, Task, Variable, any_of, bounded

Place = TypeVar("Place", bound=Hashable)
NOTHING = 0  # the value of the steps' own variable between moves
ONWARD = " onward"  # ends the name of a later step
COMPARISONS_PER_ROUTE = 20  # it affects which encoding is used, so certificates rely on it


class Route(NamedTuple, Generic[Place]):
    places: tuple[Place, ...]
    """Where each step ends."""
    swept: frozenset[int]
    """The cells that must be empty."""


class RouteFinder:
    """Lists the routes of a board with `gaps` empty cells. Past `limit` it raises InputError."""

    def __init__(self, gaps: int, limit: int) -> None:
        self.gaps = gaps
        self.limit = limit
        self.tried = 0

    def routes(
        self,
        origin: Place,
        own: Set[int],
        onward: Callable[[Place], Iterable[tuple[Place, Set[int]]]],
    ) -> Iterator[Route[Place]]:
        """The routes of a piece that covers the cells `own`: one for each minimal swept set.

        `onward` gives the steps from a place, each with the cells that it needs.

        A route that sweeps more cells than are empty is never legal. One that sweeps all the cells
        of another to the same place adds no move, and nor do its continuations.
        """
        known: defaultdict[Place, list[frozenset[int]]] = defaultdict(list, {origin: [frozenset()]})
        queue: list[tuple[Place, Route[Place]]] = [(origin, Route((), frozenset()))]
        for here, so_far in queue:  # it grows as it is read
            for there, needed in onward(here):
                swept = so_far.swept.union(needed - own)
                if len(swept) > self.gaps or any(other <= swept for other in known[there]):
                    continue
                self._count(compared_with=len(known[there]))
                known[there].append(swept)
                route = Route((*so_far.places, there), swept)
                queue.append((there, route))
                yield route

    def _count(self, compared_with: int) -> None:
        """Count a route against the limit, weighted by the comparisons that it took."""
        self.tried += 1 + compared_with // COMPARISONS_PER_ROUTE
        if self.tried > self.limit:
            raise InputError(f"the blocks have more than {self.limit:,} routes, the limit")


class Step(NamedTuple):
    """A single step, with the numbers of the places where its piece stands before and after."""

    action: Action
    origin: int
    target: int


def in_steps(
    cells: Task, steps: Iterable[Step], places: Sequence[str] = (), whole: Iterable[Action] = ()
) -> Task:
    """The Task whose moves are runs of one piece's `steps`. `cells` gives all but the actions.

    The places are the variables, unless `places` names others. Each of `whole` is a move by itself.
    """
    names = [variable.name for variable in cells.variables]
    places = places or names
    own_name = "moving"
    while own_name in names:
        own_name += "'"
    moving = len(names)
    at_rest = {moving: frozenset([NOTHING])}
    others = (action._replace(pre={**action.pre, **at_rest}) for action in whole)
    return replace(
        cells,
        variables=(*cells.variables, Variable(own_name, ("nothing", *places))),
        actions=bounded(chain(_step_actions(steps, places, moving), others)),
        start=(*cells.start, NOTHING),
        goal=any_of({**goal, **at_rest} for goal in cells.goals),
        at_rest=at_rest,
    )


def _step_actions(steps: Iterable[Step], places: Sequence[str], moving: int) -> Iterator[Action]:
    """While a piece is under way at place p, the variable `moving` has the value p + 1."""
    only = [frozenset([value]) for value in range(len(places) + 1)]  # shared, to save memory
    for action, origin, target in steps:
        name, pre, effects = action.name, action.pre, action.effects
        under_way = {**effects, moving: target + 1}
        yield Action(name, {**pre, moving: only[NOTHING]}, under_way)
        yield Action(name + ONWARD, {**pre, moving: only[origin + 1]}, under_way, cost=0)
    for place, name in enumerate(places):
        yield Action(f"stop {name}", {moving: only[place + 1]}, {moving: NOTHING}, cost=0)
