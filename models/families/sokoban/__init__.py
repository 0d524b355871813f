"""Sokoban."""

from saitan.models.families.sokoban.puzzle import Sokoban

__all__ = ["Sokoban"]
