"""`saitan hanoi`: the theorem, the recursion, the General Problem Solver, a tree, a table."""

import math
from argparse import Namespace
from collections.abc import Iterable, Iterator
from fractions import Fraction

import saitan
from saitan.cli import terminal
from saitan.cli.calling import LIMITS, given
from saitan.cli.codes import YES
from saitan.cli.terminal import say, say_json
from saitan.models.errors import InputError, InternalError, quoted
from saitan.models.families.hanoi.rules import MAX_DISCS
from saitan.models.keys import from_keys
from saitan.output import files
from saitan.output.durations import duration
from saitan.output.words import count
from saitan.solvers.hanoi import gps as solver
from saitan.solvers.hanoi import recursion
from saitan.solvers.hanoi.gps import PEGS, show
from saitan.version import JSON_FORMAT

MAX_GPS_DISCS = 12
SLOWEST_RATE = 1e-9  # moves a second
ARGUMENT = """\
Theorem. For every n, the Tower of Hanoi with n discs takes exactly 2^n-1 moves.

Measure.   Read the discs largest first, with C as the target. A disc off its target is a binary
           digit 1, and makes the third peg the target of the smaller discs. A disc on it is a 0.
Ends.      At the start A is never the target, so the measure is 2^n-1. At the goal it is 0.
One move.  Read the positions before and after a move together. What is known after each disc (two
           targets, where smaller discs must be, the difference so far) stays in a set of {states}
           states, and in all of them the difference is -1, 0 or 1.
Checked.   CP-SAT refuted both "a first state is outside the set" and "a disc leads out of the
           set". Plain enumeration agrees. Neither check mentions n.
Bound.     So a move lowers the measure by at most 1, and at least 2^n-1 moves are needed.
Plan.      Move n-1 discs aside, the largest across, and the n-1 onto it: T(n) = 2T(n-1) + 1 with
           T(0) = 0, which is 2^n-1."""


def _discs(args: Namespace, most: int, least: int = 0) -> int:
    """The command's N, if it is in range."""
    if not least <= args.discs <= most:
        raise InputError(f"N must be from {least} to {most} here, not {args.discs}")
    return int(args.discs)


def _name(move: recursion.Move | solver.Operator) -> str:
    return f"{PEGS[move.origin]}>{PEGS[move.target]}"


def theorem(args: Namespace) -> int:
    """Prove 2^n-1 for every n, and print the argument."""
    from saitan.solvers.hanoi.theorem import prove

    proof = prove()
    if proof.counterexample:
        raise InternalError(f"Hanoi's invariant fails on {proof.counterexample}")
    if args.json:
        say_json({"proved": True, "length": "2^n-1", "invariant": proof.invariant})
    else:
        say(ARGUMENT.format(states=len(proof.invariant)))
    return YES


def moves(args: Namespace) -> int:
    """Stream the recursive solution, or show one move of it."""
    discs = _discs(args, MAX_DISCS)
    if args.at is not None:
        return _move_at(discs, args.at, args.json)
    names = map(_name, recursion.moves(discs))
    if args.json:
        terminal.stream(_json_pieces(2**discs - 1, names))
    else:
        terminal.stream(name + "\n" for name in names)
    return YES


def _json_pieces(length: int, names: Iterable[str]) -> Iterator[str]:
    """The JSON of a solution, in pieces, since the whole might fit in no memory."""
    yield f'{{"format": {JSON_FORMAT}, "length": {length}, "moves": ['
    separator = ""
    for name in names:
        yield f'{separator}"{name}"'
        separator = ", "
    yield "]}\n"


def _move_at(discs: int, k: int, json: bool) -> int:
    if not 0 <= k < 2**discs:
        raise InputError(f"--at must be from 0 to {2**discs - 1}, not {k}")
    move, pegs = recursion.at(discs, k)
    name = _name(move) if move else None
    disc = move.disc if move else None
    stacks = _stacks(pegs)
    if json:
        say_json({"at": k, "move": name, "disc": disc, "position": stacks})
        return YES
    say(f"move {k}: {name}, disc {disc}" if move else "move 0: the start")
    for peg, stack in stacks.items():
        say(" ".join([peg, "|", *map(str, stack)]))
    return YES


def _stacks(state: solver.State) -> dict[str, list[int]]:
    """The discs on each peg, from the bottom up."""
    stacks: dict[str, list[int]] = {name: [] for name in PEGS}
    for disc in range(len(state), 0, -1):
        stacks[PEGS[state[disc - 1]]].append(disc)
    return stacks


def _state(flag: str, text: str, discs: int) -> solver.State:
    """Read a state that is written as its pegs' letters."""
    letters = text.strip().upper()
    if len(letters) != discs or not set(letters) <= set(PEGS):
        raise InputError(f"{flag} {quoted(text)}: write A, B or C for each of the {discs} discs")
    return tuple(PEGS.index(letter) for letter in letters)


def gps(args: Namespace) -> int:
    """Trace the General Problem Solver, and compare its plan with the optimum."""
    discs = _discs(args, MAX_GPS_DISCS)
    start = _state("--start", args.start or "A" * discs, discs)
    goal = _state("--goal", args.goal or "C" * discs, discs)
    trace = []
    plan = []
    states = [show(start)]
    for line in solver.solve(start, dict(enumerate(goal))):
        trace.append("  " * line.depth + line.text)
        if line.applied:
            plan.append(_name(line.applied))
            states.append(show(line.state))

    puzzle = from_keys({"kind": "hanoi", "start": _stacks(start), "goal": _stacks(goal)})
    found = saitan.verify(puzzle, plan, **given(args, *LIMITS))
    if not found.solves:
        raise InternalError(f"the General Problem Solver's plan fails: {found.reason}")

    if args.json:
        lengths = {"length": len(plan), "optimum": found.optimum}
        say_json(lengths | {"moves": plan, "states": states, "trace": trace})
        return YES
    optimum = "was not found within the limits" if found.optimum is None else f"is {found.optimum}"
    say("A state is each disc's peg, smallest disc first.", "", *trace, "")
    say(f"States: {', '.join(states)}", f"GPS took {count(len(plan))}; the optimum {optimum}.")
    return YES


def tree(args: Namespace) -> int:
    """Draw the search tree and the state graph."""
    from saitan.output import graphs

    files.distinct(args.output, inputs=[])
    for path in args.output:
        files.writable(path, (".svg",))
    space = graphs.Space(_discs(args, graphs.MAX_DISCS, least=1))
    for path in args.output:
        files.write(path, graphs.picture(space))
    if args.json:
        say_json({"tree": space.children, "edges": sorted(space.edges), "path": space.path})
        return YES
    say("A state is each disc's peg, smallest disc first. The shortest path is in [brackets].", "")
    say("Search tree, breadth first, without repeated states:", *graphs.tree_text(space), "")
    say(f"State graph, {len(space.children)} states:", *graphs.graph_text(space))
    return YES


def table(args: Namespace) -> int:
    """For each n: the moves, the first of them, and how long they would take to play."""
    if not (math.isfinite(args.rate) and args.rate >= SLOWEST_RATE):
        raise InputError(f"--rate must be a number of moves a second above 0, not {args.rate}")
    rows = []
    cells = [("n", "moves", "first move", f"time at {args.rate:g} a second")]
    for n in range(1, _discs(args, MAX_DISCS, least=1) + 1):
        length = 2**n - 1
        first_move = _name(next(recursion.moves(n)))
        time = duration(length / Fraction(args.rate))
        rows.append({"n": n, "moves": length, "first_move": first_move, "time": time})
        cells.append((str(n), f"{length:,}", first_move, time))
    if args.json:
        say_json({"rate": args.rate, "rows": rows})
    else:
        say(*terminal.table(cells, right=[0, 1]))
    return YES
