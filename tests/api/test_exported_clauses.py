"""`export --clauses-of`, judged by a SAT solver."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cadical"), reason="needs cadical")

UNNAMED = """
import saitan

class Unnamed(saitan.Basic):
    def encode(self):
        super().encode()
        for variable in self.model.proto.variables:
            variable.name = ""

class Thrifty(saitan.Rule):
    def apply(self, formulation):
        firsts = [formulation.takes(t, 0) for t in range(formulation.horizon)]
        formulation.model.add(sum(firsts) <= 2).with_name("twice at most")
"""


def exported(cli, horizon, formulation):
    done = cli(
        "export", "hanoi:3", "--horizon", horizon, "--clauses-of", formulation, "-o", "x.cnf"
    )
    assert (done.code, done.err) == (0, "")
    return subprocess.run(["cadical", "-q", "x.cnf"], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("formulation", ["basic", "split", "ordered", "split+windows"])
def test_exported_clauses_are_satisfiable_from_the_optimum(cli, formulation):
    assert [exported(cli, horizon, formulation).returncode for horizon in (0, 6, 7)] == [20, 20, 10]


@pytest.mark.parametrize("formulation", ["basic", "mine.py:Unnamed+order"])
def test_the_variable_map_turns_a_model_into_a_plan(cli, formulation):
    Path("mine.py").write_text(UNNAMED)
    true = set(exported(cli, 7, formulation).stdout.split())
    variables = re.findall(r"^c var (\d+) \d (.>.)@(\d+)$", Path("x.cnf").read_text(), re.MULTILINE)
    steps = sorted((int(t), move) for number, move, t in variables if number in true)
    assert cli("verify", "hanoi:3", "--moves", "\n".join(move for _, move in steps)).code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--clauses-of", "basic+mine.py:Thrifty", "-o", "x.cnf"], "'twice at most'"),
        (["--clauses-of", "integer", "-o", "x.cnf"], "is not a clause"),
        (["--clauses-of", "basic", "-o", "x.pbtxt"], ".cnf"),
    ],
)
def test_what_export_refuses(cli, words, message):
    Path("mine.py").write_text(UNNAMED)
    done = cli("export", "hanoi:3", "--horizon", 7, *words)
    assert done.code == 2 and message in done.err
    assert not list(Path().glob("x.*"))


def test_the_frozen_formula_ignores_a_formulation_and_says_so(cli):
    plain = cli("export", "hanoi:3", "--horizon", 6, "-o", "a.cnf")
    noted = cli("export", "hanoi:3", "--horizon", 6, "-o", "b.cnf", "--formulation", "split")
    assert Path("a.cnf").read_bytes() == Path("b.cnf").read_bytes()
    assert not plain.err and "--clauses-of" in noted.err
