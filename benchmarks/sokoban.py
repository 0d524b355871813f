"""Every level of a Sokoban collection in both metrics, each as a whole `saitan prove`."""

import argparse
import csv
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measure import SAITAN, hardware, head, once, row

METRICS = ("moves", "pushes")


class Outcome(NamedTuple):
    level: str
    seconds: float
    is_cross_checked: bool


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    about = "tab-separated, with the columns level, moves and pushes; an unknown answer is blank"
    parser.add_argument("answers", type=Path, help=about)
    parser.add_argument("--limit", type=float, default=30, help="seconds for each (default: 30)")
    return parser.parse_args()


def proved(collection: Path, answer: dict[str, str], metric: str, limit: float) -> Outcome | None:
    """Prove one level and print its row. None if it took too long, or differs from the answer."""
    level = answer["level"]
    command = [*SAITAN, "prove", collection, "--level", level, "--metric", metric, "--json"]
    run = once(command, limit)
    result = run.json
    provers = [name for name, its in result.get("engines", {}).items() if not its["stopped"]]
    row(level, metric, answer[metric] or "?", result.get("cost", "-"), run, ", ".join(provers))
    if run.seconds is None or result.get("status") != "optimal":
        return None
    if answer[metric] and int(answer[metric]) != result["cost"]:
        return None
    return Outcome(level, run.seconds, result["cross_checked"])


def summary(metric: str, outcomes: list[Outcome], levels: int) -> str:
    said = f"{metric}: {len(outcomes)} of {levels} proved, as known and in time"
    if not outcomes:
        return said
    checked = sum(outcome.is_cross_checked for outcome in outcomes)
    middle = median(outcome.seconds for outcome in outcomes)
    slowest = max(outcomes, key=lambda outcome: outcome.seconds)
    times = f"median {middle:.1f} s, slowest {slowest.seconds:.1f} s (level {slowest.level})"
    return f"{said}; {checked} cross-checked; {times}"


def main() -> int:
    args = arguments()
    with args.answers.open(newline="") as file:
        answers = list(csv.DictReader(file, delimiter="\t", restval=""))
    print(hardware())
    head("level", "metric", "known", "proved", "time and memory", "by")
    passed: dict[str, list[Outcome]] = {metric: [] for metric in METRICS}
    for answer in answers:
        for metric in METRICS:
            outcome = proved(args.collection.resolve(), answer, metric, args.limit)
            if outcome:
                passed[metric].append(outcome)
    print()
    for metric, outcomes in passed.items():
        print(summary(metric, outcomes, len(answers)))
    return 0 if all(len(outcomes) == len(answers) for outcomes in passed.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
