"""Saitan beside SymK, Fast Downward and plain Python, on the same tasks. Run `make benchmark`.

The others get the exported Task, already reduced. Saitan starts from the puzzle's name.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from measure import PLAIN, SAITAN, hardware, in_turn

PUZZLES = (
    "shogi-swap shogi-edo shogi-yagura hanoi:10 hanoi:13 hanoi-4peg:8 hanoi-4peg:10 "
    "klotski eight-puzzle"
)
PLANNERS = {
    "SymK": ("up_symk", "sym_bd()"),
    "FD ipdb": ("up_fast_downward", "astar(ipdb())"),
    "FD blind": ("up_fast_downward", "astar(blind())"),
    "FD lmcut": ("up_fast_downward", "astar(lmcut())"),
}
ENGINES = ("bfs", "cpsat")


def planner(folder: Path, package: str, search: str) -> list[object]:
    binary = next(folder.glob(f"{package}/*/builds/release/bin/downward"), None)
    if binary is None:
        raise SystemExit(f"{package} is not in {folder}; `make benchmark` installs it")
    return [binary.resolve(), "--search", search]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=PUZZLES.split())
    parser.add_argument("--peers", type=Path, default=Path(__file__).parent.parent / ".venv/peers")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--time-limit", type=float, default=30)
    args = parser.parse_args()
    others = {name: planner(args.peers, *how) for name, how in PLANNERS.items()} | {"plain": PLAIN}
    head = ["puzzle", "length", *ENGINES, *others, *(f"{engine} ratio" for engine in ENGINES)]
    print(f"{hardware()}; medians of {args.repeats}; limit {args.time_limit:g} s\n")
    print("|", " | ".join(head), "|\n|" + "---|" * len(head))
    for puzzle in args.puzzles:
        with tempfile.TemporaryDirectory() as folder:
            task = Path(folder) / "task.sas"
            subprocess.run([*SAITAN, "export", puzzle, "-o", task], check=True)
            ours = {e: [*SAITAN, "prove", puzzle, "--engine", e, "--json"] for e in ENGINES}
            runs = in_turn(ours | others, args.time_limit, args.repeats, task)
        for engine in ENGINES:  # stopping at its own memory limit is not finishing
            if '"status": "optimal", "length"' not in runs[engine].output:
                runs[engine] = runs[engine]._replace(seconds=None)
        done = {name: run for name, run in runs.items() if run.seconds is not None}
        lengths = {run.number(r'length"?: (\d+)') for run in done.values()}
        if len(lengths) > 1:
            raise SystemExit(f"{puzzle}: the lengths differ: {lengths}")
        best = min((run.seconds for name, run in done.items() if name in PLANNERS), default=None)
        ratios = [f"{done[e].seconds / best:.2f}" if e in done and best else "-" for e in ENGINES]
        cells = [puzzle, min(lengths, default="-"), *runs.values(), *ratios]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
