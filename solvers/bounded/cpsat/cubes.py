"""Solve one horizon on many workers, by splitting it into cubes.

A split takes a set of literals and makes two cubes: "one of them is true" and "none is". Whatever
the literals mean, every solution lies in one of the two, idle steps included. So the open cubes
always cover all that is not yet refuted, and the horizon is refuted when none is left.

Every worker gets the same serialised model and answers with the digest of what it solved. Models
built apart could order the actions differently, and each refute the other's cubes.
"""

import hashlib
import random
import threading
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice, product
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError, InternalError
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.formulations.formulation import Formulation, Literal

WHOLE_SECONDS = 2.0  # a horizon is hard, and is split, if it takes longer than this
CUBE_SECONDS = 20.0  # a running cube cannot be cancelled, so it stops by itself and is split again
FIRST_SPLITS = 3
LATER_SPLITS = 2
MAX_SPLITS = 11
MAX_LOSSES = 3
POLL = 0.1  # seconds

Cube = tuple[tuple[tuple[int, ...], bool], ...]  # sets of literals, and whether one of each is true
Solved = tuple[str, Cube, solving.Answer]  # the first is the digest of the model


class Work(NamedTuple):
    """What a worker is sent. The model is compressed text."""

    model: bytes
    cube: Cube
    params: Mapping[str, str]
    seed: int


def solve_cube(work: Work) -> Solved:
    """What a worker runs."""
    model = cp_model.CpModel()
    if not model.proto.parse_text_format(zlib.decompress(work.model).decode()):
        raise InternalError("a worker could not read the model")
    for literals, some in work.cube:
        constraint = model.proto.constraints.add()
        if some:
            constraint.bool_or.literals.extend(literals)
        else:
            constraint.bool_and.literals.extend([-literal - 1 for literal in literals])
    answer = solving.solve(model, work.params, work.seed, threading.Event())
    return hashlib.sha256(work.model).hexdigest(), work.cube, answer


def splits(formulation: Formulation) -> list[tuple[int, ...]]:
    """The sets to split on, in turn: half of a variable's values, or else of a step's actions.

    They are taken a quarter of the way along, which measured best, and then halfway.
    """
    count = len(formulation.task.variables)
    shuffler = random.Random(0)
    variables = shuffler.sample(range(count), count)
    times = [t for t in (formulation.horizon // 4, formulation.horizon // 2) if t > 0]
    sets = []
    for t, v in islice(product(times, variables), MAX_SPLITS):
        literals = _choices(formulation, t, v)
        half = shuffler.sample(literals, len(literals) // 2)
        sets.append(tuple(literal.index for literal in half))
    return sets


def _choices(formulation: Formulation, t: int, v: int) -> list[Literal]:
    """The values of `v` in state t, if the formulation has literals for them, or step t's moves."""
    facts = [formulation.holds(t, v, x) for x in formulation.task.domain(v)]
    literals = [fact for fact in facts if fact is not None]
    return literals or [formulation.takes(t, a) for a in range(formulation.idle)]


def divide(cube: Cube, sets: list[tuple[int, ...]], times: int) -> Iterator[Cube]:
    """Cubes that together cover `cube`, from splitting it on its next few sets."""
    if not times or len(cube) == len(sets):
        yield cube
        return
    for some in (True, False):
        yield from divide((*cube, (sets[len(cube)], some)), sets, times - 1)


def solve(
    executor: Executor,
    formulation: Formulation,
    params: Mapping[str, str],
    seed: int,
    stop: threading.Event,
) -> solving.Answer:
    """Decide a horizon on the executor's workers, unless `stop` is set first."""
    cover = _Cover(executor, formulation, params, seed)
    try:
        cover.submit(())
        while cover.open and not stop.is_set():
            for future in cover.ended():
                answer = cover.settle(future)
                if answer is not None:
                    return answer._replace(conflicts=cover.conflicts)
        status = "unknown" if cover.open else "infeasible"
        return solving.Answer(status, (), cover.conflicts)
    finally:
        for future in cover.open:
            future.cancel()


class _Cover:
    """The open cubes of one horizon. Between them they hold every solution."""

    def __init__(
        self, executor: Executor, formulation: Formulation, params: Mapping[str, str], seed: int
    ) -> None:
        self.executor = executor
        self.params = params
        self.seed = seed
        self.sets = splits(formulation)  # first, since asking for literals may add to the model
        self.model = zlib.compress(str(formulation.model.proto).encode(), 1)
        self.digest = hashlib.sha256(self.model).hexdigest()
        self.open: dict[Future[Solved], Cube] = {}
        self.losses: Counter[Cube] = Counter()
        self.conflicts = 0

    def submit(self, cube: Cube) -> None:
        params = dict(self.params)
        if self._can_split(cube):
            params["max_time_in_seconds"] = str(CUBE_SECONDS if cube else WHOLE_SECONDS)
        work = Work(self.model, cube, params, self.seed)
        self.open[self.executor.submit(solve_cube, work)] = cube

    def ended(self) -> set[Future[Solved]]:
        """The work that is done or was cancelled, after a short wait for some."""
        done = wait(self.open, POLL, FIRST_COMPLETED).done
        return done | {future for future in self.open if future.cancelled()}

    def settle(self, future: Future[Solved]) -> solving.Answer | None:
        """Close, split or resend the future's cube. An answer, if any, is the whole horizon's."""
        cube = self.open.pop(future)
        if future.cancelled():
            self._resend(cube, "cancelled")
            return None
        error = future.exception()
        if isinstance(error, InputError | InternalError):
            raise error
        if error is not None:
            self._resend(cube, repr(error))
            return None
        digest, solved_cube, answer = future.result()
        if digest != self.digest or solved_cube != cube:
            raise InternalError("a worker answered for another model or another cube")
        self.conflicts += answer.conflicts
        if answer.status == "infeasible":
            return None
        if answer.status == "feasible" or not self._can_split(cube):
            return answer
        for part in divide(cube, self.sets, LATER_SPLITS if cube else FIRST_SPLITS):
            self.submit(part)
        return None

    def _can_split(self, cube: Cube) -> bool:
        return len(cube) < len(self.sets)

    def _resend(self, cube: Cube, cause: str) -> None:
        self.losses[cube] += 1
        if self.losses[cube] > MAX_LOSSES:
            raise RuntimeError(f"a cube was lost {self.losses[cube]} times: {cause}")
        self.submit(cube)
