"""Tests for your own formulation or puzzle. A failure is an AssertionError with a small case."""

from saitan.testing.formulations import check_formulation
from saitan.testing.puzzles import check_puzzle

__all__ = ["check_formulation", "check_puzzle"]
