"""What splitting costs: every cube of one refutation, solved in turn, against the unsplit run."""

import sys
import time
import zlib

import saitan
from saitan.running.audit import checked_reduction
from saitan.solvers.bounded.cpsat import cubes, solving
from saitan.solvers.bounded.formulations import DEFAULT, resolve


def main(name: str = "shogi-edo", horizon: str = "58") -> None:
    task = checked_reduction(saitan.load(name)).task
    formulation = solving.Encoder(task, resolve(DEFAULT)).encode(int(horizon))
    sets = cubes.splits(formulation)
    model = zlib.compress(str(formulation.model.proto).encode(), 1)
    print(f"{name}, horizon {horizon}; the model is {len(model) / 2**20:.1f} MB\n")
    print("| cubes | total work | over unsplit | longest cube | speed-up, a worker each |")
    print("|---|---|---|---|---|")
    unsplit = None
    for splits in (0, 2, 4, 6):
        seconds = []
        for cube in cubes.divide((), sets, splits):
            began = time.perf_counter()
            assert cubes.solve_cube(cubes.Work(model, cube, {}, 0))[2].status == "infeasible"
            seconds.append(time.perf_counter() - began)
        total, longest = sum(seconds), max(seconds)
        unsplit = unsplit or total
        figures = (
            f"{total:.1f} s | {total / unsplit:.1f} | {longest:.1f} s | {unsplit / longest:.1f}"
        )
        print(f"| {len(seconds)} | {figures} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
