"""A* on hard tiles, planning tasks and castles, and the time to check its certificates."""

import argparse
import csv
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import (
    ROOT,
    SAITAN,
    Measured,
    hardware,
    head,
    in_turn,
    once,
    planner,
    ratio,
    row,
)

ASTAR = ("--engine", "astar", "--json")


def table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def tiles_file(entry: dict[str, str], folder: Path) -> Path:
    """One of Korf's 15-puzzles. Its goal has the gap first."""
    tiles = list(map(int, entry["tiles"].split()))
    start = [tiles[i : i + 4] for i in range(0, 16, 4)]
    goal = [list(range(i, i + 4)) for i in range(0, 16, 4)]
    path = folder / f"korf-{entry['number']}.toml"
    path.write_text(f'kind = "tiles"\nstart = {start}\ngoal = {goal}\n')
    return path


def proved(run: Measured, expected: str) -> bool:
    if run.json.get("status") != "optimal":
        return False
    if run.json["cost"] != int(expected):
        raise SystemExit(f"{run.json['puzzle']}: proved {run.json['cost']}, not {expected}")
    return True


def korf(args: argparse.Namespace, folder: Path) -> None:
    """Each of the two uses one core, so two runs go at once."""

    def both(entry: dict[str, str]) -> tuple[Measured, Measured]:
        puzzle = tiles_file(entry, folder)
        task = puzzle.with_suffix(".sas")
        subprocess.run([*SAITAN, "export", puzzle, "-o", task], check=True)
        return once([*SAITAN, "prove", puzzle, *ASTAR], 60), once(planner("FD ipdb"), 60, task)

    entries = table(args.korf)
    head("number", "optimum", "astar", "FD ipdb")
    ours = theirs = 0
    with ThreadPoolExecutor(2) as pool:
        for entry, (astar, ipdb) in zip(entries, pool.map(both, entries), strict=True):
            ours += proved(astar, entry["optimum"])
            theirs += f"Plan length: {entry['optimum']} " in ipdb.output
            row(entry["number"], entry["optimum"], astar, ipdb)
    print(f"\nof {len(entries)} in 60 s each: astar {ours}, FD ipdb {theirs}")


def planning(args: argparse.Namespace, _: Path) -> None:
    entries = table(args.planning / "expected.tsv")
    head("task", "cost", "proved by", "run")
    solved = 0
    for entry in entries:
        problem = args.planning.resolve() / entry["file"]
        run = once([*SAITAN, "prove", problem, "--time-limit", 20, "--json"], 30)
        solved += proved(run, entry["cost"])
        engines = run.json.get("engines", {})
        provers = ", ".join(name for name in engines if engines[name]["status"] == "optimal")
        row(entry["file"], entry["cost"], provers or "-", run)
    print(f"\n{solved} of {len(entries)} in 20 s each")


def castles(*_: object) -> None:
    head("puzzle", "astar", "bfs", "ratio")
    for puzzle in ("shogi-yagura", ROOT / "examples" / "anaguma.toml"):
        commands = {e: [*SAITAN, "prove", puzzle, "--engine", e] for e in ("astar", "bfs")}
        astar, bfs = in_turn(commands, 300, 5).values()
        row(Path(puzzle).stem, astar, bfs, ratio(astar, bfs))


def certificates(args: argparse.Namespace, folder: Path) -> None:
    entries = table(args.korf)
    puzzles = [tiles_file(entries[11], folder), tiles_file(entries[1], folder)]
    puzzles += args.planning.resolve().glob("elevators*/p*.pddl")
    head("puzzle", "size", "proving", "checking", "ratio")
    for puzzle in puzzles:
        proof = folder / "proof.zip"
        proving = once([*SAITAN, "prove", puzzle, *ASTAR], 300)
        once([*SAITAN, "prove", puzzle, *ASTAR, "--certificate", proof], 300)
        checking = once([*SAITAN, "check", proof, "--json"], 600)
        assert checking.json["accepted"] and checking.json["cost"] == proving.json["cost"]
        size = f"{proof.stat().st_size / 2**20:.1f} MB"
        row(puzzle.stem, size, proving, checking, ratio(checking, proving))


def main() -> None:
    parts = {part.__name__: part for part in (korf, planning, castles, certificates)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("korf", type=Path, help="a table with the columns number, tiles, optimum")
    parser.add_argument("planning", type=Path, help="a folder whose expected.tsv has file and cost")
    parser.add_argument("--part", action="append", choices=parts, help="default: all")
    args = parser.parse_args()
    print(hardware())
    for name in args.part or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](args, Path(scratch))


if __name__ == "__main__":
    main()
