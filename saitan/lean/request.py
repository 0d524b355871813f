"""What passes between the caller and the process of the rehearsal. This imports no kernel."""

from typing import NamedTuple

from saitan.models.task import Task


class Request(NamedTuple):
    task: Task
    limit: int
    """The most states that either side of the search may expand."""


class Meeting(NamedTuple):
    optimum: int | None
    """None if there is no plan."""
    radius: int
    """Lean searches backwards for the states that are nearer than this to the goal.

    If there is no plan it takes every action as free, so 0 gives a search of all that the start
    reaches, and 1 of all that reaches the goal.
    """
