"""Slips that leave no trace once `moves` has returned, and honest functions that are like them."""

import numpy as np
import pytest

import saitan


class Row:
    """Its cells may be a list, an array, or a list of one list. `extra` is no part of its value."""

    def __init__(self, cells, last=0, extra=None):
        self.cells = cells
        self.last = last
        self.extra = extra

    def value(self):
        return (*np.ravel(self.cells), self.last)

    def __eq__(self, other):
        return isinstance(other, Row) and self.value() == other.value()

    def __hash__(self):
        return hash(self.value())


def exchanges(cells, result):
    """Make each exchange of neighbours, note `result`, and unmake it."""
    found = []
    for i in (0, 1):
        cells[i], cells[i + 1] = cells[i + 1], cells[i]
        found.append((f"exchange {i}", result(i)))
        cells[i], cells[i + 1] = cells[i + 1], cells[i]
    return found


def in_one_copy(row):
    cells = list(row.cells)
    return exchanges(cells, lambda i: Row(cells, i))


def prove(start, moves):
    def solved(row):
        return row != "deal" and row.value()[:3] == (1, 2, 3)

    return saitan.prove(saitan.from_rules("row", start=start, moves=moves, solved=solved))


@pytest.mark.parametrize(
    ("cells", "moves"),
    [
        ([3, 2, 1], lambda row: exchanges(row.cells, lambda i: row)),
        ([3, 2, 1], lambda row: exchanges(row.cells, lambda i: Row(row.cells, i))),
        ([3, 2, 1], lambda row: exchanges(row.cells, lambda i: Row(row.cells))[:1]),
        (np.array([3, 2, 1]), lambda row: exchanges(row.cells, lambda i: Row(row.cells, i))),
        ([[3, 2, 1]], lambda row: exchanges(row.cells[0], lambda i: Row(row.cells[:], i))),
        ([3, 2, 1], in_one_copy),
    ],
    ids=["itself", "its list", "one move", "its array", "a shallow copy", "one copy"],
)
@pytest.mark.parametrize("has_a_label", [False, True])
def test_results_that_share_what_was_unmade_are_refused(cells, moves, has_a_label):
    def after_the_label(row):
        return [("begin", Row(cells))] if row == "deal" else moves(row)

    with pytest.raises(saitan.InputError, match="make a new position for each move"):
        prove("deal" if has_a_label else Row(cells), after_the_label)


def with_copies(row):
    return exchanges(row.cells, lambda i: Row(list(row.cells), extra=row.extra))


def with_shared_scratch(row):
    row.extra[:] = row.cells
    return exchanges(row.extra, lambda i: Row(list(row.extra), extra=row.extra))


def with_a_shared_log(row):
    row.extra.append(row.value())
    return with_copies(row)


@pytest.mark.parametrize("moves", [with_copies, with_shared_scratch, with_a_shared_log])
def test_positions_may_share_what_is_no_part_of_their_value(moves):
    assert prove(Row([3, 2, 1], extra=[]), moves).length == 3


def test_a_name_that_passes_for_the_goal_is_no_solution():
    def presses(lights):
        return [(lights ^ (7 << i) & 255, i) for i in range(6)]

    puzzle = saitan.from_rules("lights", start=0b101101, moves=presses, solved=lambda n: n == 0)
    with pytest.raises(saitan.InputError, match="put the name first"):
        saitan.prove(puzzle)


@pytest.mark.parametrize(("start", "goal"), [(7, 0), (0, 14)])
def test_numbered_moves_may_solve_a_puzzle_at_once(start, goal):
    def presses(lights):
        return [(i, lights ^ (7 << i)) for i in range(6)]

    puzzle = saitan.from_rules("lights", start=start, moves=presses, solved=lambda n: n == goal)
    assert saitan.prove(puzzle).length == 1
