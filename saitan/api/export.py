"""A puzzle as TOML, or in the field's formats: SAS, DIMACS, CP-SAT's own text, and Lean."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from saitan.certificates.refuting import dimacs, frozen_formula
from saitan.models.errors import InputError, at
from saitan.models.formats.sas_writer import write_sas
from saitan.models.puzzle import Puzzle
from saitan.models.task import Task
from saitan.output import files, puzzle_file
from saitan.output.words import WITHOUT_COSTS
from saitan.processes.limits import Limits
from saitan.processes.supervisor import Supervisor
from saitan.proving import audit, preparing
from saitan.proving.arguments import model_spec
from saitan.proving.preparing import PuzzleLike
from saitan.solvers.bounded.formulations import DEFAULT, ModelSpec
from saitan.solvers.bounded.size_limit import expect_buildable
from saitan.solvers.bounded.user_errors import users_error


def export(
    puzzle: PuzzleLike,
    path: str | Path,
    *,
    horizon: int | None = None,
    formulation: str | None = None,
    clauses_of: str | None = None,
) -> list[str]:
    """Write the puzzle, its reduced Task, "is there a plan within `horizon`?", or a theorem.

    Args:
        puzzle: as for `prove`.
        path: its ending picks the format: `.toml` (a puzzle file), `.sas`, `.cnf` (DIMACS),
            `.pbtxt` (a CP-SAT model) or `.lean` (the unreduced Task, its optimum, and a proof for
            Lean 4 to check). For `.lean` the puzzle is solved first, and its search may visit up
            to a million states.
        horizon: for `.cnf` and `.pbtxt`, the most moves that a plan may have.
        formulation: for `.pbtxt`, a name or `FILE.py:Class`, with any `+RULE`.
        clauses_of: for `.cnf`, a formulation whose own clauses are written, with a variable map.

    Returns a note on each argument that has no effect on the file.
    """
    puzzle = _loaded(puzzle)
    ending = files.writable(path, (".toml", ".sas", ".cnf", ".pbtxt", ".lean")).suffix.lower()
    files.distinct([path], puzzle.files)
    if clauses_of is not None and ending != ".cnf":
        raise InputError(f"{path}: --clauses-of writes DIMACS, so the ending must be .cnf")
    spec = model_spec(DEFAULT if formulation is None else formulation)
    if clauses_of is not None:
        spec = model_spec(clauses_of)
    notes = list(_unused(ending, horizon, formulation, clauses_of))
    if ending == ".toml":
        with at(path):
            text = puzzle_file.whole(puzzle)
        files.write(path, text)
        return notes
    if ending == ".lean":
        from saitan.api.export_lean import as_lean  # only this format needs the engines

        files.write(path, as_lean(puzzle))
        return notes
    task = audit.checked_reduction(puzzle).task
    if ending == ".sas":
        files.write(path, _sas(puzzle, task))
        return notes
    with at(path):
        horizon = _horizon_of_a_formula(puzzle, horizon)
    expect_buildable(task, horizon)
    if ending == ".cnf" and clauses_of is None:
        formula, _ = frozen_formula(task, horizon)
        with files.replacing(path) as file:
            file.writelines(dimacs(formula))
        return notes
    refusal = spec.refusal(puzzle)
    if refusal is not None:
        raise InputError(refusal)
    try:
        return notes + _write_model(path, task, spec.for_puzzle(puzzle), horizon, clauses_of)
    except InputError:
        raise
    except Exception as error:
        if spec.is_built_in:  # so this is a bug
            raise
        named = f"{clauses_of or formulation}: {type(error).__name__}: {error}"
        raise InputError(users_error(error) or named) from None


def reduced(puzzle: PuzzleLike) -> Task:
    """The Task that engines and formulations see: the puzzle's own, after the checked reduction.

    Args:
        puzzle: as for `prove`.
    """
    return audit.checked_reduction(_loaded(puzzle)).task


def _loaded(puzzle: PuzzleLike) -> Puzzle[Any]:
    return preparing.read(Supervisor(Limits(None, math.inf)), puzzle)


def _horizon_of_a_formula(puzzle: Puzzle[Any], horizon: int | None) -> int:
    if puzzle.has_costs:
        raise InputError(
            "a formula counts moves, and this puzzle has costs; export it as .sas, "
            f"or {WITHOUT_COSTS}"
        )
    if not isinstance(horizon, int) or horizon < 0:
        raise InputError("a formula needs --horizon T, with T from 0 up")
    return horizon


def _unused(
    ending: str, horizon: int | None, formulation: str | None, clauses_of: str | None
) -> Iterator[str]:
    has_no_formula = ending in (".toml", ".sas", ".lean")
    if has_no_formula and horizon is not None:
        yield f"--horizon is ignored: a {ending} file holds the puzzle, not a formula"
    if formulation is None or ending == ".pbtxt":
        return
    if has_no_formula:
        yield f"--formulation is ignored: a {ending} file holds the puzzle, not a formula"
    elif clauses_of is not None:
        yield "--formulation is ignored: --clauses-of names the formulation"
    else:
        yield (
            "--formulation is ignored: this is the certificates' frozen formula; "
            f"for that formulation's own clauses, give --clauses-of {formulation}"
        )


def _write_model(
    path: str | Path, task: Task, spec: ModelSpec, horizon: int, clauses_of: str | None
) -> list[str]:
    """Write a formulation's model, as clauses or as CP-SAT's text. Returns the Encoder's notes."""
    from saitan.solvers.bounded.encoder import Encoder
    from saitan.solvers.bounded.sat.variable_map import mapped_dimacs

    encoder = Encoder(task, spec)
    formulation = encoder.encode(horizon)
    if clauses_of is None:
        files.write(path, str(formulation.model.proto))
    else:
        with at(clauses_of):
            lines = mapped_dimacs(formulation)
        with files.replacing(path) as file:
            file.writelines(lines)
    return encoder.notes


def _sas(puzzle: Puzzle[Any], task: Task) -> str:
    # If the reduction has shown the goal met or unreachable, only the full Task still states it.
    goal_is_met = not any(task.goals)
    goal_is_lost = not all(task.goal.values())
    with at(puzzle.name):
        return write_sas(puzzle.task if goal_is_met or goal_is_lost else task)
