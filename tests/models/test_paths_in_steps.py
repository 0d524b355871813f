"""Boards with too many routes, whose moves are runs of steps in the Task."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from oracles import brute_force
from searching import certify
from support import DATA, EXAMPLES, alone, check_packed, make, optimum, small_trays, unpack

import saitan
from saitan import testing
from saitan.models.errors import InputError, InternalError
from saitan.models.families.board import encoding as board_encoding
from saitan.models.families.sliding import encoding
from saitan.models.replay import task_audit
from saitan.models.replay.judge import judge_text
from saitan.solvers.search import bfs

ROOMY = EXAMPLES / "roomy.toml"
SWAP = {"kind": "sliding", "start": ["AB.", "#.#"], "goal": ["BA.", "#.#"]}


def in_steps(keys):
    """A small puzzle, encoded as if it had too many routes."""
    puzzle = make(**{**keys, "metric": "path"})
    with patch.object(encoding, "MAX_ROUTES", 0), patch.object(board_encoding, "MAX_PATHS", 0):
        assert puzzle.task
    return puzzle


@settings(max_examples=settings().max_examples // 4)
@given(small_trays())
def test_every_search_agrees_with_the_plain_rules(tray):
    puzzle = in_steps(tray.source)
    testing.check_puzzle(puzzle, positions=20)
    truth = brute_force(puzzle)
    for engine in ("bfs", "astar", "symbolic"):
        assert optimum(puzzle, engine) == truth


def test_a_roomy_board_is_cross_checked_and_certified(cli):
    found = cli("prove", ROOMY, "--json", "--certificate", "c.zip").json
    assert (found["length"], found["cost"], found["cross_checked"]) == (3, 3, True)
    assert len(found["moves"]) == 3
    assert "run of steps" in found["engines"]["cpsat"]["stopped"]
    assert saitan.check("c.zip").length == 3


def test_symbolic_search_does_not_go_back_from_an_open_goal():
    result = alone("symbolic", in_steps({**SWAP, "goal": ["?A?", "#?#"]}))
    assert result.length == 2
    assert result.engines["symbolic"].note.endswith("and 0 from the goal")


def test_explore_counts_whole_moves():
    by_routes = saitan.explore("four-frogs", solutions=8)
    by_steps = saitan.explore(in_steps(saitan.load("four-frogs").source), solutions=8)
    assert by_steps.histogram == by_routes.histogram
    assert set(by_steps.solutions) == set(by_routes.solutions)
    assert by_steps.shortest_solutions == len(by_steps.solutions) == 8


def walled_off():
    """The rook guards the c-file, so its board is in steps wherever it is loaded."""
    ends = {"start": "KN2/4/4/2r1", "goal": "r3/4/4/2NK"}
    return make("chess", **ends, metric="path", attacks="forbidden")


@pytest.mark.parametrize("engine", ["bfs", "astar"])
def test_certificates(tmp_path, engine):
    puzzle = walled_off()
    saitan.prove(puzzle, engines=[engine], certificate=tmp_path / "c.zip")
    assert puzzle.moves_in_steps
    assert saitan.check(tmp_path / "c.zip").length == brute_force(puzzle) > 2
    manifest, members = unpack(tmp_path / "c.zip")
    manifest["evidence"]["kind"] = "lrat"
    assert "the formula counts actions" in check_packed(tmp_path, manifest, members).reason


def test_layers_from_the_goal_gain_the_states_in_the_middle_of_a_move(tmp_path, monkeypatch):
    monkeypatch.setattr(bfs, "FORWARD_FIRST", 0)
    _, by_whole_moves = certify(tmp_path / "c.zip", walled_off(), bfs)
    manifest, members = unpack(tmp_path / "c.zip")
    sizes = manifest["evidence"]["backward"]
    assert len(sizes) > 1 and sum(sizes) > sum(by_whole_moves.keys["backward"])
    assert saitan.check(tmp_path / "c.zip").accepted
    row = len(members["backward.bin"]) // sum(sizes)
    members["backward.bin"] = members["backward.bin"][:-row]
    sizes[-1] -= 1
    assert "from the goal is left out" in check_packed(tmp_path, manifest, members).reason


def test_stored_layers_of_whole_moves_still_check():
    assert saitan.check(DATA / "format-2" / "steps-layers.zip").length == 7


def test_the_audit_sees_a_missing_step_and_a_false_one():
    puzzle = in_steps(SWAP)
    whole = puzzle.task
    task_audit.survey(puzzle)
    kept = tuple(action for action in whole.actions if action.name != "A r1c2 r2c2 onward")
    puzzle.task = replace(whole, actions=kept)
    with pytest.raises(InternalError, match="the plain rules allow A:RD and the Task does not"):
        task_audit.survey(puzzle)

    onward = next(action for action in whole.actions if action.name == "A r1c1 r1c2 onward")
    b_moves = {**onward.pre, len(whole.variables) - 1: frozenset([3])}  # while B is under way
    puzzle.task = replace(whole, actions=(*whole.actions, onward._replace(pre=b_moves)))
    with pytest.raises(InternalError, match="and the plain rules do not"):
        task_audit.survey(puzzle)


def test_a_task_must_price_a_run_as_one_move():
    task = in_steps(SWAP).task
    with pytest.raises(InputError, match="a first step costs 1, and a later one is free"):
        replace(task, actions=tuple(action._replace(cost=1) for action in task.actions))
    with pytest.raises(InputError, match="must be at rest"):
        replace(task, goal={})


def test_a_planners_steps_are_counted_in_moves():
    puzzle = in_steps(SWAP)
    plan = ["B r1c2 r1c3", "stop r1c3", "A r1c1 r1c2", "A r1c2 r2c2 onward", "stop r2c2"]
    plan += ["B r1c3 r1c2", "B r1c2 r1c1 onward", "stop r1c1", "A r2c2 r1c2", "stop r1c2"]

    def judged(steps):
        return judge_text(puzzle, "\n".join(f"({step.lower()})" for step in steps))

    assert judged(plan)[:3] == (4, None, None)
    assert "do not reach the goal" in judged(plan[:-1]).reason
    assert judged(plan[:1] + plan[2:]).first_illegal == 2


@pytest.mark.parametrize(
    "command",
    [
        ["prove", "--engine", "cpsat"],
        ["prove", "--engine", "csp"],
        ["export", "--horizon", "3", "-o", "f.cnf"],
        ["export", "--horizon", "3", "-o", "f.pbtxt"],
    ],
    ids=" ".join,
)
def test_what_counts_actions_refuses(cli, tmp_path, command):
    keys = walled_off().source
    (tmp_path / "p.toml").write_text("".join(f'{key} = "{keys[key]}"\n' for key in keys))
    outcome = cli(command[0], "p.toml", *command[1:])
    assert outcome.code == 2 and "run of steps" in outcome.err


def test_a_comparison_says_once_why_the_solver_is_left_out():
    (run,) = saitan.compare(walled_off(), formulations=["basic"]).runs
    assert "run of steps" in run.stopped and run.stopped.count("since") == 1
