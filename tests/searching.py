"""For the tests of the compiled search: small sizes, and comparisons with the oracles."""

import math
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from functools import cache
from unittest.mock import patch

from oracles import costs_to_the_goal, depths, layers_with_ways, reaches_the_goal, states_along
from symmetric import near_symmetric_tasks, planted_tasks

from saitan.certificates import writer
from saitan.models.reduction import reduce
from saitan.proving import audit
from saitan.solvers.engine import Job
from saitan.solvers.search.astar import cost_partitioning
from saitan.solvers.search.astar import engine as astar
from saitan.solvers.search.astar.heuristic import Heuristic
from saitan.solvers.search.astar.heuristic_builder import HeuristicBuilder, Large, Small
from saitan.solvers.search.census import messages, of_a_task
from saitan.solvers.search.census.space import POSITIONS_SHOWN
from saitan.solvers.search.kernels.distances import INFINITE
from saitan.solvers.search.packing import Packing

MOST_ACTIONS = 80  # of a planted Task; the oracles are slow on more
LISTED = 40  # shortest plans
EVERY_LEVEL = (Small(0, 0), Small(6, 100_000), Large(30), Large(30, of_pieces=False))
SMALL_SIZES = {
    "expander.LARGE_BATCH": 3,
    "state_set.FIRST_SIZE": 4,  # so a set grows at once, and becomes dense if it may
    "side.SHARED": 3,  # with two cores, threads share each layer
    "bfs.WITHOUT_SYMMETRY": 0,
    "bidirectional.HUGE": 0,
    "bidirectional.PROBED_AT_ONCE": 2,
    "census.class_sizes.CHUNK": 3,
    "census.goal_distances.CHUNK": 3,
    "census.task_space.FEW_NODES": 0,  # so distances are found with inverse actions
}


@contextmanager
def small_sizes(wanted=True):
    """Make a tiny Task take the paths that a huge one takes."""
    with ExitStack() as stack:
        for name, size in SMALL_SIZES.items() if wanted else ():
            stack.enter_context(patch(f"saitan.solvers.search.{name}", size))
        yield


def with_levels(*levels, work=0):
    """Make `astar` look for symmetries at once, and build each level after so much work."""
    return patch.multiple(astar, BLIND=0, LEVELS=dict.fromkeys(levels, work))


@cache
def symmetric_tasks():
    """Drawing them takes longer than searching them, so the tests share these."""
    return _small([each.task for each in planted_tasks(31, 36)])


@cache
def nearly_symmetric_tasks():
    return _small(near_symmetric_tasks(32, 36))


def _small(tasks):
    return [task for task in tasks if len(task.actions) <= MOST_ACTIONS]


def check_engine(engine, task, **fields):
    """Check every bound and the verdict. Returns the Reports."""
    truth = costs_to_the_goal(task)[task.start]
    reports = list(engine.run(Job(task, **fields)))
    assert all(report.lower_bound <= truth for report in reports)
    verdict = [report for report in reports if report.evidence is None][-1]
    assert verdict.unsolvable == (truth == math.inf)
    if not verdict.unsolvable:
        assert task.cost_of(verdict.plan) == verdict.lower_bound == truth
        assert reaches_the_goal(task, verdict.plan)
    return reports


def certify(path, puzzle, engine=astar):
    """Run an engine in this process, and write its certificate. Returns what was written."""
    reduction = reduce(puzzle.task)
    *_, verdict, last = engine.run(Job(reduction.task, evidence=True))
    plan = None if verdict.unsolvable else audit.follow(puzzle, reduction, verdict.plan)
    cost = None if verdict.unsolvable else verdict.lower_bound
    claim = writer.claim_about(puzzle, last.evidence.kind, plan, cost, reduction.traps)
    with path.open("wb") as file:
        writer.write(file, claim, last.evidence)
    return claim, last.evidence


def estimates(heuristic, states):
    found = heuristic.of(heuristic.packing.pack(list(states))).tolist()
    return {s: math.inf if h == INFINITE else h for s, h in zip(states, found, strict=True)}


def start_estimate(task, heuristic):
    return estimates(heuristic, [task.start])[task.start]


def fault(task, heuristic):
    """How the estimates go wrong, if they do."""
    truth = costs_to_the_goal(task)
    h = estimates(heuristic, truth)
    for state in truth:
        if h[state] > truth[state]:
            return "overestimate"
        for a, after in task.successors(state):
            if h[state] > task.actions[a].cost + h[after]:
                return "inconsistent"
    return None


def built(task, *levels, **fields):
    """The heuristic after these levels, with every part that raises any state's estimate."""
    packing = Packing(task)
    builder = HeuristicBuilder(Job(task, **fields), packing, memory=2**30)
    samples = packing.pack(list(depths(task)))
    with patch.multiple(cost_partitioning, MOST_PARTS=100, LEAST_GAIN=0):
        for level in filter(builder.may_gain_from, levels):
            if builder.can_build(level):
                list(builder.improve(level, samples))
    return Heuristic(packing, builder.parts)


def counts_moves(task):
    """Whether a cheapest plan is a shortest one, so that `bfs` and the counts apply."""
    return task.moves_in_steps or not task.has_costs


def census_of(task, plans, **fields):
    """The census's messages, by their types."""
    found = defaultdict(list)
    for message in of_a_task.run(messages.Request(task, plans, **fields)):
        found[type(message)].append(message)
    return found


def check_census(task, cores=1):
    """Check each of its modes. Returns the number of symmetries that it used."""
    layers = layers_with_ways(task)
    plans = LISTED if counts_moves(task) else 0
    for hardest in (False, True):
        found = census_of(task, plans, hardest=hardest, cores=cores)
        assert [layer.states for layer in found[messages.Layer]] == list(map(len, layers))
        _check_farthest(task, layers, *found[messages.Farthest])
        if plans:
            _check_shortest(task, layers, found)
    _check_hardest(task, found[messages.Distances])
    if plans:
        _check_shortest(task, layers, census_of(task, plans, count_only=True, cores=cores))
    return found[messages.Symmetric][-1].order


def _positions_along(task, plan):
    return tuple(filter(task.is_at_rest, states_along(task, plan)))


def _check_farthest(task, layers, farthest):
    paths = [_positions_along(task, path) for path in farthest.paths]
    ends = {path[-1] for path in paths}
    assert len(paths) == len(ends) == min(POSITIONS_SHOWN, len(layers[-1]))
    assert ends <= layers[-1].keys() and {len(path) for path in paths} == {len(layers)}


def _check_shortest(task, layers, found):
    arriving = [sum(n for state, n in layer.items() if task.is_goal(state)) for layer in layers]
    expected = [(depth, count) for depth, count in enumerate(arriving) if count][:1]
    assert [(each.length, each.solutions) for each in found[messages.Shortest]] == expected
    for length, count in expected:
        assert all(status.lower_bound <= length for status in found[messages.Status])
        plans = [found[messages.Shortest][0].plan]
        plans += [plan for more in found[messages.MorePlans] for plan in more.plans]
        paths = {_positions_along(task, plan) for plan in plans}
        assert len(plans) == len(paths) == min(LISTED, count)
        assert all(len(path) == length + 1 and task.is_goal(path[-1]) for path in paths)


def _ways(task, costs, state):
    """The number of shortest plans from a state."""
    ways = Counter([state])
    for left in reversed(range(costs[state])):
        before, ways = ways, Counter()
        for here, count in before.items():
            for after in {after for _, after in task.moves(here) if costs.get(after) == left}:
                ways[after] += count
    return ways.total()


def _check_hardest(task, found):
    costs = costs_to_the_goal(task)
    costs = {s: cost for s, cost in costs.items() if cost < math.inf and task.is_at_rest(s)}
    assert len(found) == bool(costs)
    for histogram, of_start, routes, solutions in found:
        ends = [states_along(task, route.path)[-1] for route in routes]
        has_costs = task.has_costs and not task.moves_in_steps
        assert list(solutions) == ([] if has_costs else [_ways(task, costs, end) for end in ends])
        assert list(histogram) == sorted(Counter(costs.values()).items())
        assert of_start == costs[task.start]
        greatest, count = histogram[-1]
        shown = {states_along(task, route.path)[-1] for route in routes}
        assert len(routes) == len(shown) == min(POSITIONS_SHOWN, count)
        assert {costs[state] for state in shown} == {greatest}
        for path, whole in routes:
            assert whole[: len(path)] == path and reaches_the_goal(task, whole)
            assert task.cost_of(whole[len(path) :]) == greatest
