"""`batch` with a rule of the user's: nothing that it remembers reaches the next puzzle."""

import importlib
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import saitan
from saitan import Move

REMEMBERS = """
import os
import saitan

START = []


class KnownStart(saitan.Rule):
    '''Sound in `prove`, where a process sees one puzzle: the first move is one that can be.'''

    def apply(self, formulation):
        with open(os.environ["PARENTS"], "a") as parents:
            print(os.getppid(), file=parents)
        if not START:
            START.extend(formulation.task.start)
        for a, action in enumerate(formulation.task.actions):
            is_legal = all(START[v] in allowed for v, allowed in action.pre.items())
            if formulation.horizon and not is_legal:
                formulation.model.add_bool_or([~formulation.takes(0, a)])
"""


@pytest.fixture
def rule(tmp_path, monkeypatch):
    """It is imported, so that a process which is kept would keep its module."""
    (tmp_path / "remembers.py").write_text(REMEMBERS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PARENTS", str(tmp_path / "parents"))
    yield importlib.import_module("remembers").KnownStart
    del sys.modules["remembers"]


def ring(start, has_plain_rules):
    """Two moves round a ring of five. With plain rules it is proved in the caller's process."""

    def rules(state):
        yield f"from {state['at']}", {"at": (state["at"] + 1) % 5}

    return saitan.define(
        "ring",
        variables={"at": range(5)},
        actions=[Move(f"from {x}", {"at": x}, {"at": (x + 1) % 5}) for x in range(5)],
        start={"at": start},
        goal={"at": (start + 2) % 5},
        rules=rules if has_plain_rules else None,
    )


def lengths(puzzles, rule, executor=None):
    results = saitan.batch(
        puzzles, engines=["cpsat"], formulation="basic", rules=[rule], executor=executor
    )
    return [result.length for result in results]


def test_what_a_rule_remembers_does_not_reach_the_next_puzzle(rule):
    assert lengths([ring(start, has_plain_rules=True) for start in (0, 1)], rule) == [2, 2]


def test_the_workers_stay_though_the_rule_loads_the_solver_into_them(rule, tmp_path):
    with ThreadPoolExecutor(1) as one_worker:
        puzzles = [ring(start, has_plain_rules=False) for start in (0, 1)]
        assert lengths(puzzles, rule, one_worker) == [2, 2]
    assert len(set((tmp_path / "parents").read_text().split())) == 1


def test_plain_rules_are_searched_as_they_are_in_this_process(tmp_path, monkeypatch):
    """Another process would import the module anew, with its stride of 1."""
    (tmp_path / "line.py").write_text(
        "STRIDE = 1\ndef rules(state):\n"
        "    return [('on', {'at': state['at'] + STRIDE})] if state['at'] < 4 else []"
    )
    monkeypatch.syspath_prepend(tmp_path)
    line = importlib.import_module("line")
    line.STRIDE = 2
    puzzle = saitan.define(
        "line",
        variables={"at": range(5)},
        actions=[Move("on", {"at": x}, {"at": x + 2}) for x in (0, 2)],
        start={"at": 0},
        goal={"at": 4},
        rules=line.rules,
    )
    assert saitan.prove(puzzle, engines=["reference"]).length == 2
