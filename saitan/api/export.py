"""A puzzle in the field's formats: SAS, DIMACS, and CP-SAT's own text."""

from pathlib import Path
from typing import Any

from saitan.certificates.refuting import dimacs, frozen_formula
from saitan.models.errors import InputError, at
from saitan.models.puzzle import Puzzle
from saitan.models.sas_writer import write_sas
from saitan.models.task import Task
from saitan.output import files
from saitan.running import audit
from saitan.solvers.bounded.formulations import DEFAULT, resolve
from saitan.solvers.bounded.sizes import expect_buildable


def export(
    puzzle: Puzzle[Any], path: str | Path, horizon: int | None, formulation: str = DEFAULT
) -> None:
    """Write the reduced Task, or the question "is there a plan of at most `horizon` moves?"."""
    ending = files.writable(path, (".sas", ".cnf", ".pbtxt")).suffix.lower()
    recipe = resolve(formulation)
    task = audit.checked_reduction(puzzle).task
    if ending == ".sas":
        files.write(path, _sas(puzzle, task))
        return
    if puzzle.has_costs:
        raise InputError(
            f"{path}: a formula counts moves, and this puzzle has costs; export it as .sas, "
            f"or {puzzle.without_costs}"
        )
    if horizon is None or horizon < 0:
        raise InputError(f"{path}: a formula needs --horizon T, with T from 0 up")
    expect_buildable(task, horizon)
    if ending == ".cnf":
        formula, _ = frozen_formula(task, horizon)
        with files.replacing(path) as file:
            file.writelines(dimacs(formula))
    else:
        from saitan.solvers.bounded.cpsat.solving import Encoder

        try:
            model = Encoder(task, recipe.for_puzzle(puzzle)).encode(horizon).model
        except Exception as error:
            if recipe.is_built_in:  # so this is a bug
                raise
            raise InputError(f"{formulation}: {type(error).__name__}: {error}") from None
        files.write(path, str(model.proto))


def _sas(puzzle: Puzzle[Any], reduced: Task) -> str:
    # A goal that the reduction has already settled, either way, is only whole in the full Task.
    goal_is_met = not reduced.goal
    goal_is_lost = not all(reduced.goal.values())
    with at(puzzle.name):
        return write_sas(puzzle.task if goal_is_met or goal_is_lost else reduced)
