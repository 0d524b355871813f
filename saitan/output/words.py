"""A result in sentences, the same on the terminal and on a page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from saitan.models.puzzle import Puzzle
from saitan.processes.stops import Cause
from saitan.proving.result import DECIDED, EngineResult, Result

HORIZONS_SHOWN = 8

WITHOUT_COSTS = "leave the costs out (--unit-cost for SAS and PDDL, --metric moves for Sokoban)"


def count(number: int, noun: str = "move") -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def solutions(number: int, kind: str = "solution") -> str:
    """Like `count`, but with thousands separators, since there may be trillions."""
    return f"1 {kind}" if number == 1 else f"{number:,} {kind}s"


def verdict(result: Result) -> str:
    said = qualified(claim(result), result.rests_on)
    if result.assumed:
        said += f" This assumes that {' and that '.join(result.assumed)}."
    for name, engine in result.engines.items():
        if engine._cause is Cause.USERS_ERROR:
            said += f" But your own code failed, so {name} did not finish."
    return said


def qualified(said: str, rests_on: Sequence[str]) -> str:
    """A verdict, with a clause that names any of the user's code on which it depends."""
    if not rests_on:
        return said
    verb = "is" if len(rests_on) == 1 else "are"
    parts = " and ".join(rests_on)
    return f"{said.removesuffix('.')}, but only if {parts}, which you supplied, {verb} sound."


def claim(result: Result) -> str:
    if result.status == "unsolvable":
        return f"Proved unsolvable: {result.reason}."
    if result.length is None and not result.lower_bound:
        return "Undecided: no bound was reached."
    heading = "Proved" if result.status == "optimal" else "Undecided"
    bounds = _bounds_on_cost(result) if result._subject.has_costs else _bounds_on_length(result)
    return f"{heading}: {bounds}."


def _bounds_on_length(result: Result) -> str:
    if result.length is None:
        return f"any solution takes at least {count(result.lower_bound)}"
    if result.status == "optimal":
        return f"the shortest solution takes {count(result.length)}"
    bound = f", and any takes at least {result.lower_bound}" if result.lower_bound else ""
    return f"there is a solution of {count(result.length)}{bound}"


def _bounds_on_cost(result: Result) -> str:
    describe = result._subject.view.describe_cost
    if result.length is None or result.cost is None:
        return f"any solution costs at least {describe(result.lower_bound)}"
    size = f"costs {describe(result.cost)}, in {count(result.length)}"
    if result.status == "optimal":
        return f"the cheapest solution {size}"
    bound = f", and any costs at least {result.lower_bound}" if result.lower_bound else ""
    return f"there is a solution that {size}{bound}"


def provers(result: Result) -> list[str]:
    """The engines that each reached the verdict alone."""
    return [name for name, engine in result.engines.items() if engine.is_decided]


def replayed_on(puzzle: Puzzle[Any]) -> str:
    return "the plain rules" if puzzle.plain.is_independent else "the Task"


def assurance(result: Result) -> str:
    """Which engines proved the verdict, what the checker said, and if the plan was replayed."""
    names = " and ".join(provers(result))
    if result.status not in DECIDED or not result.engines:
        return "Checked: the checker accepted its evidence." if result.checked else ""
    if result.cross_checked:
        said = f"Cross-checked: {names} each proved it alone."
    elif result.checked and not result._subject.has_task:
        said = "Checked: a second search, which shares no code with the first, agreed."
    elif result.checked:
        said = f"Checked: only {names} proved it, and the checker accepted its evidence."
    elif names:
        said = f"It was not cross-checked: only {names} proved it."
    else:
        said = "It was not cross-checked: one engine has the plan and another the bound."
    if result.unchecked:
        said += f" The checker did not confirm it: {result.unchecked}."
    if result.length is None:
        return said
    if not result.replayed:
        return f"{said} No plan was replayed: it is too long to list."
    return f"{said} The plan was replayed on {replayed_on(result._subject)}."


def engine_lines(result: Result) -> list[tuple[str, str]]:
    """A line on what each engine did. Engines that were not needed are left out."""
    needless = [Cause.NOT_NEEDED]
    if result.status in DECIDED:
        needless.append(Cause.UNSUITED)  # a note says so, if the user asked for it
    if result.cross_checked:
        needless.append(Cause.OFF_COURSE)
    has_costs = result._puzzle is not None and result._puzzle.has_costs
    return [
        (name, _engine_line(engine, has_costs))
        for name, engine in result.engines.items()
        if engine._cause not in needless
    ]


def _engine_line(engine: EngineResult, has_costs: bool) -> str:
    parts = [_achieved(engine, has_costs), _refuted(engine), engine.note, engine.stopped]
    return "; ".join(part for part in parts if part)


def _achieved(engine: EngineResult, has_costs: bool) -> str:
    size = f"cost {engine.cost}" if has_costs else engine.length
    parts = []
    if engine.status == "unsolvable":
        parts.append("proved it unsolvable")
    elif engine.status == "optimal":
        parts.append(f"proved {size}")
    else:
        if engine.lower_bound:
            verb = "costs" if has_costs else "takes"
            parts.append(f"showed that it {verb} at least {engine.lower_bound}")
        if engine.length is not None:
            parts.append(f"found a plan of {size}")
    return f"{' and '.join(parts)} in {engine.seconds:.1f} s" if parts else ""


def _refuted(engine: EngineResult) -> str:
    refuted = [tried for tried in engine.horizons if tried.status == "infeasible"]
    if not refuted or engine.is_decided:  # `ladder` lists the horizons of a proof
        return ""
    horizons = sorted({tried.horizon for tried in refuted})
    listed = ", ".join(map(str, horizons[-HORIZONS_SHOWN:]))
    if len(horizons) > HORIZONS_SHOWN:
        listed = f"..., {listed}"
    said = f"refuted horizons {listed}" if len(horizons) > 1 else f"refuted horizon {listed}"
    budgets = [tried.budget for tried in refuted if tried.budget is not None]
    return f"{said} for a cost of at most {min(budgets)}" if budgets else said


def ladder(engine: EngineResult) -> list[tuple[str, str, str]]:
    """For a proof by horizons: each one in rising order, with its answer and its time."""
    if not engine.is_decided:
        return []
    rungs = []
    for tried in sorted(engine.horizons, key=lambda tried: tried.horizon):
        budget = "" if tried.budget is None else f", cost at most {tried.budget}"
        answer = {"infeasible": "refuted", "feasible": "solved"}.get(tried.status, "stopped")
        seconds = tried.build_seconds + tried.seconds
        rungs.append((f"horizon {tried.horizon}{budget}", answer, f"{seconds:.2f} s"))
    return rungs


def frozen_line(frozen: str) -> str:
    return (
        f"{frozen}. That is safe: a move that changes them is never legal, or leads where no later "
        "move can restore the goal. Separate code checked this."
    )


class Step(NamedTuple):
    """A move of a plan, as it is shown."""

    spelling: str
    """As players write it."""
    aside: str
    """Its name if that differs, and any cost."""
    position: Any
    """After the move."""


def steps(puzzle: Puzzle[Any], moves: Sequence[str]) -> Iterator[Step]:
    positions = pairwise(puzzle.plain.positions(moves))
    costs = puzzle.plain.costs_along(moves)
    for name, (before, after), cost in zip(moves, positions, costs, strict=True):
        spelling = puzzle.notation.spell(before, name)
        parts = [name] if puzzle.notation.shows_names and name != spelling else []
        if puzzle.has_costs:
            parts.append(f"costs {cost}")
        yield Step(spelling, ", ".join(parts), after)
