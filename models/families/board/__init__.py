"""Shogi and chess pieces to be rearranged on a board."""

from saitan.models.families.board.puzzle import Board

__all__ = ["Board"]
