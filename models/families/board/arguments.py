"""The names through which `recognition` reaches `importers.arguments`."""

from saitan.models.families.board.importers.arguments import keys_for, looks_like_position

__all__ = ["keys_for", "looks_like_position"]
