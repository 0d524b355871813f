"""With a puzzle of one's own, `check` rejects a proof of anything else, and says what differs."""

import re

import pytest
from support import DATA, EXAMPLES, make

import saitan
from saitan.models.families.declared import users_rules

JUGS = {
    "kind": "task",
    "variables": {"a": [0, 1, 2], "b": [0, 1]},
    "actions": [
        {"name": "fill", "when": {"a": 0}, "then": {"a": 2}},
        {"name": "pour", "when": {"a": 2, "b": 0}, "then": {"a": 1, "b": 1}},
    ],
    "start": {"a": 0, "b": 0},
    "goal": {"a": 1},
}
FILL, POUR = JUGS["actions"]


@pytest.fixture(scope="module")
def proof(tmp_path_factory):
    path = tmp_path_factory.mktemp("jugs") / "proof.zip"
    saitan.prove(JUGS, engines=["bfs"], certificate=path)
    return path


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"title": "my jugs"},
        {"actions": [POUR, FILL]},
        {"variables": {"b": [1, 0], "a": [2, 1, 0]}},
        {"goal": [{"a": [1]}]},
    ],
)
def test_the_same_puzzle_however_it_is_typed(proof, change):
    assert saitan.check(proof, puzzle=JUGS | change).length == 2


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"start": {"a": 2, "b": 0}}, "at the start, 'a' is '0', and in yours it is '2'"),
        ({"goal": {"a": 1, "b": 1}}, "the goals differ in what is asked of 'b'"),
        ({"goal": [{"a": 1}, {"a": 2}]}, "the goals differ in what is asked of 'a'"),
        ({"forbidden": [{"a": 0, "b": 1}]}, "the forbidden positions differ"),
        ({"actions": [FILL]}, "only the certificate has the action 'pour'"),
        ({"actions": [FILL, POUR, FILL | {"name": "x"}]}, "only yours has the action 'x'"),
        ({"actions": [FILL | {"when": {}}, POUR]}, "the action 'fill' differs"),
        ({"costs": {"pour": 2}}, "the action 'pour' differs in its cost"),
        ({"variables": {"a": [0, 1, 2, 3], "b": [0, 1]}}, "only yours has the value '3' for 'a'"),
    ],
)
def test_another_puzzle(proof, change, reason):
    found = saitan.check(proof, puzzle=JUGS | change)
    assert not found and found.length is None
    assert f"they differ in {next(iter(change))}; {reason}" in found.reason


def test_the_order_of_a_table_can_make_another_puzzle(tmp_path):
    def in_a_row(pegs):
        start = {peg: [3, 2, 1] if peg == "A" else [] for peg in pegs}
        return {"kind": "hanoi", "start": start, "goal": {"C": [3, 2, 1]}, "moves": "linear"}

    far, near, path = in_a_row("ABC"), in_a_row("ACB"), tmp_path / "far.zip"
    assert saitan.prove(far, engines=["bfs"], certificate=path).length == 26
    assert saitan.prove(near, engines=["bfs"]).length == 13
    assert saitan.check(path, puzzle=far)
    assert "they differ in start" in saitan.check(path, puzzle=near).reason
    with pytest.raises(saitan.InputError, match="two different entries"):
        saitan.compare([far, near], engines=["bfs"])


def line(last=300, leap_at=None, backwards=False):
    """The actions count to 300. The rules, written apart, may stop short or leap."""

    def rules(state):
        if state["n"] < last:
            yield "on", state | {"n": state["n"] + 1}
        if state["n"] == leap_at:
            yield "leap", state | {"n": 300}

    order = reversed if backwards else list
    return saitan.define(
        "line",
        variables=dict(order([("n", order(range(301))), ("idle", [0, 1])])),
        actions=[saitan.Move("on", {"n": n}, {"n": n + 1}) for n in range(300)],
        start={"n": 0, "idle": 1},
        goal={"n": 300},
        rules=rules,
    )


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("engine", ["bfs", "astar"])
def test_the_proof_must_hold_on_ones_own_plain_rules(tmp_path, monkeypatch, engine, backwards):
    monkeypatch.setattr(users_rules, "MOST_AUDITED", 10)  # so that the survey finds nothing
    path = tmp_path / "line.zip"
    saitan.prove(line(), engines=[engine], certificate=path)
    assert saitan.check(path, puzzle=line(backwards=backwards)).length == 300
    stops = saitan.check(path, puzzle=line(last=150, backwards=backwards))
    assert "move 151 of the plan is illegal by your rules" in stops.reason
    leaps = saitan.check(path, puzzle=line(leap_at=150, backwards=backwards))
    assert re.search("reach the goal in 151 moves|allow leap", leaps.reason)


def test_a_puzzle_given_by_functions_is_another(proof):
    line = saitan.from_rules("line", start=0, moves=lambda n: {"up": 1}, solved=bool)
    assert "is given by functions" in saitan.check(proof, puzzle=line).reason


@pytest.mark.parametrize(
    ("name", "same", "other", "reason"),
    [
        ("hanoi-invariant", "hanoi:64", "hanoi:63", "only the certificate has the variable"),
        ("hanoi-lrat", "hanoi:2", "hanoi-cyclic:2", "only the certificate has the action"),
        ("chess-layers", "guarini", "hanoi:2", "it is of the kind chess"),
    ],
)
def test_old_formats_and_every_kind_of_evidence(name, same, other, reason):
    path = DATA / "format-1" / f"{name}.zip"
    assert saitan.check(path, puzzle=same)
    assert reason in saitan.check(path, puzzle=other).reason


def test_an_obstacle_is_about_one_position(tmp_path):
    odd = make("tiles", start=[[2, 1], [3, 0]])
    saitan.prove(odd, certificate=tmp_path / "proof.zip")
    assert saitan.check(tmp_path / "proof.zip", puzzle=odd).evidence == "obstacle"
    even = make("tiles", start=[[1, 2], [0, 3]])
    assert "at the start" in saitan.check(tmp_path / "proof.zip", puzzle=even).reason


def test_the_command_reads_the_puzzle_as_prove_does(cli):
    level = ("--puzzle", EXAMPLES / "warehouse.sok", "--level", 2)
    path = DATA / "sokoban" / "pushes.zip"
    done = cli("check", path, *level, "--metric", "pushes")
    assert done.code == 0 and "It is a proof about" in done.out
    done = cli("check", path, *level, "--json")
    assert (done.code, done.json["accepted"]) == (1, False) and "metric" in done.json["reason"]
    assert cli("check", path, "--puzzle", "no such puzzle").code == 2
    done = cli("check", path, "--level", 2)
    assert done.code == 2 and "need --puzzle" in done.err
