"""Sliding blocks, Rush Hour and sliding tiles."""

from saitan.models.families.sliding.puzzle import Sliding

__all__ = ["Sliding"]
