"""What the user docs show, written out. Things may be added; none of these may go."""

import dataclasses
import inspect
import json
import re
import shutil
import typing
from concurrent.futures import Executor
from pathlib import Path

import pytest
from support import DATA

import saitan
import saitan.testing

LIMITS = "time_limit memory_limit progress"

# For each function: the parameters that may be given by position, in order, and the others.
FUNCTIONS = {
    "load": ("name_or_path", "goal domain unit_cost level metric"),
    "define": ("name", "variables actions start goal forbidden rules draw"),
    "from_rules": ("name", "start moves solved costs draw"),
    "prove": (
        "puzzle",
        "engines formulation rules schedule params seed cross_check_time certificate scheduler "
        f"sat_solver executor {LIMITS}",
    ),
    "solve": ("puzzle horizon", f"formulation rules params seed why log {LIMITS}"),
    "verify": ("puzzle moves", LIMITS),
    "check": ("path", "memory_limit progress"),
    "explore": ("puzzle", f"solutions count hardest {LIMITS}"),
    "compare": (
        "puzzles",
        "methods formulations engines seeds schedule params sat_solver output scheduler "
        f"executor {LIMITS}",
    ),
    "batch": (
        "puzzles",
        "engines formulation rules schedule params seed sat_solver cross_check_time goal domain "
        f"unit_cost level metric output scheduler executor {LIMITS}",
    ),
    "testing.check_formulation": ("formulation", "rules puzzles tasks seed"),
    "testing.check_puzzle": ("puzzle", "positions seed"),
    "export": ("puzzle path", "horizon formulation clauses_of"),
    "reduced": ("puzzle", ""),
    "Move": ("name when then", ""),
    "Copy": ("variable table", ""),
    "Task": ("variables actions start goal forbidden", ""),
    "Task.domain": ("self v", ""),
    "Task.before": ("self action v", ""),
    "Task.is_goal": ("self state", ""),
    "Task.is_forbidden": ("self state", ""),
    "Task.apply": ("self action state", ""),
    "Task.successors": ("self state", ""),
    "Formulation": ("model task horizon", ""),
    "Formulation.encode": ("self", ""),
    "Formulation.takes": ("self t a", ""),
    "Formulation.prune": ("self", ""),
    "Formulation.holds": ("self t v x", ""),
    "Formulation.action": ("self t value", ""),
    "Basic": ("model task horizon", ""),
    "Rule": ("task", ""),
    "Rule.apply": ("self formulation", ""),
    "Interrupted": ("result", ""),
    "Result.save": ("self path", ""),
    "Result._repr_html_": ("self", ""),
    "Puzzle._repr_html_": ("self", ""),
    "Exploration.save": ("self path", ""),
    "Comparison.save": ("self path", ""),
    "Comparison._repr_html_": ("self", ""),
}
NAMES = (
    "HorizonResult solve batch ClusterError "
    "Check Comparison Copy Exploration Formulation InputError InternalError Interrupted Move "
    "Puzzle Result Task Verification check compare define explore load prove verify "
    "Basic Rule"
)

# The fields of each result. They are its JSON keys too.
RESULTS = {
    "Result": "puzzle status length lower_bound moves cross_checked engines reason replayed rules "
    "frozen notes certificate",
    "Verification": "puzzle solves length first_illegal reason position optimum lower_bound",
    "Check": "accepted puzzle length status evidence reason start goal rules",
    "Exploration": "puzzle length shortest_solutions unique solutions states histogram farthest "
    "estimate frozen partial stopped",
    "Comparison": "runs time_limit versions seeds notes medians",
}
ENGINE = "status lower_bound length seconds horizons note stopped"
HORIZON = "horizon status seconds build_seconds variables constraints conflicts"
RUN = "puzzle engine formulation seed status length lower_bound seconds timed_out stopped horizons"
VERSIONS = "saitan python ortools numpy python-constraint2"

READING_FLAGS = "--domain --unit-cost --level --metric"
PUZZLE_FLAGS = f"--goal {READING_FLAGS}"
METHOD_FLAGS = "--engine --formulation --schedule --param --scheduler"
LIMIT_FLAGS = "--time-limit --memory-limit"
COMMANDS = {
    "": "--version",
    "prove": f"--json {PUZZLE_FLAGS} {METHOD_FLAGS} {LIMIT_FLAGS} --seed --steps --certificate "
    "--cross-check-time --sat-solver -o --output",
    "solve": f"--json {PUZZLE_FLAGS} {LIMIT_FLAGS} --horizon --formulation --param --seed --log "
    "--why",
    "verify": f"--json {PUZZLE_FLAGS} {LIMIT_FLAGS} --moves",
    "check": "--json --memory-limit",
    "explore": f"--json {PUZZLE_FLAGS} {LIMIT_FLAGS} --all --count --hardest -o --output",
    "compare": f"--json {READING_FLAGS} {METHOD_FLAGS} {LIMIT_FLAGS} --seeds -o --output "
    "--methods --sat-solver --resume",
    "batch": f"--json {PUZZLE_FLAGS} {METHOD_FLAGS} {LIMIT_FLAGS} --seed --sat-solver "
    "--cross-check-time -o --output --resume",
    "export": f"{PUZZLE_FLAGS} --horizon --formulation --clauses-of -o --output",
    "list": "--json",
    "hanoi theorem": "--json",
    "hanoi moves": "--json --at",
    "hanoi gps": f"--json --start --goal {LIMIT_FLAGS}",
    "hanoi tree": "--json -o --output",
    "hanoi table": "--json --rate",
}

# For a command: the keys of its JSON, and of the objects that lie at some paths inside it.
JSON = {
    "prove hanoi:2": {
        "": f"{RESULTS['Result']} rests_on",
        "engines": "cpsat bfs",
        "engines/bfs": ENGINE,
        "engines/cpsat/horizons/0": HORIZON,
    },
    "batch hanoi:1 --engine bfs": {"": f"{RESULTS['Result']} cost rests_on error"},
    "prove hanoi:9": {"engines": "theorem bfs"},
    "verify hanoi:1 --moves A>C": {"": RESULTS["Verification"]},
    "solve hanoi:1 --horizon 1": {
        "": f"{HORIZON} puzzle moves length cost core rests_on notes stopped"
    },
    "check stored.zip": {"": RESULTS["Check"]},
    "explore hanoi:2": {"": RESULTS["Exploration"]},
    "explore hanoi:2 --hardest": {
        "": "cost solvable to_goal hardest",
        "hardest": "length count positions cost",
    },
    "compare hanoi:1 --formulation basic": {
        "": RESULTS["Comparison"],
        "runs/0": f"{RUN} method rules schedule params sat_solver cpu_seconds "
        "deterministic_seconds total_conflicts checked_by notes",
        "runs/0/horizons/0": f"{HORIZON} deterministic_seconds",
        "medians/0": "puzzle method status cost lower_bound checked_by seeds proved timed_out "
        "seconds cpu_seconds deterministic_seconds total_conflicts variables constraints",
        "versions": VERSIONS,
    },
    "list": {
        "puzzles/0": "name about japanese reading",
        "engines/0": "name about",
        "formulations/0": "name about",
        "pruning/0": "name about",
    },
    "hanoi theorem": {"": "proved length invariant"},
    "hanoi moves 2": {"": "length moves"},
    "hanoi moves 2 --at 1": {"": "at move disc position"},
    "hanoi gps 2": {"": "length optimum moves states trace"},
    "hanoi tree 1": {"": "tree edges path"},
    "hanoi table 1": {"": "rate rows", "rows/0": "n moves first_move time"},
}
LISTED = {
    "engines": "cpsat bfs reference sat csp theorem",
    "formulations": "basic ordered tuned split integer",
    "pruning": "order shortcut windows potential",
    "puzzles": "eight-puzzle guarini klotski rush-hour shogi-edo shogi-mino shogi-swap "
    "shogi-yagura hanoi:N hanoi-reverse:N hanoi-split:N hanoi-merge:N hanoi-uneven:N "
    "hanoi-hourglass:N hanoi-three-hills:N hanoi-zigzag:N hanoi-swap:N hanoi-tricolor:N "
    "hanoi-4peg:N hanoi-cyclic:N hanoi-linear:N bishops four-frogs",
}
CSV_COLUMNS = (
    "puzzle,engine,formulation,seed,status,length,lower_bound,seconds,timed_out,stopped,horizon,"
    "horizon_status,solve_seconds,build_seconds,variables,constraints,conflicts,time_limit,"
    "saitan,python,ortools,numpy,python-constraint2"
)


def public(dotted):
    found = saitan
    for name in dotted.split("."):
        found = getattr(found, name)
    return found


def test_the_names():
    assert set(NAMES.split()) <= set(saitan.__all__)
    assert {"check_formulation", "check_puzzle"} <= set(saitan.testing.__all__)
    for name in NAMES.split():
        assert public(name).__name__ == name
    assert re.fullmatch(r"\d+\.\d+\.\d+", saitan.__version__)


def test_what_catches_the_exceptions():
    assert issubclass(saitan.InputError, ValueError)
    assert issubclass(saitan.InternalError, RuntimeError)
    assert issubclass(saitan.Interrupted, KeyboardInterrupt)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_parameters(name):
    positional, keywords = (words.split() for words in FUNCTIONS[name])
    parameters = inspect.signature(public(name)).parameters
    assert list(parameters)[: len(positional)] == positional
    for each in positional:
        assert parameters[each].kind == inspect.Parameter.POSITIONAL_OR_KEYWORD
    assert set(keywords) <= set(parameters)
    for added in set(parameters) - {*positional, *keywords}:
        assert parameters[added].default is not inspect.Parameter.empty


@pytest.mark.parametrize("name", RESULTS)
def test_the_fields(name):
    assert set(RESULTS[name].split()) <= {field.name for field in dataclasses.fields(public(name))}
    assert callable(public(name).to_json)


def test_the_attributes_of_what_is_returned():
    puzzle = saitan.load("hanoi:1")
    assert (puzzle.name, bool(puzzle.title), bool(puzzle.rules)) == ("hanoi:1", True, True)
    assert puzzle.task.variables[0]._fields == ("name", "values")
    action = puzzle.task.actions[0]
    assert action.name and action.pre and action.effects and action.cost == 1
    engine = saitan.prove(puzzle).engines["cpsat"]
    (run,) = saitan.compare(puzzle, engines=["bfs"]).runs
    for found, names in ((engine, ENGINE), (engine.horizons[0], HORIZON), (run, f"{RUN} method")):
        assert [name for name in names.split() if not hasattr(found, name)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_flags(cli, capsys, command):
    with pytest.raises(SystemExit):
        cli(*command.split(), "--help")
    options = capsys.readouterr().out.partition("options:")[2]
    declared = " ".join(re.findall(r"(?m)^  (-\S+(?: \S+)*)", options))
    assert set(COMMANDS[command].split()) <= set(re.findall(r"--?[a-z-]+", declared))


@pytest.mark.parametrize("command", JSON)
def test_the_json_keys(cli, command):
    shutil.copy(DATA / "format-1" / "chess-layers.zip", "stored.zip")
    printed = cli(*command.split(), "--json").json
    assert printed["format"] == 1
    for path, keys in JSON[command].items():
        found = printed
        for step in filter(None, path.split("/")):
            found = found[int(step) if step.isdecimal() else step]
        assert set(keys.split()) <= found.keys(), path


def test_the_names_in_the_list(cli):
    listed = cli("list", "--json").json
    for heading, names in LISTED.items():
        assert set(names.split()) <= {entry["name"] for entry in listed[heading]}


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("prove hanoi:1", 0),
        ("prove 3/P2/3 --goal 3/3/P2", 1),
        ("solve hanoi:1 --horizon 1", 0),
        ("solve hanoi:1 --horizon 0", 1),
        ("prove nothing", 2),
        ("prove hanoi-cyclic:40 --time-limit 0.2", 3),
    ],
)
def test_the_exit_codes(cli, command, code):
    assert cli(*command.split()).code == code


@pytest.mark.parametrize("sample", ["first-compare", "compare", "batch"])
def test_the_rows_of_old_journals_are_kept_and_never_reused(cli, sample):
    before = (DATA / "journals" / f"{sample}.runs.jsonl").read_text()
    Path("r.runs.jsonl").write_text(before)
    done = cli(
        sample.removeprefix("first-"), "hanoi:2", "--engine", "bfs", "-o", "r.csv", "--resume"
    )
    assert done.code == 0 and "is taken" not in done.err
    old, _, new = Path("r.runs.jsonl").read_text().rpartition("\n")
    assert (old, json.loads(new)["length"]) == (before, 3)


def test_the_columns_of_a_comparison(cli):
    cli("compare", "hanoi:1", "--engine", "bfs", "-o", "r.csv")
    assert set(CSV_COLUMNS.split(",")) <= set(Path("r.csv").read_text().split()[0].split(","))


def classes_in(hint):
    parts = hint if isinstance(hint, list) else typing.get_args(hint)
    inner = [kind for part in parts for kind in classes_in(part)]
    outer = typing.get_origin(hint) or hint
    return [outer, *inner] if isinstance(outer, type) else inner


@pytest.mark.parametrize(
    "name", [name for name in FUNCTIONS if inspect.isfunction(public(name)) and name.islower()]
)
def test_a_function_explains_its_keywords_and_its_types_are_public(name):
    function = public(name)
    assert [
        key for key in inspect.signature(function).parameters if key not in function.__doc__
    ] == []
    names = {each: public(each) for each in saitan.__all__}
    hints = typing.get_type_hints(function, localns=names | {"Executor": Executor}).values()
    ours = [kind for hint in hints for kind in classes_in(hint) if "saitan" in kind.__module__]
    assert [kind for kind in ours if kind not in names.values()] == []
