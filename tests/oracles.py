"""True answers for tests to compare with: plain searches that share no code with an engine."""

import math
from collections import Counter
from itertools import product

# On a puzzle's plain rules.


def brute_force(puzzle):
    """The optimum from the plain rules alone, with no reduction."""
    layer, seen, depth = [puzzle.plain.start], {puzzle.plain.start}, 0
    while layer and not any(map(puzzle.plain.solved, layer)):
        layer = {after for position in layer for _, after in puzzle.plain.moves(position)} - seen
        seen |= layer
        depth += 1
    return depth if layer else None


def positions_up_to(puzzle, most):
    """The positions that the start reaches, or None if they are more than `most`."""
    queue = [puzzle.plain.start]
    seen = {puzzle.plain.start}
    for position in queue:
        new = dict.fromkeys(after for _, after in puzzle.plain.moves(position))
        queue += [after for after in new if after not in seen]
        seen.update(new)
        if len(queue) > most:
            return None
    return queue


def distances_to_the_goal(puzzle, positions):
    """For each position that can be solved. Every move is tried again until nothing changes."""
    moves = [
        (p, puzzle.plain.cost(name), after)
        for p in positions
        for name, after in puzzle.plain.moves(p)
    ]
    distances = {position: 0 for position in positions if puzzle.plain.solved(position)}
    changed = True
    while changed:
        changed = False
        for position, cost, after in reversed(moves):
            if distances.get(after, math.inf) + cost < distances.get(position, math.inf):
                distances[position] = distances[after] + cost
                changed = True
    return distances


# On a Task.


def all_states(task):
    return list(product(*map(task.domain, range(len(task.variables)))))


def depths(task):
    """For each state that the start reaches: the fewest moves to it."""
    found = {task.start: 0}
    queue = [task.start]
    for state in queue:
        for action in task.actions:
            after = task.apply(action, state)
            if after is not None and after not in found:
                found[after] = found[state] + 1
                queue.append(after)
    return found


def layers_with_ways(task):
    """For each number of whole moves: the states first reached, each with its shortest paths."""
    layers = [{task.start: 1}]
    seen = {task.start}
    while layers[-1]:
        layer = Counter()
        for state, ways in layers[-1].items():
            for after in {after for _, after in task.moves(state)} - seen:
                layer[after] += ways
        layers.append(layer)
        seen.update(layer)
    return layers[:-1]


def costs_to_the_goal(task):
    """For each state that the start reaches; infinite where the goal is lost."""
    moves = {state: list(task.successors(state)) for state in depths(task)}
    costs = {state: 0 if task.is_goal(state) else math.inf for state in moves}
    changed = True
    while changed:
        changed = False
        for state in reversed(moves):
            for a, after in moves[state]:
                if task.actions[a].cost + costs[after] < costs[state]:
                    costs[state] = task.actions[a].cost + costs[after]
                    changed = True
    return costs


def shortest_plans(task, longest=6):
    """The names along each shortest plan, found with no cleverness."""
    paths = {task.start: {()}}
    seen = {task.start}
    for _ in range(longest):
        plans = {path for state in paths if task.is_goal(state) for path in paths[state]}
        if plans:
            return plans
        onward = {}
        for state, ways in paths.items():
            for a, after in task.successors(state):
                if after not in seen:
                    onward.setdefault(after, set()).update((*w, task.actions[a].name) for w in ways)
        seen |= onward.keys()
        paths = onward
    return set()


def states_along(task, plan):
    """The start, and the state after each action. None if one of them is illegal."""
    states = [task.start]
    for a in plan:
        states.append(task.apply(task.actions[a], states[-1]))
        if states[-1] is None:
            return None
    return states


def reaches_the_goal(task, plan):
    states = states_along(task, plan)
    return states is not None and task.is_goal(states[-1])
