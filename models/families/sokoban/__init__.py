"""Sokoban."""

from saitan.models.families.sokoban.puzzle import Sokoban
from saitan.models.families.sokoban.reading import levels

__all__ = ["Sokoban", "levels"]
