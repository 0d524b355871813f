"""Deal a batch's puzzles out to workers, and collect what comes of each."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from saitan.jobs.pickling import shipped
from saitan.models.errors import InputError, InternalError
from saitan.models.puzzle import Puzzle
from saitan.processes.limits import Limits
from saitan.processes.process_pool import Spares
from saitan.processes.stops import Cause, Stop
from saitan.running import batching, parcels
from saitan.running.batching import Terms
from saitan.running.parcels import Parcel, PuzzleOutcome
from saitan.running.pieces import UnderWay
from saitan.running.pools import Pool
from saitan.running.threads import DaemonThreads

PARCELS_PER_CORE = 8  # under way on this machine, so that no core waits for the caller
PARCEL_SECONDS = 0.4  # of work, beside which a scheduler's cost for a piece is small
LARGEST_PARCEL = 32
RECENT = 32  # puzzles whose times decide the size of the next parcel


class Dispatcher:
    """Puzzles go in and outcomes come out, each with its number, in any order."""

    def __init__(
        self,
        terms: Terms,
        batch: str,
        under_way: UnderWay[Parcel, list[PuzzleOutcome]],
        engines: Spares,
        cores: int | None,
    ) -> None:
        """`cores` is for this machine alone, and is None with an executor."""
        self.terms = terms
        self.batch = batch
        self.under_way = under_way
        self.engines = engines
        self.cores = cores
        self.unsent: deque[tuple[int, bytes]] = deque()
        self.proved_here: list[tuple[int, PuzzleOutcome]] = []
        self.recent_seconds: deque[float] = deque(maxlen=RECENT)

    @property
    def wants_more(self) -> bool:
        return self._has_room and len(self.unsent) < self._parcel_size and not self.proved_here

    def add(self, number: int, puzzle: Puzzle[Any]) -> None:
        order = self._packed(puzzle)
        if order is None:
            self.proved_here.append((number, self._prove_here(puzzle)))
            return
        self.unsent.append((number, order))
        self._send(at_least=self._parcel_size)

    def arrived(self, timeout: float) -> list[tuple[int, PuzzleOutcome]]:
        """What has come since the last call. Before it waits, it sends all that there is."""
        if self.proved_here:
            found, self.proved_here = self.proved_here, []
            return found
        self._send(at_least=1 if timeout else self._parcel_size)
        found = []
        for parcel, outcomes in self.under_way.arrived(timeout) if self.under_way else ():
            found += zip(parcel.numbers, outcomes, strict=False)
            self.recent_seconds += (outcome.seconds for outcome in outcomes)
            not_begun = list(zip(parcel.numbers, parcel.orders, strict=True))[len(outcomes) :]
            self.unsent.extendleft(reversed(not_begun))
        return found

    @property
    def _has_room(self) -> bool:
        if self.cores is not None and len(self.under_way) >= PARCELS_PER_CORE * self.cores:
            return False
        return self.under_way.has_room

    @property
    def _parcel_size(self) -> int:
        """On this machine a piece costs nothing, and each row can be saved as soon as it exists."""
        if self.cores is not None or not self.recent_seconds:
            return 1
        mean = sum(self.recent_seconds) / len(self.recent_seconds)
        return max(1, int(PARCEL_SECONDS / max(mean, PARCEL_SECONDS / LARGEST_PARCEL)))

    def _send(self, at_least: int) -> None:
        while len(self.unsent) >= at_least and self._has_room:
            size = min(len(self.unsent), self._parcel_size)
            numbers, orders = zip(*[self.unsent.popleft() for _ in range(size)], strict=True)
            self.under_way.send(Parcel(self.batch, numbers, orders, self.terms.time_limit))

    def _packed(self, puzzle: Puzzle[Any]) -> bytes | None:
        """The order for a worker, or None if the puzzle must stay in this process.

        A worker would import the user's modules afresh, without what they had set at run time.
        Rules that are the user's code might then be those of another puzzle.
        """
        is_saitans = type(puzzle).__module__.startswith("saitan.")
        if is_saitans and puzzle.has_task and not puzzle.has_users_rules:
            with suppress(InputError):  # as for a `draw` that holds a lock
                return shipped((puzzle, self.terms))
        return None

    def _prove_here(self, puzzle: Puzzle[Any]) -> PuzzleOutcome:
        try:
            return PuzzleOutcome(batching.prove(puzzle, self.terms, self.engines))
        except (InputError, InternalError) as error:
            return PuzzleOutcome(error)
        except Exception as error:  # noqa: BLE001 - one puzzle must not stop the others
            return PuzzleOutcome(Stop(Cause.CRASH, f"crashed: {error!r}"))


@contextmanager
def dispatching(terms: Terms, executor: Executor | None) -> Iterator[Dispatcher]:
    """With no executor there is a worker for each core. None outlives the `with` block."""
    batch = os.urandom(16).hex()
    with ExitStack() as stack:
        cores = None
        if executor is None:
            cores = Limits(None, None).cores
            executor = stack.enter_context(DaemonThreads(cores))
        stack.callback(lambda: Pool.of(batch).end())
        under_way = stack.enter_context(UnderWay(parcels.prove_some, executor))
        yield Dispatcher(terms, batch, under_way, stack.enter_context(Spares()), cores)
