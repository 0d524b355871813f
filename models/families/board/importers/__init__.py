"""Shogi and chess positions as people write them, turned into canonical keys."""

from saitan.models.families.board.importers.start_and_goal import import_board

__all__ = ["import_board"]
