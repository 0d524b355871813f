"""`saitan.Copy`, and the `copy` and `conditional` keys of a puzzle file."""

import json
import tomllib

import pytest

import saitan
from saitan import Copy, InputError, Move
from saitan.models.keys import from_keys
from saitan.models.replay import task_audit

VARIABLES = {"a": [0, 1, 2], "b": [0, 1, 2], "small": [0, 1], "lamp": ["on", "off"]}
START = {"a": 0, "b": 2, "small": 0, "lamp": "on"}
TOGGLE = {"on": "off", "off": "on"}


def puzzle_of(*moves):
    return saitan.define("p", variables=VARIABLES, actions=moves, start=START, goal={"a": 1})


def from_toml(action):
    text = f"""
        kind = "task"
        variables = {{ n = [-1, 0, 1], lit = [false, true], word = ["0", "true"] }}
        start = {{ n = -1, lit = false, word = "0" }}
        goal = {{ n = 1 }}
        actions = [{{ name = "go", {action} }}]
    """
    return from_keys(tomllib.loads(text))


def test_copies_read_the_position_before_the_move():
    then = {"a": Copy("b"), "b": Copy("a"), "small": 1, "lamp": Copy("lamp", TOGGLE)}
    puzzle = puzzle_of(Move("go", {}, then))
    assert list(puzzle.plain.moves(puzzle.plain.start)) == [("go", (2, 0, 1, "off"))]
    assert "task" not in vars(puzzle.encoding)  # the puzzle moved by its own logic
    assert puzzle.has_conditional_effects
    assert task_audit.survey(puzzle)


def test_the_source_is_plain_data_that_gives_the_same_puzzle():
    puzzle = puzzle_of(Move("go", {}, {"a": Copy("a", {0: 1, 1: 2, 2: 2}), "b": Copy("small")}))
    stored = json.loads(json.dumps(puzzle.source))
    assert stored == puzzle.source
    assert from_keys(stored).task == puzzle.task
    assert task_audit.survey(puzzle)


def test_only_the_values_that_when_allows_need_somewhere_to_go():
    then = {"small": Copy("a"), "lamp": Copy("a", {0: "off", 1: "on"})}
    puzzle = puzzle_of(Move("go", {"a": [0, 1]}, then))
    assert dict(puzzle.plain.moves(puzzle.plain.start)) == {"go": (0, 2, 0, "off")}
    assert task_audit.survey(puzzle)


def test_the_keys_of_a_table_may_mean_numbers_truths_or_text():
    puzzle = from_toml(
        'then.n = { copy = "n", table = { -1 = 0, 0 = 1, 1 = -1 } }, '
        'then.lit = { copy = "lit", table = { true = false, false = true } }, '
        'then.word = { copy = "word", table = { 0 = "true", true = "0" } }'
    )
    assert dict(puzzle.plain.moves(puzzle.plain.start)) == {"go": (0, True, "true")}
    assert task_audit.survey(puzzle)


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ({"small": Copy("a")}, "'a' may be 2, and 'small' has no such value"),
        ({"a": Copy("lamb")}, "unknown variable 'lamb'; did you mean 'lamp'"),
        ({"a": Copy(1)}, "copy: expected a string, not 1"),
        ({"a": Copy("a", {0: 1})}, "does not say what to do where 'a' is 1, 2"),
        ({"a": Copy("small", {0: 1, 1: 7})}, "table: variable 'a' has no value 7"),
        ({"a": Copy("small", {0: 1, 1: 0, 5: 0})}, "table: variable 'small' has no value 5"),
        ({"a": Copy("small", {0: 1, "0": 1, 1: 0})}, "'0' is repeated"),
        ({"a": Copy("small", [1, 0])}, "expected a dict from old values to new ones"),
    ],
)
def test_a_bad_copy_is_refused_with_its_place_and_cause(then, message):
    with pytest.raises(InputError, match=f"the copy into .*{message}"):
        puzzle_of(Move("go", {}, then))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ('then.n = { copies = "n" }', "did you mean 'copy'"),
        ("then.n = { table = {} }", "the key 'copy' is missing"),
        ('then.n = { copy = "n", table = [0] }', "table: expected a table"),
        ('then.n = { copy = "lit", table = { true = 0, True = 1 } }', "True is repeated"),
        ("then = {}, conditional = [{ then.n = 0 }]", "conditional: the key 'when' is missing"),
    ],
)
def test_bad_keys_are_refused(action, message):
    with pytest.raises(InputError, match=message):
        from_toml(action)


def test_a_copy_is_no_condition():
    with pytest.raises(InputError, match="'a': a copy may stand only in an action's own `then`"):
        puzzle_of(Move("go", {"a": Copy("b")}, {}))


def test_a_conditional_part_happens_only_where_its_condition_holds():
    parts = "{ when.n = -1, then.n = 0 }, { when.n = 0, then = { n = 1, lit = true } }"
    puzzle = from_toml(f"then = {{}}, conditional = [{parts}]")
    assert list(puzzle.plain.positions(["go"] * 3))[1:] == [(0, False, "0")] + [(1, True, "0")] * 2
    assert task_audit.survey(puzzle)


def wide(size, moves):
    return saitan.define(
        "wide",
        variables={"a": range(size), "b": range(size)},
        actions=[Move(f"go {i}", {}, {"a": Copy("b"), "b": Copy("a")}) for i in range(moves)],
        start={"a": 0, "b": 1},
        goal={"a": 1},
    )


def test_a_copy_of_very_many_values_compiles():
    task = wide(20_000, 1).task
    assert list(task.successors((7, 19_999))) == [(0, (19_999, 7))]


def test_too_many_copied_values_are_refused():
    with pytest.raises(InputError, match=r"too large.*2,000,000 values"):
        wide(20_000, 1000)
