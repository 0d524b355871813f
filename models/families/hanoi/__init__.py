"""The Tower of Hanoi, with any pegs, moves, start and goal."""

from saitan.models.families.hanoi.puzzle import Hanoi

__all__ = ["Hanoi"]
