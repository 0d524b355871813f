"""The other figures of docs/performance.md. Name the parts to run; with none named, all run."""

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import PLAIN, ROOT, SAITAN, hardware, in_turn, once


def swap(folder: Path) -> None:
    subprocess.run([*SAITAN, "export", "shogi-swap", "-o", folder / "swap.sas"], check=True)
    for command, plain in (("prove", PLAIN), ("explore", [*PLAIN, "--whole"])):
        commands = {"ours": [*SAITAN, command, "shogi-swap", "--json"], "plain": plain}
        ours, theirs = in_turn(commands, 300, 3, folder / "swap.sas").values()
        assert '"cross_checked": true' in ours.output or '"partial": false' in ours.output
        ratio = ours.seconds / theirs.seconds
        print(f"{command} shogi-swap: {ours}; plain: {theirs}; ratio {ratio:.2f}")


def counting(_: Path) -> None:
    """Counting the shortest solutions must take at most 3 times as long as proving one."""
    for name in ("shogi-swap", "shogi-edo", "shogi-yagura", "klotski", "hanoi-4peg:12"):
        commands = {
            "count": [*SAITAN, "explore", name, "--count", "--json"],
            "bfs": [*SAITAN, "prove", name, "--engine", "bfs", "--json"],
        }
        counted, proved = in_turn(commands, 300, 3).values()
        assert counted.json["length"] == proved.json["length"], (counted, proved)
        solutions = counted.json["shortest_solutions"]
        times = counted.seconds / proved.seconds
        print(f"{name}: {solutions:,} solutions, {counted}; bfs: {proved}; ratio {times:.2f}")
        assert times <= 3


def distinct(_: Path) -> None:
    """Grouping the solutions must take at most 3 times as long as counting them."""
    commands = {
        flag: [*SAITAN, "explore", "shogi-swap", flag] for flag in ("--distinct", "--count")
    }
    grouped, counted = in_turn(commands, 300, 3).values()
    times = grouped.seconds / counted.seconds
    print(f"explore shogi-swap --distinct: {grouped}; --count: {counted}; ratio {times:.2f}")
    assert "7 groups" in grouped.output and times <= 3


def first_run(folder: Path) -> None:
    """With no kernels in the cache."""
    run = once(["env", f"XDG_CACHE_HOME={folder}", *SAITAN, "prove", "klotski", "--json"], 300)
    print(f"prove klotski, compiling first: {run.json['length']} moves, {run}")


def hardest(_: Path) -> None:
    run = once([*SAITAN, "explore", "shogi-swap", "--hardest", "--json"], 300)
    print(f"explore shogi-swap --hardest: {run.json['hardest']['length']} moves, {run}")


def growth(_: Path) -> None:
    commands = {n: [*SAITAN, "explore", f"hanoi-4peg:{n}", "--json"] for n in (1, 10, 11, 12)}
    runs = in_turn(commands, 600, 3)
    for discs in (10, 11, 12):
        states = runs[discs].number(r'"states": (\d+)')
        each = (runs[discs].seconds - runs[1].seconds) / states * 1e9
        print(f"hanoi-4peg:{discs}: {states:,} states, {runs[discs]}, {each:.0f} ns each")


def csp(_: Path) -> None:
    """The first three must each be proved within a minute."""
    examples = ROOT / "examples"
    puzzles = {
        "hanoi:5": (["hanoi:5"], 31),
        "examples/start.txt": ([examples / "start.txt", "--goal", examples / "goal.txt"], 6),
        "shogi-mino": (["shogi-mino"], 6),
        "guarini": (["guarini"], 16),
    }
    for name, (words, length) in puzzles.items():
        command = [*SAITAN, "prove", *words, "--engine", "csp", "--json"]
        run = in_turn({name: command}, 60, 3)[name]
        assert (run.json.get("status"), run.json.get("length")) == ("optimal", length), run
        print(f"csp on {name}: {run}")


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (swap, counting, distinct, first_run, hardest, growth, csp)
    }
    print(hardware())
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
        sys.stdout.flush()
