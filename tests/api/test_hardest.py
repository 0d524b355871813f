"""`explore --hardest` and `explore --count`, against a plain search and known answers."""

from collections import Counter
from math import comb

import pytest
from copying import conditional_tasks
from costly import costly_tasks, declared
from exploring import bare, explored
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracles import distances_to_the_goal, positions_up_to
from support import EXAMPLES, boards_with_options, shogi, small_levels, small_puzzles

import saitan
from saitan.solvers.search import bidirectional
from saitan.solvers.search.census import of_a_task as census

UNIT = (1,)
FEWER = settings(max_examples=settings().max_examples // 2)
UNSOLVABLE = ["2 1 3/4 5 0", "--goal", "1 2 3/4 5 0"]


def check_hardest(puzzle, small=False):
    positions = positions_up_to(puzzle, 600)
    if positions is None:
        return False
    distances = distances_to_the_goal(puzzle, positions)
    found = explored(puzzle, small, hardest=True)
    assert (found.solvable, found.partial) == (len(distances), False)
    assert found.solvable <= found.states <= len(positions)
    assert found.to_goal == tuple(sorted(Counter(distances.values()).items()))
    assert found.cost == distances.get(puzzle.plain.start)
    if not distances:
        assert (found.hardest, found.shortest_solutions) == (None, 0)
        return True
    assert (found.hardest.cost, found.hardest.count) == found.to_goal[-1]
    shown = set(found.hardest._positions)
    assert len(shown) == len(found.hardest.positions) == min(6, found.hardest.count)
    assert {distances[position] for position in shown} == {found.hardest.cost}
    assert puzzle.has_costs or found.hardest.length == found.hardest.cost
    return True


def check_count(puzzle, small=False):
    """The whole census is itself compared with the plain rules, in test_explore.py."""
    whole = explored(puzzle, solutions=10)
    found = explored(puzzle, small, count=True, solutions=10)
    for field in ("length", "shortest_solutions", "unique", "solutions", "partial"):
        assert getattr(found, field) == getattr(whole, field)
    assert (found.states, found.histogram, found.farthest) == (None, (), ())


@FEWER
@given(small_puzzles() | boards_with_options() | small_levels("pushes"), st.booleans())
def test_the_families_match_a_plain_search(puzzle, small):
    assume(check_hardest(puzzle, small))
    if not puzzle.has_costs:
        check_count(puzzle, small)


@pytest.mark.parametrize("prices", [UNIT, None], ids=["moves", "costs"])
@pytest.mark.parametrize("small", [True, False])
def test_tasks_with_every_oddity_match_a_plain_search(prices, small):
    seed = 1 if small else 2
    for task in conditional_tasks(seed, 30, prices) + costly_tasks(seed, 30, prices):
        puzzle = declared(task)
        assert check_hardest(puzzle, small)
        if not puzzle.has_costs:
            check_count(puzzle, small)


def test_bare_rules_match_a_plain_search():
    for task in costly_tasks(3, 15) + costly_tasks(4, 15, UNIT):
        puzzle = bare(declared(task))
        assert check_hardest(puzzle)
        if not puzzle.has_costs:
            check_count(puzzle)


def test_a_forbidden_start_is_measured_too():
    steps = [saitan.Move(f"to {n + 1}", {"x": n}, {"x": n + 1}) for n in range(5)]
    ends = {"start": {"x": 0}, "goal": {"x": 5}, "forbidden": [{"x": 0}]}
    line = saitan.define("line", variables={"x": range(6)}, actions=steps, **ends)
    assert explored(line, small=True, hardest=True).hardest.positions == ("x = 0",)
    assert explored(line, small=True, count=True).shortest_solutions == 1


@pytest.mark.parametrize(
    ("puzzle", "length", "count", "solvable", "states"),
    [
        ("klotski", 93, 2, 25955, 25955),
        ("hanoi:5", 31, 32, 243, 243),
        ("eight-puzzle", 31, 2, 181440, 181440),
        (shogi("GKG/S1S/PPP", "PPP/S1S/GKG"), 33, 2, 2856, 3705),
    ],
)
def test_known_hardest_positions(puzzle, length, count, solvable, states):
    found = saitan.explore(puzzle, hardest=True).to_json()
    assert (found["hardest"]["length"], found["hardest"]["count"]) == (length, count)
    assert (found["solvable"], found["states"]) == (solvable, states)


def test_the_swap_is_counted_from_both_ends(cli):
    done = cli("explore", "shogi-swap", "--count", "--all", 2, "--json")
    assert (done.code, done.json["shortest_solutions"]) == (0, 11_932_437)
    assert [len(moves) for moves in done.json["solutions"]] == [22, 22]
    assert [done.json[key] for key in ("states", "solvable", "hardest")] == [None] * 3
    assert "Positions" not in cli("explore", "guarini", "--count").out


@pytest.mark.parametrize(
    "most_goals", [0, bidirectional.MAX_GOAL_STATES], ids=["forwards", "both ends"]
)
def test_a_count_beyond_64_bits(monkeypatch, most_goals):
    monkeypatch.setattr(bidirectional, "MAX_GOAL_STATES", most_goals)
    steps = [saitan.Move(f"{v}{n}", {v: n}, {v: n + 1}) for v in "xy" for n in range(40)]
    ends = {"start": {"x": 0, "y": 0}, "goal": {"x": 40, "y": 40}}
    grid = saitan.define("grid", variables={"x": range(41), "y": range(41)}, actions=steps, **ends)
    assert explored(grid, small=True, count=True).shortest_solutions == comb(80, 40) > 2**64


def test_counting_stops_at_the_goal_of_an_endless_space():
    plane = saitan.from_rules(
        "plane",
        start=(0, 0),
        moves=lambda at: {"east": (at[0] + 1, at[1]), "north": (at[0], at[1] + 1)},
        solved=lambda at: at == (5, 5),
    )
    found = saitan.explore(plane, count=True)
    assert (found.shortest_solutions, found.partial) == (comb(10, 5), False)


def test_the_report_and_the_charts(cli, tmp_path):
    done = cli("explore", "hanoi:2", "--hardest", "-o", "h.svg", "-o", "h.csv")
    assert done.code == 0 and "◀ start" in done.out and "4 positions at 3 moves" in done.out
    assert "moves to the goal" in (tmp_path / "h.svg").read_text()
    cli("explore", "GKG/S1S/PPP", "--goal", "PPP/S1S/GKG", "--hardest", "-o", "h.csv")
    assert (tmp_path / "h.csv").read_text().endswith("\n33,2\n")


def test_with_costs_only_the_costs_are_reported(cli, tmp_path):
    bridge = EXAMPLES / "bridge.toml"
    found = cli("explore", bridge, "--hardest", "--json", "-o", "h.png").json
    assert (found["cost"], found["hardest"]["cost"], found["hardest"]["length"]) == (17, 17, 5)
    assert [found[key] for key in ("length", "shortest_solutions", "unique")] == [None] * 3
    assert (tmp_path / "h.png").exists()
    for flags in (["--count"], ["--hardest", "--all", 1]):
        done = cli("explore", bridge, *flags)
        assert done.code == 2 and "has costs" in done.err


def test_an_unsolvable_puzzle_has_no_hardest_position(cli, tmp_path):
    done = cli("explore", *UNSOLVABLE, "--hardest", "-o", "h.toml", "-o", "h.csv", "-o", "h.json")
    assert done.code == 1 and "none, so no position is the hardest" in done.out
    assert "h.toml was not written: no position can be solved" in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["h.json"]
    counted = cli("explore", *UNSOLVABLE, "--count", "--json")
    assert (counted.code, counted.json["shortest_solutions"]) == (1, 0)


@pytest.mark.parametrize("flag", ["--hardest", "--count"])
def test_a_limit_gives_no_answer(cli, flag):
    done = cli("explore", "hanoi-4peg:25", flag, "--time-limit", 0.5, "--json")
    assert (done.code, done.json["partial"], done.json["to_goal"]) == (3, True, [])
    assert [done.json[key] for key in ("hardest", "solvable", "shortest_solutions")] == [None] * 3


def test_an_interrupt_while_measuring_gives_no_hardest(tmp_path):
    def interrupt(_, line):
        if line.startswith("3 from the goal"):
            raise KeyboardInterrupt

    with pytest.raises(saitan.Interrupted) as caught:
        explored("hanoi:3", hardest=True, progress=interrupt)
    found = caught.value.result
    assert (found.hardest, found.solvable, found.to_goal, found.partial) == (None, None, (), True)
    assert (found.length, found.states) == (7, 27)
    with pytest.raises(saitan.InputError, match="did not end"):
        found.save(tmp_path / "h.toml")


@pytest.mark.parametrize("lie", ["distance", "plan", "start"])
def test_a_wrong_search_is_caught(monkeypatch, lie):
    honest = census.run

    def lying(job):
        *earlier, final = honest(job)
        if lie == "distance":
            final = final._replace(histogram=[(d + 1, n) for d, n in final.histogram])
        elif lie == "plan":
            route = final.hardest[0]
            final = final._replace(hardest=[route._replace(whole=route.whole[:-1])])
        else:
            final = final._replace(of_start=final.of_start + 1)
        yield from [*earlier, final]

    monkeypatch.setattr(census, "run", lying)
    with pytest.raises(saitan.InternalError):
        explored("hanoi:3", hardest=True)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--count --hardest", "not both"),
        ("-o h.toml", "needs --hardest"),
        ("--count -o h.csv", "no chart"),
    ],
)
def test_flags_that_do_not_go_together(cli, flags, said):
    done = cli("explore", "hanoi-4peg:25", *flags.split())
    assert done.code == 2 and said in done.err
