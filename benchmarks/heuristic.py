"""A* on castles, and the time to check its certificates."""

import argparse
import tempfile
from pathlib import Path

from classics import korf_instances, tiles, write
from measure import ROOT, SAITAN, hardware, head, in_turn, once, ratio, row

ASTAR = ("--engine", "astar", "--json")


def castles(*_: object) -> None:
    head("puzzle", "astar", "bfs", "ratio")
    for puzzle in ("shogi-yagura", ROOT / "examples" / "anaguma.toml"):
        commands = {e: [*SAITAN, "prove", puzzle, "--engine", e] for e in ("astar", "bfs")}
        astar, bfs = in_turn(commands, 300, 5).values()
        row(Path(puzzle).stem, astar, bfs, ratio(astar, bfs))


def certificates(args: argparse.Namespace, folder: Path) -> None:
    instances = korf_instances(args.korf)
    puzzles = [write(tiles(instances[n][0]), folder / f"korf-{n}.toml") for n in ("12", "2")]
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
    parts = {part.__name__: part for part in (castles, certificates)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("korf", type=Path, help="a table with the columns number, tiles, optimum")
    parser.add_argument("planning", type=Path, help="PDDL files, with a subfolder of Elevators")
    parser.add_argument("--part", action="append", choices=parts, help="default: all")
    args = parser.parse_args()
    print(hardware())
    for name in args.part or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](args, Path(scratch))


if __name__ == "__main__":
    main()
