"""A* and IDA* on one Task, with one heuristic: which works next, and what they have proved.

A* never expands a state twice, but it needs memory, and a node of IDA* is far cheaper. IDA* joins
when all the pattern databases are large, and takes over when A* would run out of memory. While both
run, the one that needs less work to reach a given bound gets most of the time.
"""

from bisect import bisect_left

from saitan.solvers.engine import Job
from saitan.solvers.search.astar.best_first import BestFirst
from saitan.solvers.search.astar.depth_first import DepthFirst
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.expander import Expander
from saitan.solvers.search.kernels.compiler import Rows
from saitan.solvers.search.matching import matcher
from saitan.solvers.search.packing import Packing

# Work is counted in the successors that IDA* generates.
BEST_FIRST_WORK = 6  # for one successor in A*
STEP = 2**20
LESSER_SHARE = 8  # the other search gets 1/8 of the favourite's work
SAMPLES = 500
PATIENCE = 2**31  # IDA* gives up after this much work, and LESSER_SHARE times A*'s, if still behind
PROCESS_BYTES = 200 * 2**20  # Python, its libraries and the Task


class _Progress:
    """The work with which one search reached each of its bounds."""

    def __init__(self) -> None:
        self.work = 0
        self.bounds = [0]
        self.works = [0]

    def note(self, work: int, bound: int) -> None:
        self.work += work
        if bound > self.bounds[-1]:
            self.bounds.append(bound)
            self.works.append(self.work)

    def work_to(self, bound: int) -> int:
        """The work that it took to reach a bound, or all the work so far if it has not yet."""
        place = bisect_left(self.bounds, bound)
        return self.works[place] if place < len(self.works) else self.work


class Searches:
    def __init__(self, job: Job) -> None:
        self.job = job
        task = job.task
        self.packing = Packing(task)
        self.expander = Expander(task, self.packing, task.actions)
        self.goals = matcher(task, self.packing, task.goals)
        self.memory = job.memory_mb * job.memory_share * 2**20
        self.heuristic = Heuristic(self.packing)
        self.best_first: BestFirst | None = None
        self.depth_first: DepthFirst | None = None
        self.best_first_progress = _Progress()
        self.depth_first_progress = _Progress()
        self.last_samples = self.packing.pack([task.start])
        self.lower_bound = 0
        self.work = 0
        self.restart(Classes(self.packing))

    def restart(self, classes: Classes) -> None:
        """Begin A* again, with symmetries that keep the start."""
        self.classes = classes
        self.best_first = BestFirst(self.expander, self.goals, classes, self.memory)

    def use(self, heuristic: Heuristic) -> None:
        """Go on with a better heuristic. If A* had run out of memory, it now gets another try."""
        self.heuristic = heuristic
        if self.best_first is None:
            self.restart(self.classes)
        self.make_room(0)
        if self.best_first is not None:
            self.best_first.use(heuristic)
        if self.best_first is None or (heuristic.large_sums and not heuristic.partitions):
            self._start_depth_first()
        else:
            self.depth_first = None

    def make_room(self, more_bytes: int, more_states: int = 0) -> None:
        """Replace A* by IDA*, unless `more_bytes` and `more_states` of A* still fit in memory."""
        if self.best_first is None or self.winner is not None:
            return
        others = min(PROCESS_BYTES, self.memory / 2) + self.heuristic.bytes + more_bytes
        if self.best_first.bytes_after(more_states) + others > self.memory:
            self.last_samples = self.samples()
            self.best_first = None
            self._start_depth_first()

    def _start_depth_first(self) -> None:
        if self.depth_first is None:
            self.depth_first = DepthFirst(self.expander, self.goals, self.heuristic)
            self.depth_first_progress = _Progress()
        self.depth_first.heuristic = self.heuristic

    def samples(self) -> Rows:
        return self.last_samples if self.best_first is None else self.best_first.samples(SAMPLES)

    @property
    def running(self) -> list[BestFirst | DepthFirst]:
        return [search for search in (self.best_first, self.depth_first) if search is not None]

    @property
    def winner(self) -> BestFirst | DepthFirst | None:
        """A search that has proved its plan the cheapest, or that there is none."""
        return next((each for each in self.running if each.lower_bound >= each.best_cost), None)

    def step(self, most_work: float) -> None:
        work = int(min(most_work, STEP))
        self.make_room(0, more_states=work // BEST_FIRST_WORK)
        if self.best_first is not None and not self._is_depth_firsts_turn():
            search = self.best_first
            before = search.generated
            search.step(work // BEST_FIRST_WORK + 1)
            done = (search.generated - before) * BEST_FIRST_WORK
            self.best_first_progress.note(done, search.lower_bound)
        else:
            assert self.depth_first
            before = self.depth_first.generated
            self.depth_first.step(work, self.job.cores)
            done = self.depth_first.generated - before
            self.depth_first_progress.note(done, self.depth_first.lower_bound)
        self.work += done
        self.lower_bound = max(self.lower_bound, *(each.lower_bound for each in self.running))
        if self.best_first is None and self._depth_first_is_hopeless():
            raise MemoryError

    def _depth_first_is_hopeless(self) -> bool:
        """Where positions can be reached in many ways, IDA* never gets as far as A* had got."""
        best, depth = self.best_first_progress, self.depth_first_progress
        is_behind = depth.bounds[-1] < best.bounds[-1]
        return is_behind and depth.work > max(PATIENCE, LESSER_SHARE * best.work)

    def _is_depth_firsts_turn(self) -> bool:
        if self.depth_first is None:
            return False
        best, depth = self.best_first_progress, self.depth_first_progress
        # They are compared on the first bound that the one behind has yet to reach.
        lowest, highest = sorted([best.bounds[-1], depth.bounds[-1]])
        bound = min(lowest + 1, highest)
        if depth.work_to(bound) <= best.work_to(bound):
            return depth.work <= LESSER_SHARE * best.work
        return LESSER_SHARE * depth.work < best.work
