"""Each kind of result as lines of text."""

from collections.abc import Iterator
from statistics import median
from typing import TYPE_CHECKING

from saitan.cli.terminal import labelled, side_by_side, table
from saitan.output import words
from saitan.output.words import count
from saitan.running.verdict import DECIDED

if TYPE_CHECKING:
    from saitan import Check, Comparison, Exploration, Result, Verification
    from saitan.running.verdict import Run

MAX_BARS = 64
BAR = 56
EVIDENCE = {
    "layers": "the plan, the reduction, and the layers of a breadth-first search",
    "lrat": "the plan, the reduction, the formula and its pruning, and an LRAT refutation",
    "invariant": "the invariant that holds for every number of discs",
    "reduction": "the reduction, which puts the goal out of reach",
    "obstacle": "a short argument from the puzzle's rules",
    "none": "that the start is already solved",
}


def _ends(start: str, goal: str) -> list[str]:
    return [*side_by_side([f"start\n{start}", f"goal\n{goal}"]), ""]


def proof(result: "Result", steps: bool) -> Iterator[str]:
    puzzle = result._subject
    yield f"{result.puzzle}{': ' * bool(puzzle.title)}{puzzle.title}\n"
    yield from _ends(puzzle.diagram(puzzle.start), puzzle.goal_diagram())
    rows, diagrams = [], []
    for number, (spelling, name, position) in enumerate(words.spelled(result), 1):
        rows.append((f"{number}.", spelling, name * (name != spelling)))
        diagrams.append(f"\n{puzzle.diagram(position)}\n" if steps else "")
    yield from map(str.__add__, table(rows, right=[0]), diagrams)
    if result.replayed and result.moves is None:
        yield "The moves are too many to list."
    yield from [""] * (bool(rows) and not steps)
    yield labelled("Rules", result.rules)
    yield from (labelled("Note", note) for note in result.notes)
    if result.frozen:
        yield labelled("Frozen", words.frozen_line(result.frozen))
    yield from (labelled(name, words.engine_line(e)) for name, e in result.engines.items())
    if result.certificate:
        yield labelled("Written", f"the certificate {result.certificate}")
    yield ""
    yield from filter(None, (words.verdict(result), words.assurance(result)))


def verification(found: "Verification") -> Iterator[str]:
    if not found.solves:
        yield f"{found.position}\n"
        yield f"Not a solution: {found.reason}."
        if found.optimum is not None:
            yield f"The shortest solution takes {count(found.optimum)}."
        return
    yield f"It solves {found.puzzle} in {count(found.length)}."
    if found.optimum is None:
        yield f"The optimum was not found within the limits; it is at least {found.lower_bound}."
    elif found.optimum == found.length:
        yield "That is the shortest possible."
    else:
        yield f"That is {found.length - found.optimum} more than the shortest, {found.optimum}."


def check(found: "Check") -> Iterator[str]:
    if found.start is not None:
        yield f"The file calls its puzzle {found.puzzle}. Whatever the name, it is this one:\n"
        yield from _ends(found.start, found.goal or "")
        yield labelled("Rules", found.rules or "")
    if not found.accepted:
        yield f"Rejected: {found.reason}."
        return
    evidence = EVIDENCE[found.evidence or ""]
    yield labelled(
        "Checked", evidence.replace("the plan, ", "") if found.length is None else evidence
    )
    if found.length is None:
        yield "\nAccepted: this puzzle has no solution."
    else:
        yield f"\nAccepted: the shortest solution of this puzzle takes {count(found.length)}."


def exploration(found: "Exploration") -> Iterator[str]:
    width = -(-len(found.histogram) // MAX_BARS) or 1
    bins = [(d, found.histogram[d : d + width]) for d in range(0, len(found.histogram), width)]
    most = max((sum(counts) for _, counts in bins), default=1)
    rows = [("distance", "positions", "")]
    for first, counts in bins:
        span = range(first, first + len(counts))
        bar = "█" * round(BAR * sum(counts) / most) or "▏"
        name = f"{first}-{span[-1]}" if len(span) > 1 else str(first)
        rows.append((name, f"{sum(counts):,}", bar + " ◀ goal" * (found.length in span)))
    yield from (f"{found.puzzle}\n", *table(rows, right=[0, 1]), "")
    if found.farthest:
        last = f"{count(found.histogram[-1], 'position')} at {count(len(found.histogram) - 1)}"
        yield labelled(
            "Farthest", last + ", among them:" * (found.histogram[-1] > len(found.farthest))
        )
        yield from (*side_by_side(found.farthest), "")
    yield from (f"{number}. {' '.join(moves)}" for number, moves in enumerate(found.solutions, 1))
    yield from [""] * bool(found.solutions)
    if found.frozen:
        yield labelled("Frozen", found.frozen)
    estimate = f", against an a-priori estimate of {found.estimate:,}" if found.estimate else ""
    yield labelled(
        "Positions",
        f"{'at least ' * found.partial}{found.states:,}{estimate}. These are reached from the "
        "start, through the goal and beyond, without a move that the reduction dropped.",
    )
    if found.length is not None:
        ways = (
            "it is unique"
            if found.unique
            else f"there are {found.shortest_solutions:,} such solutions"
        )
        yield labelled("Shortest", f"{count(found.length)}; {ways}.")
    else:
        unknown = f"not known; at least {count(max(len(found.histogram) - 1, 0))}."
        yield labelled(
            "Shortest", "there is no solution." if found.shortest_solutions == 0 else unknown
        )
    if found.partial:
        yield labelled("Partial", f"the search did not end, because {found.stopped}.")


def comparison(found: "Comparison") -> Iterator[str]:
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in found.runs:
        groups.setdefault((run.puzzle, run.method), []).append(run)
    rows = [
        ("puzzle", "method", "answer", "seconds", "proved", "variables", "constraints", "conflicts")
    ]
    for (puzzle, method), runs in groups.items():
        proved = [run for run in runs if run.status in DECIDED]
        best = proved[0] if proved else max(runs, key=lambda run: run.lower_bound)
        answer = best.status if best.length is None else str(best.length)
        seconds = f"{median(run.seconds for run in runs):.2f}"
        if 2 * len(proved) <= len(runs):
            seconds = "time-out" if any(run.timed_out for run in runs) else "stopped"
        last = max(
            (h for h in best.horizons if h.status == "infeasible"),
            key=lambda h: h.horizon,
            default=None,
        )
        sizes = (
            (last.variables, last.constraints, last.conflicts) if last and last.variables else None
        )
        a, b, c = (f"{n:,}" for n in sizes) if sizes else ("", "", "")
        answer = answer if proved else f">= {best.lower_bound}"
        rows.append((puzzle, method, answer, seconds, f"{len(proved)}/{len(runs)}", a, b, c))
    yield from table(rows, right=range(2, 8))
    yield f"\nSeconds are medians, on one core, with a limit of {found.time_limit:g} s."
    yield "Sizes and conflicts are those of the highest horizon refuted."
    causes = ((run.puzzle, run.method, run.stopped) for run in found.runs if not run.timed_out)
    yield from (
        f"{method} on {puzzle}: {cause}" for puzzle, method, cause in dict.fromkeys(causes) if cause
    )
    yield ", ".join(f"{name} {version}" for name, version in found.versions.items())
