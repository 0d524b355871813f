"""`saitan explore`: its flags, its charts and its files."""

import math
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from saitan.api.exploration import Exploration, Hardest, check_output
from saitan.api.explore import explore as explore_puzzle
from saitan.api.explore import only_counts
from saitan.cli.calling import LIMITS, given, refuse_clashes, reported, save_all, source_with_notes
from saitan.cli.codes import INTERRUPTED, NO, UNDECIDED, YES
from saitan.cli.terminal import labelled, side_by_side, table
from saitan.models.errors import at
from saitan.models.puzzle import Puzzle
from saitan.output import files, puzzle_file
from saitan.output.words import count
from saitan.proving.preparing import Source
from saitan.proving.result import assuming
from saitan.solvers.search.symmetry.words import symmetries

MAX_GROUPS = 50  # that are printed
MAX_BARS = 64
BAR_WIDTH = 56


def explore(args: Namespace) -> int:
    refuse_clashes(args, args.output)
    counts = only_counts(args.count, args.hardest, args.distinct)
    for path in args.output:
        check_output(path, count=counts, hardest=args.hardest)
    options = given(args, "count", "hardest", "distinct", *LIMITS) | {"solutions": args.all}
    found, interrupted = reported(args, explore_puzzle, _report, _checked_source(args), **options)
    save_all(args.output, found.save, found._why_not_writable)
    if interrupted:
        return INTERRUPTED
    if found.partial:
        return UNDECIDED
    return NO if found.cost is None else YES


def _checked_source(args: Namespace) -> Source:
    """The puzzle's source. Reading it fails early if an output file could not be written."""
    source = source_with_notes(args)
    toml_outputs = [path for path in args.output if Path(path).suffix.lower() == ".toml"]

    def read() -> Puzzle[Any]:
        puzzle = source.read()
        files.distinct(args.output, puzzle.files)
        if toml_outputs:
            with at(toml_outputs[0]):
                puzzle_file.check_writable(puzzle)
        return puzzle

    return Source(source.name, read)


def _report(found: Exploration) -> Iterator[str]:
    yield f"{found.puzzle}\n"
    if found.hardest:
        yield from _to_the_goal(found, found.hardest)
    elif found.states is not None and not found._hardest_asked:
        yield from _from_the_start(found)
    for number, moves in enumerate(found._shown, 1):
        yield f"{number}. {' '.join(moves)}"
    if found.solutions:
        yield ""
    if found.groups:
        sizes = [(f"{group.count:,}", group.written) for group in found.groups[:MAX_GROUPS]]
        width = max(len(size) for size, _ in sizes)
        yield from (f"{size:>{width}}  {written}" for size, written in sizes)
        yield ""
    if found.frozen:
        yield labelled("Frozen", found.frozen)
    if found.states:
        yield labelled("Positions", _positions(found))
    if found.farthest:
        yield labelled("Layers", _second_count(found))
    if found.symmetries > 1:
        kept = "the search kept one position of each class, and all are counted"
        yield labelled("Symmetry", f"{symmetries(found.symmetries)}; {kept}.")
    if found._hardest_asked:
        yield labelled("Solvable", _solvable(found))
    if found.hardest and found.cost is not None and found.length is None:
        cost = found.hardest._in_words(found.cost)
        yield labelled("Cheapest", f"{cost}, from this start{assuming(found.assumed)}.")
    else:
        yield labelled("Shortest", f"{_shortest(found)}{assuming(found.assumed)}.")
    if found.on_shortest:
        yield from _distinct(found)
    if found.partial:
        work = "listing" if found.states is None and found.length is not None else "search"
        work = "grouping" if found.on_shortest and found.distinct is None else work
        yield labelled("Partial", f"the {work} did not end, because {found.stopped}.")


def _from_the_start(found: Exploration) -> Iterator[str]:
    yield from _chart("distance", found._chart(), "goal", found.length)
    yield ""
    if found.farthest:
        where = f"at {count(len(found.histogram) - 1)}"
        yield from _drawn("Farthest", found.histogram[-1], where, found.farthest)


def _to_the_goal(found: Exploration, hardest: Hardest) -> Iterator[str]:
    yield from _chart("to the goal", found._chart(), "start", found.cost)
    yield ""
    captioned = zip(hardest.positions, hardest._captions(), strict=True)
    diagrams = [f"{diagram}\n{caption}".rstrip() for diagram, caption in captioned]
    where = f"at {hardest._in_words(hardest.cost)} from the goal{assuming(found.assumed)}"
    yield from _drawn("Hardest", hardest.count, where, diagrams)


def _drawn(label: str, number: int, where: str, diagrams: Sequence[str]) -> Iterator[str]:
    said = f"{count(number, 'position')} {where}"
    if number > len(diagrams):
        said += ", among them:"
    yield labelled(label, said)
    yield from side_by_side(diagrams)
    yield ""


def _chart(heading: str, counts: Mapping[int, int], name: str, marked: int | None) -> list[str]:
    """A bar for each distance, or range of them. The bar with `marked` is labelled `name`."""
    distances = range(max(counts, default=-1) + 1)
    width = max(1, math.ceil(len(distances) / MAX_BARS))
    spans = [distances[first : first + width] for first in distances[::width]]
    totals = [0] * len(spans)
    for distance, positions in counts.items():
        totals[distance // width] += positions
    rows = [(heading, "positions", "")]
    for span, total in zip(spans, totals, strict=True):
        if not total:  # costs leave gaps
            continue
        label = f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0])
        bar = "█" * round(BAR_WIDTH * total / max(totals)) or "▏"
        if marked is not None and marked in span:
            bar += f" ◀ {name}"
        rows.append((label, f"{total:,}", bar))
    return table(rows, right=[0, 1])


def _positions(found: Exploration) -> str:
    said = f"{found.states:,}" if found.farthest else f"at least {found.states:,}"
    if found.estimate:
        said += f", against an a-priori estimate of {found.estimate:,}"
    return (
        f"{said}. These are reached from the start, through the goal and beyond, "
        "without a move that the reduction dropped."
    )


def _second_count(found: Exploration) -> str:
    if found.cross_checked:
        return "a second method counted as many positions at each distance from the start."
    return "only one method counted them, since a second would not be quick."


def _distinct(found: Exploration) -> Iterator[str]:
    if found.distinct is not None:
        shown = "each" if found.distinct <= MAX_GROUPS else f"each of the largest {MAX_GROUPS}"
        groups = count(found.distinct, "group")
        yield labelled(
            "Distinct",
            f"{groups} of solutions with the same moves in any order. Above, {shown} has its size "
            "and one solution.",
        )
    elif not found.partial:
        yield labelled("Distinct", "not counted: the groups, or their positions, are too many.")
    yield labelled("Through", f"{found.on_shortest:,} positions lie on shortest solutions.")
    if found.shared_moves is not None:
        moves = [f"{name} ({n} times)" if n > 1 else name for name, n in found.shared_moves.items()]
        yield labelled("Shared", ", ".join(moves) or "no move is in all of them.")
    if found.piece_moves:
        spans = {
            piece: " to ".join(map(str, sorted({*ends})))
            for piece, ends in found.piece_moves.items()
        }
        yield labelled("Moves of", "; ".join(f"{piece}, {span}" for piece, span in spans.items()))


def _solvable(found: Exploration) -> str:
    if found.solvable is None:
        return "not known, and so neither is the hardest position."
    if found.solvable == 0:
        return f"none{assuming(found.assumed)}, so no position is the hardest."
    return f"{found.solvable:,} of them. No position that needs a dropped move can be solved."


def _shortest(found: Exploration) -> str:
    if found.length is not None and found.unique:
        return f"{count(found.length)}; it is unique"
    if found.length is not None:
        return f"{count(found.length)}; there are {found.shortest_solutions:,} such solutions"
    if found.shortest_solutions == 0:
        return "there is no solution"
    if found._lower_bound:
        return f"not known; at least {count(found._lower_bound)}"
    return "not known"
