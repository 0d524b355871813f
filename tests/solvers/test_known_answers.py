"""Optima from publications, the OEIS, or a plain search written apart from this project."""

import pytest
from support import FIVE_MOVES, make, optimum, shogi

import saitan
from saitan.proving import audit

POWERS = [1, 3, 7, 15, 31, 63, 127]
TOWERS = {
    "hanoi": POWERS,
    "hanoi-reverse": POWERS,
    "hanoi-split": [1, 2, 5, 11, 22, 45, 91],
    "hanoi-merge": [1, 2, 5, 11, 22, 45, 91],
    "hanoi-uneven": [1, 3, 7, 11, 21, 44, 87],
    "hanoi-hourglass": [1, 3, 6, 12, 23, 45, 88],
    "hanoi-three-hills": POWERS,
    "hanoi-zigzag": [1, 3, 7, 14, 29, 59, 119],
    "hanoi-swap": [1, 3, 5, 11, 23, 45, 91],
    "hanoi-tricolor": [5, 22, 62],  # OEIS A290187 has 5 23 68, which search beats
    "hanoi-4peg": [1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65, 81],  # OEIS A007664
    "hanoi-cyclic": [2, 7, 21, 59, 163, 447],  # OEIS A005666
    "hanoi-linear": [2, 8, 26, 80, 242, 728],
}


def test_the_swap_takes_22_by_both_engines(cli):
    done = cli("prove", "shogi-swap", "--json", "--cross-check-time", 300)
    result = done.json
    assert done.code == 0
    assert (result["status"], result["length"], result["lower_bound"]) == ("optimal", 22, 22)
    assert result["cross_checked"] and len(result["moves"]) == 22
    assert {name: e["status"] for name, e in result["engines"].items()} == {
        "cpsat": "optimal",
        "bfs": "optimal",
    }
    assert (21, "infeasible") in [
        (h["horizon"], h["status"]) for h in result["engines"]["cpsat"]["horizons"]
    ]
    assert "9 pawns, 2 lances, 2 knights" in result["frozen"]


@pytest.mark.parametrize(
    ("name", "squares", "actions"), [("shogi-swap", 14, 237), ("shogi-yagura", 44, 1144)]
)
def test_live_squares_come_out_of_the_reduction(name, squares, actions):
    puzzle = saitan.load(name)
    task = audit.checked_reduction(puzzle).task
    assert sum(square != "." for square in puzzle.plain.start) == 40
    assert (len(task.variables), len(task.actions)) == (squares, actions)


@pytest.mark.parametrize(
    ("name", "length", "engines"),
    [
        ("shogi-edo", 99, ["bfs", "symbolic"]),  # Toru Kato's problem H
        ("shogi-mino", 6, ["bfs", "cpsat", "reference"]),
        ("shogi-yagura", 13, ["cpsat"]),
        ("guarini", 16, ["bfs", "cpsat", "reference"]),
        ("klotski", 81, ["bfs", "reference"]),  # Gardner
        ("rush-hour", 51, ["bfs", "reference"]),  # Michael Fogleman's rush
        ("eight-puzzle", 31, ["bfs"]),  # OEIS A089473
    ],
)
def test_built_ins(name, length, engines):
    assert [optimum(saitan.load(name), engine) for engine in engines] == [length] * len(engines)


@pytest.mark.parametrize("engine", ["bfs", "cpsat", "reference", "symbolic"])
@pytest.mark.parametrize(
    ("start", "goal", "length"),
    [
        ("BSB/S1S/RSR", "RSR/S1S/BSB", 14),
        ("GKG/S1S/PPP", "PPP/S1S/GKG", 30),
        (*FIVE_MOVES, 5),
        ("9/9/9/9/9/9/2P4P1/9/9", "9/9/9/9/9/2P4P1/9/9/9", 2),
        ("k3r4/9/9/9/9/9/P8/9/4K4", "k3r4/9/9/9/9/P8/9/9/5K3", 2),  # out of check first
        ("4r4/9/9/9/9/9/9/3G5/3K5", "4r4/9/9/9/9/9/9/3G5/5K3", 4),  # the gold must shield
        ("9/9/9/P8/9/9/9/9/9", "+P8/9/9/9/9/9/9/9/9", 3),
    ],
)
def test_boards(engine, start, goal, length):
    assert optimum(shogi(start, goal), engine) == length


@pytest.mark.parametrize(
    ("engine", "most"),
    [("cpsat", 7), ("bfs", 10), ("reference", 8), ("csp", 3), ("theorem", 10), ("symbolic", 10)],
)
def test_hanoi_by_every_engine(engine, most):
    for n in range(most + 1):
        assert optimum(saitan.load(f"hanoi:{n}"), engine) == 2**n - 1


def test_csp_proves_the_five_move_board():
    assert optimum(shogi(*FIVE_MOVES), "csp") == 5


@pytest.mark.parametrize("name", TOWERS)
def test_towers(name):
    lengths = TOWERS[name]
    assert [optimum(saitan.load(f"{name}:{n + 1}")) for n in range(len(lengths))] == lengths
    n = max(n for n, length in enumerate(lengths, 1) if length < 20)
    assert optimum(saitan.load(f"{name}:{n}"), "cpsat") == lengths[n - 1]
    assert optimum(saitan.load(f"{name}:0"), "cpsat") == 0


@pytest.mark.parametrize(
    ("pegs", "origin", "target", "moves", "lengths"),
    [
        ("ABC", "A", "B", "cyclic", [1, 5, 15, 43, 119]),  # OEIS A005665
        ("ABCDE", "A", "E", "any", [1, 3, 5, 7, 11, 15, 19]),  # A007665
        ("ABCD", "A", "D", "linear", [3, 10, 19, 34, 57, 88]),  # A160002
        ("ABCD", "B", "D", "star", [2, 6, 12, 20, 32, 48]),  # A291876
    ],
)
def test_towers_by_file(pegs, origin, target, moves, lengths):
    for n, length in enumerate(lengths, 1):
        tower = list(range(n, 0, -1))
        start = {peg: tower if peg == origin else [] for peg in pegs}
        assert optimum(make("hanoi", start=start, goal={target: tower}, moves=moves)) == length


def test_odd_and_even_count_from_the_largest_disc():
    for name, sizes in (("uneven", [6, 1, 4, 3, 2, 5]), ("hourglass", [6, 4, 2, 1, 3, 5])):
        assert saitan.load(f"hanoi-{name}:6").source["start"]["A"] == sizes


@pytest.mark.parametrize(("metric", "length"), [("path", 81), ("slide", 90), ("step", 116)])
def test_klotski_in_each_metric(metric, length):
    puzzle = make(**saitan.load("klotski").source | {"metric": metric})
    found = saitan.explore(puzzle)
    assert (optimum(puzzle), found.length, found.states) == (length, length, 25_955)
    assert metric in puzzle.rules


@pytest.mark.parametrize(
    ("puzzle", "length", "states"),
    [
        ("rush-hour", 51, 4780),
        (make("rush-hour", start="IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"), 60, 2332),
        ("eight-puzzle", 31, 181_440),
        ("guarini", 16, 280),
    ],
)
def test_sizes_of_spaces(puzzle, length, states):
    found = saitan.explore(puzzle)
    assert (found.length, found.states, found.partial) == (length, states, False)


def test_the_whole_space_of_the_swap(cli):
    found = cli("explore", "shogi-swap", "--json").json
    assert (found["length"], found["shortest_solutions"]) == (22, 11_932_437)
    assert (found["states"], found["estimate"]) == (1_524_600, 4_324_320)
    assert " ".join(map(str, found["histogram"])) == (
        "1 19 149 679 2109 5053 10062 17559 27965 41465 57260 73752 89310 102209 110498 113884 "
        "114659 115070 116439 116671 112611 100227 79829 56464 34271 17236 6815 1922 363 48 1"
    )
