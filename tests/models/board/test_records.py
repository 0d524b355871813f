"""Random games that rsshogi writes must read back to rsshogi's own position."""

import random

import pytest
from rsshogi.core import Board
from rsshogi.record import Record

from saitan.models.families.board.importers.forms import written
from saitan.models.families.board.importers.records import HANDICAPS
from saitan.models.families.board.importers.sfen import read_sfen
from saitan.models.families.board.pieces import SHOGI


def same(text, sfen):
    ours, theirs = written(text, None).read(SHOGI), read_sfen(sfen, SHOGI)
    return (ours.rows, ours.hands) == (theirs.rows, theirs.hands)


@pytest.mark.parametrize("seed", range(12))
def test_random_games_in_every_format(seed):
    rng = random.Random(seed)
    start = Record.from_kif_str(
        f"手合割：{rng.choice(['平手', '香落ち', '二枚落ち'])}\n"
    ).init_position_sfen
    board, moves = Board(start), []
    while len(moves) < 200 and (legal := sorted(move.to_usi() for move in board.legal_moves())):
        board.apply_usi(move := rng.choice(legal))
        moves.append(move)
    record = Record.from_usi_position(line := f"position sfen {start} moves {' '.join(moves)}")
    for text in (
        line,
        record.to_kif(),
        record.to_ki2(),
        record.to_csa(),
        board.to_bod(),
        board.to_csa(),
    ):
        assert same(text, board.to_sfen()), text


@pytest.mark.parametrize(
    "name", [name for name in HANDICAPS if "七" not in name]
)  # rsshogi lacks those
def test_handicaps(name):
    text = f"手合割：{name}\n"
    assert same(text, Record.from_kif_str(text).init_position_sfen)


def test_csa_piece_lists():
    assert same("P-11OU\nP+23TO00KI\nP-00AL\n+\n", "8k/9/7+P1/9/9/9/9/9/9 b G2r2b3g4s4n4l17p")
