"""Each reason for "unsolvable" is true as worded, by a search of every position in reach."""

import random
import re
from collections import Counter
from itertools import permutations

import pytest
from support import make

from saitan import InputError
from saitan.models.keys import from_keys
from saitan.models.reduction import reduce
from saitan.models.task import WITHOUT_LOSING

DRAWS = 400


def in_reach(puzzle):
    seen = {puzzle.plain.start: None}
    queue = [puzzle.plain.start]
    for position in queue:
        for _, after in puzzle.plain.moves(position):
            if after not in seen:
                seen[after] = None
                queue.append(after)
    return queue


def hanoi(rng):
    discs = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]

    def dealt(pegs, discs):
        stacks = {peg: [] for peg in pegs}
        for disc in rng.sample(discs, len(discs)):
            stacks[rng.choice(pegs)].append(disc)
        return stacks

    wanted = rng.choice([discs, discs, discs, discs[1:], [*discs, 2]])
    moves = [list(arc) for arc in permutations("ABC", 2) if rng.random() < 0.4]
    goal = dealt(rng.choice(["ABC", "BC", "C"]), wanted)
    return make("hanoi", start=dealt("ABC", discs), goal=goal, moves=moves)


def sliding(rng):
    cells = rng.choice(["ABCDE.", "AAB...", "AB##..", "ABC#..", "A##...", "ABCDEF"])
    start = rng.sample(cells, 6)
    others = [sign for sign in rng.sample(start, 6) if sign != "#"]
    goal = [sign if sign == "#" else others.pop() for sign in start]
    hidden = rng.choice(["", "", "A", "AB."])
    goal = [rng.choice("??.") if sign in hidden else sign for sign in goal]
    ends = {"start": "".join(start), "goal": "".join(goal)}
    rows = {end: [text[:3], text[3:]] for end, text in ends.items()}
    # The importer refuses a board with too few gaps, but a certificate may hold one.
    return from_keys({"kind": "sliding", "metric": rng.choice(["step", "slide", "path"]), **rows})


def sokoban(rng):
    cells = "".join(rng.sample(rng.choice(["@$.  #      ", "@$$..#      ", "@$.*##      "]), 12))
    return make("sokoban", start=["#" * 6, *(f"#{cells[i : i + 4]}#" for i in (0, 4, 8)), "#" * 6])


def cell(row, column):
    return int(row) - 1, int(column) - 1


def sign_at(puzzle, position, row, column):
    return puzzle.plain.covering(dict(enumerate(position.anchors))).get(cell(row, column))


def has_disc_at(puzzle, stacks, disc, peg, place=None):
    stack = list(map(str, stacks[puzzle.plain.pegs.index(peg)]))
    return disc in (stack if place is None else stack[int(place) - 1 : int(place)])


def is_in_place(puzzle, position, name):
    (i,) = [i for i, block in enumerate(puzzle.plain.blocks) if block.name == name]
    return position.anchors[i] == puzzle.plain.targets[i]


def is_cleared(puzzle, stacks, name):
    peg = puzzle.plain.pegs.index(name)
    return len(stacks[peg]) <= len(puzzle.plain.goal[peg])


PLACE = r"row (\d), column (\d)"
DENIED = {
    r"disc (\d) cannot reach peg (.*)": lambda puzzle, stacks, disc, pegs: any(
        has_disc_at(puzzle, stacks, disc, peg) for peg in pegs.split(" or ")
    ),
    r"disc (\d) cannot reach place (\d) from the bottom of peg (.)": (
        lambda puzzle, stacks, disc, place, peg: has_disc_at(puzzle, stacks, disc, peg, place)
    ),
    r"peg (.) cannot be cleared as the goal asks": is_cleared,
    rf"{PLACE} cannot be emptied": lambda puzzle, position, *at: not sign_at(puzzle, position, *at),
    r"(.) cannot reach its place in the goal, .*": is_in_place,
    rf"no box can be pushed to the target at {PLACE}": lambda _, position, *at: (
        cell(*at) in position.boxes
    ),
    rf"the box at {PLACE} is on no target, and cannot be pushed": lambda _, position, *at: (
        cell(*at) not in position.boxes
    ),
}
"""For each reason from the reduction, whether a position has what the reason denies."""


def check_unreachable(puzzle, reason, reduction):
    """What is denied holds nowhere that can be reached without entering a trap."""
    claim = reason.removesuffix(f" {WITHOUT_LOSING}")
    (pattern,) = [pattern for pattern in DENIED if re.fullmatch(pattern, claim)]
    dead = reduction.dead
    queue = [puzzle.plain.start]
    for position in queue:
        assert not DENIED[pattern](puzzle, position, *re.fullmatch(pattern, claim).groups()), reason
        before = puzzle.encoding.encode(position)
        for _, after in puzzle.plain.moves(position):
            facts = enumerate(puzzle.encoding.encode(after))
            if after not in queue and not any(x in dead[v] and x != before[v] for v, x in facts):
                queue.append(after)
    return pattern


def check_obstacle(puzzle, reason, positions):
    plain = puzzle.plain
    words = reason.split()
    if reason.startswith("the discs differ"):
        have = Counter(map(str, plain.discs))
        want = Counter(str(disc) for stack in plain.goal.values() for disc in stack)
        if "more than the start" in reason:
            assert want[words[8]] > have[words[8]]
        else:
            assert want[words[-1]] < have[words[-1]] and len(plain.goal) == len(plain.pegs)
    elif reason.startswith("no move can put"):
        for stacks in positions:
            for move, after in puzzle.plain.moves(stacks):
                top = list(map(str, after[plain.pegs.index(move[-1])][-2:]))
                assert top != [words[8], words[5]]
    elif reason.startswith("the goal has more empty cells"):
        assert all(len(plain.empty(position)) < len(plain.vacant) for position in positions)
    elif reason.startswith("nothing can move"):
        assert positions == [puzzle.plain.start] and not plain.empty(puzzle.plain.start)
    else:
        check_parity(puzzle, reason, positions)
    return " ".join(words[:3])


def check_parity(puzzle, reason, positions):
    plain = puzzle.plain
    exchanges, gap_moves = re.findall(r"an (even|odd) number", reason)
    for position in positions:
        for _, after in puzzle.plain.moves(position):
            (gap,), (next_gap,) = plain.empty(position), plain.empty(after)
            assert abs(gap[0] - next_gap[0]) + abs(gap[1] - next_gap[1]) == 1
    (gap,) = plain.empty(puzzle.plain.start)
    (goal_gap,) = plain.floor - set(plain.targets.values())
    ends = [(gap, goal_gap), *((plain.start.anchors[i], at) for i, at in plain.targets.items())]
    order = [end for _, end in sorted(ends)]
    inversions = sum(later < end for i, end in enumerate(order) for later in order[i:])
    assert ("even", "odd")[inversions % 2] == exchanges
    assert ("even", "odd")[(sum(gap) + sum(goal_gap)) % 2] == gap_moves


@pytest.mark.parametrize(("draw", "wordings"), [(hanoi, 5), (sliding, 5), (sokoban, 2)])
def test_every_reason_is_true(draw, wordings):
    rng = random.Random(20)
    seen = set()
    for _ in range(DRAWS):
        try:
            puzzle = draw(rng)
        except InputError:
            continue
        reduction = reduce(puzzle.task)
        obstacle = puzzle.plain.obstacle()
        reason = obstacle or reduction.obstacle(puzzle.encoding.describe_unreachable)
        if reason is None:
            continue
        positions = in_reach(puzzle)
        assert not any(map(puzzle.plain.solved, positions)), reason
        if obstacle:
            seen.add(check_obstacle(puzzle, reason, positions))
        else:
            seen.add(check_unreachable(puzzle, reason, reduction))
    assert len(seen) == wordings, seen
