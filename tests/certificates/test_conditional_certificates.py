"""Certificates and formulas for puzzles with conditional effects, true and forged."""

import json
import random
import zipfile
from itertools import product

import pytest
from support import DATA, is_satisfiable, make, unpack

import saitan
from saitan.certificates.refuting import frozen_formula
from saitan.testing.random_tasks import random_task_with_conditional_effects

SAMPLES = DATA / "format-2"


@pytest.fixture
def check(tmp_path):
    def checked(manifest, members):
        with zipfile.ZipFile(tmp_path / "forged.zip", "w") as archive:
            for name, data in {"certificate.json": json.dumps(manifest), **members}.items():
                archive.writestr(name, data)
        return saitan.check(tmp_path / "forged.zip")

    return checked


def test_the_formula_is_satisfiable_just_from_the_optimum_on():
    rng = random.Random(3)
    for _ in range(120):
        task = random_task_with_conditional_effects(rng)
        within = {task.start}
        for horizon in range(5):
            formula, _ = frozen_formula(task, horizon)
            assert is_satisfiable(formula) == any(map(task.is_goal, within))
            within |= {after for state in within for _, after in task.successors(state)}


@pytest.mark.parametrize("name", ["copies-lrat", "copies-layers"])
def test_stored_certificates_still_check(check, name):
    manifest, members = unpack(SAMPLES / f"{name}.zip")
    assert check(manifest, members).length == 4


@pytest.mark.parametrize(("engine", "evidence"), [("cpsat", "lrat"), ("bfs", "layers")])
@pytest.mark.parametrize("name", ["copies", "burn"])
def test_true_certificates(tmp_path, engine, evidence, name):
    if name == "burn":
        puzzle, length = saitan.load(DATA / "typed" / "burn.pddl"), 3
    else:
        puzzle, length = make(**unpack(SAMPLES / "copies-lrat.zip")[0]["puzzle"]), 4
    saitan.prove(puzzle, engines=[engine], certificate=tmp_path / "proof.zip")
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.accepted, found.evidence, found.length) == (True, evidence, length)


@pytest.mark.parametrize(
    ("name", "reason"), [("copies-lrat", "formula.cnf"), ("copies-layers", "is labelled|left out")]
)
def test_evidence_that_overlooks_a_move_made_only_of_copies(check, name, reason):
    manifest, members = unpack(SAMPLES / f"{name}.zip")
    exchange = {"name": "exchange", "then": {"p1": {"copy": "p2"}, "p2": {"copy": "p1"}}}
    manifest["puzzle"]["actions"].append(exchange)
    if name == "copies-lrat":
        manifest["evidence"]["order"].append(len(manifest["evidence"]["order"]))
    found = check(manifest, members)
    assert not found.accepted and any(words in found.reason for words in reason.split("|"))


def test_no_pair_of_moves_may_be_pruned(check):
    """Judged by their sure effects alone, any two flips would seem to change nothing."""
    manifest, members = unpack(SAMPLES / "copies-lrat.zip")
    manifest["evidence"]["pruned"] = [[1]]
    assert "nothing justifies pruning" in check(manifest, members).reason


def test_a_trap_that_a_copy_leads_out_of(check):
    manifest, _ = unpack(SAMPLES / "copies-lrat.zip")
    claims = {"length": None, "plan": None, "evidence": {"kind": "reduction"}}
    found = check(manifest | claims | {"traps": [{"p0": ["1", "2", "3"]}]}, {})
    assert "leads out of a position called dead" in found.reason


# A copy forgets the old value, so several states lie one move before a state.
SHIFTING = {
    "kind": "task",
    "variables": {name: [0, 1] for name in "abcd"},
    "start": dict.fromkeys("abcd", 0),
    "goal": dict.fromkeys("abcd", 1),
    "actions": [
        {"name": "set", "then": {"a": 1}},
        {"name": "shift", "then": {"b": {"copy": "a"}, "c": {"copy": "b"}, "d": {"copy": "c"}}},
    ],
}


def two_sided(backward):
    """A certificate for SHIFTING that takes one move from the start, and the rest from the goal."""
    forward = [[(0, 0, 0, 0)], [(1, 0, 0, 0)]]
    manifest = {"format": 2, "name": "shifting", "puzzle": SHIFTING, "traps": [{}]}
    manifest |= {"length": 4, "plan": ["set", "shift", "shift", "shift"]}
    sides = {"forward": forward, "backward": backward}
    manifest["evidence"] = {"kind": "layers"} | {k: list(map(len, v)) for k, v in sides.items()}
    rows = {side: [state for layer in sides[side] for state in layer] for side in sides}
    return manifest, {f"{side}.bin": b"".join(map(bytes, rows[side])) for side in sides}


def test_the_backward_side_needs_every_state_that_a_copy_leads_from(check):
    task = make(**SHIFTING).task
    layers = [[(1, 1, 1, 1)]]
    for _ in range(2):
        listed = {state for layer in layers for state in layer}
        rest = [state for state in product((0, 1), repeat=4) if state not in listed]
        layers.append([s for s in rest if any(after in listed for _, after in task.successors(s))])
    assert check(*two_sided(layers)).length == 4
    for left_out in layers[1] + layers[2]:
        forged = [[state for state in layer if state != left_out] for layer in layers]
        assert "from the goal is left out" in check(*two_sided(forged)).reason
