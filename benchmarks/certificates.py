"""The time to write a certificate, to check it with the checker alone, and with `saitan check`.

To compare two commits, name the other's `saitan` command. It proves and checks the same puzzles.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from classics import korf_instances, tiles, write
from measure import ROOT, SAITAN, Measured, command_line, hardware, head, once, row, warm_up

SECONDS = 600


def cases(args: argparse.Namespace, folder: Path) -> Iterator[tuple[str, object, str]]:
    """Each row's name, its puzzle and its engine."""
    for name in ("shogi-swap", "shogi-edo", "hanoi-4peg:12"):
        yield f"{name}, layers", name, "bfs"
    if args.korf:
        board, _ = korf_instances(args.korf)["2"]
        yield "Korf 2, estimates", write(tiles(board), folder / "korf-2.toml"), "astar"
    for path in args.problem:
        yield f"{path.parent.name} {path.stem}, estimates", path.resolve(), "astar"
    yield "shogi-swap, lrat", "shogi-swap", "cpsat"


def proved_and_checked(
    saitan: list[str], puzzle: object, engine: str, proof: Path
) -> tuple[Measured, Measured]:
    flags = ["--engine", engine, "--certificate", proof, "--json"]
    proving = once([*saitan, "prove", puzzle, *flags], SECONDS)
    checking = once([*saitan, "check", proof, "--json"], SECONDS)
    assert checking.json["accepted"] and checking.json["cost"] == proving.json["cost"], checking
    return proving, checking


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("other", nargs="?", type=command_line, help="such as ../old/.venv/bin/saitan")
    add("--korf", type=Path, metavar="TSV", help="15-puzzles: number, tiles and optimum")
    add("--problem", type=Path, action="append", default=[], metavar="PDDL", help="a planning task")
    add("--only", default="", metavar="TEXT", help="run just the rows whose names have this text")
    args = parser.parse_args()
    warm_up(SAITAN)
    print(hardware())
    others = ["the other's check"] if args.other else []
    head("puzzle", "size", "proving", "the checker alone", "saitan check", *others)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy = shutil.copytree(ROOT / "saitan" / "certificates" / "checker", folder / "checker")
        alone = ["env", f"PYTHONPATH={copy.parent}", sys.executable, "-m", "checker"]
        proof = folder / "proof.zip"
        for name, puzzle, engine in cases(args, folder):
            if args.only not in name:
                continue
            proving, checking = proved_and_checked(SAITAN, puzzle, engine, proof)
            by_itself = once([*alone, proof], SECONDS)
            assert "Accepted" in by_itself.output, by_itself
            cells = [f"{proof.stat().st_size / 2**20:.1f} MB", proving, by_itself, checking]
            if args.other:
                cells.append(proved_and_checked(args.other, puzzle, engine, proof)[1])
            row(name, *cells)


if __name__ == "__main__":
    main()
