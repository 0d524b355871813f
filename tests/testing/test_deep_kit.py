"""The kit on deep Tasks, on rules, on conditional effects, and on the puzzles of one family."""

import random
from collections import Counter

import pytest
from support import EXAMPLES, FIVE_MOVES, make, shogi

import saitan
from saitan.testing import check_formulation, deep_tasks, search
from saitan.testing.search import dijkstra

PEGS = f"{EXAMPLES / 'from_peg_to_peg.py'}:FromPegToPeg"


@pytest.mark.parametrize(
    "draw", [deep_tasks.deep_task, deep_tasks.deep_task_with_conditional_effects]
)
def test_deep_tasks_have_long_plans_that_repeat_an_action(draw):
    rng = random.Random(0)
    lengths = set()
    for _ in range(30):
        task = draw(rng)
        moves = dijkstra(task).moves
        plan = next(search.StateSpace(task).plans(moves))
        assert len(plan) == moves >= 15
        assert max(Counter(plan).values()) > 2
        lengths.add(moves)
    assert len(lengths) > 3


def at_most_twice(formulation):
    for a in range(formulation.idle):
        uses = sum(formulation.takes(t, a) for t in range(formulation.horizon))
        formulation.model.add(uses <= 2)


class AtMostTwice(saitan.Rule):
    def apply(self, formulation):
        at_most_twice(formulation)


class PrunesToTwice(saitan.Basic):
    def prune(self):
        at_most_twice(self)


class NoFirstActionLate(saitan.Rule):
    def apply(self, formulation):
        if formulation.idle:
            late = range(9, formulation.horizon)
            formulation.model.add_bool_and([~formulation.takes(t, 0) for t in late])


class NoFrameLate(saitan.Basic):
    def frame(self, t, causes):
        if t < 9:
            super().frame(t, causes)


class NoLongDetours(saitan.Basic):
    """It keeps every shortest plan, so only the test with pruning off can see the fault."""

    def encode(self):
        super().encode()
        shortest = dijkstra(self.task)
        if shortest and 9 < shortest.moves < self.horizon:
            self.model.add_bool_and([self.takes(shortest.moves, self.idle)])


@pytest.mark.parametrize(
    ("formulation", "rules", "message"),
    [
        (PrunesToTwice, [], "is refuted, but search finds"),
        ("basic", [AtMostTwice], "is refuted, but search finds"),
        (NoFirstActionLate, [], "is refuted, but search finds"),
        (NoFrameLate, [], "is accepted, and is not a plan"),
        (NoLongDetours, [], "Unpruned, at horizon .* is refused"),
    ],
)
@pytest.mark.slow
def test_faults_that_only_long_plans_show(formulation, rules, message):
    with pytest.raises(AssertionError, match=message):
        check_formulation(formulation, rules=rules, tasks=12)


class NeverTwiceInARow(saitan.Rule):
    """Sound without conditional effects, where the second time changes nothing."""

    def apply(self, formulation):
        takes = formulation.takes
        for t in range(formulation.horizon - 1):
            for a in range(formulation.idle):
                formulation.model.add_bool_or([~takes(t, a), ~takes(t + 1, a)])


class ClaimsTooMuch(NeverTwiceInARow):
    handles_conditional_effects = True


def test_a_claim_is_what_brings_conditional_effects():
    check_formulation(rules=[NeverTwiceInARow], tasks=12)
    with pytest.raises(AssertionError, match=r"is refuted(.|\n)*and if .*, set v") as failure:
        check_formulation("basic", rules=ClaimsTooMuch, tasks=12)
    assert str(failure.value).count(": when ") <= 2


class WrongOnlyWithBoth(saitan.Rule):
    handles_costs = True
    handles_conditional_effects = True

    def apply(self, formulation):
        if self.task.has_costs and self.task.has_conditional_effects:
            formulation.model.add_bool_or([])


def test_costs_and_conditional_effects_come_together():
    with pytest.raises(AssertionError, match=r"at cost \d+\n    and if"):
        check_formulation("basic", rules=[WrongOnlyWithBoth], tasks=12)


def test_only_the_named_puzzles_are_tried():
    check_formulation("basic", rules=[AtMostTwice], puzzles=["hanoi:2", shogi(*FIVE_MOVES)])
    with pytest.raises(AssertionError, match="hanoi:4: Horizon 15 is refuted"):
        check_formulation("basic", rules=[AtMostTwice], puzzles="hanoi:4")


def test_a_puzzle_that_is_too_large_to_list(monkeypatch):
    monkeypatch.setattr(search, "MAX_STATES", 10)
    with pytest.raises(AssertionError, match="search finds a plan of 15 moves"):
        check_formulation(PrunesToTwice, puzzles=["hanoi:4"])
    with pytest.raises(saitan.InputError, match="test on a smaller puzzle"):
        check_formulation("basic", puzzles=[EXAMPLES / "bridge.toml"])


def test_a_fault_in_an_encoding_of_one_family(tmp_path):
    text = (EXAMPLES / "from_peg_to_peg.py").read_text()
    (tmp_path / "loose.py").write_text(text.replace("before[lighter] != target", "True"))
    with pytest.raises(AssertionError, match=r"hanoi:3: .* is accepted, and is not a plan"):
        check_formulation(f"{tmp_path / 'loose.py'}:FromPegToPeg", puzzles=["hanoi:3"])


@pytest.mark.parametrize(
    ("puzzles", "message"),
    [
        (None, "is for one family, so name some with puzzles="),
        ([], "at least one puzzle"),
        (["guarini"], "guarini: the formulation FromPegToPeg is only for puzzles of kind hanoi"),
        ([make("hanoi", start={"A": [1, 1], "B": []}, goal={"B": [1, 1]})], "different sizes"),
    ],
)
def test_the_kit_never_passes_what_it_did_not_try(puzzles, message):
    with pytest.raises(saitan.InputError, match=message):
        check_formulation(PEGS, puzzles=puzzles)
