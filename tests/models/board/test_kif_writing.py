"""The `.kif` that Saitan writes: a viewer replays it to the goal, and Saitan reads it back."""

import json
import random
import shutil
import subprocess
from functools import cache

import pytest
from rsshogi.record import Record
from support import DATA, EXAMPLES, ROOT, alone, play, rows, shogi

import saitan
from saitan.models.errors import InputError, MoveError

TSSHOGI = ROOT / ".venv" / "tsshogi" / "node_modules" / "tsshogi"
needs_tsshogi = pytest.mark.skipif(
    not (shutil.which("node") and TSSHOGI.exists()), reason="needs `make tsshogi`"
)
# As in the viewer, the record is rewound before it is played.
REPLAY = """
const shogi = require(process.argv[1]);
const replays = JSON.parse(require("fs").readFileSync(0, "utf8")).map((text) => {
  const record = shogi.importKIF(text);
  if (record instanceof Error) throw record;
  const moves = [], fouls = [];
  while (record.current.next) {
    const move = record.current.next.move;
    if (!record.position.isValidMove(move)) fouls.push(move.color);
    moves.push(move.usi);
    record.goForward();
  }
  const end = record.position.sfen;
  const exports = [shogi.exportKIF(record), shogi.exportKI2(record), shogi.exportCSA(record)];
  return { moves, fouls, end, exports: [...exports, record.usi] };
});
console.log(JSON.stringify(replays));
"""
SWAP_PLAN = (
    "7i7h 5i5h 8h7i 7i6h 6i7i 3i3h 6h5i 7h6i 6i6h 5i4h 4h3i "
    "4i5i 7i6i 3h4i 2h3h 6h7i 4i4h 5i4i 3i2h 5h5i 4h3i 3h8h"
)
MINO = saitan.load("shogi-mino")
MINO_PLAN = ["2h6h", "5i4h", "4h3h", "3h2h", "3i3h", "6i5h"]
WITH_WHITE = ["shogi-swap", "shogi-mino", "shogi-yagura"]
WITHOUT_WHITE = ["shogi-edo", "example"]


@cache
def solved(name):
    if name == "shogi-swap":
        return saitan.load(name), SWAP_PLAN.split()
    if name == "example":
        puzzle = saitan.load(EXAMPLES / "start.txt", goal=EXAMPLES / "goal.txt")
    else:
        puzzle = saitan.load(name)
    return puzzle, list(alone("bfs", puzzle).moves)


@cache
def random_walk(seed):
    """A random board, sparse or crowded, with a goal that a few random moves lead to."""
    rng = random.Random(seed)
    black = rng.choices("PLNSGBRⓅⒷⓇ", k=rng.choice([2, 6, 25])) + rng.choice([[], ["K"]])
    white = rng.choices("plnsgbrⓟⓡ", k=rng.choice([0, 1, 3, 15])) + rng.choice([[], ["k"]])
    squares = black + white + ["."] * (81 - len(black + white))
    rng.shuffle(squares)
    still = shogi(rows(squares, 9), rows(squares, 9))
    position, plan = still.plain.start, []
    for _ in range(rng.randint(0, 12)):
        onward = list(still.plain.moves(position))
        if onward:
            move, position = rng.choice(onward)
            plan.append(move)
    return shogi(still.source["start"], still.plain.game.sfen(position)), plan


def kif(puzzle, plan):
    return puzzle.notation.writers()[".kif"](plan, "").decode("cp932").replace("\r\n", "\n")


def replay(records):
    command = ["node", "-e", REPLAY, TSSHOGI]
    return json.loads(subprocess.check_output(command, input=json.dumps(records).encode()))


def beside_the_goal(puzzle, sfen):
    """What stands at the end of a replay where the goal has something else."""
    board, _, hands, _ = sfen.split()
    assert hands == "-"
    end = shogi(board, board).plain.start
    return [
        (wanted, got) for wanted, got in zip(puzzle.plain.goal, end, strict=True) if wanted != got
    ]


@needs_tsshogi
@pytest.mark.parametrize("name", WITH_WHITE + WITHOUT_WHITE)
def test_tsshogi_replays_the_built_in_puzzles(name):
    puzzle, plan = solved(name)
    (seen,) = replay([kif(puzzle, plan)])
    assert (seen["moves"][::2], seen["fouls"]) == (plan, [])
    assert beside_the_goal(puzzle, seen["end"]) == ([] if name in WITH_WHITE else [(".", "k")])
    for saved_again in seen["exports"]:
        assert play(puzzle, saved_again) == plan


@needs_tsshogi
def test_tsshogi_replays_random_boards():
    cases = [random_walk(seed) for seed in range(80)]
    records = [kif(*case) for case in cases]
    for (puzzle, plan), record, seen in zip(cases, records, replay(records), strict=True):
        assert seen["moves"][::2] == plan
        assert set(seen["fouls"]) <= ({"white"} if "ignores check" in record else set()), record
        extra = beside_the_goal(puzzle, seen["end"])
        assert len(extra) == record.count("no part of the puzzle"), record
        assert all(wanted == "." and got.islower() for wanted, got in extra)


def test_random_records_read_back():
    for puzzle, plan in map(random_walk, range(80)):
        record = kif(puzzle, plan)
        assert play(puzzle, record) == plan, record
        assert shogi(record, puzzle.source["goal"]).plain.start == puzzle.plain.goal, record


def test_a_second_library_reads_every_move():
    line = Record.from_kif_str(kif(MINO, MINO_PLAN)).to_usi_position()
    assert line.split(" moves ")[1].split()[::2] == MINO_PLAN


def test_the_command_writes_a_record_that_it_verifies_and_loads(cli):
    ends = [EXAMPLES / "start.txt", "--goal", EXAMPLES / "goal.txt"]
    assert cli("prove", *ends, "--engine", "bfs", "-o", "plan.kif").code == 0
    assert "in 6 moves" in cli("verify", *ends, "--moves", "plan.kif", "--time-limit", 0.1).out
    puzzle = saitan.load("plan.kif", goal=EXAMPLES / "goal.txt")
    assert puzzle.plain.start == puzzle.plain.goal
    assert "White's king is left out" in " ".join(puzzle.notes)


def test_a_waiting_king_may_stand_where_the_puzzle_has_another_piece():
    bare = saitan.load(EXAMPLES / "start.txt", goal=EXAMPLES / "goal.txt")
    assert play(MINO, kif(bare, MINO_PLAN)) == MINO_PLAN


def test_a_released_record_with_passes_still_reads():
    path = DATA / "mino-with-passes.kif"
    assert "パス" in path.read_text("cp932")
    found = saitan.verify(MINO, path, time_limit=0.1)
    assert (found.solves, found.length) == (True, 6)
    assert saitan.load(path, goal=MINO.source["goal"]).plain.start == MINO.plain.goal


def test_white_answers_a_check_where_it_can():
    puzzle = shogi("4k4/9/9/9/9/9/9/9/3R5", "4k4/9/9/9/9/9/9/9/5R3")
    assert "ignores check" not in kif(puzzle, ["6i5i", "5i4i"])
    smothered = shogi("7pk/7pp/9/9/6N2/9/9/9/K8", "7pk/7pp/7N1/9/9/9/9/K8/9")
    assert "ignores check" in kif(smothered, ["3e2c", "9i9h"])


def test_a_board_with_no_room_to_wait_has_no_record():
    full = "/".join(["G" * 9] * 8)
    puzzle = shogi(f"{full}/1SGGGGGGG", f"{full}/1SGGGGGGG")
    with pytest.raises(InputError, match="no KIF record: White must move"):
        kif(puzzle, ["9h9i", "8h9h"])
    assert play(puzzle, kif(puzzle, ["9h9i"])) == ["9h9i"]


def record_of(*moves):
    lines = [f"{number} {move}" for number, move in enumerate(moves, 1)]
    return "\n".join(["手合割：平手", "手数----指手--", *lines])


@pytest.mark.parametrize(
    "moves",
    [
        ["７六歩(77)", "３四歩(33)", "２六歩(27)"],  # a pawn cannot come back
        ["７六歩(77)", "５二玉(51)", "２六歩(27)", "４二玉(52)"],  # the king does not
        ["７六歩(77)", "５五玉(51)", "２六歩(27)", "５一玉(55)"],  # it leaps
        ["７六歩(77)", "５二玉(51)", "２六歩(27)", "５一玉(52)", "２五歩(26)", "８四歩(83)"],
    ],
)
def test_a_real_move_by_white_is_refused(moves):
    with pytest.raises(MoveError, match="White never moves"):
        play(MINO, record_of(*moves))


@pytest.mark.parametrize("there_and_back", ["△１五飛 ▲８八玉 △１一飛", "△１七飛成 ▲８八玉 △１一龍"])
def test_white_may_not_capture_or_promote_on_the_way(there_and_back):
    pawn = "8P" if "五" in there_and_back else "9"
    start = f"8r/9/9/9/{pawn}/9/9/9/K8"
    with pytest.raises(MoveError, match="White never moves"):
        play(shogi(start, start), f"▲９八玉 {there_and_back}")


def test_white_cannot_step_aside_for_black():
    puzzle = shogi("9/9/9/9/g8/9/9/9/R7K", "9/9/9/R8/g8/9/9/8K/9")
    with pytest.raises(MoveError, match="blocked"):
        play(puzzle, "1i1h 9e8e 9i9d 8e9e")


def test_a_slip_among_waiting_moves_is_laid_at_blacks_door():
    record = kif(MINO, MINO_PLAN).replace("４八玉(59)", "４六玉(59)")
    found = saitan.verify(MINO, record, time_limit=0.01)
    assert (found.first_illegal, "does not move" in found.reason) == (2, True)
