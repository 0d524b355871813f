"""Tests for your own formulation or puzzle. A failure is an AssertionError with a small case."""

from saitan.testing.formulations import check_formulation
from saitan.testing.puzzles import check_puzzle
from saitan.testing.random_tasks import random_task as random_task
from saitan.testing.random_tasks import reachable

__all__ = ["check_formulation", "check_puzzle"]

_reachable = reachable  # its name in the first release
