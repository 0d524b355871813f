"""The searches on large puzzles, beside SymK, twsearch and slidy.

To compare two commits, name the other's `saitan` command. A ratio with "<" is an upper bound: the
other program had not finished when it stopped.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import classics
from measure import (
    SAITAN,
    Measured,
    command_line,
    hardware,
    head,
    in_turn,
    planner,
    row,
    warm_up,
)

MEMORY_LIMIT = 4000  # MB
TWSEARCH_MB = 1000  # its default is 8 GB; a larger table is no faster on these scrambles
GRACE = 5  # seconds past the time limit, in which Saitan can say how far it got
ONE_PROOF = ("--cross-check-time", 0)
BFS = ("--engine", "bfs")
SCRAMBLE = "R U2 F' L D B2 R' U F2 D' L2 B U' R2"


class Peer(NamedTuple):
    name: str
    command: Sequence[object]
    lengths: Callable[[str], list[int]]
    """Reads the length of each solution from its output."""
    stdin: Path | None = None


class Case(NamedTuple):
    name: str
    words: Sequence[object]
    known: list[int]
    """The number of positions for `explore`, and otherwise each puzzle's optimum."""
    peer: Callable[[], Peer] | None = None
    seconds: float = 120


def symk(puzzle: object, folder: Path) -> Peer:
    """It gets the exported Task, already reduced."""
    task = folder / "symk.sas"
    subprocess.run([*SAITAN, "export", str(puzzle), "-o", task], check=True)

    def lengths(output: str) -> list[int]:
        return [int(length) for length in re.findall(r"Plan length: (\d+)", output)[:1]]

    return Peer("SymK", planner("SymK"), lengths, task)


def twsearch(program: Path, scramble: str) -> Peer:
    """From cold: it writes no tables, and looks for them in the run's own empty folder."""
    cube = program.parents[2] / "samples" / "symm" / "3x3x3.tws"
    cold = ["--nowrite", "--cachedir", "."]
    command = [program, "-t", 2, "-M", TWSEARCH_MB, *cold, "--scramblealg", scramble, cube]

    def lengths(output: str) -> list[int]:
        return [len(line.split()) for line in re.findall(r"(?m)^(?: [RLUDFB][2']?)+$", output)]

    return Peer("twsearch", command, lengths)


def slidy(program: Path, boards: list[list[int]], folder: Path) -> Peer:
    """Its goal has the gap last, so each board is turned half round and renumbered."""
    lines = []
    for board in boards:
        turned = [len(board) - tile if tile else 0 for tile in reversed(board)]
        lines.append("/".join(" ".join(map(str, each)) for each in classics.rows_of(turned)))
    positions = folder / "slidy.txt"
    positions.write_text("\n".join(lines) + "\n", "utf-8")

    def lengths(output: str) -> list[int]:
        return [int(length) for length in re.findall(r"(?m)^\d+$", output)]

    return Peer("slidy", [program], lengths, positions)


def censuses(folder: Path) -> Iterator[Case]:
    cube = classics.write(classics.pocket_cube("R U2 F' R2 U F2 R' U' F"), folder / "cube2.toml")
    stack = classics.pancakes((2, 7, 4, 9, 0, 5, 1, 8, 3, 6))
    pancakes = classics.write(stack, folder / "pancakes10.toml")
    solitaire = classics.write(classics.peg_solitaire(), folder / "solitaire.toml")
    yield Case("explore hanoi-4peg:13", ["explore", "hanoi-4peg:13"], [4**13])
    yield Case("explore the 2x2x2 cube", ["explore", cube], [3_674_160])
    yield Case("explore 10 pancakes", ["explore", pancakes], [3_628_800])
    yield Case("explore peg solitaire", ["explore", solitaire], [187_636_299])


def long_solutions(folder: Path) -> Iterator[Case]:
    rings = classics.write(classics.chinese_rings(16), folder / "rings16.toml")
    lift = classics.write(classics.lift([(0, 1)] * 2 + [(0, 0)] * 5), folder / "lift7.toml")
    for name, puzzle, length in (("hanoi:14", "hanoi:14", 16_383), ("16 rings", rings, 43_690)):
        yield Case(f"{name}, bfs", ["prove", puzzle, *BFS], [length], partial(symk, puzzle, folder))
    yield Case("the lift with 7 pairs, bfs", ["prove", lift, *BFS], [71])
    yield Case("prove hanoi-4peg:16", ["prove", "hanoi-4peg:16"], [161])


def cubes(folder: Path, program: Path | None) -> Iterator[Case]:
    for length in (13, 14):
        scramble = " ".join(SCRAMBLE.split()[:length])
        cube = classics.write(classics.rubiks_cube(scramble), folder / f"cube3-{length}.toml")
        peer = partial(twsearch, program, scramble) if program else None
        for label, flags in (("one proof", ONE_PROOF), ("bfs", BFS)):
            yield Case(f"3x3x3 in {length}, {label}", ["prove", cube, *flags], [length], peer)


def fifteen_puzzles(folder: Path, table: Path, program: Path | None) -> Iterator[Case]:
    files, boards, optima = [], [], []
    for number, (board, optimum) in classics.korf_instances(table).items():
        files.append(classics.write(classics.tiles(board), folder / f"korf-{number}.toml"))
        boards.append(board)
        optima.append(optimum)
    peer = partial(slidy, program, boards, folder) if program else None
    for label, flags in (("astar", ("--engine", "astar")), ("one proof", ONE_PROOF)):
        yield Case(f"Korf's 15-puzzles, {label}", ["batch", *files, *flags], optima, peer)


def twenty_four_puzzles(folder: Path, table: Path) -> Iterator[Case]:
    for number, (board, optimum) in classics.korf_instances(table).items():
        puzzle = classics.write(classics.tiles(board), folder / f"korf24-{number}.toml")
        yield Case(f"24-puzzle {number}", ["prove", puzzle, *ONE_PROOF], [optimum], seconds=900)


def cases(args: argparse.Namespace, folder: Path) -> list[Case]:
    """Writes their puzzle files."""
    found = [*censuses(folder), *long_solutions(folder), *cubes(folder, args.twsearch)]
    if args.korf:
        found += fifteen_puzzles(folder, args.korf, args.slidy)
    if args.korf24:
        found += twenty_four_puzzles(folder, args.korf24)
    return found


def answers(case: Case, run: Measured) -> list[int]:
    """What a run of Saitan established, in the form of `case.known`."""
    if case.words[0] == "explore":
        return [result["states"] for result in run.results if not result["partial"]]
    return [result["cost"] for result in run.results if result["status"] == "optimal"]


def finished(case: Case, program: str, found: list[int]) -> bool:
    """A wrong answer ends the benchmark."""
    if len(found) < len(case.known):
        return False
    if found != case.known:
        raise SystemExit(f"{case.name}: {program} says {found}, not {case.known}")
    return True


def check_details(case: Case, runs: list[Measured]) -> None:
    """Bounds must allow the known optimum, and whole censuses must agree in their other counts."""
    results = [run.json for run in runs if run.json]
    if case.words[0] == "prove":
        for result in results:
            if result["status"] == "unsolvable" or (result["lower_bound"] or 0) > case.known[0]:
                raise SystemExit(f"{case.name}: a run rules out the optimum, {case.known[0]}")
    if case.words[0] == "explore":
        for key in ("length", "shortest_solutions", "histogram"):
            values = [result[key] for result in results if not result["partial"]]
            if any(value != values[0] for value in values):
                raise SystemExit(f"{case.name}: the programs differ in {key}: {values}")


def shortfall(case: Case, run: Measured, limit: float) -> str:
    """How far an unfinished run got."""
    if run.seconds is None:
        return f"{run} ({limit:g} s, {run.megabytes:.0f} MB)"
    if run.error:
        return f"failed: {run.error}"
    if case.words[0] == "explore":
        return f"stopped at {run.json['states']:,} positions ({run})"
    if case.words[0] == "batch":
        return f"{len(answers(case, run))} of {len(case.known)} proved ({run})"
    return f"stopped at lower bound {run.json['lower_bound']} ({run})"


def run_case(case: Case, programs: dict[str, list[str]], limit: float, repeats: int) -> list[str]:
    """The cells of a row: our run, and then each other run with our ratios to it."""
    flags = ["--time-limit", limit, "--memory-limit", MEMORY_LIMIT, "--json"]
    commands = {name: [*program, *case.words, *flags] for name, program in programs.items()}
    peer = case.peer() if case.peer else None
    if peer:
        commands[peer.name] = peer.command
    runs = in_turn(commands, limit + GRACE, repeats, peer.stdin if peer else None)
    check_details(case, [runs[name] for name in programs])
    found = {name: answers(case, runs[name]) for name in programs}
    if peer:
        found[peer.name] = peer.lengths(runs[peer.name].output)
    done = {name: finished(case, name, found[name]) for name in runs}
    ours = runs["ours"]
    cells = []
    for name, run in runs.items():
        text = str(run) if done[name] else shortfall(case, run, limit)
        cells.append(text if name in programs else f"{name}: {text}")
        if name == "ours":
            continue
        if not done["ours"] or (not done[name] and run.error):
            cells += ["-", "-"]
        elif done[name]:
            memory = f"{ours.megabytes / run.megabytes:.2f}" if run.megabytes else "-"
            cells += [f"{ours.seconds / run.seconds:.2f}", memory]
        else:
            cells += [f"< {ours.seconds / (run.seconds or limit):.2f}", "-"]
    return cells if peer else [*cells, "-", "-", "-"]


def existing(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).resolve()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("other", nargs="?", type=command_line, help="such as ../old/.venv/bin/saitan")
    add("--only", default="", metavar="TEXT", help="run just the rows whose names have this text")
    add("--repeats", type=int, default=3, help="of runs that take under 10 s")
    add("--time-limit", type=float, metavar="SECONDS", help="default: 120, or 900 for a 24-puzzle")
    add("--korf", type=existing, metavar="TSV", help="15-puzzles: number, tiles and optimum")
    add("--korf24", type=existing, metavar="TSV", help="24-puzzles, in the same columns")
    add("--twsearch", type=existing, metavar="PATH", help="build/bin/twsearch, in its checkout")
    add(
        "--slidy",
        type=existing,
        metavar="PATH",
        help="a program on slidy's solver: for each line of input, such as "
        "'1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15', it prints the optimum on a line",
    )
    add("--keep", type=Path, metavar="FOLDER", help="write the puzzle files here, and run nothing")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
        cases(args, args.keep)
        return
    programs = {"ours": SAITAN} | ({"the other": args.other} if args.other else {})
    with tempfile.TemporaryDirectory() as folder:
        chosen = [case for case in cases(args, Path(folder)) if args.only in case.name]
        if not chosen:
            raise SystemExit(f"no row has {args.only!r} in its name")
        for program in programs.values():
            warm_up(program)
        print(hardware())
        ratios = ["time ratio", "memory ratio"]
        head("run", "ours", *(["the other", *ratios] if args.other else []), "peer", *ratios)
        for case in chosen:
            row(case.name, *run_case(case, programs, args.time_limit or case.seconds, args.repeats))


if __name__ == "__main__":
    main()
