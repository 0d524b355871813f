"""A result in sentences, the same on the terminal and on a page."""

from collections.abc import Iterator

from saitan.running.stops import Cause
from saitan.running.verdict import DECIDED, EngineResult, Verdict

HORIZONS_SHOWN = 8


def count(number: int, noun: str = "move") -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def verdict(result: Verdict) -> str:
    if result.status == "unsolvable":
        return f"Proved unsolvable: {result.reason}."
    if result.status == "optimal":
        return f"Proved: the shortest solution takes {count(result.lower_bound)}."
    if result.length is not None:
        found = f"Undecided: there is a solution of {count(result.length)}"
        if not result.lower_bound:
            return f"{found}, and no lower bound yet."
        return f"{found}, and any takes at least {result.lower_bound}."
    if not result.lower_bound:
        return "Undecided: no bound was reached."
    return f"Undecided: any solution takes at least {count(result.lower_bound)}."


def assurance(result: Verdict) -> str:
    """Who stands behind the verdict."""
    provers = [name for name, engine in result.engines.items() if engine.is_decided]
    if result.status not in DECIDED or not result.engines:
        return ""
    if result.cross_checked:
        said = f"Cross-checked: {' and '.join(provers)} each proved it alone."
    elif provers:
        said = f"It was not cross-checked: only {' and '.join(provers)} proved it."
    else:
        said = "It was not cross-checked: one engine has the plan and another the bound."
    if result.length is None:
        return said
    if not result.replayed:
        return f"{said} No plan was replayed: it is too long to list."
    rules = "the plain rules" if result._subject.has_plain_rules else "the Task"
    return f"{said} The plan was replayed on {rules}."


def engine_lines(result: Verdict) -> list[tuple[str, str]]:
    """Each engine that matters, with what it did. One that others made needless is left out."""
    needless = (Cause.NOT_NEEDED, Cause.OFF_COURSE) if result.cross_checked else ()
    return [
        (name, engine_line(engine))
        for name, engine in result.engines.items()
        if engine._cause not in needless
    ]


def engine_line(engine: EngineResult) -> str:
    parts = [_achieved(engine), _refuted(engine), engine.note, engine.stopped]
    return "; ".join(part for part in parts if part)


def _achieved(engine: EngineResult) -> str:
    parts = []
    if engine.status == "unsolvable":
        parts.append("proved it unsolvable")
    elif engine.status == "optimal":
        parts.append(f"proved {engine.length}")
    else:
        if engine.lower_bound:
            parts.append(f"showed that it takes at least {engine.lower_bound}")
        if engine.length is not None:
            parts.append(f"found a plan of {engine.length}")
    return f"{' and '.join(parts)} in {engine.seconds:.1f} s" if parts else ""


def _refuted(engine: EngineResult) -> str:
    refuted = sorted(tried.horizon for tried in engine.horizons if tried.status == "infeasible")
    if not refuted:
        return ""
    if len(refuted) == 1:
        return f"refuted horizon {refuted[0]}"
    listed = ", ".join(map(str, refuted[-HORIZONS_SHOWN:]))
    if len(refuted) > HORIZONS_SHOWN:
        listed = f"..., {listed}"
    return f"refuted horizons {listed}"


def frozen_line(frozen: str) -> str:
    return (
        f"{frozen}. That is safe: a move that changes them is never legal, or leads where no later "
        "move can restore the goal. Separate code checked this."
    )


def spelled(result: Verdict) -> Iterator[tuple[str, str, object]]:
    """Each move as people write it, its name, and the position after it."""
    puzzle = result._subject
    moves = result.moves or ()
    positions = puzzle.positions(moves)
    before = next(positions)
    for move, after in zip(moves, positions, strict=True):
        yield puzzle.spell(before, move), move, after
        before = after
