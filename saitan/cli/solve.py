"""`saitan solve`: one horizon, with the user's code in the main thread for debugging."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stdout
from functools import partial

from saitan.api.solve import HorizonResult
from saitan.api.solve import solve as solve_horizon
from saitan.cli import reports, terminal
from saitan.cli.calling import LIMITS, call, given, load, params
from saitan.cli.codes import INTERRUPTED, NO, UNDECIDED, YES
from saitan.models.errors import InputError, InternalError
from saitan.models.task import Task
from saitan.output.words import count, qualified, replayed_on
from saitan.proving.preparing import Source
from saitan.proving.result import assuming
from saitan.solvers.bounded.user_errors import users_error


def solve(args: Namespace) -> int:
    result, interrupted = _solved(args)
    if args.json:
        terminal.say_json(result.to_json())
        for note in result.notes:
            terminal.note(note)
    else:
        terminal.say(*_report(result))
    if interrupted:
        return INTERRUPTED
    return {"feasible": YES, "infeasible": NO}.get(result.status, UNDECIDED)


def _solved(args: Namespace) -> tuple[HorizonResult, bool]:
    source = Source(args.puzzle, partial(load, args))
    options = given(args, "formulation", "seed", "why", *LIMITS) | {"params": params(args)}
    runs_users_code = ".py:" in (args.formulation or "")
    with ExitStack() as stack:
        if args.log:
            options["log"] = terminal.log
        elif not runs_users_code:  # live lines would draw over a log or a debugger's prompt
            options["progress"] = stack.enter_context(terminal.progress())
        if args.json:  # what a formulation prints must not get into the JSON
            stack.enter_context(redirect_stdout(sys.stderr))
        try:
            return call(solve_horizon, source, args.horizon, **options)
        except (InputError, InternalError):
            raise
        except (Exception, SystemExit) as error:
            fault = users_error(error)
            if fault is None:
                raise
            raise InputError(fault) from None


def _report(result: HorizonResult) -> Iterator[str]:
    if result._puzzle is not None:
        yield from reports.puzzle_and_moves(result._puzzle, result.moves or (), steps=False)
        yield terminal.labelled("Rules", result._puzzle.rules)
    for note in result.notes:
        yield terminal.labelled("Note", note)
    if result.model is not None:
        size = f"{result.variables:,} variables and {result.constraints:,} constraints"
        yield terminal.labelled("Model", f"{size}, built in {result.build_seconds:.2f} s")
        effort = f"{result.conflicts:,} conflicts in {result.seconds:.2f} s"
        yield terminal.labelled("Solver", f"{result.status}, after {effort}")
    yield ""
    yield from _verdict(result)
    if result._puzzle is not None and result.core is not None:
        yield from _core(result._puzzle.task, result.core, count(result.horizon))


def _verdict(result: HorizonResult) -> Iterator[str]:
    puzzle = result._puzzle
    given_that = assuming(result.assumed)
    within = f"at most {count(result.horizon)}"
    if puzzle and result.length is not None and result.cost is not None:
        price = (
            f", at a cost of {puzzle.view.describe_cost(result.cost)}" if puzzle.has_costs else ""
        )
        best = "cheapest" if puzzle.has_costs else "shortest"
        yield f"Feasible{given_that}: there is a solution of {count(result.length)}{price}."
        yield f"It need not be the {best}. It was replayed on {replayed_on(puzzle)}."
    elif puzzle and result.status == "infeasible":
        whatever = ", whatever they cost" if puzzle.has_costs else ""
        said = f"Infeasible{given_that}: no solution has {within}{whatever}."
        yield qualified(said, result.rests_on)
    else:
        yield f"Undecided: a solution of {within} is neither found nor ruled out; {result.stopped}."


def _core(task: Task, core: tuple[str, ...], moves: str) -> Iterator[str]:
    if task.has_alternative_goals:
        yield f"Each alternative of the goal needs one of these. None can be met within {moves}:"
    elif len(core) == 1:
        yield f"This part of the goal alone cannot be met within {moves}:"
    else:
        yield f"These parts of the goal cannot be met together within {moves}."
        yield "Leave out any one, and the rest can:"
    for fact in core:
        yield f"  {fact}"
