"""`solve`: is there a plan of at most T moves?"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import starmap
from numbers import Integral
from typing import Any

from ortools.sat.python.cp_model import CpModel

from saitan.models.errors import InputError, quoted
from saitan.models.puzzle import Puzzle
from saitan.models.task import Condition
from saitan.output import notebook, sheet, words
from saitan.output.data import as_json
from saitan.processes.limits import Limits, Progress, silent
from saitan.processes.stops import Cause, Interrupted, LimitReachedError, Stop
from saitan.processes.supervisor import Supervisor
from saitan.proving import preparing
from saitan.proving.arguments import checked_settings
from saitan.proving.preparing import PuzzleLike
from saitan.proving.solve_horizon import HorizonRun
from saitan.solvers.bounded.formulations.formulation import Formulation
from saitan.solvers.bounded.pruning.rule import Rule
from saitan.solvers.engine import Horizon
from saitan.solvers.settings import Settings

LOGGING = ("log_search_progress", "log_to_stdout")


@dataclass(frozen=True, kw_only=True)
class HorizonResult(Horizon):
    """The answer for one horizon. Its fields are the keys of `solve --json`."""

    puzzle: str
    moves: tuple[str, ...] | None = None
    """A plan within the horizon. It need not be the shortest or the cheapest."""
    length: int | None = None
    cost: int | None = None
    core: tuple[str, ...] | None = None
    """A minimal set of goal facts that cannot be met together within the horizon. If the goal has
    alternatives, each item is such a set, joined by "and", and each alternative includes one."""
    rests_on: tuple[str, ...] = ()
    """The user's formulation and rules, if the status `infeasible` depends on their soundness."""
    notes: tuple[str, ...] = ()
    stopped: str = ""
    """Why the status is `unknown`, or why there is no core."""
    assumed: tuple[str, ...] = ()
    """What the input did not say, and the answer depends on."""
    _puzzle: Puzzle[Any] | None = field(default=None, repr=False, compare=False)
    """None if it was not read within the limits."""
    _model: CpModel | None = field(default=None, repr=False, compare=False)

    @property
    def model(self) -> CpModel | None:
        """The variables and constraints. None if a limit came before they were all made."""
        return self._model

    def to_json(self) -> dict[str, Any]:
        return as_json(self)

    def _repr_html_(self) -> str:
        pictures = ""
        if self._puzzle is not None and self.moves is not None:
            pictures = sheet.as_svg(
                sheet.of_moves(self._puzzle, self.moves, self._puzzle.public_name)
            )
        heading = words.qualified(f"Horizon {self.horizon} is {self.status}.", self.rests_on)
        return notebook.card(self, heading, pictures)


def solve(
    puzzle: PuzzleLike,
    horizon: int,
    *,
    formulation: str | type[Formulation] | None = None,
    rules: Iterable[str | type[Rule]] | None = None,
    params: Mapping[str, object] | None = None,
    seed: int | None = None,
    why: bool = False,
    log: Callable[[str], object] | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Progress = silent,
) -> HorizonResult:
    """Ask CP-SAT for a plan of at most `horizon` moves.

    Args:
        puzzle, formulation, rules, params, seed, time_limit, memory_limit, progress: as for
            `prove`.
        horizon: the most moves that the plan may have, whatever they cost.
        why: if there is no plan, find a minimal set of goal facts that cannot be met together.
        log: called with each line of CP-SAT's log.

    The model is built in the caller's own thread, so `print` and a debugger work in a formulation,
    and its exceptions are raised unchanged. Ctrl-C raises Interrupted, with what is known so far.
    """
    if isinstance(horizon, bool) or not isinstance(horizon, Integral) or horizon < 0:
        raise InputError(f"the horizon must be a whole number from 0, not {quoted(horizon)}")
    if log is not None and not callable(log):
        raise InputError(f"log must be a function of a line, such as print, not {quoted(log)}")
    supervisor = Supervisor(Limits(time_limit, memory_limit), progress)
    try:
        subject = preparing.read(supervisor, puzzle)
    except LimitReachedError as error:
        name = preparing.name_of(puzzle)
        return HorizonResult(int(horizon), "unknown", 0.0, puzzle=name, stopped=str(error.stop))
    run = HorizonRun(supervisor, subject, int(horizon))
    check_the_options = partial(
        checked_settings, formulation=formulation, rules=rules, params=params, seed=seed
    )
    try:
        settings = supervisor.do_here("checking the options", check_the_options)
        settings = _without_logging(settings, run.notes)
        run.decide(settings, log)
        if why and run.tried.status == "infeasible":
            run.explain(settings)
    except LimitReachedError as error:
        run.stop = error.stop
    except KeyboardInterrupt:
        run.stop = Stop(Cause.INTERRUPT)
        raise Interrupted(_result(run, why)) from None
    return _result(run, why)


def _without_logging(settings: Settings, notes: list[str]) -> Settings:
    """Drop CP-SAT's logging parameters: it runs in the caller's process, and must not print."""
    params = dict(settings.params)
    for name in LOGGING:
        if params.pop(name, None) is not None:
            notes.append(f"the parameter {name} does nothing here: --log decides that")
    return replace(settings, params=params)


def _result(run: HorizonRun, why: bool) -> HorizonResult:
    puzzle = run.puzzle
    moves = run.moves
    notes = [*run.notes, *puzzle.plain.notes_on_search()]
    if why and run.cores is None:
        notes.append(_why_no_core(run))
    return HorizonResult(
        **vars(run.tried),
        puzzle=puzzle.name,
        moves=None if moves is None else tuple(moves),
        length=None if moves is None else len(moves),
        cost=None if moves is None else sum(puzzle.plain.costs_along(moves)),
        core=None if run.cores is None else _in_words(puzzle, run.cores),
        rests_on=tuple(run.rests_on),
        notes=tuple(notes),
        stopped=str(run.stop or ""),
        assumed=puzzle.assumed,
        _puzzle=puzzle,
        _model=run.model,
    )


def _in_words(puzzle: Puzzle[Any], cores: list[Condition]) -> tuple[str, ...]:
    encoding = puzzle.encoding
    if not puzzle.task.has_alternative_goals:
        return tuple(map(encoding.describe_goal, cores[0]))
    return tuple(" and ".join(starmap(encoding.describe_values, core.items())) for core in cores)


def _why_no_core(run: HorizonRun) -> str:
    if run.search is None:
        return "there is no core, since the horizon was not refuted"
    unfinished = f"no minimal core was found, because {run.stop}"
    has_shrunk = 0 < len(run.search.conflict) < len(run.puzzle.task.goal)
    if not has_shrunk or run.puzzle.task.has_alternative_goals:
        return unfinished
    facts = "; ".join(map(run.puzzle.encoding.describe_goal, sorted(run.search.conflict)))
    return f"{unfinished}. These cannot be met together, though fewer may do: {facts}"
