"""The types that the rule `tables` shares with the builder and the verifier of its databases."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saitan.models.task import Task

Numbers = NDArray[np.int64]

DEAD_END = 2**30  # the distance of an abstract state from which the goal cannot be reached


class Table(NamedTuple):
    """A pattern database. None of it is trusted."""

    kept: Mapping[int, Sequence[int]]
    """For some variables, the values that stay distinct. A value's abstract value is its index
    here, and all the others of that variable have the next one."""
    states: NDArray[np.unsignedinteger]
    """A row for each abstract state, with a column for each kept variable. The start is first."""
    distances: Numbers
    """Each abstract state's distance to the goal, where each action costs its share."""
    shares: Numbers
    """For each action of the Task, 1 if this table counts it as a step, and otherwise 0."""


class Transitions(NamedTuple):
    """All of a table's abstract moves. Move i leads from `origins[i]` to `targets[i]`."""

    origins: Numbers
    targets: Numbers
    labels: Numbers
    labels_of_actions: Numbers
    """Actions with one label have the same moves. An action with the label -1 has none."""


Verify = Callable[[Task, Sequence[Table]], list[Transitions]]
"""Raises InternalError unless the tables' distances add up to a lower bound on the steps left.

It computes the abstract moves independently, and returns them.
"""
