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
from typing import NamedTuple

from ortools.sat.python import cp_model

from saitan.models.errors import InputError, InternalError
from saitan.solvers.bounded.cpsat import solving
from saitan.solvers.bounded.formulations.formulation import Formulation

WHOLE_SECONDS = 2.0  # a horizon is hard, and is split, if it takes longer than this
CUBE_SECONDS = 20.0  # a running cube cannot be cancelled, so it stops by itself and is split again
FIRST_SPLITS, LATER_SPLITS, MAX_SPLITS = 3, 2, 11
MAX_LOSSES = 3

Cube = tuple[tuple[tuple[int, ...], bool], ...]  # sets of literals, and whether one of each is true


class Work(NamedTuple):
    model: bytes
    cube: Cube
    params: Mapping[str, str]
    seed: int


def solve_cube(work: Work) -> tuple[str, Cube, solving.Answer]:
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
    task, horizon, shuffler = formulation.task, formulation.horizon, random.Random(0)
    variables = shuffler.sample(range(len(task.variables)), len(task.variables))
    sets = []
    for t, v in [(t, v) for t in (horizon // 4, horizon // 2) for v in variables if t][:MAX_SPLITS]:
        facts = [fact for x in task.domain(v) if (fact := formulation.holds(t, v, x)) is not None]
        literals = facts or [formulation.takes(t, a) for a in range(formulation.idle)]
        sets.append(tuple(half.index for half in shuffler.sample(literals, len(literals) // 2)))
    return sets


def divide(cube: Cube, sets: list[tuple[int, ...]], times: int) -> Iterator[Cube]:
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
    sets = splits(formulation)  # first, since asking for literals may add to the model
    model = zlib.compress(str(formulation.model.proto).encode(), 1)
    digest, conflicts, losses = hashlib.sha256(model).hexdigest(), 0, Counter[Cube]()
    open_: dict[Future[tuple[str, Cube, solving.Answer]], Cube] = {}

    def submit(cube: Cube) -> None:
        limit = {"max_time_in_seconds": str(CUBE_SECONDS if cube else WHOLE_SECONDS)}
        last = len(cube) == len(sets)
        work = Work(model, cube, params if last else {**params, **limit}, seed)
        open_[executor.submit(solve_cube, work)] = cube

    try:
        submit(())
        while open_ and not stop.is_set():
            done = wait(open_, 0.1, FIRST_COMPLETED).done
            for future in done | {future for future in open_ if future.cancelled()}:
                cube = open_.pop(future)
                if future.cancelled() or (error := future.exception()):
                    losses[cube] += 1
                    if not future.cancelled() and isinstance(error, InputError | InternalError):
                        raise error
                    if losses[cube] > MAX_LOSSES:
                        cause = "cancelled" if future.cancelled() else repr(error)
                        raise RuntimeError(f"a cube was lost {losses[cube]} times: {cause}")
                    submit(cube)
                    continue
                *solved, answer = future.result()
                if solved != [digest, cube]:
                    raise InternalError("a worker answered for another model or another cube")
                conflicts += answer.conflicts
                if answer.status == "feasible" or (
                    answer.status == "unknown" and len(cube) == len(sets)
                ):
                    return answer._replace(conflicts=conflicts)
                if answer.status != "infeasible":
                    for part in divide(cube, sets, LATER_SPLITS if cube else FIRST_SPLITS):
                        submit(part)
        return solving.Answer("unknown" if open_ else "infeasible", (), conflicts)
    finally:
        for future in open_:
            future.cancel()
