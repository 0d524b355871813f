"""An engine that enters one compiled kernel, and never leaves it."""

import numpy as np

from saitan.solvers.engine import Report
from saitan.solvers.search.kernels.compiler import Ints, kernel


@kernel
def follow_links(links: Ints) -> int:
    place = 0
    while links[place] >= 0:
        place = links[place]
    return place


def run(job):
    yield Report("entering the kernel", lower_bound=2)
    follow_links(np.array([1, 0]))
