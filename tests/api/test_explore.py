from math import comb

import pytest
from exploring import explored
from hypothesis import given, settings
from support import make, shogi, small_puzzles

import saitan


def count_by_hand(puzzle):
    ways, seen = {puzzle.plain.start: 1}, {puzzle.plain.start}
    while ways and not any(map(puzzle.plain.solved, ways)):
        onward = {}
        for position, count in ways.items():
            for after in {after for _, after in puzzle.plain.moves(position)} - seen:
                onward[after] = onward.get(after, 0) + count
        ways, seen = onward, seen | onward.keys()
    return sum(count for position, count in ways.items() if puzzle.plain.solved(position))


@settings(max_examples=settings().max_examples // 2)
@given(small_puzzles())
def test_counts_match_the_plain_rules(puzzle):
    found = explored(puzzle, solutions=20)
    assert found.shortest_solutions == count_by_hand(puzzle)
    walks = {tuple(puzzle.plain.positions(moves)) for moves in found.solutions}
    assert len(walks) == len(found.solutions) == min(20, found.shortest_solutions)
    assert all(puzzle.plain.solved(walk[-1]) and len(walk) == found.length + 1 for walk in walks)
    assert sum(found.histogram) == found.states <= found.estimate


def test_two_pawns_in_two_ways_and_a_unique_solution():
    found = saitan.explore(shogi("9/9/9/9/9/9/2P4P1/9/9", "9/9/9/9/9/2P4P1/9/9/9"), solutions=5)
    assert set(found.solutions) == {("7g7f", "2g2f"), ("2g2f", "7g7f")} and not found.unique
    assert saitan.explore(shogi("k3r4/9/9/9/9/9/P8/9/4K4", "k3r4/9/9/9/9/P8/9/9/5K3")).unique


def test_a_count_beyond_64_bits_in_which_twin_actions_count_once():
    steps = [
        saitan.Move(f"{v}{i}", {v: n}, {v: n + 1}) for v in "xy" for n in range(40) for i in "12"
    ]
    ends = {"start": {"x": 0, "y": 0}, "goal": {"x": 40, "y": 40}}
    grid = saitan.define("grid", variables={"x": range(41), "y": range(41)}, actions=steps, **ends)
    assert saitan.explore(grid).shortest_solutions == comb(80, 40) > 2**64


def test_an_unsolvable_space_is_still_counted():
    found = saitan.explore(make("tiles", start=[[2, 1, 3], [4, 5, 0]]))
    assert (found.length, found.shortest_solutions, found.states) == (None, 0, 360)


@pytest.mark.parametrize("solutions", [2.0, 2.5, "3", True, None])
def test_solutions_must_be_a_whole_number(solutions):
    with pytest.raises(saitan.InputError, match="solutions must be a whole number"):
        saitan.explore("hanoi:1", solutions=solutions)


def test_past_the_limits_it_is_partial(cli):
    done = cli("explore", "hanoi-4peg:25", "--time-limit", 1, "--json")
    assert (done.code, done.json["partial"], done.json["shortest_solutions"]) == (3, True, None)
    assert "Partial" in cli("explore", "hanoi-4peg:25", "--time-limit", 0.3).out


def test_the_chart_and_the_files(cli, tmp_path):
    done = cli("explore", "hanoi:2", "--all", 3, "-o", "h.png", "-o", "h.csv")
    assert done.code == 0 and "it is unique" in done.out and "1. A>B A>C B>C" in done.out
    assert "█" in done.out and "C | 2 1" in done.out
    assert (tmp_path / "h.csv").read_text() == "distance,positions\n0,1\n1,2\n2,2\n3,4\n"
    assert (tmp_path / "h.png").read_bytes().startswith(b"\x89PNG")


def test_pddl_solutions_that_differ_only_in_facts_outside_the_goal_are_both_counted():
    domain = """(define (domain d) (:predicates (l) (r) (done))
        (:action left :effect (and (l) (done))) (:action right :effect (and (r) (done))))"""
    problem = "(define (problem p) (:domain d) (:init) (:goal (done)))"
    found = saitan.explore({"kind": "pddl", "domain": domain, "problem": problem})
    assert (found.shortest_solutions, found.unique, found.states) == (2, False, 4)
