"""`saitan hanoi`: the theorem, the recursion, the General Problem Solver, a tree, a table."""

import math
import sys
from argparse import Namespace
from fractions import Fraction

import saitan
from saitan.cli import terminal
from saitan.cli.codes import YES
from saitan.cli.commands import LIMITS, given
from saitan.cli.terminal import say, say_json
from saitan.models.catalog import from_keys
from saitan.models.errors import InputError, InternalError, quoted
from saitan.models.families.hanoi.rules import MAX_DISCS
from saitan.output import files
from saitan.output.words import count
from saitan.solvers.hanoi import gps as solver
from saitan.solvers.hanoi import recursion
from saitan.solvers.hanoi.gps import PEGS, show

MAX_GPS_DISCS = 12
YEAR = 31_557_600  # 365.25 days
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
    if not least <= args.discs <= most:
        raise InputError(f"N must be from {least} to {most} here, not {args.discs}")
    return int(args.discs)


def _name(move: recursion.Move | solver.Operator) -> str:
    return f"{PEGS[move.origin]}>{PEGS[move.target]}"


def theorem(args: Namespace) -> int:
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
    discs = _discs(args, MAX_DISCS)
    if args.at is not None:
        return _move_at(discs, args.at, args.json)
    names = map(_name, recursion.moves(discs))
    with terminal.until_closed():
        if args.json:  # streamed like the text, so that it too needs no memory
            sys.stdout.write(f'{{"format": 1, "length": {2**discs - 1}, "moves": [')
            sys.stdout.writelines(f'{", " * bool(i)}"{name}"' for i, name in enumerate(names))
            sys.stdout.write("]}\n")
        else:
            sys.stdout.writelines(name + "\n" for name in names)
    return YES


def _move_at(discs: int, k: int, json: bool) -> int:
    if not 0 <= k < 2**discs:
        raise InputError(f"--at must be from 0 to {2**discs - 1}, not {k}")
    move, pegs = recursion.at(discs, k)
    stacks = _stacks(pegs)
    if json:
        say_json(
            {"at": k, "move": move and _name(move), "disc": move and move.disc, "position": stacks}
        )
        return YES
    say(f"move {k}: {_name(move)}, disc {move.disc}" if move else "move 0: the start")
    say(*(f"{peg} | {' '.join(map(str, stack))}".rstrip() for peg, stack in stacks.items()))
    return YES


def _stacks(state: solver.State) -> dict[str, list[int]]:
    largest_first = range(len(state), 0, -1)
    return {
        name: [d for d in largest_first if state[d - 1] == peg] for peg, name in enumerate(PEGS)
    }


def _state(flag: str, text: str, discs: int) -> solver.State:
    if len(letters := text.strip().upper()) != discs or set(letters) - set(PEGS):
        raise InputError(f"{flag} {quoted(text)}: write A, B or C for each of the {discs} discs")
    return tuple(map(PEGS.index, letters))


def gps(args: Namespace) -> int:
    discs = _discs(args, MAX_GPS_DISCS)
    start = _state("--start", args.start or "A" * discs, discs)
    goal = _state("--goal", args.goal or "C" * discs, discs)
    lines = list(solver.solve(start, dict(enumerate(goal))))
    plan = [_name(line.applied) for line in lines if line.applied]
    states = [show(start), *(show(line.state) for line in lines if line.applied)]
    trace = ["  " * line.depth + line.text for line in lines]
    puzzle = from_keys({"kind": "hanoi", "start": _stacks(start), "goal": _stacks(goal)}, None)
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
    from saitan.output import graphs

    space = graphs.Space(_discs(args, graphs.MAX_DISCS, 1))
    for path in args.output:
        files.write(files.writable(path, (".svg",)), graphs.picture(space))
    if args.json:
        say_json({"tree": space.children, "edges": sorted(space.edges), "path": space.path})
        return YES
    say("A state is each disc's peg, smallest disc first. The shortest path is in [brackets].", "")
    say("Search tree, breadth first, without repeated states:", *graphs.tree_text(space), "")
    say(f"State graph, {len(space.children)} states:", *graphs.graph_text(space))
    return YES


def table(args: Namespace) -> int:
    if not (math.isfinite(args.rate) and args.rate >= 1e-9):
        raise InputError(f"--rate must be a number of moves a second above 0, not {args.rate}")
    rows = [
        (n, 2**n - 1, _name(next(recursion.moves(n))), _duration((2**n - 1) / Fraction(args.rate)))
        for n in range(1, _discs(args, MAX_DISCS, 1) + 1)
    ]
    keys = ("n", "moves", "first_move", "time")
    if args.json:
        say_json({"rate": args.rate, "rows": [dict(zip(keys, row, strict=True)) for row in rows]})
    else:
        head = ("n", "moves", "first move", f"time at {args.rate:g} a second")
        cells = [(str(n), f"{total:,}", first, time) for n, total, first, time in rows]
        say(*terminal.table([head, *cells], right=[0, 1]))
    return YES


def _duration(seconds: Fraction) -> str:
    if seconds >= 10 * YEAR:
        years = seconds / YEAR
        scale, word = next(
            s for s in ((10**9, " billion"), (10**6, " million"), (1, "")) if years >= 10 * s[0]
        )
        return f"about {round(years / scale):,}{word} years"
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if hours:
        return f"{days}d " * bool(days) + f"{hour}h{minute:02}m{second:02}s"
    return f"{minute}m{second:02}s" if minutes else f"{float(seconds):.3g}s"
