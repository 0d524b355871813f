"""The census of a Task: with compiled kernels, with symmetry, and from both ends for a count."""

from collections.abc import Iterator

from saitan.models.task import Task
from saitan.solvers.search.bidirectional import Graph, Search
from saitan.solvers.search.census.messages import Message, Request, Status, Symmetric
from saitan.solvers.search.census.narrowing import layers_through_the_meeting, side_of
from saitan.solvers.search.census.run import census
from saitan.solvers.search.census.shortest_plans import shortest_plans
from saitan.solvers.search.census.task_space import TaskSpace
from saitan.solvers.search.classes import Classes
from saitan.solvers.search.side import Side
from saitan.solvers.search.state_set import StateSet
from saitan.solvers.search.symmetry.find import find_group


def run(request: Request[Task]) -> Iterator[Message]:
    task = request.subject
    graph = Graph(task)
    classes = Classes(graph.packing, find_group(task, keep_start=True))
    yield Symmetric(classes.order)
    memory = request.memory_mb * 2**20
    if request.count_only and not task.is_goal(task.start):
        search = Search(graph, classes, memory)
        while not search.is_over:
            yield Status(search.in_words(), search.lower_bound)
            search.step(request.cores)
        if search.meeting is not None:
            side = side_of(graph, classes, layers_through_the_meeting(search))
            yield from shortest_plans(TaskSpace(graph, side), request)
    else:
        seen = StateSet(graph.packing, memory, needs_numbers=request.hardest)
        side = Side(graph.forwards, classes, seen, graph.packing.pack([task.start]))
        yield from census(TaskSpace(graph, side, request.cores), request)
