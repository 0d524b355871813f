"""Shared by the tests: short ways to make puzzles, random puzzles, and engines run in-process."""

import json
import sys
import zipfile
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

from hypothesis import strategies as st
from ortools.sat.python import cp_model

import saitan
from saitan.models.families.board import encoding
from saitan.models.importing import from_typed_keys
from saitan.proving import audit
from saitan.proving.arguments import model_spec
from saitan.proving.ledger import Ledger
from saitan.solvers.engine import ENGINES, Job, Needs, RulesJob
from saitan.solvers.settings import Settings

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
SAITAN = [sys.executable, "-m", "saitan"]
FIVE_MOVES = ("BP1/1S1/P1P", "1PP/1S1/P1B")
BOARD_OPTIONS = [
    {"turns": "alternate"},
    {"attacks": "forbidden"},
    {"turns": "alternate", "attacks": "forbidden"},
    {"metric": "path"},
    {"metric": "path", "attacks": "forbidden"},
]


def make(kind, **keys):
    return from_typed_keys({"kind": kind, **keys}, None)


def shogi(start, goal, **keys):
    return make("shogi", start=start, goal=goal, **keys)


def alone(engine, puzzle, formulation="tuned", up_to=None):
    """One engine's checked result. A bounded engine is stopped once it has refuted `up_to`."""
    ledger = Ledger(puzzle)
    ledger.reduction = reduction = audit.checked_reduction(puzzle)
    ledger.enter(engine)
    job = Job(reduction.task, Settings(model_spec=model_spec(formulation)))
    if ENGINES[engine].needs is Needs.PLAIN_RULES:
        job = RulesJob(puzzle, reduction.dead)
    for report in resolve_name(ENGINES[engine].run)(job):
        moves = None if report.plan is None else ledger.replayed(engine, report.plan)
        ledger.record(engine, report, moves, 0.0)
        if up_to is not None and ledger.lower_bound > up_to:
            break
    return ledger.result()


def optimum(puzzle, engine="bfs", **options):
    result = alone(engine, puzzle, **options)
    assert result.status in ("optimal", "unsolvable")
    return result.length


def play(puzzle, text):
    """The moves' names, without the search for the optimum."""
    position, names = puzzle.plain.start, [None]
    for written in puzzle.notation.split(text):
        names.append(puzzle.notation.read(position, written, names[-1]))
        position = dict(puzzle.plain.moves(position))[names[-1]]
    return names[1:]


def is_satisfiable(formula):
    model = cp_model.CpModel()
    variables = [model.new_bool_var("") for _ in range(formula.variables + 1)]
    for clause in formula.clauses():
        model.add_bool_or(variables[n] if n > 0 else ~variables[-n] for n in clause)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver.solve(model) == cp_model.OPTIMAL


def unpack(path):
    """A certificate's manifest, and its other members."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop("certificate.json")), members


def pack(path, manifest, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {"certificate.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, data)
    return path


def check_packed(folder, manifest, members):
    return saitan.check(pack(folder / "packed.zip", manifest, members))


def walk(draw, puzzle, most=12):
    position = puzzle.plain.start
    for _ in range(draw(st.integers(0, most))):
        if onward := [after for _, after in puzzle.plain.moves(position)]:
            position = draw(st.sampled_from(onward))
    return position


def rows(squares, width):
    return ["".join(squares[i : i + width]) for i in range(0, len(squares), width)]


@st.composite
def small_boards(draw):
    kind = draw(st.sampled_from(["shogi", "chess"]))
    width, height = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    offsets = st.lists(
        st.sampled_from([[0, 1], [0, 2], [1, 1], [-1, 0], [1, -2], [0, -1]]), max_size=3
    )
    own = {"C": {"steps": draw(offsets), "slides": draw(offsets)}}
    letters = "PLNSGBRKCⓇp#" if kind == "shogi" else "KQRBNCknc#"
    pieces = draw(st.lists(st.sampled_from(letters), min_size=1, max_size=4))
    start = draw(st.permutations(pieces + ["."] * (width * height - len(pieces))))

    def board(goal):
        ends = ("/".join(rows(end, width)).replace("Ⓡ", "+R") for end in (start, goal))
        return make(kind, **dict(zip(["start", "goal"], ends, strict=True)), pieces=own)

    goal = list(walk(draw, board(start)))
    if draw(st.booleans()):
        free = [i for i, symbol in enumerate(goal) if symbol not in "p#"]
        for i, symbol in zip(free, draw(st.permutations([goal[i] for i in free])), strict=True):
            goal[i] = symbol
    for i in draw(st.lists(st.integers(0, len(goal) - 1), max_size=3)):
        goal[i] = "?"
    return board(goal)


@st.composite
def guarded_corners(draw):
    """A 9x9 board that is holes but for a corner, with promotion, a king and White's pieces."""
    top = draw(st.sampled_from([0, 1, 5]))
    room = [9 * row + column for row in range(top, top + 4) for column in range(3)]
    black = ["K", *draw(st.lists(st.sampled_from("PLNSGK"), min_size=1, max_size=2))]
    white = draw(st.lists(st.sampled_from("rblngp"), max_size=2))
    start = ["#"] * 81
    for square, symbol in zip(
        draw(st.permutations(room)), black + white + ["."] * 12, strict=False
    ):
        start[square] = symbol
    still = shogi(rows(start, 9), rows(start, 9))
    return shogi(still.source["start"], still.plain.game.sfen(walk(draw, still)))


def chess(start, goal, **keys):
    return make("chess", start=start, goal=goal, **keys)


@st.composite
def boards_with_options(draw):
    """The goal is a random one, or else one that the options let a walk reach."""
    keys = draw(small_boards() | guarded_corners()).source
    options = (
        draw(st.sampled_from(BOARD_OPTIONS)) if keys["kind"] == "chess" else {"metric": "path"}
    )
    puzzle = make(**keys, **options)
    if draw(st.booleans()):
        goal = puzzle.plain.game.sfen(puzzle.plain.game.board(walk(draw, puzzle)))
        puzzle = make(**{**keys, "goal": goal}, **options)
    with patch.object(encoding, "MAX_PATHS", draw(st.sampled_from([0, encoding.MAX_PATHS]))):
        assert puzzle.task
    return puzzle


@st.composite
def two_colours(draw):
    pieces = [draw(st.sampled_from(letters)) for letters in ("KRBN", "krbn", "KNn#.")]
    start = draw(st.permutations([*pieces, *"........."]))
    ends = rows(start, 3)
    options = draw(st.sampled_from(BOARD_OPTIONS))
    still = chess(ends, ends, **options)
    reached = still.plain.game.board(
        walk(draw, chess(ends, ends) if draw(st.booleans()) else still)
    )
    return chess(ends, rows(reached, 3), **options)


@st.composite
def small_towers(draw):
    pegs = "ABCD"[: draw(st.integers(2, 4))]
    discs = draw(
        st.lists(st.sampled_from([1, 2, 3, 4, "1r", "2r"]), max_size=4, unique=draw(st.booleans()))
    )
    reverse, tidy = draw(st.booleans()), draw(st.booleans())

    def stacks():
        order = (
            sorted(discs, key=str, reverse=not reverse) if tidy else draw(st.permutations(discs))
        )
        homes = [draw(st.sampled_from(pegs)) for _ in discs]
        return {p: [d for d, home in zip(order, homes, strict=True) if home == p] for p in pegs}

    arcs = st.lists(st.sampled_from([[a, b] for a in pegs for b in pegs if a != b]))
    moves = draw(st.sampled_from(["any", "any", "linear", "cyclic", "star"]) | arcs)
    start, goal = stacks(), dict(list(stacks().items())[draw(st.integers(0, len(pegs) - 1)) :])
    return make("hanoi", start=start, goal=goal, moves=moves, reverse=reverse)


@st.composite
def small_trays(draw):
    shapes = [[0], [0], [0, 1], [0, 4], [0, 1, 4], [0, 3, 4]]
    cells = ["."] * 12
    cells[draw(st.integers(0, 11))] = draw(st.sampled_from(".#"))
    for name in "ABCD":
        shape, at = draw(st.sampled_from(shapes)), draw(st.integers(0, 11))
        fits = (1 not in shape or at % 4 < 3) and (3 not in shape or at % 4 > 0)
        if fits and all(at + i < 12 and cells[at + i] == "." for i in shape):
            for i in shape:
                cells[at + i] = name
    start, metric = rows(cells, 4), draw(st.sampled_from(["step", "slide", "path"]))
    still = make("sliding", start=start, goal=start, metric=metric)
    hidden = draw(st.text("ABCD.", max_size=4))
    goal = still.view.diagram(walk(draw, still)).translate(dict.fromkeys(map(ord, hidden), "?"))
    return make("sliding", start=start, goal=goal, metric=metric)


@st.composite
def small_levels(draw, metric="moves"):
    """Sokoban. The targets are where a walk leaves the boxes, or else anywhere."""
    things = "@" + "$" * draw(st.integers(1, 2)) + "#" * draw(st.integers(0, 3))
    squares = draw(st.permutations(things.ljust(12)))

    def level(targets):
        on_target = {"@": "+", "$": "*", " ": "."}
        signs = [on_target[s] if divmod(i, 4) in targets else s for i, s in enumerate(squares)]
        start = ["######", *(f"#{row}#" for row in rows(signs, 4)), "######"]
        return make("sokoban", start=start, metric=metric)

    floor = [divmod(i, 4) for i, sign in enumerate(squares) if sign != "#"]
    anywhere = level(draw(st.permutations(floor))[: things.count("$")])
    if draw(st.booleans()):
        return anywhere
    return level([(r - 1, c - 1) for r, c in walk(draw, anywhere, 25).boxes])


def small_puzzles():
    return small_levels() | small_boards() | guarded_corners() | small_towers() | small_trays()
