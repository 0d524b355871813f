"""Turns, attacks and paths on shogi and chess boards."""

import json
from collections import deque

import pytest
from hypothesis import given, settings
from oracles import brute_force
from support import alone, boards_with_options, chess, make, optimum, two_colours

import saitan
from saitan import testing
from saitan.models.errors import InputError
from saitan.models.families.board.puzzle import build
from saitan.models.reduction import reduce
from saitan.models.replay.judge import judge_list, judge_text

FENCED = "4k1p2/6p2/6p2/6p2/6p2/6p2/6p2/6p{}1/6p2"


@settings(max_examples=settings().max_examples // 2)
@given(boards_with_options() | two_colours())
def test_engines_rules_and_obstacles_agree(puzzle):
    testing.check_puzzle(puzzle, positions=30)
    truth = brute_force(puzzle)
    for engine in ("bfs", "astar", "symbolic", "reference"):
        assert optimum(puzzle, engine) == truth
    if truth is not None:
        assert not puzzle.plain.obstacle() and not reduce(puzzle.task).obstacle()
        assert puzzle.moves_in_steps or alone("cpsat", puzzle).length == truth


def by_definition(puzzle):
    """The optimum from the moves of the board with no options, and each option as it is worded."""
    keys = puzzle.source
    plain = make(
        keys["kind"], start=keys["start"], goal=keys["goal"], pieces=keys.get("pieces", {})
    ).plain

    def could_capture(board):
        for square, victim in enumerate(board):
            opened = board[:square] + "." + board[square + 1 :]
            for _, after in plain.moves(opened) if victim.isalpha() else ():
                if after[square] != "." and after[square].islower() != victim.islower():
                    return True
        return False

    queue, seen = deque([(0, plain.start, False, None)]), set()
    while queue:
        length, *state = queue.popleft()
        board, blacks_turn, last = state
        if plain.solved(board):
            return length
        if tuple(state) in seen:
            continue
        seen.add(tuple(state))
        for name, after in plain.moves(board):
            ((origin, target, _),) = plain.game.named_steps(name)
            if "turns" in keys and board[origin].islower() != blacks_turn:
                continue
            if "attacks" in keys and could_capture(after):
                continue
            onward = after, "turns" in keys and not blacks_turn, "metric" in keys and target
            if "metric" in keys and origin == last:
                queue.appendleft((length, *onward))
            else:
                queue.append((length + 1, *onward))
    return None


@given(boards_with_options() | two_colours())
def test_the_options_mean_what_they_say(puzzle):
    assert brute_force(puzzle) == by_definition(puzzle)


@settings(max_examples=settings().max_examples // 2)
@given(boards_with_options() | two_colours())
def test_names_and_spellings_read_back(puzzle):
    moves = alone("bfs", puzzle).moves or ()
    spellings = list(map(puzzle.notation.spell, puzzle.plain.positions(moves), moves))
    for written in (list(moves), spellings) if moves else ():
        assert judge_text(puzzle, "\n".join(written))[:3] == (len(moves), None, None)
        assert judge_list(puzzle, written)[:3] == (len(moves), None, None)


@pytest.mark.parametrize(("name", "length"), [("bishops", 36), ("four-frogs", 7)])  # Dudeney
def test_the_built_ins_are_cross_checked_and_certified(cli, name, length):
    found = cli("prove", name, "--json", "--certificate", "c.zip", "-o", "plan.json").json
    assert (found["length"], found["cost"], found["cross_checked"]) == (length, length, True)
    assert saitan.check("c.zip").length == length
    with open("plan.json") as saved:
        assert judge_text(saitan.load(name), saved.read())[:3] == (length, None, None)


def test_the_frogs_have_eight_ways():
    assert saitan.explore("four-frogs").shortest_solutions == 8


def test_a_goal_may_be_reached_on_either_turn_but_nobody_passes():
    assert optimum(chess("R2/3/2r", "1R1/3/2r", turns="alternate")) == 1
    assert optimum(chess("R2/3/2r", "1R1/3/1r1", turns="alternate")) == 2
    assert optimum(chess("R2/3/2r", "R2/3/1r1", turns="alternate")) == 3
    assert optimum(chess("K2", "2K", turns="alternate")) is None


def test_an_attack_at_either_end():
    attacked_at_first = chess("R1r/3", "2r/R2", attacks="forbidden")
    assert optimum(attacked_at_first) == 1
    assert "the first move must end every attack" in attacked_at_first.notes[-1]
    assert "the goal has the white rook on a2 attacking the black rook on c2" in (
        chess("2r/R2", "R1r/3", attacks="forbidden").plain.obstacle()
    )
    shielded = chess("R1r/1N1/3", "R?r/???/???", attacks="forbidden")
    assert shielded.plain.obstacle() is None


def test_every_stop_of_a_path_must_be_safe():
    ends = "K4/5/2r2", "4K/5/2r2"
    assert optimum(chess(*ends, metric="path")) == 1
    assert optimum(chess(*ends, metric="path", attacks="forbidden")) == 4  # the rook makes way


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kind": "shogi", "turns": "alternate"}, "White never moves"),
        ({"kind": "shogi", "attacks": "forbidden"}, 'is for kind = "chess"'),
        ({"turns": "alternate", "metric": "path"}, "no piece moves twice in a row"),
        ({"turns": "alternating"}, "did you mean 'alternate'"),
        ({"attacks": False}, "attacks: expected a string"),
        ({"metric": "slide"}, "the choices are moves, path"),
        ({"turns": "alternate", "start": "K2/3 b - - 0 1"}, "the FEN has Black to move"),
    ],
)
def test_what_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        make(**{"kind": "chess", "start": "K2/3", "goal": "2K/3", **keys})


@pytest.mark.parametrize(
    ("written", "length"),
    [
        ("Na1-b3-c1", 1),
        ("a1b3c1", 1),
        ("1. ♘a1 → b3 → c1", 1),
        ("a1->b3->c1", 1),
        ("3c2a1c", 1),
        ("a1 - b3 - c1", 1),
        ("a1-b3 → b2-a2 → a2-b2 → b3-c1", 3),
        ("a1b3 b3c1", 1),
        ("1. Nb3 2. Nc1", 1),
        (json.dumps(["a1b3", "b3c1"]), 1),
        ("a1-c2-a3 Nb1 Nb1-c3-a2 a2c1", 1),
        ("a1b3 Kb2-a2 Ka2-b2 b3c1", 3),
    ],
)
def test_a_path_is_read_whole_or_in_steps(written, length):
    puzzle = chess("3/1K1/N2", "3/1K1/2N", metric="path")
    found = judge_text(puzzle, written)
    assert (found.length, found.cost, found.reason) == (length, length, None)


@pytest.mark.parametrize(
    ("name", "written", "reason"),
    [
        ("bishops", "b5-a4", "it is White's turn, and the bishop on b5 is black"),
        ("bishops", "b1-c2 c1-b2", "it is Black's turn, and the bishop on c1 is white"),
        ("bishops", "a1-c3", "the black bishop on a5 attacking the white bishop on c3"),
        ("four-frogs", "a1-b3-c1", "at its step 2, a knight is on c1"),
        ("four-frogs", "a1-b3-b1", "at its step 2, a knight does not move from b3 to b1"),
        ("four-frogs", "a1-b3-a1", "ends where it began"),
    ],
)
def test_why_a_move_is_illegal(name, written, reason):
    assert reason in judge_text(saitan.load(name), written).reason


def test_a_shogi_path_may_promote_and_come_home(tmp_path):
    puzzle = make("shogi", start=FENCED.format("R"), goal=FENCED.format("+R"), metric="path")
    result = saitan.prove(puzzle, engines=["reference"])
    assert result.length == 1
    for written in ("2h2c+2h", "２三飛成→２八龍", "▲２三飛成 ▲２八竜", "2h2c+ 2c2h"):
        assert judge_text(puzzle, written)[:3] == (1, None, None)
    for ending in ("kif", "plan"):
        result.save(tmp_path / f"path.{ending}")
        written = (tmp_path / f"path.{ending}").read_text("cp932")
        assert judge_text(puzzle, written)[:3] == (1, None, None)
    result.save(tmp_path / "path.html")
    spelling = puzzle.notation.spell(puzzle.plain.start, result.moves[0])
    assert "→２八" in spelling and spelling in (tmp_path / "path.html").read_text("utf-8")


def test_more_kinds_of_piece_than_a_byte_holds_are_refused():
    def with_kinds(count):
        kanji = [chr(ord("亀") + n) for n in range(count - 1)]
        squares = "".join(kanji).ljust(256, "K")
        rows = "/".join(squares[first : first + 16] for first in range(0, 256, 16))
        pieces = {letter: {} for letter in kanji}
        return build({"kind": "chess", "start": rows, "goal": rows, "pieces": pieces})

    largest = with_kinds(255)
    assert max(largest.encoding.encode(largest.plain.start)) == 255
    with pytest.raises(InputError, match="255 kinds of piece"):
        with_kinds(256)
