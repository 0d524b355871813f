"""Layers and estimates for puzzles with conditional effects."""

import json
import math
import random
import zipfile

import numpy as np
import pytest
from copying import conditional_tasks, pancakes
from costly import declared
from oracles import all_states, costs_to_the_goal

import saitan
from saitan.certificates import writer
from saitan.certificates.checker.rejection import Rejected
from saitan.certificates.checker.search import abstraction
from saitan.certificates.checker.search.predecessors import Predecessors
from saitan.certificates.checker.search.space import Space
from saitan.certificates.task_data import for_the_checker
from saitan.models.reduction import reduce
from saitan.proving import audit
from saitan.solvers.engine import Job
from saitan.solvers.search import bfs


def moves_made(generate, space, states):
    """Each move as its origin, its action and its result."""
    return {
        (states[origin], a, tuple(after))
        for moves in generate(space.batch_of(states))
        for origin, a, after in zip(*moves[:2], moves.after.T.tolist(), strict=True)
    }


def test_successors_and_predecessors_are_exactly_the_tasks():
    for task in conditional_tasks(1, 200):
        space = Space(for_the_checker(task))
        states = all_states(task)
        moves = {(state, a, after) for state in states for a, after in task.successors(state)}
        assert moves_made(space.moves, space, states) == moves
        allowed = [state for state in states if not task.is_forbidden(state)]
        backwards = moves_made(Predecessors(space, lambda *_: None).of, space, allowed)
        assert backwards == {(t, a, s) for s, a, t in moves if not task.is_forbidden(s)}


def test_a_permutation_has_one_inverse():
    task = for_the_checker(pancakes(range(9)))
    assert len(Predecessors(Space(task), lambda *_: None).action_of) == len(task.actions)


@pytest.fixture
def layers(monkeypatch):
    """The claim and the evidence that bfs gives, from both ends."""
    monkeypatch.setattr(bfs, "FORWARD_FIRST", 0)

    def layers(puzzle):
        reduction = reduce(puzzle.task)
        *_, verdict, last = bfs.run(Job(reduction.task, evidence=True))
        plan = None if verdict.unsolvable else audit.follow(puzzle, reduction, verdict.plan)
        claim = writer.claim_about(puzzle, "layers", plan, plan and len(plan), reduction.traps)
        return claim, last.evidence

    return layers


def checked(path, claim, evidence):
    with path.open("wb") as file:
        writer.write(file, claim, evidence)
    return saitan.check(path)


def test_layers_of_random_tasks(tmp_path, layers):
    from_both_ends = 0
    for task in conditional_tasks(2, 150, prices=(1,)):
        truth = costs_to_the_goal(task)[task.start]
        if truth > 0:
            claim, evidence = layers(declared(task))
            found = checked(tmp_path / "proof.zip", claim, evidence)
            assert (found.reason, found.length) == (None, None if truth == math.inf else truth)
            from_both_ends += bool(evidence.keys["backward"])
    assert from_both_ends > 15


def test_no_state_before_a_copy_may_be_left_out(tmp_path, layers):
    claim, evidence = layers(declared(pancakes([0, 2, 4, 1, 3])))
    *nearer, last = evidence.members["backward.bin"]
    *sizes, size = evidence.keys["backward"]
    assert nearer and checked(tmp_path / "proof.zip", claim, evidence).accepted
    for begin in range(0, len(last), 5):
        forged = evidence._replace(
            keys=evidence.keys | {"backward": [*sizes, size - 1]},
            members=evidence.members | {"backward.bin": [*nearer, last[:begin], last[begin + 5 :]]},
        )
        assert "from the goal is left out" in checked(tmp_path / "proof.zip", claim, forged).reason


def test_every_move_maps_to_an_abstract_move(monkeypatch):
    monkeypatch.setattr(abstraction, "MAX_VARIANTS", math.inf)
    rng = random.Random(3)
    for task in conditional_tasks(3, 200):
        kept = [v for v in range(len(task.variables)) if v == 0 or rng.random() < 0.7]
        classes = {v: rng.choices(task.domain(v), k=len(task.domain(v))) for v in kept}
        small = abstraction.Abstraction(for_the_checker(task), classes)
        states = all_states(task)
        images = small.abstract_states(np.array(states, np.uint8).T)
        image_of = dict(zip(states, map(tuple, images.T.tolist()), strict=True))
        found = set()
        for moves in small.space.moves(images):
            for origin, a, after in zip(*moves[:2], moves.after.T.tolist(), strict=True):
                found.add((states[origin], small.variant_labels[a], tuple(after)))
        for state in states:
            for a, after in task.successors(state):
                if small.labels[a] == abstraction.NO_LABEL:
                    assert image_of[after] == image_of[state]
                else:
                    assert (state, small.labels[a], image_of[after]) in found


def test_an_abstraction_with_too_many_variants_is_rejected():
    first_three = dict.fromkeys(range(3), range(9))
    with pytest.raises(Rejected, match="too many variants"):
        abstraction.Abstraction(for_the_checker(pancakes(range(9))), first_three)


# The cheapest way is to take the key and push the door, for 3. Breaking it costs 9.
DOOR = {
    "kind": "task",
    "variables": {"door": ["shut", "open"], "key": ["lost", "held"]},
    "actions": [
        {"name": "take", "then": {"key": "held"}},
        {
            "name": "push",
            "then": {},
            "conditional": [{"when": {"key": "held"}, "then": {"door": "open"}}],
        },
        {"name": "break", "then": {"door": "open"}},
    ],
    "costs": {"take": 1, "push": 2, "break": 9},
    "start": {"door": "shut", "key": "lost"},
    "goal": {"door": "open"},
}
CHEAPEST = {"plan": ["take", "push"], "length": 2, "cost": 3}
BREAKING = {"plan": ["break"], "length": 1, "cost": 9}
ONLY_THE_START = {"states": [[0, 0]], "costs": [0]}


def table(variables, classes, images, distances, shares):
    return {
        "partitions": [{"scale": None}],
        "tables": [{"variables": variables, "images": len(images), "partitions": [0]}],
        "classes": classes,
        "images": images,
        "distances": distances,
        "shares": shares,
    }


def door_alone(distance, shares):
    return table([0], [0, 1], [[0], [1]], [distance, 0], shares)


def potential(weight, shares):
    return {"partitions": [{"scale": 1}], "weights": [weight, 0, 0, 0], "shares": shares}


@pytest.fixture
def reason(tmp_path):
    """Why these estimates are rejected for the door, if they are."""

    def reason(parts, claim):
        evidence = {name: parts.get(name, []) for name in ("partitions", "tables")}
        evidence |= {"kind": "estimates", "states": len(parts.get("states", []))}
        manifest = {"format": 2, "name": "door", "puzzle": DOOR, "traps": [], "evidence": evidence}
        with zipfile.ZipFile(tmp_path / "proof.zip", "w") as archive:
            archive.writestr("certificate.json", json.dumps(manifest | claim))
            for name in ("weights", "classes", "distances", "shares", "costs", "images", "states"):
                code = "u1" if name in ("images", "states") else ">i8"
                archive.writestr(f"{name}.bin", np.array(parts.get(name, []), code).tobytes())
        return saitan.check(tmp_path / "proof.zip").reason

    return reason


EVERY_STATE = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    "parts",
    [
        {"states": [[0, 0], [0, 1]], "costs": [0, 1]},
        door_alone(2, [0, 2, 2]) | ONLY_THE_START,
        potential(2, [0, 2, 2]) | ONLY_THE_START,
        table([0, 1], [0, 1, 0, 1], EVERY_STATE, [3, 2, 0, 0], [1, 2, 3]),
    ],
)
def test_true_estimates_prove_the_optimum_and_no_more(reason, parts):
    assert reason(parts, CHEAPEST) is None
    assert reason(parts, BREAKING) is not None


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        # Each of these would be accepted if pushing did nothing.
        ({"states": [[0, 0], [0, 1]], "costs": [0, 1]}, "the state after push, at a cost of 3"),
        (potential(9, [0, 0, 9]), "push lowers a potential by over its share"),
        (door_alone(9, [0, 0, 9]), "lowers pattern database 0 by over its share"),
        (table([0, 1], [0, 1, 0, 1], EVERY_STATE, [9, 9, 0, 0], [0, 0, 9]), "by over its share"),
        # The key's values are merged, so the image does not say that the effect fails.
        (table([0, 1], [0, 1, 0, 0], [[0, 0], [1, 0]], [9, 0], [0, 0, 9]), "by over its share"),
    ],
)
def test_estimates_that_overlook_an_effect(reason, parts, expected):
    assert expected in reason(parts, BREAKING)


def test_estimates_that_count_on_an_effect(reason):
    """Pushing may also leave the door shut, so it cannot earn a negative share."""
    rising = {"weights": [0, 5, 0, 0], "shares": [0, -5, 0]}
    assert "push lowers a potential" in reason(potential(0, []) | rising, CHEAPEST)
