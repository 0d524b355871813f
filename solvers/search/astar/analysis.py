"""The analyses of a Task that guide the choice of abstractions. Each is computed on first use."""

from functools import cached_property

from saitan.models.task import Task
from saitan.solvers.search.astar.abstraction import Abstractor
from saitan.solvers.search.astar.piece_types import PieceTypes
from saitan.solvers.search.astar.projections import Projections


class Analysis:
    def __init__(self, task: Task) -> None:
        self.task = task

    @cached_property
    def abstractor(self) -> Abstractor:
        return Abstractor(self.task)

    @cached_property
    def piece_types(self) -> PieceTypes:
        return PieceTypes(self.task)

    @cached_property
    def projections(self) -> Projections:
        return Projections(self.task)
