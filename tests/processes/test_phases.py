"""Work in the caller's own thread, and work that a solver does, inside the limits."""

import threading
import time
from contextlib import suppress

import pytest

from saitan.processes.limits import Limits
from saitan.processes.stops import Cause, LimitReachedError
from saitan.processes.supervisor import Supervisor


def test_work_here_runs_in_the_callers_thread():
    supervisor = Supervisor(Limits(None, None))
    assert supervisor.do_here("building", threading.current_thread) is threading.current_thread()


def test_work_here_ends_at_the_time_limit_and_nothing_follows_it():
    def stubborn():
        while True:
            with suppress(Exception):
                time.sleep(0.01)

    with pytest.raises(LimitReachedError) as reached:
        Supervisor(Limits(0.1, None)).do_here("building", stubborn)
    assert str(reached.value.stop) == "it reached the time limit while building"
    for _ in range(50):  # a late exception would land here
        time.sleep(0.01)


def test_work_here_ends_at_the_memory_limit():
    def greedy():
        held = []
        for _ in range(1000):
            held.append(b"x" * 2**20)
            time.sleep(0.002)

    with pytest.raises(LimitReachedError) as reached:
        Supervisor(Limits(None, 50)).do_here("building", greedy)
    assert reached.value.stop.cause is Cause.MEMORY_LIMIT


def test_work_that_is_halted_has_ended_when_the_limit_is_raised():
    halt = threading.Event()
    threads = []

    def solver():
        threads.append(threading.current_thread())
        halt.wait()
        time.sleep(1)  # one long call into C

    with pytest.raises(LimitReachedError):
        Supervisor(Limits(0.1, None)).do("solving", solver, halt=halt)
    assert not threads[0].is_alive()
