"""A result in sentences, the same on the terminal and on a page."""

from collections.abc import Iterator

from saitan.running.verdict import DECIDED, EngineResult, Verdict


def count(number: int, noun: str = "move") -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def verdict(result: Verdict) -> str:
    if result.status == "unsolvable":
        return f"Proved unsolvable: {result.reason}."
    if result.length is None:
        return f"Undecided: any solution takes at least {count(result.lower_bound)}."
    if result.status == "feasible":
        return (
            f"Undecided: there is a solution of {count(result.length)}, "
            f"and any takes at least {result.lower_bound}."
        )
    return f"Proved: the shortest solution takes {count(result.length)}."


def assurance(result: Verdict) -> str:
    """Who stands behind the verdict."""
    provers = [name for name, engine in result.engines.items() if engine.status in DECIDED]
    if result.status not in DECIDED or not result.engines:
        return ""
    if result.cross_checked:
        said = f"Cross-checked: {' and '.join(provers)} each proved it alone."
    elif provers:
        said = f"It was not cross-checked: only {provers[0]} proved it."
    else:
        said = "It was not cross-checked: one engine has the plan and another the bound."
    if result.length is None:
        return said
    if not result.replayed:
        return f"{said} No plan was replayed: it is too long to list."
    rules = "the plain rules" if result._subject.has_plain_rules else "the Task"
    return f"{said} The plan was replayed on {rules}."


def engine_line(engine: EngineResult) -> str:
    refuted = sorted(h.horizon for h in engine.horizons if h.status == "infeasible")
    if engine.status in DECIDED:
        parts = [f"proved {'it unsolvable' if engine.length is None else engine.length}"]
    else:
        plan = "" if engine.length is None else f" and found a plan of {engine.length}"
        parts = [f"showed that it takes at least {engine.lower_bound}{plan}"]
    parts[0] += f" in {engine.seconds:.1f} s"
    if refuted:
        listed = ", ".join(map(str, refuted[-8:]))
        parts.append(
            f"refuted horizon{'s' * (len(refuted) > 1)} {'..., ' * (len(refuted) > 8)}{listed}"
        )
    return "; ".join(filter(None, [*parts, engine.note, engine.stopped]))


def frozen_line(frozen: str) -> str:
    return (
        f"{frozen}. That is safe: a move that changes them is never legal, or leads where no later "
        "move can restore the goal. Separate code checked this."
    )


def spelled(result: Verdict) -> Iterator[tuple[str, str, object]]:
    """Each move as people write it, its name, and the position after it."""
    puzzle, moves = result._subject, result.moves or ()
    positions = puzzle.positions(moves)
    before = next(positions)
    for move, after in zip(moves, positions, strict=True):
        yield puzzle.spell(before, move), move, after
        before = after
