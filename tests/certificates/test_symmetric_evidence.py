"""Evidence that lists one state of each class: true symmetries pass, and false ones do not."""

import math
from itertools import accumulate

import pytest
from costly import declared
from oracles import costs_to_the_goal
from searching import (
    EVERY_LEVEL,
    certify,
    counts_moves,
    nearly_symmetric_tasks,
    small_sizes,
    symmetric_tasks,
    with_levels,
)
from support import DATA, check_packed, unpack

import saitan
from saitan.certificates import writer
from saitan.solvers.search import bfs
from saitan.solvers.search.astar import engine as astar


@pytest.mark.parametrize("engine", [bfs, astar])
def test_certificates_of_planted_tasks(tmp_path, monkeypatch, engine):
    monkeypatch.setattr(bfs, "FORWARD_FIRST", 0)
    with_symmetry = 0
    for task in [*symmetric_tasks(), *nearly_symmetric_tasks()[:12]]:
        truth = costs_to_the_goal(task)[task.start]
        if task.moves_in_steps or truth == 0 or (engine is bfs and not counts_moves(task)):
            continue
        puzzle = declared(task)
        with small_sizes(), with_levels(*EVERY_LEVEL, work=10):
            claim, evidence = certify(tmp_path / "proof.zip", puzzle, engine)
        with_symmetry += bool(evidence.keys["symmetries"])
        found = saitan.check(tmp_path / "proof.zip")
        assert (found.reason, found.cost) == (None, None if truth == math.inf else truth)
        if truth < math.inf:
            denial = writer.claim_about(puzzle, evidence.kind, None, None, claim.traps)
            with (tmp_path / "proof.zip").open("wb") as file:
                writer.write(file, denial, evidence)
            assert not saitan.check(tmp_path / "proof.zip")
    assert with_symmetry >= 5


def exchanging(pegs, discs=range(10)):
    """The permutation of facts of ten discs on four pegs that exchanges two pegs, by number."""
    images = list(range(40))
    for first in accumulate([0] + [4] * 9):
        if first // 4 in discs:
            images[first + pegs[0]], images[first + pegs[1]] = first + pegs[1], first + pegs[0]
    return images


@pytest.mark.parametrize(
    ("forge", "reason"),
    [
        (lambda given: [], "is left out"),
        (lambda given: given[:-1], "do not form a group"),
        (lambda given: [exchanging((0, 3))], "not a symmetry"),  # it moves the goal
        (lambda given: [exchanging((1, 2), discs=[4])], "not a symmetry"),
        (lambda given: [exchanging((1, 5), discs=[0])], "not a symmetry"),  # across variables
        (lambda given: [[0] * 40], "repeat"),
        (lambda given: [list(range(39))], "leaves out a fact"),
        (lambda given: given * 10, "over 48 symmetries"),
    ],
)
def test_forged_symmetries(tmp_path, forge, reason):
    manifest, members = unpack(DATA / "format-3" / "symmetric-layers.zip")
    assert len(manifest["evidence"]["symmetries"]) == 5
    manifest["evidence"]["symmetries"] = forge(manifest["evidence"]["symmetries"])
    assert reason in check_packed(tmp_path, manifest, members).reason
