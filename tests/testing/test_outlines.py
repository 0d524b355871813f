"""A puzzle's outline says what its Task does, and the two examples that are written on it."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from support import (
    EXAMPLES,
    FIVE_MOVES,
    guarded_corners,
    make,
    shogi,
    small_boards,
    small_towers,
    small_trays,
)

import saitan
from saitan.models.reduction import reduce
from saitan.testing import check_formulation

SQUARES = f"{EXAMPLES / 'piece_squares.py'}:PieceSquares"
PEGS = f"{EXAMPLES / 'from_peg_to_peg.py'}:FromPegToPeg"


def covered(outline, stacks):
    """The places that some piece, or part of a block, is on."""
    at = {cell: place for place, cell in outline.grid.items()}
    found = {place for place, kinds in stacks.items() if kinds}
    for place in list(found):
        for down, right in outline.shapes.get(stacks[place][0], ()):
            row, column = outline.grid[place]
            found.add(at[row + down, column + right])
    return found


def meets_the_goal(outline, stacks):
    taken = covered(outline, stacks)
    return all(
        tuple(stacks[place]) == kinds if kinds else place not in taken
        for place, kinds in outline.goal.items()
    )


def walk_beside_the_task(puzzle):
    if puzzle.moves_in_steps:
        return  # no formulation is given such a puzzle
    task = reduce(puzzle.task).task
    outline = puzzle.encoding.outline().with_moves_of(task)
    stacks = {place: [] for place in outline.places}
    for kind, place in outline.pieces:
        stacks[place].append(kind)
    rng = random.Random(0)
    state = task.start
    for _ in range(30):
        if not puzzle.plain.obstacle():
            assert meets_the_goal(outline, stacks) == task.is_goal(state)
        onward = list(task.successors(state))
        if not onward:
            return
        a, state = rng.choice(onward)
        move = outline.moves[a]
        assert covered(outline, stacks).isdisjoint(move.clear)
        assert stacks[move.origin].pop() == move.kind
        if stacks[move.target]:
            assert stacks[move.target][-1] in outline.rests_on[move.kind]
        stacks[move.target].append(move.becomes)


@settings(max_examples=40)
@given(small_boards() | guarded_corners() | small_towers() | small_trays())
def test_the_outline_moves_as_the_reduced_task_does(puzzle):
    walk_beside_the_task(puzzle)


@pytest.mark.parametrize("name", ["shogi-mino", "klotski", "rush-hour", "hanoi-tricolor:2"])
def test_the_outlines_of_built_in_puzzles(name):
    walk_beside_the_task(saitan.load(name))


def test_alike_tiles_and_turns():
    walk_beside_the_task(make("tiles", start=[[1, 2], [1, 0]], goal=[[1, 1], [2, 0]], alike=True))
    turns = make("chess", start="N2/3/2n", goal="n2/3/2N", turns="alternate")
    walk_beside_the_task(turns)
    assert turns.encoding.outline().takes_turns


def test_the_swap_in_the_players_words():
    outline = saitan.load("shogi-swap").encoding.outline()
    assert len(outline.places) == len(outline.goal) == len(outline.grid)
    wanted = Counter(kind for kinds in outline.goal.values() for kind in kinds)
    assert Counter(piece.kind for piece in outline.pieces) == wanted


def test_a_square_for_each_piece():
    slider = make("chess", start="R1B/1n1/3", goal="???/R?n/B??")
    check_formulation(SQUARES, puzzles=[shogi(*FIVE_MOVES), slider])
    result = saitan.prove(shogi(*FIVE_MOVES), formulation=f"{SQUARES}+order+windows")
    assert (result.length, result.cross_checked) == (5, True)


def test_a_from_peg_and_a_to_peg():
    frozen_disc = make("hanoi", start={"A": [3, 2], "B": [1], "C": []}, goal={"A": [3, 2, 1]})
    others = ["hanoi:4", "hanoi-4peg:3", "hanoi-cyclic:2", "hanoi-reverse:3"]
    check_formulation(PEGS, puzzles=[frozen_disc, *others])
    assert saitan.prove("hanoi:3", formulation=PEGS, engines=["cpsat"]).length == 7


def test_another_family_is_refused():
    with pytest.raises(saitan.InputError, match="only for puzzles of kind shogi or chess"):
        saitan.prove("hanoi:2", formulation=SQUARES, engines=["cpsat"])
    result = saitan.prove("hanoi:2", formulation=SQUARES)
    assert result.length == 3 and "only for puzzles of kind" in result.notes[0]


class Counts(saitan.Rule):
    def __init__(self, task):
        super().__init__(task)
        self.discs = len(self.outline.pieces)

    def apply(self, formulation):
        assert self.discs == 2 and len(self.outline.moves) == formulation.idle


def test_a_rule_can_ask_in_its_constructor_where_there_is_an_outline():
    check_formulation("tuned", rules=[Counts], puzzles=["hanoi:2"])
    with pytest.raises(saitan.InputError, match="Counts asks for an outline"):
        check_formulation("tuned", rules=[Counts])
