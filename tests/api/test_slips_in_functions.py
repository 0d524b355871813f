"""A slip in a user's function is refused, wherever in the search it shows. Honest ones are not."""

import random
from dataclasses import dataclass
from enum import Enum

import pytest

import saitan

CHANGED = "changed after it was given out"
SEARCHES = {
    "prove": saitan.prove,
    "explore": saitan.explore,
    "count": lambda puzzle: saitan.explore(puzzle, count=True),
    "hardest": lambda puzzle: saitan.explore(puzzle, hardest=True),
}


class Box:
    def __init__(self, cells):
        self.cells = cells

    def __eq__(self, other):
        return self.cells == other.cells

    def __hash__(self):
        return hash(tuple(self.cells))


class CachedHash(Box):
    def __init__(self, cells):
        self.cells = cells
        self.hash = hash(tuple(cells))

    def __hash__(self):
        return self.hash


class ConstantHash(Box):
    def __hash__(self):
        return 0


def honest(box):
    for step in (1, 2):
        yield f"add {step}", type(box)([(box.cells[0] + step) % 40])


def make_and_unmake(box):
    for step in (1, 2):
        box.cells[0] += step
        yield f"add {step}", type(box)(box.cells)
        box.cells[0] -= step


def make_and_unmake_in_a_list(box):
    return list(make_and_unmake(box))


def make_and_unmake_in_one_copy(box):
    return list(make_and_unmake(type(box)(list(box.cells))))


def change_the_argument(box):
    box.cells[0] += 1
    yield "add 1", type(box)(list(box.cells))


def reuse_a_buffer(box, buffer=[0]):  # noqa: B006 - the slip under test
    buffer[0] = box.cells[0] + 1
    yield "add 1", type(box)(buffer)


def counting(kind, moves, goal=30, **more):
    keys = {"start": kind([0]), "moves": moves, "solved": lambda box: box.cells == [goal]}
    return saitan.from_rules("count", **keys | more)


@pytest.mark.parametrize("kind", [Box, CachedHash, ConstantHash])
@pytest.mark.parametrize("depth", [0, 20])
@pytest.mark.parametrize(
    "slip",
    [
        make_and_unmake,
        make_and_unmake_in_a_list,
        make_and_unmake_in_one_copy,
        change_the_argument,
        reuse_a_buffer,
    ],
)
def test_a_changed_position_is_caught_at_any_depth(kind, depth, slip):
    def moves(box):
        return slip(box) if box.cells[0] >= depth else honest(box)

    for search in (*SEARCHES.values(), lambda puzzle: saitan.verify(puzzle, ["add 1"])):
        with pytest.raises(saitan.InputError, match=CHANGED):
            search(counting(kind, moves))


@pytest.mark.parametrize("search", SEARCHES)
def test_a_change_long_after_is_caught_before_a_length_is_given(search):
    seen = []

    def moves(box):
        seen.append(box)
        if box.cells == [20]:
            seen[-8].cells[0] = 99
        return honest(box)

    with pytest.raises(saitan.InputError, match=CHANGED):
        SEARCHES[search](counting(Box, moves))


def test_and_before_a_bound_of_a_search_that_never_ends():
    seen = []

    def moves(box):
        seen.append(box)
        if box.cells == [20]:
            seen[-8].cells[0] = -99
        return [("up", Box([box.cells[0] + 1]))]

    endless = saitan.from_rules("up", start=Box([0]), moves=moves, solved=lambda box: False)
    with pytest.raises(saitan.InputError, match=CHANGED):
        saitan.prove(endless, time_limit=60)


def test_solved_and_draw_may_not_change_a_position():
    def solved(box):
        box.cells[0] += box.cells[0] == 20
        return box.cells == [21]

    with pytest.raises(saitan.InputError, match=CHANGED):
        saitan.prove(counting(Box, honest, solved=solved))
    with pytest.raises(saitan.InputError, match=f"draw.*{CHANGED}"):
        saitan.explore(counting(Box, honest, draw=lambda box: str(box.cells.pop())))


def test_an_object_with_no_equality_inside_a_tuple():
    class Grid:
        count = None

    def moves(position):
        grid, turn = position
        grid.count += 1
        yield "add", (grid, 1 - turn)
        grid.count -= 1

    grid = Grid()
    grid.count = 0
    puzzle = saitan.from_rules("x", start=(grid, 0), moves=moves, solved=lambda p: p[0].count == 3)
    with pytest.raises(saitan.InputError, match=CHANGED):
        saitan.prove(puzzle)


@pytest.mark.parametrize("kind", [Box, CachedHash, ConstantHash])
def test_copies_and_caches_are_honest(kind):
    def moves(box):
        box.visits = getattr(box, "visits", 0) + 1
        for name, after in make_and_unmake(box):
            yield name, kind([after.cells[0] % 40])
        yield "wait", kind(box.cells)

    assert saitan.prove(counting(kind, moves)).length == 15
    assert saitan.prove(counting(kind, moves, goal=50)).status == "unsolvable"


def flips(stack):
    return [(stack[:n][::-1] + stack[n:], f"flip {n}") for n in range(2, min(len(stack), 9) + 1)]


def slides(tiles):
    gap = tiles.find("0")
    for name, to in {"U": gap - 3, "D": gap + 3, "L": gap - 1, "R": gap + 1}.items():
        if gap >= 0 and 0 <= to < 9 and (to // 3 == gap // 3 or to % 3 == gap % 3):
            yield tiles.translate(str.maketrans("0" + tiles[to], tiles[to] + "0")), name


ROADS = {"Arad": {"Sibiu": "east"}, "Sibiu": {"Fagaras": "east", "Arad": "west"}}
MILES = {"Arad": {"Sibiu": 140}, "Sibiu": {"Fagaras": 99}}


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("start", "moves", "goal"),
    [
        ("3142", lambda stack: dict(flips(stack)[:3]), "1234"),
        ("867254301", slides, "123456780"),
        ("Arad", lambda town: ROADS.get(town, {}), "Fagaras"),
        ("Arad", lambda town: ROADS[town], "Fagaras"),
        ("Arad", lambda town: {"Sibiu": "east"} if town == "Arad" else {}, "Sibiu"),
        ("Arad", lambda town: MILES.get(town, {}), "Fagaras"),
        ((3, 1, 2), flips, (1, 2, 3)),
        ((0, 0), lambda p: [((p[0] + 1, p[1]), 1), ((p[0], p[1] + 1), 2.5)], (2, 2)),
        ((0, 0), lambda p: [((p[0] + 1, p[1]), (1, 0)), ((p[0], p[1] + 1), (0, 1))], (2, 2)),
        (1, lambda n: [(n + 1, 1), (2 * n, 3)], 100),
    ],
)
def test_the_position_first_is_refused(search, start, moves, goal):
    puzzle = saitan.from_rules("x", start=start, moves=moves, solved=lambda p: p == goal)
    with pytest.raises(saitan.InputError, match="put the name first"):
        SEARCHES[search](puzzle)


class Light(Enum):
    OFF = 0


@dataclass(frozen=True)
class Frozen:
    count: int


@pytest.mark.parametrize(
    ("start", "moves", "goal"),
    [
        (0, lambda n: [(k, (n + 2 * k) % 10) for k in (1, 2, 3)], 3),
        (0, lambda n: [(n + 1, (n + 2) % 6)], 3),
        ("a", lambda word: [(c, word + c) for c in "ab" if len(word) < 4], "b"),
        ("ab", lambda word: [(word[::-1], word[::-1])], "aa"),
        ("ab", lambda word: [(word + word, word[::-1])], "aa"),
        ("12", lambda word: [("swap", str(int(word))[::-1])], "11"),
        ("3142", lambda stack: [(name, after) for after, name in flips(stack)], "1235"),
        ("start", lambda p: [("pick", (1,))], (2,)),
        (Frozen(0), lambda p: [("wait", p)], Frozen(1)),
        (Light.OFF, lambda p: [("wait", p)], None),
    ],
)
def test_an_honest_puzzle_may_be_unsolvable(start, moves, goal):
    puzzle = saitan.from_rules("x", start=start, moves=moves, solved=lambda p: p == goal)
    assert saitan.prove(puzzle).status == "unsolvable"
    assert saitan.explore(puzzle).shortest_solutions == 0


@pytest.mark.parametrize("kind", [int, str])
def test_random_graphs_whose_moves_are_named_like_positions_raise_no_alarm(kind):
    rng = random.Random(0)
    nodes = list(map(kind, range(10)))
    for _ in range(100):
        graph = {node: [rng.sample(nodes, 2) for _ in range(2)] for node in nodes}
        reached = [nodes[0]]
        for node in reached:
            reached += {after for _, after in graph[node]} - set(reached)
        puzzle = saitan.from_rules(
            "x", start=nodes[0], moves=graph.get, solved=lambda node: node == nodes[9]
        )
        assert (saitan.prove(puzzle).status == "optimal") == (nodes[9] in reached)
