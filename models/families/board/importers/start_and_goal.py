"""Read a puzzle's start and goal, and restore any files and ranks that a diagram omits."""

from dataclasses import replace
from pathlib import Path

from saitan.models.errors import InputError, at
from saitan.models.families.board.importers.forms import written
from saitan.models.families.board.importers.position import Position
from saitan.models.families.board.keys import is_chosen, pieces_of
from saitan.models.families.board.pieces import EMPTY, FULL_SIDE, sfen_of
from saitan.models.formats.imported import Imported
from saitan.models.puzzle import Keys

Ends = dict[str, Position]
OTHER = {"start": "goal", "goal": "start"}


def import_board(typed: Keys, folder: Path | None) -> Imported:
    """With a `folder`, a position may be the name of a file in it."""
    pieces = pieces_of(typed)
    ends: Ends = {}
    notes: list[str] = []
    assumed: list[str] = []
    for key in OTHER:
        with at(key):
            text = written(typed[key], folder)
            ends[key] = text.read(pieces)
        if text.could_be_chess:
            assumed.append("the game is shogi, not chess")
        notes += [f"{key}: {note}" for note in ends[key].notes]
        assumed += [f"the {key}'s {clause}" for clause in ends[key].assumed]

    start, goal = ends.values()
    if start.hands is not None and goal.hands is not None and start.hands != goal.hands:
        raise InputError("goal: the hands differ from the start's, which needs a capture or a drop")
    if is_chosen(typed, "turns") and start.black_to_move:
        raise InputError(
            'start: the FEN has Black to move, but with turns = "alternate" the capitals move '
            "first; write w, or exchange capitals and small letters at both ends"
        )

    filled = _with_rows_filled(ends)
    whole = {key: _with_top_ranks(filled[key], filled[other]) for key, other in OTHER.items()}
    assumed += _assumed_size(filled, whole)
    if any(filled[key].rows != ends[key].rows for key in ends):
        assumed.append("short rows end in empty squares")
    boards = {key: sfen_of(position.rows) for key, position in whole.items()}
    return Imported({**typed, **boards}, tuple(notes), tuple(assumed))


def _with_rows_filled(ends: Ends) -> Ends:
    """Fill trimmed rows on the right, to the width of the wider end. Nine ranks make it nine."""
    width = max(end.width for end in ends.values())
    is_stated = any(end.states_size for end in ends.values())
    for end in ends.values():
        has_short_rows = any(len(row) < end.width for row in end.rows)
        if has_short_rows and end.height == FULL_SIDE and not is_stated:
            width = max(width, FULL_SIDE)
    filled = dict(ends)
    for key, end in ends.items():
        if end.trimmed:
            filled[key] = replace(end, rows=tuple(row.ljust(width, EMPTY) for row in end.rows))
    return filled


def _with_top_ranks(position: Position, other: Position) -> Position:
    """A kanji diagram that is 9 wide and less high is the bottom of a 9x9 board."""
    missing = FULL_SIDE - position.height
    if not position.kanji or position.width != FULL_SIDE or missing <= 0:
        return position
    top = [EMPTY * FULL_SIDE] * missing
    if other.width == other.height == FULL_SIDE:
        top = [_only_white(row) for row in other.rows[:missing]]
    return replace(position, rows=(*top, *position.rows))


def _only_white(row: str) -> str:
    return "".join(symbol if symbol.islower() else EMPTY for symbol in row)


def _assumed_size(drawn: Ends, whole: Ends) -> list[str]:
    """What was assumed of the board's extent, where the diagrams do not state it."""
    extended = [key for key in drawn if whole[key].height > drawn[key].height]
    if not extended:
        return _assumed_edges(*whole.values())
    assumed = []
    unlabelled = [key for key in extended if not drawn[key].labels_ranks]
    if unlabelled:
        subject = "the diagrams are" if len(unlabelled) > 1 else f"the {unlabelled[0]} is"
        assumed.append(f"{subject} the bottom of a 9x9 board")
    for key in extended:
        top = whole[key].rows[: FULL_SIDE - drawn[key].height]
        if "".join(top).strip(EMPTY):
            assumed.append(f"White's pieces stand as in the {OTHER[key]}")
    return assumed


def _assumed_edges(start: Position, goal: Position) -> list[str]:
    """Where spaces are the empty squares, an editor may have removed a whole file or rank."""
    if start.states_size or goal.states_size:
        return []
    if EMPTY not in start.board and start.board != goal.board:
        raise InputError(
            "start: no square is empty, so nothing can move. An editor may have removed "
            "trailing spaces: write each empty square as ・ or as a dot"
        )
    return [f"the board is {start.width} wide and {start.height} high"]
