"""CP-SAT alone, as a whole process: `tuned` and `guided`, beside SymK and Fast Downward.

Each time is the median over three seeds. `make benchmark` installs the planners.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measure import SAITAN, Measured, command_line, hardware, head, once, planner, row, warm_up

PUZZLES = "shogi-swap shogi-yagura hanoi:8 hanoi-4peg:7 guarini eight-puzzle shogi-edo klotski"
PLANNERS = ("SymK", "FD ipdb")  # the two that are fastest on the swap
SEEDS = range(3)
LIMIT = 15  # seconds


def cell(runs: list[Measured]) -> str:
    """The time if most seeds have a proof, and otherwise the bound."""
    seconds = median(run.seconds if run.json["status"] == "optimal" else 1e9 for run in runs)
    bound = median(run.json["lower_bound"] for run in runs)
    return f"{seconds:.2f}" if seconds < 1e9 else f"≥ {bound}"


def race(puzzle: str, commands: dict[str, list[str]], task: Path) -> list[str]:
    """The commands take turns, so that the machine's moods fall on all alike."""
    subprocess.run([*SAITAN, "export", puzzle, "-o", task], check=True)
    ours: dict[str, list[Measured]] = {name: [] for name in commands}
    theirs: dict[str, list[float]] = {name: [] for name in PLANNERS if puzzle == "shogi-swap"}
    for seed in SEEDS:
        flags = [puzzle, "--engine", "cpsat", "--seed", seed, "--time-limit", LIMIT, "--json"]
        for name, command in commands.items():
            ours[name].append(once([*command, *flags], 2 * LIMIT))
        for name in theirs:
            theirs[name].append(once(planner(name), 60, task).seconds)
    return [*map(cell, ours.values()), *(f"{median(times):.2f}" for times in theirs.values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=PUZZLES.split())
    parser.add_argument("--other", type=command_line, help="another version's saitan command")
    args = parser.parse_args()
    commands = {name: [*SAITAN, "prove", "--formulation", name] for name in ("tuned", "guided")}
    if args.other:
        commands["other"] = [*args.other, "prove"]
    warm_up(SAITAN)
    print(hardware())
    head("puzzle", *commands, *PLANNERS)
    with tempfile.TemporaryDirectory() as folder:
        for puzzle in args.puzzles:
            row(puzzle, *race(puzzle, commands, Path(folder, "task.sas")))


if __name__ == "__main__":
    main()
