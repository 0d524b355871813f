"""Today's code beside commit 84bbfb3. Name the parts to run; with none named, all run."""

import sys
import tempfile
from pathlib import Path

from measure import ROOT, SAITAN, Measured, hardware, head, in_turn, ratio, release, row

LONG = ["shogi-edo", "klotski", "rush-hour", "century.toml", "dads.toml", "tetsu.toml"]
OTHERS = (
    "shogi-swap shogi-mino shogi-yagura guarini eight-puzzle eleventh-hour.toml anaguma.toml "
    "hanoi:3 hanoi:8 hanoi:12 hanoi-reverse:7 hanoi-split:7 hanoi-merge:7 hanoi-uneven:6 "
    "hanoi-hourglass:6 hanoi-three-hills:7 hanoi-zigzag:7 hanoi-swap:7 hanoi-tricolor:2 "
    "hanoi-4peg:8 hanoi-cyclic:5 hanoi-linear:5"
)
FOR_CPSAT = ["shogi-yagura", "anaguma.toml", "open-board.toml", "shogi-swap", "hanoi:10"]


def beside(old: list[object], puzzle: str, *flags: str) -> tuple[Measured, Measured]:
    place = ROOT / "examples" / puzzle if puzzle.endswith(".toml") else puzzle
    words = ["prove", place, "--json", *flags]
    ours, theirs = in_turn({"now": [*SAITAN, *words], "then": [*old, *words]}, 300, 3).values()
    if ours.json["length"] != theirs.json["length"]:
        raise SystemExit(f"{puzzle}: the lengths differ")
    return ours, theirs


def no_flags(old: list[object]) -> None:
    head("puzzle", "length", "proved by", "seconds", "baseline", "ratio")
    for puzzle in [*LONG, *OTHERS.split()]:
        ours, theirs = beside(old, puzzle)
        engines = ours.json["engines"]
        provers = ", ".join(name for name in engines if engines[name]["status"] == "optimal")
        then = f"{theirs.seconds:.1f}"
        if not theirs.json["cross_checked"]:
            then += ", one proof"
        row(puzzle, ours.json["length"], provers, f"{ours.seconds:.1f}", then, ratio(ours, theirs))


def cpsat(old: list[object]) -> None:
    head("puzzle", "length", "cpsat", "baseline", "ratio")
    for puzzle in FOR_CPSAT:
        ours, theirs = beside(old, puzzle, "--engine", "cpsat")
        row(puzzle, ours.json["length"], ours, theirs, ratio(ours, theirs))


def start_up(old: list[object]) -> None:
    head("command", "now", "baseline", "ratio")
    for words in ("--help", "list", "prove hanoi:3 --engine bfs"):
        commands = {"now": [*SAITAN, *words.split()], "then": [*old, *words.split()]}
        ours, theirs = in_turn(commands, 60, 15).values()
        row(words, f"{ours.seconds:.3f} s", f"{theirs.seconds:.3f} s", ratio(ours, theirs))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (no_flags, cpsat, start_up)}
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        baseline = release(Path(scratch))
        for name in sys.argv[1:] or parts:
            parts[name](baseline)
