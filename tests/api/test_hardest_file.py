"""A hardest start, written as a puzzle file, is the same puzzle from that position."""

import random
import tempfile
from pathlib import Path

import pytest
from adl import RandomProblem
from copying import conditional_tasks
from costly import costly_tasks, declared
from exploring import bare, explored
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracles import distances_to_the_goal, positions_up_to
from support import (
    alone,
    boards_with_options,
    make,
    small_levels,
    small_puzzles,
    two_colours,
    walk,
)

import saitan
from saitan.models.families.hanoi.variants import VARIANTS
from saitan.models.formats.sas_writer import write_sas
from saitan.output import puzzle_file


def check_file(puzzle):
    """Gives the text, if the puzzle can be solved."""
    found = explored(puzzle, hardest=True)
    if found.hardest is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hardest.toml")
        found.save(path)
        written = saitan.load(path)
        text = path.read_text("utf-8")
    assert alone("astar" if puzzle.has_costs else "bfs", written).cost == found.hardest.cost
    return text


@st.composite
def small_tiles(draw):
    alike = draw(st.booleans())
    numbers = draw(st.permutations([0, 0, 1, 1, 2, 12] if alike else range(6)))
    start = [numbers[:3], numbers[3:]]
    goal = {"goal": [numbers[3:], numbers[:3]]} if draw(st.booleans()) else {}
    return make("tiles", start=start, alike=alike, **goal)


@st.composite
def small_car_parks(draw):
    """The red car has any name, and other level cars have names that a red one might have."""
    red, *others = draw(st.permutations("AXRB"))
    cells = ["."] * 36
    first = 6 * draw(st.integers(1, 3))
    cells[first : first + 2] = red * 2
    for name in [*others, "x"]:
        place = draw(st.integers(0, 28))
        stride = draw(st.sampled_from([1, 6])) if place % 6 < 5 else 6
        blocks_the_exit = name == "x" and place % 6 > 2
        if cells[place] == cells[place + stride] == "." and not blocks_the_exit:
            cells[place] = cells[place + stride] = name
    metric = draw(st.sampled_from(["step", "slide"]))
    car = {} if red == "A" else {"car": red}
    return make("rush-hour", start="".join(cells), metric=metric, **car)


FAMILIES = {
    "plain": small_puzzles(),
    "options": boards_with_options() | two_colours(),
    "pushes": small_levels("pushes"),
    "tiles and cars": small_tiles() | small_car_parks(),
}


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_any_position_is_written_with_its_meaning(family, data):
    puzzle = data.draw(FAMILIES[family])
    positions = positions_up_to(puzzle, 600)
    assume(positions)
    check_file(puzzle)
    position = walk(data.draw, puzzle)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "other.toml")
        path.write_text(puzzle_file.with_start(puzzle, [position], "other", ""), "utf-8")
        other = saitan.load(path)
    distances = distances_to_the_goal(other, positions_up_to(other, 600))
    assert distances.get(other.plain.start) == distances_to_the_goal(puzzle, positions).get(
        position
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_variants_of_hanoi(variant):
    assert check_file(saitan.load(f"{variant}:{1 if 'tricolor' in variant else 2}"))


def test_task_files_and_sas(tmp_path):
    written = 0
    for number, task in enumerate(conditional_tasks(8, 20) + costly_tasks(8, 20)):
        written += bool(check_file(declared(task)))
        if number >= 20 and number % 2 == 0:  # these have a goal that SAS can state
            (tmp_path / "task.sas").write_text(write_sas(task))
            written += bool(check_file(saitan.load(tmp_path / "task.sas")))
    assert written > 20


@pytest.mark.parametrize("seed", range(3))
def test_pddl(tmp_path, seed):
    problem = RandomProblem(random.Random(seed))
    text = check_file(saitan.load(problem.write(tmp_path)))
    assert (text is None) == (problem.optimum() is None)


def test_a_defined_puzzle_with_copies_and_awkward_names():
    names = ['say "a.b"', "左\\右"]
    swap = saitan.Move("swap #", {}, dict(zip(names, map(saitan.Copy, names[::-1]), strict=True)))
    turn = saitan.Move("turn", {}, {names[0]: saitan.Copy(names[0], {0: 1, 1: 2, 2: 0})})
    puzzle = saitan.define(
        "dials",
        variables=dict.fromkeys(names, range(3)),
        actions=[swap, turn],
        start=dict.fromkeys(names, 0),
        goal=dict.fromkeys(names, 0),
        draw=str,
    )
    assert "copy" in check_file(puzzle)


def test_with_black_to_move_the_colours_are_exchanged():
    puzzle = saitan.load("bishops")
    *_, position = puzzle.plain.positions([next(puzzle.plain.moves(puzzle.plain.start))[0]])
    text = puzzle_file.with_start(puzzle, [position], "after one move", "")
    assert "colours exchanged" in text and 'goal = "bbbb/4/4/4/BBBB"' in text


def test_a_piece_with_no_small_letter_cannot_change_colour():
    keys = {"start": ["駒.", "k."], "goal": [".駒", "k."], "pieces": {"駒": {"steps": [[1, 0]]}}}
    puzzle = make("chess", turns="alternate", **keys)
    ((_, after),) = puzzle.plain.moves(puzzle.plain.start)
    with pytest.raises(saitan.InputError, match="no small letter"):
        puzzle_file.with_start(puzzle, [after], "t", "")
    assert "駒1/k1" in puzzle_file.with_start(puzzle, [after, puzzle.plain.start], "t", "")


def test_the_file_names_no_other_and_prove_agrees(cli, tmp_path):
    (tmp_path / "start.txt").write_text("GKG/S1S/PPP")
    (tmp_path / "goal.txt").write_text("PPP/S1S/GKG")
    ends = ["start.txt", "--goal", "goal.txt"]
    length = cli("explore", *ends, "--hardest", "--json", "-o", "h.toml").json["hardest"]["length"]
    assert ".txt" not in (tmp_path / "h.toml").read_text("utf-8")
    assert cli("prove", "h.toml", "--engine", "bfs", "--json").json["length"] == length
    assert "is an input" in cli("explore", "h.toml", "--hardest", "-o", "h.toml").err


def test_a_board_is_written_as_a_picture():
    assert '\nstart = [\n    "' in check_file(saitan.load("rush-hour"))


def test_a_puzzle_too_large_for_a_file_is_refused_before_the_search(cli, monkeypatch):
    monkeypatch.setattr(puzzle_file, "MAX_FILE", 50)
    done = cli("explore", "hanoi-4peg:25", "--hardest", "-o", "h.toml")
    assert (done.code, done.out) == (2, "") and "limit of a puzzle file" in done.err


def test_what_a_file_cannot_hold_is_refused(tmp_path):
    with pytest.raises(saitan.InputError, match="no puzzle file can hold"):
        explored(bare(saitan.load("hanoi:1")), hardest=True).save(tmp_path / "h.toml")
    unseen = {"variables": {"x": ["a\u200bb"]}, "start": {"x": "a\u200bb"}}
    with pytest.raises(saitan.InputError, match="another puzzle"):
        check_file(saitan.define("unseen", actions=[], goal={}, **unseen))
    assert not list(tmp_path.iterdir())
