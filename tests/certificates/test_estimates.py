"""True estimates are accepted, and each forged part is rejected for the right reason."""

import json
import math
import random
import zipfile
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from copying import conditional_tasks, pancakes
from costly import costly_tasks, declared
from oracles import costs_to_the_goal
from searching import certify
from support import DATA, make, shogi

import saitan
from saitan.certificates import tie, writer
from saitan.certificates.checker import archive
from saitan.certificates.checker.search.index import ABSENT, Index, Packing
from saitan.certificates.kinds import KINDS
from saitan.models.families.declared.encoding import DeclaredEncoding
from saitan.models.reduction import reduce
from saitan.solvers.engine import Evidence
from saitan.solvers.search.astar import engine
from saitan.solvers.search.astar.cost_partitioning import saturated
from saitan.solvers.search.astar.heuristic_builder import HeuristicBuilder, Small
from saitan.solvers.search.astar.transition_system import TransitionSystem

SAMPLES = DATA / "format-2"
NUMBERS = ("weights", "classes", "distances", "shares", "costs")
ROWS = ("images", "states")


def move(name, when, then):
    return {"name": name, "when": when, "then": then}


# The cheapest way is to walk, slide and climb, for 5. The lamp is of no use, and the pit is final.
HILL = {
    "kind": "task",
    "variables": {"at": ["home", "top", "foot", "inn", "pit"], "lamp": ["off", "on"]},
    "actions": [
        move("walk", {"at": "home"}, {"at": "top"}),
        move("slide", {"at": "top"}, {"at": "foot"}),
        move("lift", {"at": "foot"}, {"at": "top"}),
        move("climb", {"at": "foot"}, {"at": "inn"}),
        move("fly", {"at": "home"}, {"at": "inn"}),
        move("fall", {"at": "top"}, {"at": "pit"}),
        move("light", {"lamp": "off"}, {"lamp": "on"}),
    ],
    "costs": {"walk": 2, "slide": 0, "lift": 0, "climb": 3, "fly": 9},
    "start": {"at": "home", "lamp": "off"},
    "goal": {"at": "inn"},
}
TABLE = {"variables": [0], "images": 5, "partitions": [0]}
BY_A_TABLE = {
    "partitions": [{"scale": None}],
    "tables": [TABLE],
    "classes": [0, 1, 2, 3, 4],
    "images": [[0], [1], [2], [3], [4]],
    "distances": [5, 3, 3, 0, -1],
    "shares": [2, 0, 0, 3, 5, 0, 0],
}
BY_A_POTENTIAL = {
    "partitions": [{"scale": 10}],
    "weights": [51, 40, 40, 10, 40, 0, 0],  # 4.1 above the goal, which is rounded up
    "shares": [2, 0, 0, 3, 5, 0, 0],
}
BY_STATES = {
    "states": [[0, 0], [1, 0], [2, 0], [4, 0], [0, 1], [1, 1], [2, 1], [4, 1]],
    "costs": [0, 2, 2, 3, 1, 3, 3, 4],
}
FLYING = {"plan": ["fly"], "length": 1, "cost": 9}
NO_SOLUTION = {"plan": None, "length": None, "cost": None}


@pytest.fixture
def check(tmp_path):
    """Check estimates that are written out in full, by default for the hill's true optimum."""

    def check(parts, count=None, **claims):
        evidence = {
            "kind": "estimates",
            "partitions": parts.get("partitions", []),
            "tables": parts.get("tables", []),
            "states": len(parts.get("states", [])) if count is None else count,
        }
        manifest = {
            "format": 2,
            "name": "hill",
            "puzzle": HILL,
            "length": 3,
            "cost": 5,
            "plan": ["walk", "slide", "climb"],
            "traps": [],
            "evidence": evidence,
        }
        with zipfile.ZipFile(tmp_path / "proof.zip", "w") as archive:
            archive.writestr("certificate.json", json.dumps(manifest | claims))
            for name in NUMBERS + ROWS:
                numbers = np.array(parts.get(name, []), "u1" if name in ROWS else ">i8")
                archive.writestr(f"{name}.bin", numbers.tobytes())
        return saitan.check(tmp_path / "proof.zip")

    return check


@pytest.mark.parametrize("parts", [BY_A_TABLE, BY_A_POTENTIAL, BY_STATES])
def test_each_part_can_prove_the_optimum_and_no_more(check, parts):
    found = check(parts)
    assert (found.accepted, found.evidence, found.length, found.cost) == (True, "estimates", 3, 5)
    assert not check(parts, **FLYING).accepted
    assert not check(parts, **NO_SOLUTION).accepted


@pytest.mark.parametrize(
    ("forged", "reason"),
    [
        ({"images": [[1], [2], [3], [4]], "distances": [3, 3, 0, -1]}, "abstract start"),
        ({"images": [[0], [1], [2], [3]], "distances": [5, 3, 3, 0]}, "that a move leads to"),
        ({"images": [[0], [1], [2], [3], [3]]}, "abstract states of pattern database 0 repeat"),
        ({"images": [[0], [1], [2], [3], [5]]}, "a value that its variable lacks"),
        ({"classes": [0, 1, 2, 0, 4]}, "above 0 at a goal"),
        ({"classes": [0, 0, 2, 3, 4]}, "by over its share"),
        ({"classes": [0, 1, 2, 3, -1]}, "classes.bin has a number out of range"),
        ({"classes": [0, 1, 2, 3, 2**40]}, "classes.bin has a number out of range"),
        ({"classes": [0, 1, 2, 3]}, "classes.bin is cut short"),
        ({"distances": [6, 4, 4, 1, -1]}, "above 0 at a goal"),
        ({"distances": [6, 3, 3, 0, -1]}, "by over its share"),
        ({"distances": [5, 4, 3, 0, -1]}, "by over its share"),
        ({"distances": [-1, -1, -1, -1, -1]}, "calls a goal a dead end"),
        ({"distances": [5, -1, -1, 0, -1]}, "leads out of a dead end"),
        ({"distances": [5, 3, 3, 0, -2]}, "distances.bin has a number out of range"),
        ({"distances": [2**63 - 1, 3, 3, 0, -1]}, "distances.bin has a number out of range"),
        ({"distances": [5, 3, 3, 0, -1, 0]}, "distances.bin is longer"),
        ({"distances": [4, 3, 3, 0, -1]}, "the start is left out"),
        ({"shares": [1, 0, 0, 3, 5, 0, 0]}, "by over its share"),
        ({"shares": [3, 0, 0, 3, 5, 0, 0]}, "shares of walk add up to 3, and it costs 2"),
        ({"shares": [2, 0, 0, 3, 5, 0, -1]}, "an action that does not affect it"),
        ({"shares": [2, 0, 0, 3, 5, -(2**63), 0]}, "shares.bin has a number out of range"),
        ({"partitions": [{"scale": None}] * 65}, "over 64 partitions"),
    ],
)
def test_a_forged_table(check, forged, reason):
    parts = BY_A_TABLE | forged
    assert reason in check(parts | {"tables": [TABLE | {"images": len(parts["images"])}]}).reason


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"variables": [0, 0]}, "variables repeat"),
        ({"variables": [-2]}, "from 0 to 1"),
        ({"variables": [False]}, "from 0 to 1"),
        ({"partitions": [0, 0]}, "partitions repeat"),
        ({"partitions": [-1]}, "from 0 to 0"),
        ({"images": 10**30}, "from 0 to 5"),
        ({"variables": [], "images": 2**31}, "from 0 to 1"),
    ],
)
def test_a_tables_forged_keys(check, keys, reason):
    assert reason in check(BY_A_TABLE | {"tables": [TABLE | keys]}).reason


def repeated(times, **changes):
    parts = BY_A_TABLE | changes
    lists = ("tables", "classes", "images", "distances", "shares")
    return parts | {name: parts[name] * times for name in lists}


def test_a_table_counts_once_in_a_sum_and_partitions_are_not_added(check):
    assert "shares of walk add up to 4" in check(repeated(2), **FLYING).reason
    apart = repeated(2) | {
        "partitions": [{"scale": None}] * 2,
        "tables": [TABLE, TABLE | {"partitions": [1]}],
    }
    assert check(apart).accepted
    assert "the start is left out" in check(apart, **FLYING).reason


def test_sums_cannot_wrap_round(check):
    assert "shares are too large" in check(repeated(16, shares=[2**60] * 7)).reason
    far_pit = repeated(16, distances=[0, 0, 0, 0, 2**60], shares=[0] * 7)
    assert "distances are too large" in check(far_pit).reason


def test_a_negative_share_pays_for_another_parts(check):
    # The potential rises by 1 on the slide, so the table may fall by 1 there.
    parts = BY_A_TABLE | {
        "partitions": [{"scale": 1}],
        "weights": [0, -1, 0, 0, -1, 0, 0],
        "distances": [5, 4, 3, 0, -1],
    }
    potentials = [1, -1, 1, 0, 0, 0, 0]
    assert check(parts | {"shares": [*potentials, 1, 1, -1, 3, 5, 0, 0]}).accepted
    assert "over its share" in check(parts | {"shares": [*potentials, 1, 1, -2, 3, 5, 0, 0]}).reason


def test_actions_with_one_image_each_need_their_share(check):
    run = move("run", {"at": "home", "lamp": "on"}, {"at": "top"})
    puzzle = HILL | {"actions": [*HILL["actions"], run]}
    parts = BY_A_TABLE | {"shares": [*BY_A_TABLE["shares"], 1]}
    assert "by over its share" in check(parts, puzzle=puzzle).reason


@pytest.mark.parametrize(
    ("forbidden", "value_maps", "is_exact"),
    [
        ({"at": "pit"}, [0, 1, 2, 3, 4], True),
        ({"at": "pit", "lamp": ["off", "on"]}, [0, 1, 2, 3, 4], True),
        ({"at": "pit", "lamp": "on"}, [0, 1, 2, 3, 4], False),
        ({"at": "pit"}, [0, 1, 4, 3, 4], False),
    ],
)
def test_a_forbidden_condition_prunes_only_where_it_is_exact(
    check, forbidden, value_maps, is_exact
):
    parts = BY_A_TABLE | {
        "tables": [TABLE | {"images": 4}],
        "classes": value_maps,
        "images": [[0], [1], [2], [3]],
        "distances": [5, 3, 3, 0],
    }
    found = check(parts, puzzle=HILL | {"forbidden": [forbidden]})
    assert found.reason == (
        None if is_exact else "pattern database 0 leaves out a state that a move leads to"
    )


@pytest.mark.parametrize(
    ("forged", "reason"),
    [
        ({"weights": [61, 40, 40, 10, 40, 0, 0]}, "walk lowers a potential by over its share"),
        ({"weights": [51, 40, 40, 10, 40, 1, 0]}, "light lowers a potential by over its share"),
        ({"weights": [50, 40, 40, 10, 40, 0, 0]}, "the start is left out"),
        ({"weights": [51, 40, 40, 10, 40, 0, 1]}, "the start is left out"),  # a goal weighs more
        ({"weights": [2**59] * 7}, "too large to add up"),
        ({"weights": [51, 40, 40, 10, 40, 0]}, "weights.bin is cut short"),
        ({"shares": [2, 0, 0, 4, 5, 0, 0]}, "shares of climb add up to 4"),
        ({"partitions": [{"scale": 9}]}, "climb lowers a potential"),
        ({"partitions": [{"scale": 0}]}, "scale must be a whole number"),
        ({"partitions": [{"scale": -10}]}, "scale must be a whole number"),
        ({"partitions": [{"scale": 10.0}]}, "scale must be a whole number"),
    ],
)
def test_a_forged_potential(check, forged, reason):
    assert reason in check(BY_A_POTENTIAL | forged).reason


@pytest.mark.parametrize("i", range(8))
def test_no_listed_state_may_be_left_out_or_priced_higher(check, i):
    reason = "the start is left out" if i == 0 else "a cheaper plan may exist"
    without = {name: rows[:i] + rows[i + 1 :] for name, rows in BY_STATES.items()}
    assert reason in check(without).reason
    costs = list(BY_STATES["costs"])
    costs[i] += 1
    assert reason in check(BY_STATES | {"costs": costs}).reason


@pytest.mark.parametrize(
    ("state", "cost", "reason"),
    [
        ([3, 0], 4, "is a goal, and cheaper"),
        ([1, 0], 2, "the listed states repeat"),
        ([0, 2], 9, "a value that its variable lacks"),
        ([3, 0], -1, "out of range"),
        ([3, 0], 2**63 - 1, "out of range"),
    ],
)
def test_a_forged_state(check, state, cost, reason):
    parts = {"states": [*BY_STATES["states"], state], "costs": [*BY_STATES["costs"], cost]}
    assert reason in check(parts).reason


@pytest.mark.parametrize(
    ("count", "reason"), [(7, "is longer"), (9, "cut short"), (-1, "count"), (2**64, "count")]
)
def test_a_forged_count_of_states(check, count, reason):
    assert reason in check(BY_STATES, count=count).reason


def test_listing_every_state_does_not_hide_the_goal(check):
    parts = {"states": list(product(range(5), range(2))), "costs": [0] * 10}
    assert "is a goal" in check(parts, **NO_SOLUTION).reason
    assert "is a goal" in check(parts, **FLYING).reason


def test_a_task_with_no_variable_or_action(check):
    # The one action changes nothing, so the reduction leaves only the goal's variable.
    stuck = HILL | {"actions": [move("walk", {}, {"at": "home"})], "costs": {"walk": 2}}
    no_variable = {"variables": [], "images": 1, "partitions": [0]}
    parts = {"partitions": [{"scale": None}], "tables": [no_variable], "distances": [0]}
    claims = NO_SOLUTION | {"puzzle": stuck, "traps": [{}]}
    listed = parts | {"states": [[0]], "costs": [0], "shares": [0]}
    assert check(listed, **claims).status == "unsolvable"
    assert "the start is left out" in check(parts | {"shares": [0]}, **claims).reason
    solved = claims | {"puzzle": stuck | {"goal": {}}}
    assert "already solved" in check(parts, **solved).reason


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"cost": 4}, "the plan costs 5, not 4"),
        ({"cost": 0}, "the plan costs 5, not 0"),
        ({"cost": 5.0}, "whole number"),
        ({"cost": None}, "whole number"),
        ({"length": 5}, "not of the length"),
        ({"plan": None}, "there is no plan"),
        ({"plan": None, "length": 0, "cost": 0}, "there is no plan"),
        ({"plan": None, "length": None}, "a cost is claimed, and no solution"),
        ({"puzzle": HILL | {"costs": {}}}, "the puzzle has no costs"),
    ],
)
def test_a_forged_claim(check, claims, reason):
    assert reason in check(BY_A_TABLE, **claims).reason


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "estimates"])
def test_other_kinds_show_no_dear_plan_to_be_cheapest(check, kind):
    assert not check({}, evidence={"kind": kind}, **FLYING).accepted


def test_a_formula_shows_no_plan_to_be_cheapest(check):
    assert "counts actions" in check({}, evidence={"kind": "lrat"}).reason


def test_other_kinds_still_show_that_there_is_no_plan(check):
    claims = NO_SOLUTION | {"traps": [{}], "evidence": {"kind": "reduction"}}
    grounded = HILL | {"start": {"at": "pit", "lamp": "off"}}
    assert check({}, puzzle=grounded, **claims).status == "unsolvable"


def test_a_free_plan_is_its_own_proof(check):
    puzzle = HILL | {"costs": {"fly": 0}}
    found = check({}, puzzle=puzzle, plan=["fly"], length=1, cost=0, evidence={"kind": "none"})
    assert (found.accepted, found.evidence, found.length, found.cost) == (True, "none", 1, 0)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda action: action._replace(cost=action.cost + 9), "differ on the cost of a move"),
        (lambda action: action._replace(effects={0: 4}), "allow climb and the Task does not"),
    ],
)
def test_the_task_is_compared_with_the_plain_rules(check, monkeypatch, fault, reason):
    task = make(**HILL).task
    actions = tuple(fault(each) if each.name == "climb" else each for each in task.actions)
    monkeypatch.setattr(DeclaredEncoding, "compile", lambda self: replace(task, actions=actions))
    assert reason in check(BY_STATES, **FLYING).reason


def test_the_index_tells_long_states_apart():
    rng = random.Random(0)
    sizes = [rng.choice([1, 2, 256]) for _ in range(60)]
    base = [rng.randrange(size) for size in sizes]
    states = set()
    for _ in range(30_000):
        state = list(base)
        for v in rng.sample(range(60), 3):
            state[v] = rng.randrange(sizes[v])
        states.add(tuple(state))
    batch = np.array(list(states), np.uint8).T
    keys = Packing(sizes).keys(batch)
    index = Index([keys[:, :10_000]], "states", lambda *_: None)
    assert index.find(keys).tolist() == [*range(10_000), *[ABSENT] * (len(states) - 10_000)]


# Certificates that the engine writes.


@pytest.fixture
def with_databases(monkeypatch):
    monkeypatch.setattr(engine, "BLIND", 0)
    monkeypatch.setattr(engine, "LEVELS", {Small(0, 0): 0, Small(40, 100_000): 0})


class AnyDatabases(HeuristicBuilder):
    """It merges values at random and keeps every partition, useful or not."""

    def improve(self, level, samples):
        if not level.most_states:
            yield from super().improve(level, samples)
            return
        task = self.task
        rng = random.Random(len(task.actions))
        variables = range(len(task.variables))
        systems = []
        for _ in range(3):
            kept = rng.sample(variables, rng.randint(1, len(variables)))
            value_maps = {
                v: tuple(rng.choice(task.domain(v)) for _ in task.domain(v)) for v in kept
            }
            systems.append(TransitionSystem(self.analysis.abstractor.abstract(value_maps), 10**6))
        self.parts = [
            saturated(systems, self.costs, self.potential),
            saturated(systems[::-1], self.costs, None),
        ]


@pytest.mark.parametrize(
    "builder", [None, HeuristicBuilder, AnyDatabases], ids=["blind", "chosen", "any"]
)
@pytest.mark.parametrize("draw", [costly_tasks, conditional_tasks])
def test_certificates_of_random_tasks(tmp_path, request, monkeypatch, builder, draw):
    if builder:
        request.getfixturevalue("with_databases")
        monkeypatch.setattr(engine, "HeuristicBuilder", builder)
    path = tmp_path / "proof.zip"
    tables = 0
    for task in draw(11, 100):
        puzzle = declared(task)
        if not reduce(puzzle.task).task.variables:
            continue  # it starts solved and cannot change, so no engine is asked
        truth = costs_to_the_goal(task)[task.start]
        claim, evidence = certify(path, puzzle)
        tables += len(evidence.keys["tables"])
        found = saitan.check(path)
        assert (found.reason, found.cost) == (None, None if truth == math.inf else truth)
        if truth < math.inf:
            with path.open("wb") as file:
                writer.write(
                    file, writer.claim_about(puzzle, "estimates", None, None, claim.traps), evidence
                )
            assert not saitan.check(path).accepted
    assert builder is None or tables > 10


CORNER = "/".join(["#r#######", "...######", "{}######", "{}######", *["#########"] * 5])
WIDE = {
    "variables": {"n": list(range(300))},
    "actions": [move(f"to {n + 1}", {"n": n}, {"n": n + 1}) for n in range(299)],
    "start": {"n": 0},
    "goal": {"n": 299},
}


@pytest.mark.parametrize(
    "puzzle",
    [
        saitan.load("hanoi-4peg:4"),
        saitan.load("shogi-mino"),
        shogi(CORNER.format("G..", "K.."), CORNER.format("G..", "..K")),
        make("task", **WIDE),
        declared(pancakes([0, 2, 5, 1, 4, 3])),
    ],
    ids=["hanoi", "castle", "guarded", "wide", "pancakes"],
)
def test_certificates_of_each_family(tmp_path, with_databases, puzzle):
    claim, _ = certify(tmp_path / "proof.zip", puzzle)
    found = saitan.check(tmp_path / "proof.zip")
    length = claim.manifest["length"]
    assert (found.reason, found.length, found.cost) == (None, length, length)


@pytest.mark.parametrize(("name", "kind"), [("astar", "estimates"), ("bfs", "layers")])
def test_prove_writes_format_3(tmp_path, name, kind):
    saitan.prove("hanoi:3", engines=[name], certificate=tmp_path / "proof.zip")
    found = saitan.check(tmp_path / "proof.zip")
    assert (found.evidence, found.length, found.cost) == (kind, 7, 7)
    with zipfile.ZipFile(tmp_path / "proof.zip") as archive:
        manifest = json.loads(archive.read("certificate.json"))
    assert (manifest["format"], manifest["cost"]) == (3, 7)


def test_even_constant_estimates_are_not_packed_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("saitan.certificates.checker.archive.RATIO_EXEMPT_BYTES", 0)
    claim = writer.claim_about(saitan.load("hanoi:1"), "estimates", ["A>C"], 1, [])
    zeros = {"costs.bin": [bytes(2**24)]}
    with (tmp_path / "proof.zip").open("wb") as file:
        writer.write(file, claim, Evidence("estimates", {}, zeros))
        with pytest.raises(writer.TooLargeError, match=r"costs\.bin"):
            writer.write(file, claim, Evidence("layers", {}, zeros))


@pytest.mark.parametrize(
    ("name", "length", "cost"), [("tiles", 21, 21), ("costs", 3, 5), ("unsolvable", None, None)]
)
def test_stored_certificates_of_format_2_still_check(name, length, cost):
    found = saitan.check(SAMPLES / f"{name}-estimates.zip")
    assert (found.accepted, found.length, found.cost) == (True, length, cost)


def test_each_long_loop_ticks():
    counted = set()
    path = SAMPLES / "tiles-estimates.zip"
    with archive.opened(path, lambda what, _: counted.add(what)) as members:
        tie.confirm(members, None, lambda puzzle: None)
    assert {
        "actions under a potential",
        "abstract states of pattern database 0",
        "listed states",
    } <= counted
