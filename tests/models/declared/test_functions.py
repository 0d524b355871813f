"""`define` with functions: the compiled Task is exactly what they say, or they are refused."""

import copy
import enum
import itertools
import random
from functools import partial

import numpy as np
import pytest

import saitan
from saitan.models.families.declared import tracer
from saitan.solvers.search.symmetry.find import find_group

DOMAINS = {"a": range(3), "b": range(4), "c": ["x", "y"], "d": range(3)}
POSITIONS = list(itertools.product(*DOMAINS.values()))


def pour(s):
    n = min(s["a"], 5 - s["b"])
    return {"a": s["a"] - n, "b": s["b"] + n} if n else None


def jugs(**more):
    moves = {"fill a": lambda s: {"a": 3}, "empty b": lambda s: {"b": 0}, "a into b": pour}
    keys = {"variables": {"a": range(4), "b": range(6)}, "start": {"a": 0, "b": 0}}
    return saitan.define("jugs", **keys | {"actions": moves, "goal": {"b": 4}} | more)


def random_function(rng, leaf, depth=4):
    """A random decision tree, which reads some variables and asks about others."""
    if depth == 0 or rng.random() < 0.15:
        answer = leaf()
        return lambda s: answer
    name = rng.choice(list(DOMAINS))
    if rng.random() < 0.4:
        children = {x: random_function(rng, leaf, depth - 1) for x in DOMAINS[name]}
        return lambda s: children[s[name]](s)
    values = rng.sample([*DOMAINS[name], 9], 2)
    yes, no = (random_function(rng, leaf, depth - 1) for _ in range(2))
    return lambda s: yes(s) if s.has(name, *values) else no(s)


class Plain(dict):
    def has(self, name, *values):
        return self[name] in values


def successors_by_hand(moves, is_forbidden, s):
    for name, function in moves.items():
        changes = function(s)
        if changes is not None:
            copied = {v: s[x.variable] for v, x in changes.items() if isinstance(x, saitan.Copy)}
            after = Plain(s | changes | copied)
            if not is_forbidden(after):
                yield name, tuple(after.values())


@pytest.mark.parametrize("seed", range(30))
def test_the_task_agrees_with_random_functions_in_every_position(seed):
    rng = random.Random(seed)
    changes = [None, None, {}, {"a": 1}, {"b": 2, "c": "y"}, {"a": 0, "b": saitan.Copy("d")}]
    moves = {name: random_function(rng, partial(rng.choice, changes)) for name in "pqr"}
    goal = random_function(rng, lambda: rng.random() < 0.3)
    is_forbidden = random_function(rng, lambda: rng.random() < 0.3)
    start = dict(zip(DOMAINS, rng.choice(POSITIONS), strict=True))
    puzzle = saitan.define(
        "random", variables=DOMAINS, actions=moves, start=start, goal=goal, forbidden=[is_forbidden]
    )
    task, encode = puzzle.task, puzzle.encoding.encode
    for position in POSITIONS:
        s = Plain(zip(DOMAINS, position, strict=True))
        assert task.is_forbidden(encode(position)) == is_forbidden(s)
        if is_forbidden(s) and s != start:
            continue
        truth = {
            (name, encode(after)) for name, after in successors_by_hand(moves, is_forbidden, s)
        }
        compiled = {(task.actions[a].name, after) for a, after in task.successors(encode(position))}
        assert compiled == truth == {(n, encode(p)) for n, p in puzzle.plain.moves(position)}
        assert task.is_goal(encode(position)) == goal(s)


def test_every_part_of_the_promise_holds(tmp_path):
    puzzle = jugs(goal=lambda s: s["b"] == 4, about="Pour <b>\n until 4.")
    result = saitan.prove(puzzle, certificate=tmp_path / "proof.zip")
    assert (result.length, result.cross_checked, result.notes) == (8, True, ())
    assert saitan.check(tmp_path / "proof.zip", puzzle=puzzle)
    assert not saitan.check(tmp_path / "proof.zip", puzzle=jugs(goal={"b": 3}))
    assert result.about == saitan.check(tmp_path / "proof.zip").about == "Pour <b> until 4."
    result.save(tmp_path / "page.html")
    assert "words, which nothing checks: Pour &lt;b&gt;" in (tmp_path / "page.html").read_text()

    saitan.export(puzzle, tmp_path / "jugs.toml")
    again = saitan.load(tmp_path / "jugs.toml")
    assert (again.rules, again.about, again.task) == (puzzle.rules, puzzle.about, puzzle.task)
    assert "digest" in again.rules


@pytest.mark.parametrize(
    "name", ["shogi-swap", "klotski", "rush-hour", "eight-puzzle", "hanoi-cyclic:3", "guarini"]
)
def test_any_puzzle_with_a_task_is_exported_as_a_file(name, tmp_path):
    saitan.export(name, tmp_path / "out.toml")
    assert saitan.load(tmp_path / "out.toml").task == saitan.load(name).task


def test_has_does_not_multiply_the_actions():
    puzzle = saitan.define(
        "wide",
        variables={"a": range(500), "b": range(500)},
        actions={"go": lambda s: None if s.has("b", 7) else {"a": 1}},
        start={"a": 0, "b": 0},
        goal=lambda s: s["a"] % 2 == 1,
    )
    assert puzzle.source["actions"] == [
        {"name": "go", "when": {"b": {"not": [7]}}, "then": {"a": 1}}
    ]
    assert len(puzzle.task.goals) == 1


def test_the_order_of_questions_hides_no_symmetry():
    names = "pqrs"
    puzzle = saitan.define(
        "lamps",
        variables=dict.fromkeys((*names, "door"), range(3)),
        actions={f"{n} up": lambda s, n=n: {n: (s[n] + 1) % 3} for n in names}
        | {"open": lambda s: any(s[n] == 2 for n in names) and {"door": 1}},
        start=dict.fromkeys((*names, "door"), 0),
        goal={"door": 1},
    )
    assert find_group(puzzle.task, keep_start=True).order == 24


def test_a_position_can_be_used_as_a_dict():
    def fill(s):
        after = copy.deepcopy(s)
        after["a"] = np.int64(3)
        assert "b" in s
        assert s.get("c") is None
        assert (s | {}) == s.copy() == dict(s.items())
        return after

    assert (
        saitan.prove(jugs(actions={"fill": fill}, goal={"a": 3}), engines=["symbolic"]).length == 1
    )


def test_a_whole_position_may_be_returned_and_is_in_the_declared_order():
    puzzle = jugs(
        actions={"up": lambda s: s["b"] < 5 and {**s, "b": s["b"] + 1}},
        goal=lambda s: s["b"] == 2 and tuple(s.values()) == (0, 2),
        start={"b": False, "a": 0},
    )
    assert saitan.prove(puzzle, engines=["symbolic"]).length == 2
    assert type(puzzle.plain.start[1]) is int


def divide(s):
    return {"a": 3 // s["b"]}


def test_an_exception_shows_the_line_and_the_position():
    line = divide.__code__.co_firstlineno + 1
    message = rf"'divide', where b = 0, a = 0: ZeroDivisionError.*line {line} of .*3 // s"
    with pytest.raises(saitan.InputError, match=message) as caught:
        jugs(actions={"divide": divide})
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    "forbidden",
    [[{"b": 0}], [lambda s: s["b"] == 0], [{"a": [0, 1], "b": 0}, {"a": [2, 3], "b": 0}]],
)
def test_a_forbidden_case_is_skipped_except_at_the_start(forbidden):
    keys = {"actions": {"divide": divide}, "forbidden": forbidden, "goal": {"a": 1}}
    assert len(jugs(start={"a": 0, "b": 2}, **keys).task.actions) == 3
    with pytest.raises(saitan.InputError, match="ZeroDivisionError"):
        jugs(start={"a": 2, "b": 0}, **keys)
    with pytest.raises(saitan.InputError, match="where b = 0, a = 3"):
        jugs(start={"a": 0, "b": 2}, **keys | {"forbidden": [{"a": [0, 1, 2], "b": 0}]})


def test_a_forbidden_start_keeps_its_moves():
    puzzle = jugs(
        forbidden=[lambda s: s["a"] == s["b"] == 0],
        actions={"x": lambda s: s["a"] == s["b"] == 0 and {"b": 4}},
    )
    assert saitan.prove(puzzle, engines=["symbolic"]).length == 1


def change(s):
    s["a"] = 1


def swallow(s):
    try:
        return {"a": s[random.choice("ab")] % 4, "b": s[random.choice("ab")] % 4}
    except ValueError:
        return None


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"actions": {"m": lambda s: {"a": s["a"] + 1}}}, "where a = 3.*has no value 4"),
        ({"actions": {"m": lambda s: {"a": [1]}}}, r"has no value \[1\]"),
        ({"actions": {"m": lambda s: {"aa": 1}}}, "unknown variable 'aa'; did you mean 'a'"),
        ({"actions": {"m": lambda s: s.has("c", 1)}}, "KeyError: 'c'"),
        ({"actions": {"m": lambda s: s.has("a", [1, 2])}}, r"write \*\[1, 2\]"),
        ({"actions": {"m": lambda s: True}}, "a dict of changes, or None"),
        ({"actions": {"m": lambda s: [("a", 1)]}}, "a dict of changes, or None"),
        ({"actions": {"m": lambda s: {"a": saitan.Copy("b")}}}, "copy of 'b', which is 4"),
        ({"actions": {"m": lambda s: {"a": saitan.Copy("a", {0: 1})}}}, "copy of 'a', which is 1"),
        ({"actions": {"m": change}}, "return the changes"),
        ({"actions": {"m": {"a": 1}}}, "the move 'm': expected a function"),
        ({"actions": [pour]}, "a dict from names to functions"),
        ({"actions": {n: lambda s: {n: 0} for n in "ab"}}, "made in a loop"),  # noqa: B023
        ({"actions": {"m": lambda s, c=itertools.count(): {"a": next(c) % 4}}}, "in two ways"),  # noqa: B008
        ({"actions": {"m": swallow}}, "in two ways"),
        ({"goal": lambda s: None}, "the goal.*True or False, not None"),
        ({"forbidden": [lambda s: s["b"]]}, "forbidden 1, where b = 2.*True or False"),
        ({"costs": {"fill": 2}}, "unknown action 'fill'"),
        ({"actions": {"m": lambda s: s.has("a", "0")}}, "has '0' only in another type"),
        ({"variables": {"a": enum.IntEnum("Level", "LOW HIGH"), "b": [4]}}, "members of an Enum"),
        ({"paths": {"fill a": {1, 2}}}, "where it starts and ends"),
        ({"about": "a\x1b[2J"}, "about: "),
    ],
)
def test_slips_are_refused(wrong, message):
    random.seed(0)
    with pytest.raises(saitan.InputError, match=message):
        jugs(**wrong)


def test_a_function_that_changes_after_compiling_is_caught():
    room = [5]

    def top_up(s):
        return {"b": min(s["b"] + 2, room[0])}

    puzzle = jugs(actions={"top up": top_up})
    room[0] = 3
    with pytest.raises(saitan.InputError, match="one case in two ways"):
        saitan.prove(puzzle, engines=["symbolic"])


def test_a_move_that_is_never_legal_gets_a_note():
    puzzle = jugs(actions={"pour": pour, "idle": lambda s: None}, costs={"idle": 3})
    assert puzzle.notes == ("these moves are legal in no position: 'idle'",)
    assert saitan.verify(puzzle, "idle", time_limit=0.01).first_illegal == 1


@pytest.mark.parametrize("place", ["actions", "goal"])
def test_a_function_that_reads_too_much_is_refused_after_a_few_runs(place):
    runs = itertools.count()

    def greedy(s):
        next(runs)
        return sum(s.values()) < 0

    variables = {f"cell{i}": range(9) for i in range(12)}
    keys = {"actions": {}, "goal": {}} | {place: {"sum": greedy} if place == "actions" else greedy}
    message = r"('sum'|the goal) reads too much: the variables cell0, .*s\.has.*from_rules"
    with pytest.raises(saitan.InputError, match=message):
        saitan.define("big", variables=variables, start=dict.fromkeys(variables, 0), **keys)
    assert next(runs) < 2 * tracer.FEW_RUNS


@pytest.mark.parametrize("limit", ["MAX_RUNS", "MAX_RUNS_IN_ALL"])
def test_the_limits_on_runs_hold(monkeypatch, limit):
    monkeypatch.setattr(tracer, limit, 20)
    with pytest.raises(saitan.InputError, match=r"'a into b' reads too much.* 20 cases"):
        jugs()
