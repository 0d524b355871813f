"""The solutions that really differ, the second count of the layers, and counts for designers."""

from collections import Counter

import pytest
from exploring import explored
from hypothesis import assume, given, settings
from support import EXAMPLES, shogi, small_puzzles

import saitan
from saitan.exploring import distinct, second_count


def shortest_solutions(puzzle, length):
    """Each as its moves and its positions, listed by brute force."""
    rules = puzzle.plain
    paths, seen = [((), (rules.start,))], {rules.start}
    for _ in range(length):
        longer = []
        for moves, positions in paths:
            firsts = {}
            for name, after in rules.moves(positions[-1]):
                firsts.setdefault(after, (name, after))
            new = (move for move in firsts.values() if move[1] not in seen)
            longer += [((*moves, name), (*positions, after)) for name, after in new]
        paths = longer
        seen |= {positions[-1] for _, positions in paths}
        assume(len(paths) < 5000)
    return [(moves, positions) for moves, positions in paths if rules.solved(positions[-1])]


@settings(max_examples=settings().max_examples // 2)
@given(small_puzzles())
def test_the_groups_are_those_of_every_solution_listed(puzzle):
    found = explored(puzzle, distinct=True)
    if found.length is None:
        assert (found.distinct, found.on_shortest, found.groups) == (0, 0, ())
        return
    listed = shortest_solutions(puzzle, found.length)
    groups = Counter(tuple(sorted(moves)) for moves, _ in listed)
    assert {tuple(sorted(group.moves)): group.count for group in found.groups} == groups
    assert found.distinct == len(groups)
    assert found.on_shortest == len({each for _, positions in listed for each in positions})
    shared = Counter(listed[0][0])
    for moves, _ in listed:
        shared &= Counter(moves)
    assert found.shared_moves == shared
    assert all(saitan.verify(puzzle, group.moves) for group in found.groups[:3])


def test_the_swap_has_seven(cli):
    found = cli("explore", "shogi-swap", "--distinct", "--json").json
    assert (found["distinct"], found["on_shortest"]) == (7, 391)
    assert sum(group["count"] for group in found["groups"]) == 11_932_437
    moves = {"king": 2, "gold": 4, "silver": 8, "bishop": 6, "rook": 2}
    assert found["piece_moves"] == {piece: [n, n] for piece, n in moves.items()}
    assert all(saitan.verify("shogi-swap", group["written"]) for group in found["groups"])


def test_with_too_many_groups_the_rest_is_kept(monkeypatch):
    monkeypatch.setattr(distinct, "MAX_MULTISETS", 3)
    found = saitan.explore("hanoi-4peg:4", distinct=True)
    assert (found.distinct, found.groups, found.partial) == (None, (), False)
    assert (found.shortest_solutions, found.on_shortest) == (22, 44)
    assert found.piece_moves["disc 4"] == (1, 1)


def test_a_function_has_groups_too():
    def moves(n):
        return [(f"+{step}", n + step) for step in (1, 2, 3) if n + step <= 7]

    puzzle = saitan.from_rules("sums", start=0, moves=moves, solved=lambda n: n == 7)
    found = saitan.explore(puzzle, distinct=True, hardest=True)
    assert sorted(sorted(group.moves) for group in found.groups) == [
        ["+1", "+3", "+3"],
        ["+2", "+2", "+3"],
    ]
    assert (found.hardest.solutions, found.cross_checked) == ((6,), True)


def test_each_hardest_start_has_its_number_of_solutions(tmp_path):
    hardest = saitan.explore("hanoi-4peg:3", hardest=True)
    hardest.save(tmp_path / "hardest.toml")
    again = saitan.explore(tmp_path / "hardest.toml", count=True)
    assert hardest.hardest.solutions[0] == again.shortest_solutions
    assert len(hardest.hardest.solutions) == len(hardest.hardest.positions)


def test_the_layers_are_counted_twice_only_where_that_is_quick(monkeypatch):
    assert saitan.explore("guarini").cross_checked
    assert not saitan.explore("guarini", count=True).cross_checked
    monkeypatch.setattr(second_count, "MAX_STATES", 100)
    assert not saitan.explore("guarini").cross_checked


def test_two_counts_that_differ_are_an_error(monkeypatch):
    monkeypatch.setattr(second_count, "of_a_task", lambda task: [1, 2])
    with pytest.raises(saitan.InternalError, match="other layers"):
        saitan.explore("guarini")


def test_a_batch_counts_the_solutions(tmp_path):
    costly = saitan.load(EXAMPLES / "warehouse.sok", level=2, metric="pushes")
    puzzles = ["hanoi:3", "hanoi-4peg:4", shogi(".P", "P."), costly]
    rows = list(saitan.batch(puzzles, count=True, engines=["astar"], output=tmp_path / "rows.csv"))
    assert (tmp_path / "rows.csv").read_text().splitlines()[2].endswith(",22")
    assert [row.shortest_solutions for row in rows] == [1, 22, 0, None]
    assert "the solutions were not counted: the puzzle has costs" in rows[3].notes
    (uncounted,) = saitan.batch(["hanoi:3"], engines=["bfs"])
    assert uncounted.shortest_solutions is None
