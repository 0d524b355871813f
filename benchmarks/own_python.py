"""Puzzles in a user's own Python, against that user's own search. Name puzzles to run only those.

Each measurement is made in a fresh process, whose clock starts after `import saitan`.
"""

import heapq
import itertools
import json
import sys
import time
from functools import partial
from statistics import median

import own_puzzles as own
from measure import LONG, hardware, once

import saitan

LIMIT = 600  # seconds
MEMORY_MB = 4000
REPEATS = 5
PUZZLES = {
    "ricochet": (13, own.plain_ricochet, partial(own.by_cells, own.ricochet_board)),
    "ricochet-by-robots": (13, None, partial(own.example, "ricochet_robots")),
    "lift": (71, own.plain_lift, partial(own.example, "lift")),
    "amphipods": (44169, own.plain_amphipods, own.amphipods),
    "panex": (128, own.plain_panex, own.panex),
    "atomix": (21, None, partial(own.by_pieces, own.atomix_board)),
    "solitaire": (18, None, own.english_solitaire),
}


def breadth_first(start, moves, solved):
    seen, layer = {start}, [start]
    for depth in itertools.count():
        if any(map(solved, layer)):
            return depth
        following = []
        for position in layer:
            for _, after in moves(position):
                if after not in seen:
                    seen.add(after)
                    following.append(after)
        layer = following


def dijkstra(start, moves, solved):
    ties = itertools.count(1)
    least, queue = {start: 0}, [(0, 0, start)]
    while True:
        cost, _, position = heapq.heappop(queue)
        if solved(position):
            return cost
        if cost == least[position]:
            for _, after, price in moves(position):
                if cost + price < least.get(after, 1e18):
                    least[after] = cost + price
                    heapq.heappush(queue, (cost + price, next(ties), after))


def measured_here(name, way):
    _, plain, compiled = PUZZLES[name]
    began = time.monotonic()
    if way == "plain":
        cost = (dijkstra if name == "amphipods" else breadth_first)(*plain())
        return {"cost": cost, "first": time.monotonic() - began}
    if way == "from_rules":
        start, moves, solved = plain()
        puzzle = saitan.from_rules(name, start=start, moves=moves, solved=solved)
    else:
        puzzle = compiled()
    answered = []
    result = saitan.prove(
        puzzle,
        time_limit=LIMIT,
        memory_limit=MEMORY_MB,
        progress=lambda who, _: who == "answer" and answered.append(time.monotonic()),
    )
    ended = time.monotonic()
    assurance = (
        "cross-checked" if result.cross_checked else "checked" if result.checked else "alone"
    )
    return {
        "cost": result.cost if result.status == "optimal" else None,
        "first": min([*answered, ended]) - began,
        "end": f"{assurance} after {ended - began:.1f} s",
        "by": [name for name, engine in result.engines.items() if engine.is_decided],
    }


def report(name):
    """The ways take turns, so that the machine's moods fall on all alike."""
    optimum, plain, _ = PUZZLES[name]
    runs = {way: [] for way in (("plain", "from_rules", "define") if plain else ("define",))}
    for _, (way, each) in itertools.product(range(REPEATS), runs.items()):
        if all(run.json.get("first", LONG) < LONG for run in each):
            each.append(once([sys.executable, __file__, "--here", name, way], LIMIT + 30))
    baseline = None
    for way, each in runs.items():
        run, found = each[-1], each[-1].json
        if found.get("cost") != optimum:
            print(f"{name}, {way}: {run}; no proof of {optimum}: {run.output[-300:]}", flush=True)
            continue
        first = median(run.json["first"] for run in each)
        baseline = first if way == "plain" else baseline
        ratio = f", ratio {first / baseline:.2f}" if baseline else ""
        rest = f"; {found['end']}, by {', '.join(found['by'])}" if way != "plain" else ""
        print(f"{name}, {way}: {first:.1f} s{ratio}{rest}; {run.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        print(json.dumps(measured_here(*sys.argv[2:])))
    else:
        print(hardware())
        for chosen in sys.argv[1:] or PUZZLES:
            report(chosen)
