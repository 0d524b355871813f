"""Everyday commands with no flags. To compare two commits, name the other's `saitan` command."""

import argparse
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from batch import exchanges
from classics import pancakes, write
from measure import ROOT, SAITAN, command_line, hardware, head, in_turn, ratio, row

PUZZLES = (
    "shogi-swap shogi-mino shogi-yagura anaguma.toml open-board.toml shogi-edo tetsu.toml guarini "
    "eleventh-hour.toml klotski rush-hour century.toml eight-puzzle bridge.toml hanoi:3 hanoi:8 "
    "hanoi:12 hanoi-tricolor:2 hanoi-4peg:8 hanoi-cyclic:5"
)


def commands(folder: Path) -> Iterator[tuple[str, list[object]]]:
    for name in PUZZLES.split():
        yield name, ["prove", ROOT / "examples" / name if name.endswith(".toml") else name]
    yield "hanoi:3 --engine bfs", ["prove", "hanoi:3", "--engine", "bfs"]
    batches = {
        "300 shogi exchanges": exchanges()[:300],
        "60 stacks of pancakes": map(pancakes, list(itertools.permutations(range(5)))[::2]),
    }
    for name, puzzles in batches.items():
        files = [write(keys, folder / f"{name} {n}.toml") for n, keys in enumerate(puzzles)]
        yield f"a batch of {name}", ["batch", *files]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "other", nargs="?", type=command_line, help="such as ../old/.venv/bin/saitan"
    )
    parser.add_argument("--only", default="", help="run just the rows whose names have this text")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    programs = [SAITAN, args.other] if args.other else [SAITAN]
    print(hardware())
    head("run", "length", "proved by", "seconds", *(["the other's", "ratio"] if args.other else []))
    with tempfile.TemporaryDirectory() as folder:
        for name, words in commands(Path(folder)):
            if args.only not in name:
                continue
            each = {str(n): [*program, *words, "--json"] for n, program in enumerate(programs)}
            ours, *others = in_turn(each, 300, args.repeats).values()
            cells = [name, ours.json["length"], ours.provers, f"{ours.seconds:.2f}"]
            for theirs in others:
                if ours.json["cost"] != theirs.json["cost"]:
                    raise SystemExit(f"{name}: the answers differ")
                cells += [f"{theirs.seconds:.2f}", ratio(ours, theirs)]
            row(*cells)


if __name__ == "__main__":
    main()
