"""Each phase of the caller's own process, at a usual size and at ten times it.

The puzzle is a counter: a listed action for each step, and a plan that takes them all.
"""

import tempfile
import time
from pathlib import Path

from measure import SAITAN, hardware, head, once, row

import saitan
from saitan.models.reduction import reduce
from saitan.models.replay import task_audit
from saitan.models.replay.judge import judge_text
from saitan.proving import audit

SIZES = (1_000, 10_000)


def counter(moves: int, folder: Path) -> Path:
    actions = [f'{{name="{n}",when={{n={n}}},then={{n={n + 1}}}}}' for n in range(moves)]
    path = folder / f"{moves}.toml"
    path.write_text(
        f'kind = "task"\nvariables = {{ n = {list(range(moves + 1))} }}\nstart = {{ n = 0 }}\n'
        f"goal = {{ n = {moves} }}\nactions = [{','.join(actions)}]\n"
    )
    return path


def phases(path: Path) -> dict[str, float]:
    seconds = {}

    def timed(name, work):
        began = time.perf_counter()
        result = work()
        seconds[name] = time.perf_counter() - began
        return result

    puzzle = timed("reading", lambda: saitan.load(path))
    task = timed("compiling", lambda: puzzle.task)
    reduction = timed("reducing", lambda: reduce(task))
    timed("justifying", lambda: audit.check_reduction(puzzle, reduction))
    moves = timed("following", lambda: audit.follow(puzzle, reduction, range(len(task.actions))))
    timed("replaying", lambda: task_audit.replay(puzzle, moves))
    timed("reading a move list", lambda: judge_text(puzzle, "\n".join(moves)))
    return seconds


def main() -> None:
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        phases(counter(10, Path(folder)))  # so that no import is timed
        small, large = (phases(counter(size, Path(folder))) for size in SIZES)
    head("phase", *(f"{size:,} moves" for size in SIZES), "ratio")
    for name in small:
        row(
            name, f"{small[name]:.3f} s", f"{large[name]:.3f} s", f"{large[name] / small[name]:.0f}"
        )
    board = "/".join(["QRKN22", *["26"] * 25])
    head("--time-limit on a 26 by 26 board", "the run")
    for limit in (1, 2, 4, 6, 8, 10):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "wide.toml"
            goal = "/".join(reversed(board.split("/")))
            path.write_text(f'kind = "chess"\nstart = "{board}"\ngoal = "{goal}"\n')
            run = once([*SAITAN, "prove", path, "--time-limit", limit, "--json"], 60)
        row(limit, f"{run}: {run.json['engines']['bfs']['stopped']}")


if __name__ == "__main__":
    main()
