"""Each kind of result as lines of text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from saitan.certificates.kinds import KINDS
from saitan.cli.terminal import LABEL_WIDTH, labelled, side_by_side, table
from saitan.models.puzzle import Puzzle, in_the_authors_words
from saitan.output import words
from saitan.output.words import count
from saitan.proving.result import Result, assuming

if TYPE_CHECKING:
    from saitan import Check, Comparison, Verification


def _start_and_goal(start: str, goal: str) -> list[str]:
    return [*side_by_side([f"start\n{start}", f"goal\n{goal}"]), ""]


def _rules(rules: str, about: str) -> Iterator[str]:
    yield labelled("Rules", rules)
    if about:
        yield labelled("About", in_the_authors_words(about))


def solution(result: Result, steps: bool) -> Iterator[str]:
    """The puzzle and its moves: the part of a proof's report that a cross-check cannot change."""
    if result._puzzle is not None:
        yield from puzzle_and_moves(result._puzzle, result.moves or (), steps)
    if result.replayed and result.moves is None:
        yield "The moves are too many to list."


def puzzle_and_moves(puzzle: Puzzle[Any], moves: Sequence[str], steps: bool) -> Iterator[str]:
    yield f"{puzzle.name}: {puzzle.title}\n" if puzzle.title else f"{puzzle.name}\n"
    yield from _start_and_goal(puzzle.view.diagram(puzzle.plain.start), puzzle.view.goal_diagram())
    in_one_line = puzzle.notation.in_one_line(moves)
    if in_one_line:
        yield f"{in_one_line}\n"
        if not steps:
            return
    rows = []
    positions = []
    for number, (spelling, aside, position) in enumerate(words.steps(puzzle, moves), 1):
        rows.append((f"{number}.", spelling, aside))
        positions.append(position)
    for line, position in zip(table(rows, right=[0]), positions, strict=True):
        yield f"{line}\n{puzzle.view.diagram(position)}\n" if steps else line
    if rows and not steps:
        yield ""


def proof(result: Result) -> Iterator[str]:
    """What follows the solution: the rules, the engines and the verdict."""
    yield from _rules(result.rules, result.about)
    for note in result.notes:
        yield labelled("Note", note)
    if result.frozen:
        yield labelled("Frozen", words.frozen_line(result.frozen))
    for name, line in words.engine_lines(result):
        yield labelled(name, line)
        indent = " " * (LABEL_WIDTH + 3)
        yield from (indent + row for row in table(words.ladder(result.engines[name]), right=[2]))
    if result.certificate:
        yield labelled("Written", f"the certificate {result.certificate}")
    yield ""
    yield words.verdict(result)
    if words.assurance(result):
        yield words.assurance(result)


def verification(found: "Verification") -> Iterator[str]:
    if found.stopped:
        yield f"Undecided: the moves were not played, because {found.stopped}."
        return
    best = "cheapest" if found._has_costs else "shortest"
    describe = found._describe_cost if found._has_costs else str
    given_that = assuming(found.assumed)
    if not found.solves:
        yield f"{found.position}\n"
        yield f"Not a solution{given_that}: {found.reason}."
        if found.optimum is not None:
            size = f"takes {count(found.optimum)}"
            if found._has_costs:
                size = f"costs {describe(found.optimum)}"
            yield f"The {best} solution {size}{given_that}."
        return
    price = ""
    if found._has_costs and found.cost is not None:
        price = f", at a cost of {describe(found.cost)}"
    yield f"It solves {found.puzzle} in {count(found.length)}{price}{given_that}."
    if found.optimum is None or found.cost is None:
        bound = f"; it is at least {found.lower_bound}{given_that}" if found.lower_bound else ""
        yield f"The optimum was not found within the limits{bound}."
    elif found.optimum == found.cost:
        yield f"That is the {best} possible{given_that}."
    else:
        excess = found.cost - found.optimum
        yield f"That is {excess} more than the {best}, {describe(found.optimum)}{given_that}."


def check(found: "Check") -> Iterator[str]:
    if found.start is not None:
        yield f"The file calls its puzzle {found.puzzle}. Whatever the name, it is this one:\n"
        yield from _start_and_goal(found.start, found.goal or "")
        yield from _rules(found.rules or "", found.about)
    if found.stopped:
        yield f"Undecided: the check did not end, because {found.stopped}."
    elif not found.accepted:
        yield f"Rejected: {found.reason}."
    else:
        checked = KINDS[found.evidence or ""]
        if found.length is None:
            checked = checked.removeprefix("the plan, ")
        elif found.length and not found.cost:
            checked = "the plan, which costs nothing"
        yield labelled("Checked", checked)
        if found.digest:
            yield labelled("Task", f"its digest is {found.digest}")
        yield f"\nAccepted: {_claim(found)}."
        if found._proves is not None:
            yield f"It is a proof about {found._proves}{assuming(found.assumed)}."


def _claim(found: "Check") -> str:
    if found.length is None:
        return "this puzzle has no solution"
    if found._has_costs and found.cost is not None:
        cost = found._describe_cost(found.cost)
        return f"the cheapest solution of this puzzle costs {cost}, in {count(found.length)}"
    return f"the shortest solution of this puzzle takes {count(found.length)}"


def comparison(found: "Comparison") -> Iterator[str]:
    from saitan.output.summary import FIGURES

    summary = found._summary()
    yield from table([summary.headings, *summary.rows], right=FIGURES)
    yield ""
    yield from summary.notes
