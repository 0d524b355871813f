"""The short commands: `verify`, `check`, `compare` and `export`."""

from argparse import Namespace
from functools import partial

import saitan
from saitan.cli import reports, terminal
from saitan.cli.calling import (
    LIMITS,
    READING,
    given,
    params,
    refuse_clashes,
    reported,
    show,
    source_with_notes,
)
from saitan.cli.codes import INTERRUPTED, NO, UNDECIDED, YES
from saitan.models import builtin, catalog
from saitan.models.errors import ClusterError, InputError
from saitan.output import files
from saitan.processes.stops import Cause

COMPARE_FLAGS = (
    *("methods", "seeds", "horizon", "schedule", "sat_solver", "scheduler", "output", "resume"),
    *LIMITS,
)


def verify(args: Namespace) -> int:
    limits = given(args, *LIMITS)
    found, interrupted = reported(
        args, saitan.verify, reports.verification, source_with_notes(args), args.moves, **limits
    )
    if interrupted:
        return INTERRUPTED
    if found.stopped:
        return UNDECIDED
    return YES if found.solves else NO


def check(args: Namespace) -> int:
    options = given(args, *LIMITS)
    if args.puzzle is not None:
        options["puzzle"] = source_with_notes(args)
    elif args.unit_cost or given(args, "goal", "domain", "level", "metric"):
        raise InputError("--goal, --domain, --level, --metric and --unit-cost need --puzzle")
    found, _ = reported(args, saitan.check, reports.check, args.certificate, **options)
    if found.stopped:
        return UNDECIDED
    return YES if found.accepted else NO


def compare(args: Namespace) -> int:
    from saitan.proving.preparing import Source

    files.distinct(args.output, (*args.puzzles, args.domain))
    read = partial(catalog.load, domain=args.domain, **given(args, *READING))
    names = [name for typed in args.puzzles for name in builtin.in_range(typed)]
    puzzles = [Source(name, partial(read, name)) for name in names]
    options = given(args, *COMPARE_FLAGS)
    options |= {"formulations": args.formulation, "engines": args.engine, "params": params(args)}
    try:
        found, interrupted = reported(args, saitan.compare, reports.comparison, puzzles, **options)
    except ClusterError as error:
        show(args, reports.comparison, error.result)
        raise
    if interrupted:
        return INTERRUPTED
    crashed = any(
        run._cause in (Cause.CRASH, Cause.USERS_ERROR, Cause.FULL_DISK) for run in found.runs
    )
    return UNDECIDED if crashed else YES


def export(args: Namespace) -> int:
    refuse_clashes(args, [args.output])
    options = given(args, "horizon", "formulation", "clauses_of")
    for note in saitan.export(source_with_notes(args).read(), args.output, **options):
        terminal.note(note)
    return YES
