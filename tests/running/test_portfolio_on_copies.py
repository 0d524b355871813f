"""Who runs on a puzzle with conditional effects when the user names no engine."""

import math
import random

from copying import pancakes
from costly import costs_to_the_goal, declared, with_costs

import saitan
from saitan.proving import portfolio


def test_a_solver_that_is_stuck_soon_has_a_rival(stand_in, monkeypatch):
    stand_in("spins", "cpsat")
    monkeypatch.setattr(portfolio, "HEAD_START", math.inf)
    monkeypatch.setattr(portfolio, "EARLY_HEAD_START", 0.2)
    result = saitan.prove(declared(pancakes([0, 2, 6, 4, 1, 5, 8, 3, 7])))
    assert result.length == 10 and result.to_json()["cross_checked"]
    assert result.engines["bfs"].is_decided


def test_free_copies_are_cross_checked_and_certified(tmp_path):
    task = with_costs(pancakes([0, 2, 5, 1, 4, 3]), random.Random(1), (0, 2, 3))
    assert any(action.cost == 0 for action in task.actions)
    result = saitan.prove(declared(task), certificate=tmp_path / "proof.zip")
    assert result.cost == costs_to_the_goal(task)[task.start] > 0
    assert result.to_json()["cross_checked"]
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.evidence, found.cost) == ("estimates", result.cost)
