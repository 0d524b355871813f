"""`paths`: a run of moves counts once."""

import random

import pytest

import saitan

SIZE = 6


def walkers(steps, goal, **more):
    """Two tokens on a ring of places. `steps` has each move's token, origin and target."""
    names = {f"{token}{a}>{b}": (token, a, b) for token, a, b in steps}
    keys = {
        "variables": {"x": range(SIZE), "moving": range(SIZE)},
        "actions": [saitan.Move(name, {t: a}, {t: b}) for name, (t, a, b) in names.items()],
        "paths": {name: (a, b) for name, (t, a, b) in names.items() if (a + b) % 5},
        "forbidden": [{"x": place, "moving": place} for place in range(SIZE)],
        "start": {"x": 0, "moving": 3},
    }
    return saitan.define("walkers", goal=goal, **keys | more)


def fewest_runs(steps, goals):
    """Over positions paired with the place where the last step ended."""
    least = {(0, 3, None): 0}
    queue = [(0, 3, None)]
    for x, y, last in queue:
        for token, a, b in steps:
            after = (b, y) if token == "x" else (x, b)
            is_a_path = (a + b) % 5
            cost = least[x, y, last] + (not is_a_path or last != a)
            key = (*after, b if is_a_path else None)
            is_legal = a == (x if token == "x" else y) and after[0] != after[1]
            if is_legal and cost < least.get(key, 99):
                least[key] = cost
                queue.append(key)
    return min((cost for (x, y, _), cost in least.items() if (x, y) in goals), default=None)


def test_random_puzzles_against_a_search_by_hand():
    rng = random.Random(0)
    lengths = set()
    for _ in range(12):
        steps = sorted(
            {(rng.choice(["x", "moving"]), *rng.sample(range(SIZE), 2)) for _ in range(24)}
        )
        goals = [tuple(rng.sample(range(SIZE), 2)) for _ in range(2)]
        puzzle = walkers(steps, [{"x": x, "moving": y} for x, y in goals])
        result = saitan.prove(puzzle, engines=["symbolic", "reference"])
        assert result.length == fewest_runs(steps, goals)
        lengths.add(result.length)
    assert len(lengths) >= 3


LINE = [("x", 0, 1), ("x", 1, 2), ("x", 0, 4), ("x", 4, 2), ("x", 2, 3), ("moving", 3, 5)]


@pytest.mark.parametrize(
    ("written", "length"),
    [
        ("moving3>5, x0>1, x1>2, x2>3", 3),
        ("moving3>5\nx0>1 + x1>2\nx2>3", 3),
        (["moving3>5", "x0>4 + x4>2", "x2>3"], 3),
        ("x0>1, moving3>5, x1>2, x2>3", 4),
    ],
)
def test_a_run_is_read_whole_or_in_steps(written, length):
    found = saitan.verify(walkers(LINE, {"x": 3}), written, time_limit=0.01)
    assert (found.solves, found.length) == (True, length)


def test_steps_that_do_not_join_are_no_run():
    found = saitan.verify(walkers(LINE, {"x": 3}), "x0>1 + moving3>5", time_limit=0.01)
    assert "does not start where" in found.reason


def test_runs_have_certificates_and_files(tmp_path):
    puzzle = walkers(LINE, lambda s: s["x"] == 3)
    result = saitan.prove(puzzle, certificate=tmp_path / "proof.zip")
    assert (result.length, result.cross_checked) == (3, True)
    saitan.export(puzzle, tmp_path / "runs.toml")
    for same in (puzzle, tmp_path / "runs.toml"):
        assert saitan.check(tmp_path / "proof.zip", puzzle=same).length == 3
    assert not saitan.check(tmp_path / "proof.zip", puzzle=walkers(LINE, {"x": 3}, paths=None))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"costs": {"x0>1": 2}}, "cannot also be costs"),
        ({"actions": [("a", {}, {"x": saitan.Copy("x")})], "paths": {"a": (1, 2)}}, "Copy"),
        ({"actions": [("a + b", {}, {"x": 1})], "paths": {"a + b": (1, 2)}}, "rename"),
        ({"paths": {"x0>2": (0, 2)}}, "unknown action"),
        ({"paths": {"x0>1": "ab"}}, "where it starts and ends"),
        ({"paths": {"x0>1": (0, 1), "x1>2": ("1", "2")}}, "both as a number and as a string"),
    ],
)
def test_what_runs_cannot_have_is_refused(wrong, message):
    with pytest.raises(saitan.InputError, match=f"paths: .*{message}"):
        walkers(LINE, {"x": 3}, **wrong)
