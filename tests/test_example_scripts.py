"""The puzzles in examples/ that are stated as variables and actions, with their known answers."""

import runpy
import subprocess
import sys

import pytest
from support import EXAMPLES, optimum

import saitan


def names_in(script):
    return runpy.run_path(str(EXAMPLES / script))


def printed_by(script):
    command = [sys.executable, EXAMPLES / script]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    "name",
    ["pancakes.py", "lights_out.py", "cube.py", "peg_solitaire.py", "water_sort.py", "bridge.toml"],
)
def test_each_is_under_30_lines(name):
    assert len((EXAMPLES / name).read_text().splitlines()) < 30


@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("peg_solitaire.py", "13 jumps"),
        ("cube.py", "3,674,160 positions, the farthest at 11"),
    ],
)
def test_a_script_prints_its_answer(script, answer):
    assert printed_by(script).startswith(answer)


@pytest.mark.parametrize(
    ("script", "length"),
    [
        ("lunar_lockout.py", 12),
        ("ricochet_robots.py", 13),
        ("lift.py", 71),
        ("magnetic_hanoi.py", 236),  # OEIS A183118
        ("peg_runs.py", 9),  # OEIS A127500
    ],
)
def test_a_puzzle_of_functions(script, length):
    assert len((EXAMPLES / script).read_text().splitlines()) < 40
    assert optimum(names_in(script)["puzzle"]) == length


def test_nine_pancakes_are_proved_and_cross_checked():
    result = saitan.prove(names_in("pancakes.py")["pancakes"]([0, 2, 1, 3, 5, 7, 4, 8, 6]))
    assert (result.status, result.length, result.cross_checked) == ("optimal", 10, True)


def test_eight_pancakes():
    assert optimum(names_in("pancakes.py")["pancakes"]([0, 2, 1, 3, 5, 7, 4, 6])) == 9


def test_lights_out():
    assert optimum(names_in("lights_out.py")["lights_out"](5)) == 15


def test_water_sort():
    assert optimum(names_in("water_sort.py")["water"]) == 13
