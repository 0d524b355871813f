"""Each reason for "unsolvable" is read back from its words, and tested by brute force."""

import random
import re
from collections import Counter

from support import make, rows

import saitan
from saitan.models.families.board.descriptions import piece_name
from saitan.models.families.board.pieces import put, sfen_of, unpromoted
from saitan.models.reduction import reduce

SQUARE = r"\b(?:\d[a-z]|[a-z]\d)\b"
OFFSETS = [[0, 1], [0, 2], [1, 1], [2, 0], [-1, 1], [0, -1], [2, -2]]


def random_puzzle(rng):
    """A small board, or a corner of a 9x9 one, where pieces promote and a king can be in check."""
    kind = rng.choice(["shogi", "shogi", "chess"])
    width, height = rng.randint(2, 3), rng.randint(2, 3)
    letters = "PPLNSBRKCⓅⓇr#" if kind == "shogi" else "KRBNCrbnc#"
    start = [*rng.choices(letters, k=rng.randint(1, 4)), *"." * 9][: width * height]
    rng.shuffle(start)
    goal = list(start)
    free = [i for i, symbol in enumerate(start) if symbol not in ("r#" if kind == "shogi" else "#")]
    for _ in range(2 if free else 0):
        a, b = rng.choice(free), rng.choice(free)
        goal[a], goal[b] = goal[b], goal[a]
        if rng.random() < 0.2:
            goal[a] = rng.choice(["?", "?", ".", unpromoted(goal[a])])
    ends = [rows(end, width) for end in (start, goal)]
    keys = {"pieces": {"C": {"steps": rng.sample(OFFSETS, rng.randint(0, 2))}}}
    if kind == "shogi" and rng.random() < 0.3:
        ends = [[row.ljust(9, "#") for row in ["", *end, *[""] * 8][:9]] for end in ends]
    if kind == "chess" and rng.random() < 0.2:
        keys["attacks"] = "forbidden"
    return make(kind, start=sfen_of(ends[0]), goal=sfen_of(ends[1]), **keys)


def search(puzzle, board, fixed=()):
    """Each (square at the start, square, symbol) that a piece has in some position in reach."""
    homes = tuple(i for i, symbol in enumerate(board) if symbol in puzzle.plain.movers)
    queue, seen = [(board, homes)], {(board, homes)}
    for position, squares in queue:
        for name, after in puzzle.plain.moves(position):
            ((origin, target, _),) = puzzle.plain.game.named_steps(name)
            state = (after, tuple(target if at == origin else at for at in squares))
            if origin not in fixed and state not in seen:
                seen.add(state)
                queue.append(state)
    places = {(h, at, b[at]) for b, squares in seen for h, at in zip(homes, squares, strict=True)}
    return places, {position for position, _ in seen}


def judge(puzzle, reason):
    """Assert what the reason says, and give its kind."""
    game, start, goal = puzzle.plain.game, puzzle.plain.start, puzzle.plain.goal
    number = {game.square_name(i): i for i in range(len(start))}

    def squares(text):
        return [number[name] for name in re.findall(SQUARE, text)]

    for name, square in re.findall(rf"the (?!pieces)((?:\w+ )?\w+) on ({SQUARE})", reason):
        board = goal if "attacking" in reason else start
        assert piece_name(game, board[number[square]]) == name

    places, positions = search(puzzle, start)
    assert not any(map(puzzle.plain.solved, positions))
    if found := re.fullmatch("(.*), given that no solution can move (.*)", reason):
        places, _ = search(puzzle, start, squares(found[2]))
        reason = found[1]
    allowed = {(home, at) for home, at, symbol in places if goal[at] in ("?", symbol)}

    if found := re.fullmatch(r"no (.*?)(?: is left that)? can reach (\w+)(?:: (.*))?", reason):
        at = number[found[2]]
        assert piece_name(game, goal[at]) == found[1]
        assert at not in {square for _, square in allowed}
        return judge_why(puzzle, at, found[3], places)
    if found := re.fullmatch(r"the goal has (\d) pieces on (.*), but only (\d) .*: (.*)", reason):
        wanted, able = squares(found[2]), squares(found[4])
        assert int(found[1]) == len(wanted) > len(able) == int(found[3])
        assert all(goal[at] in puzzle.plain.movers for at in wanted)
        assert {home for home, at in allowed if at in wanted} <= set(able)
        return "too few pieces"
    if found := re.match(r"the goal has (no square left|only .*?) for (.*)", reason):
        room, pieces = squares(found[1]), squares(found[2])
        assert len(pieces) > len(room)
        assert {at for home, at in allowed if home in pieces} <= set(room)
        return "too few squares"
    if found := re.match(r"the pieces differ: .* (\d) and .* (\d) of \S+ ([\w ]+)s\b", reason):
        plain = unpromoted if "promoted or not" in reason else str
        for board, count in ((start, found[1]), (goal, found[2])):
            names = [piece_name(game, plain(s)) for s in board if s in puzzle.plain.movers]
            assert names.count(found[3]) == int(count)
        return "pieces differ"
    if reason.endswith("no move may leave it so"):
        attacker, *victims = squares(reason)
        symbol = goal[attacker] if victims else start[attacker]
        kings = [at for at, there in enumerate(goal) if there == "K"]
        assert any(
            at in puzzle.plain.targets(put(goal, at, "."), symbol, attacker)
            for at in victims or kings
        )
        return "attack"
    assert reason.startswith("no sequence of moves leads to"), reason
    return "no more than unsolvable"


def judge_why(puzzle, at, why, places):
    """The cause must hold of each piece of the kind, alone on the board."""
    game, wanted = puzzle.plain.game, puzzle.plain.goal[at]
    if why is None:
        return "blockade"
    if why.startswith("no piece can turn into"):
        assert wanted not in {symbol for _, _, symbol in places}
        return "promotion"
    bare = puzzle.plain.without_movers(puzzle.plain.start)
    for home, symbol in enumerate(puzzle.plain.start):
        if symbol not in (wanted, unpromoted(wanted)):
            continue
        alone, _ = search(puzzle, bare[:home] + symbol + bare[home + 1 :])
        reached = [square for _, square, form in alone if form == wanted]
        assert at not in reached
        for square in reached:
            (row, column), (r, c) = divmod(square, game.width), divmod(home, game.width)
            forward = row - r if wanted.islower() else r - row
            assert "go back" not in why or forward > 0 or square == home
            assert "its file" not in why or column == c
            assert "colour" not in why or (row + column + r + c) % 2 == 0
            assert "cannot move" not in why or square == home
    return re.sub("a .* cannot", "cannot", why)


def test_every_reason_is_true_as_worded():
    rng = random.Random(20)
    kinds = Counter()
    rare = make("shogi", start="SB+P/2N", goal="1B+P/S1N")  # 1 in 3,000 has no specific reason
    for puzzle in [rare, *(random_puzzle(rng) for _ in range(1500))]:
        reason = puzzle.plain.obstacle() or reduce(puzzle.task).obstacle(
            puzzle.encoding.describe_unreachable
        )
        if reason:
            kinds[judge(puzzle, reason)] += 1
    assert len(kinds) >= 12, kinds


def test_the_piece_that_cannot_cross_is_blamed(tmp_path):
    for top in ([], ["9"] * 6):
        start, goal = (
            "/".join([*top, "PPPPPPPPP", rank, "LNSG#GSNL"]) for rank in ("1B5R1", "1R5B1")
        )
        result = saitan.prove(make("shogi", start=start, goal=goal), certificate=tmp_path / "c.zip")
        assert result.status == "unsolvable"
        assert re.match("no bishop can reach 2[bh], given that no solution can move", result.reason)
        assert saitan.check(tmp_path / "c.zip").accepted
