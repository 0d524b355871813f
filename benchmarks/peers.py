"""Saitan beside SymK, Fast Downward and plain Python, on the same tasks. Run `make benchmark`.

The others get the exported Task, already reduced. Saitan starts from the puzzle's name.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import PLAIN, PLANNERS, SAITAN, Measured, hardware, head, in_turn, planner, row

PUZZLES = "shogi-swap shogi-edo shogi-yagura hanoi:13 hanoi-4peg:10 klotski eight-puzzle"
AGAINST_SYMK = {"shogi-swap", "shogi-edo", "klotski", "hanoi:13", "hanoi-4peg:10"}
ENGINES = ("bfs", "astar", "symbolic", "cpsat")


def race(puzzle: str, limit: float, repeats: int) -> dict[str, Measured]:
    commands = {e: [*SAITAN, "prove", puzzle, "--engine", e, "--json"] for e in ENGINES}
    commands |= {name: planner(name) for name in PLANNERS} | {"plain": PLAIN}
    with tempfile.TemporaryDirectory() as folder:
        task = Path(folder) / "task.sas"
        subprocess.run([*SAITAN, "export", puzzle, "-o", task], check=True)
        runs = in_turn(commands, limit, repeats, task)
    for engine in ENGINES:  # stopping at its own memory limit is not finishing
        if runs[engine].json.get("status") != "optimal":
            runs[engine] = runs[engine]._replace(seconds=None)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=PUZZLES.split())
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--time-limit", type=float, default=10)
    args = parser.parse_args()
    print(f"{hardware()}; medians of {args.repeats}; limit {args.time_limit:g} s")
    head("puzzle", "length", *ENGINES, *PLANNERS, "plain")
    ratios = []
    for puzzle in args.puzzles:
        runs = race(puzzle, args.time_limit, args.repeats)
        done = {name: run for name, run in runs.items() if run.seconds is not None}
        lengths = {run.number(r'length"?: (\d+)') for run in done.values()}
        if len(lengths) > 1:
            raise SystemExit(f"{puzzle}: the lengths differ: {lengths}")
        cells = [f"{done[name].seconds:.2f}" if name in done else "-" for name in runs]
        row(puzzle, min(lengths, default="-"), *cells)
        if puzzle in AGAINST_SYMK and {"symbolic", "SymK"} <= done.keys():
            ratios.append(done["symbolic"].seconds / done["SymK"].seconds)
    if ratios:
        print(f"\nsymbolic over SymK, on {len(ratios)} puzzles: {geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
