"""How many planning tasks are proved in 20 s each.

To compare two commits, name the other's `saitan` command.
"""

import argparse
from pathlib import Path

from measure import SAITAN, Measured, command_line, hardware, head, once, row, warm_up

SECONDS = 20
FLAGS = ("--time-limit", SECONDS, "--cross-check-time", 0, "--memory-limit", 4000, "--json")


def problems(folder: Path) -> list[Path]:
    """The layout is that of downward-benchmarks. Saitan finds each problem's domain beside it."""
    return sorted(path for path in folder.glob("*/*.pddl") if "domain" not in path.name)


def proved(run: Measured) -> bool:
    return run.json.get("status") in ("optimal", "unsolvable")


def outcome(run: Measured) -> str:
    if proved(run):
        return f"{run}, by {run.provers}" if run.provers else str(run)
    if run.seconds is None:
        return str(run)
    if run.error:
        return f"failed: {run.error}"
    return f"not proved: at least {run.json['lower_bound']}"


def agreed_cost(name: str, runs: list[Measured]) -> object:
    """A run that proves nothing still gives bounds, and they must not contradict another's."""
    results = [run.json for run in runs]
    costs = [result["cost"] for result in results if result.get("cost") is not None]
    bounds = [result.get("lower_bound") or 0 for result in results]
    statuses = {result.get("status") for result in results}
    if costs and ("unsolvable" in statuses or max(bounds) > min(costs)):
        raise SystemExit(f"{name}: the answers differ: costs {costs}, lower bounds {bounds}")
    if "optimal" in statuses:
        return min(costs)
    return "unsolvable" if "unsolvable" in statuses else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="PDDL files, in a subfolder for each domain")
    parser.add_argument(
        "other", nargs="?", type=command_line, help="such as ../old/.venv/bin/saitan"
    )
    parser.add_argument("--only", default="", help="run just the tasks whose names have this text")
    args = parser.parse_args()
    tasks = {f"{path.parent.name}/{path.stem}": path for path in problems(args.folder.resolve())}
    tasks = {name: path for name, path in tasks.items() if args.only in name}
    if not tasks:
        parser.error(f"no such task is in a subfolder of {args.folder}")
    programs = {"ours": SAITAN} | ({"the other": args.other} if args.other else {})
    solved: dict[str, set[str]] = {label: set() for label in programs}
    for saitan in programs.values():
        warm_up(saitan)
    print(hardware())
    head("task", "cost", *programs)
    for name, path in tasks.items():
        runs = [once([*saitan, "prove", path, *FLAGS], 2 * SECONDS) for saitan in programs.values()]
        row(name, agreed_cost(name, runs), *map(outcome, runs))
        for label, run in zip(programs, runs, strict=True):
            if proved(run):
                solved[label].add(name)
    print()
    for label, names in solved.items():
        print(f"{label}: {len(names)} of {len(tasks)} proved in {SECONDS} s each")
    if args.other:
        ours, theirs = solved.values()
        print("gained:", ", ".join(sorted(ours - theirs)) or "none")
        print("lost:", ", ".join(sorted(theirs - ours)) or "none")


if __name__ == "__main__":
    main()
