"""What a paper needs: one horizon, ranges of sizes, fair ablations, and a time-out's effort."""

import time

import pytest

import saitan
from saitan.testing import check_formulation


def test_a_race_on_one_horizon(cli):
    words = ["--formulation", "basic", "--engine", "cpsat", "--engine", "csp", "-o", "race.md"]
    found = cli("compare", "hanoi:2..3", "--horizon", 5, *words, "-o", "race.svg", "--json").json
    answers = [(run["puzzle"], run["status"], run["checked_by"]) for run in found["runs"]]
    assert answers == [("hanoi:2", "feasible", "bfs")] * 2 + [("hanoi:3", "infeasible", "bfs")] * 2
    assert all([h["horizon"] for h in run["horizons"]] == [5] for run in found["runs"])
    assert all(row["seconds"] and row["proved"] == 1 for row in found["medians"])
    with open("race.svg") as plot:
        assert "hanoi: time against n" in plot.read()
    again = cli("compare", "hanoi:3", "--horizon", 7, *words[:2], "-o", "race.md", "--json").json
    assert again["runs"][0]["status"] == "feasible"  # and not the journal's run of horizon 5


def test_with_costs_a_refuted_horizon_is_checked_against_a_plans_length(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from saitan import Rule\n"
        "class Never(Rule):\n"
        "    handles_costs = True\n"
        "    def apply(self, formulation):\n"
        "        formulation.model.add_bool_or([])\n"
    )
    moves = {
        "up": lambda s: {"x": s["x"] + 1} if s["x"] < 3 else None,
        "down": lambda s: {"x": 0} if s["x"] else None,
    }
    ends = {"start": {"x": 0}, "goal": {"x": 3}, "costs": {"up": 10, "down": 1}}
    puzzle = saitan.define("c", variables={"x": range(4)}, actions=moves, **ends)
    with pytest.raises(saitan.InternalError, match=r"refuted horizon 5, but .* found 3 moves"):
        saitan.compare(puzzle, formulations=[f"basic+{tmp_path}/mine.py:Never"], horizon=5)
    (run,) = saitan.compare(puzzle, formulations=["basic"], horizon=2).runs
    assert (run.status, run.checked_by) == ("infeasible", None)


def test_a_search_cannot_race_on_a_horizon():
    with pytest.raises(saitan.InputError, match="bfs has no horizons"):
        saitan.compare("hanoi:2", engines=["bfs"], horizon=3)


def test_a_run_that_times_out_keeps_its_effort():
    (run,) = saitan.compare("shogi-swap", formulations=["basic"], horizon=21, time_limit=4).runs
    assert (run.status, run.timed_out, run.lower_bound) == ("unknown", True, 0)
    (stopped,) = run.horizons
    assert (stopped.status, run.total_conflicts) == ("unknown", stopped.conflicts)
    assert min(stopped.seconds, stopped.conflicts, run.deterministic_seconds, run.cpu_seconds) > 0


def test_a_range_in_a_batch():
    names = ["Hanoi:1..3", "hanoi:3..1", "hanoi:1..999", "klotski:1..2"]
    rows = list(saitan.batch(names, engines=["symbolic"]))
    assert [(row.puzzle, row.length) for row in rows[:3]] == [
        ("hanoi:1", 1),
        ("hanoi:2", 3),
        ("hanoi:3", 7),
    ]
    for row, cause in zip(rows[3:], ["smaller size first", "the limit", "no size"], strict=True):
        assert cause in row.error
    with pytest.raises(saitan.InputError, match="only `compare` and `batch` take a range"):
        saitan.prove("hanoi:1..3")


class Nothing(saitan.Rule):
    def apply(self, formulation):
        assert formulation.task is self.task
        names = [action.name for action in self.task.actions]
        assert [move.origin + move.target for move in self.outline.moves] == [n[:4] for n in names]


def test_a_rule_that_does_nothing_changes_nothing():
    methods = {"without": {}, "with": {"rules": [Nothing]}}
    without, with_it = saitan.compare("shogi-yagura", methods=methods, horizon=13).medians
    assert with_it.status == "feasible"
    assert (with_it.variables, with_it.constraints) == (without.variables, without.constraints)


class LateIdling(saitan.Basic):
    def encode(self):
        super().encode()
        self.model.minimize(sum(self.takes(t, self.idle) for t in range(self.horizon)))


def test_a_formulations_own_objective_is_kept_and_noted():
    found = saitan.solve("hanoi:2", 6, formulation=LateIdling)
    assert (found.length, found.model.has_objective()) == (6, True)
    assert "objective of its own" in found.notes[-1]
    result = saitan.prove("hanoi:2", formulation=LateIdling, engines=["cpsat"])
    assert (result.length, "objective of its own" in result.notes[-1]) == (3, True)
    check_formulation(LateIdling, tasks=3)


class Endless(saitan.Basic):
    def encode(self):
        while True:
            time.sleep(0.01)


@pytest.mark.parametrize(
    "more", [{"formulation": Endless}, {"formulation": "basic", "puzzles": ["hanoi:8"]}]
)
def test_the_kit_has_a_time_limit_and_shows_progress(more):
    lines = []
    with pytest.raises(
        saitan.InputError, match=r"time limit of 0.5 s at .* 1 of \d+, so it has not"
    ):
        check_formulation(**more, time_limit=0.5, progress=lambda who, text: lines.append(who))
    assert lines == ["testing"]


def test_a_proof_by_horizons_shows_its_ladder(cli):
    lines = cli("prove", "hanoi:2", "--engine", "cpsat", "--schedule", "linear").out.splitlines()
    rungs = [line.split() for line in lines if line.lstrip().startswith("horizon")]
    assert [(rung[1], rung[2], rung[-1]) for rung in rungs] == [
        *((str(horizon), "refuted", "s") for horizon in range(3)),
        ("3", "solved", "s"),
    ]


def test_every_result_draws_itself_and_keeps_text_as_text(tmp_path):
    mark = "<i>"
    puzzle = saitan.define(
        mark,
        variables={mark: [0, 1]},
        actions=[(mark, {}, {mark: 1})],
        start={mark: 0},
        goal={mark: 1},
    )
    saitan.prove(puzzle, engines=["bfs"], certificate=tmp_path / "proof.zip")
    results = [
        saitan.solve(puzzle, 1),
        saitan.solve(puzzle, 0, why=True),
        saitan.verify(puzzle, [mark], time_limit=0.01),
        saitan.check(tmp_path / "proof.zip"),
        saitan.explore(puzzle, solutions=1),
        saitan.explore(puzzle, hardest=True),
    ]
    for result in results:
        assert mark not in result._repr_html_()
        assert "&lt;i&gt;" in result._repr_html_()
