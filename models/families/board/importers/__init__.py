"""Shogi and chess positions as people write them, turned into canonical keys."""

from pathlib import Path

from saitan.models.families.board.reading import read_boards
from saitan.models.puzzle import Keys
from saitan.models.reading.imported import Imported


def import_board(typed: Keys, folder: Path | None) -> Imported:
    game, start, goal, notes = read_boards(typed, folder)
    return Imported({**typed, "start": game.sfen(start), "goal": game.sfen(goal)}, notes)
