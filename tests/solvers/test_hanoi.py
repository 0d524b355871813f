"""The theorem for every n, and the lecture."""

import subprocess
from itertools import product

import pytest
from support import SAITAN, make

import saitan
from saitan.solvers.hanoi import recursion, theorem
from saitan.solvers.hanoi.theorem import CLASSIC, Theory


def measure(pegs, target=2, radix=2):
    """`pegs` is largest disc first."""
    total = 0
    for peg in pegs:
        total, target = radix * total + (peg != target), theorem.next_target(target, peg)
    return total


def test_the_invariant_has_21_states(cli):
    proof = theorem.prove()
    assert (len(proof.invariant), proof.counterexample) == (21, None)
    done = cli("hanoi", "theorem")
    assert done.code == 0 and "2^n-1" in done.out and "21" in done.out


@pytest.mark.parametrize(
    "theory",
    [Theory(smaller_discs=lambda old, new: 0b111 ^ 1 << old), Theory(radix=3)],
    ids=["a disc may go under smaller ones", "another measure"],
)
def test_a_changed_rule_or_measure_gives_a_counterexample(theory):
    before, after = zip(*theorem.prove(theory).counterexample, strict=True)
    changes = (measure(before, t, theory.radix) - measure(after, t, theory.radix) for t in range(3))
    assert max(map(abs, changes)) > 1


def test_cpsat_refuses_an_invariant_with_any_state_missing():
    invariant = theorem.prove().invariant
    assert not any(
        theorem.is_inductive(CLASSIC, invariant[:i] + invariant[i + 1 :]) for i in range(21)
    )


@pytest.mark.parametrize("n", range(1, 5))
def test_the_automaton_reads_exactly_the_plain_rules_moves(n):
    puzzle = saitan.load(f"hanoi:{n}")
    positions = {
        pegs: tuple(
            tuple(d for d, p in zip(puzzle.plain.start[0], pegs, strict=True) if p == peg)
            for peg in range(3)
        )
        for pegs in product(range(3), repeat=n)
    }
    assert (measure([0] * n), measure([2] * n)) == (2**n - 1, 0)
    for before, after in product(positions, repeat=2):
        reading = theorem.INITIAL_STATES[2]
        for letter in zip(before, after, strict=True):
            reading = reading and CLASSIC.step(reading, *letter)
        is_move = positions[after] in dict(puzzle.plain.moves(positions[before])).values()
        assert is_move == bool(reading and reading.pegs != theorem.ANYWHERE)
        assert not is_move or reading.difference == measure(before) - measure(after)


def test_64_discs(cli):
    result = cli("prove", "hanoi:64", "--json").json
    assert (result["status"], result["length"], result["moves"]) == (
        "optimal",
        18446744073709551615,
        None,
    )
    assert not result["cross_checked"]
    assert "No plan was replayed" in cli("prove", "hanoi:64").out


def test_the_theorem_serves_any_classic_tower_and_no_other():
    tower = list(range(90, 0, -10))
    pegs = {"x": [], "y": tower, "z": []}
    assert saitan.prove(make("hanoi", start=pegs, goal={"x": tower})).length == 511
    assert not make("hanoi", start=pegs, goal={"y": tower}).plain.classic()
    assert not make("hanoi", start=pegs, goal={"x": tower}, moves="cyclic").plain.classic()
    assert not make("hanoi", start=pegs | {"y": [1, 1]}, goal={"x": [1, 1]}).plain.classic()


def test_the_kth_move_directly(cli):
    pegs = [0] * 6
    for k, move in enumerate(recursion.moves(6), 1):
        pegs[move.disc - 1] = move.target
        assert recursion.at(6, k) == (move, tuple(pegs))
    middle = cli("hanoi", "moves", 64, "--at", 2**63, "--json").json
    assert (middle["move"], middle["disc"], middle["position"]["C"]) == ("A>C", 64, [64])
    assert cli("hanoi", "moves", 3, "--at", 8).code == 2


def test_moves_stream_into_a_reader_that_stops(cli):
    with subprocess.Popen(
        [*SAITAN, "hanoi", "moves", "64"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert run.stdout.readline() == b"A>B\n"
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
    assert saitan.verify("hanoi:4", cli("hanoi", "moves", 4).out).optimum == 15
    assert cli("hanoi", "moves", 2, "--json").json["moves"] == ["A>B", "A>C", "B>C"]


def test_gps(cli):
    assert "AAA, CAA, CBA, BBA, BBC, ABC, ACC, CCC" in cli("hanoi", "gps", 3).out
    found = cli("hanoi", "gps", 3, "--start", "ccA", "--goal", "AAC", "--json").json
    assert (found["length"], found["optimum"]) == (7, 5)  # the largest disc should move twice
    assert cli("hanoi", "gps", 3, "--start", "AAD").code == 2


def test_the_tree(cli, tmp_path):
    found = cli("hanoi", "tree", 3, "--json", "-o", "tree.svg").json
    assert (len(found["tree"]), len(found["edges"]), len(found["path"])) == (27, 39, 8)
    assert (tmp_path / "tree.svg").read_text().count('stroke-width="4"') == 2 * 7
    assert cli("hanoi", "tree", 2).out.count("[CC]") == 2
    assert cli("hanoi", "tree", 30).code == 2


def test_the_table(cli):
    rows = {row["n"]: row for row in cli("hanoi", "table", "--json").json["rows"]}
    times = ["2m07s", "48d 13h05m03s", "about 136 years", "about 585 billion years"]
    assert [rows[n]["time"] for n in (7, 22, 32, 64)] == times
    assert [rows[n]["first_move"] for n in (7, 8)] == ["A>C", "A>B"]
    assert "1m11s" in cli("hanoi", "table", 7, "--rate", 1.79).out
