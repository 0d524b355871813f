"""For the tests of the compiled search: sizes that make a tiny Task behave like a huge one."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

SMALL_SIZES = {
    "expander.LARGE_BATCH": 3,
    "state_set.FIRST_SIZE": 4,  # so a set grows at once, and becomes dense if it may
    "bfs.WITHOUT_SYMMETRY": 0,
    "bidirectional.HUGE": 0,
    "bidirectional.PROBED_AT_ONCE": 2,
    "census.class_sizes.CHUNK": 3,
    "census.goal_distances.CHUNK": 3,
    "census.shortest_plans.CHUNK": 3,
    "census.task_space.FEW_NODES": 0,  # so distances are found with inverse actions
}


@contextmanager
def small_sizes(wanted=True):
    with ExitStack() as stack:
        for name, size in SMALL_SIZES.items() if wanted else ():
            stack.enter_context(patch(f"saitan.solvers.search.{name}", size))
        yield
