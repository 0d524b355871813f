"""Small Tasks with planted symmetries, and Tasks that just miss them.

A planted symmetry is a dict that maps each fact (variable, value) to a fact. A Task may have more
symmetries than were planted.
"""

import random
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from copying import copy, variables
from oracles import depths

from saitan.models.task import Action, ConditionalEffect, Task, any_of, holds

FEATURES = ("costs", "forbidden", "conditional", "steps", "alternatives")
FLAWS = ("cost", "goal", "forbidden", "start")


class Planted(NamedTuple):
    task: Task
    generators: list
    keeps_start: bool
    """If false, the start was drawn at random."""


# Shapes: the variables' sizes, and generators. All keep the state in which every value is 0.


def symmetry(sizes, *cycles, values=(), among=()):
    """Move variables along `cycles`, and the values of the variables `among` along `values`."""
    variable_to = {v: w for cycle in cycles for v, w in successors(cycle).items()}
    value_to = successors(values)
    return {
        (v, x): (variable_to.get(v, v), value_to.get(x, x) if v in among else x)
        for v, size in enumerate(sizes)
        for x in range(size)
    }


def successors(cycle):
    return {item: cycle[(i + 1) % len(cycle)] for i, item in enumerate(cycle)}


def mirror(rng):
    """It may also exchange two values, as it would left and right."""
    n = rng.randint(4, 5)
    sizes = [3] * n
    pairs = [(v, n - 1 - v) for v in range(n // 2)]
    return sizes, [symmetry(sizes, *pairs, values=rng.choice([(), (1, 2)]), among=range(n))]


def rotations(rng):
    """A ring round a hub. It may have mirrors too."""
    n = rng.randint(3, 6)
    sizes = [3 if n < 5 else 2] * n + [3]
    flip = symmetry(sizes, *((v, n - 1 - v) for v in range(n // 2)))
    return sizes, [symmetry(sizes, range(n)), flip][: rng.randint(1, 2)]


def alike_values(rng):
    """Like pegs."""
    pegs = rng.randint(3, 5)
    sizes = [pegs + 1] * 3
    cycles = [(1, 2), range(1, pegs + 1)]
    return sizes, [symmetry(sizes, values=cycle, among=range(3)) for cycle in cycles]


def blocks(rng):
    """Objects of one or two variables each."""
    n, width = rng.choice([(3, 2), (4, 2), (4, 1), (5, 1)])
    sizes = [4 - width] * (n * width) + [2]
    columns = [range(c * n, (c + 1) * n) for c in range(width)]
    return sizes, [symmetry(sizes, *(column[:k] for column in columns)) for k in (2, n)]


def balls_and_hands(rng):
    """Each ball is a variable, and a value of each hand. Two hands are alike too."""
    n, hand_count = rng.choice([(3, 2), (4, 1), (4, 2)])
    sizes = [2] * n + [n + 1] * hand_count
    hands = range(n, n + hand_count)
    balls = [symmetry(sizes, range(k), values=range(1, k + 1), among=hands) for k in (2, n)]
    return sizes, [*balls, symmetry(sizes, hands)]


def two_teams(rng):
    """Two sets of three interchangeable pieces. The sets may be interchangeable too."""
    sizes = [2] * 6 + [3]
    within = [symmetry(sizes, team[:k]) for team in [(0, 1, 2), (3, 4, 5)] for k in (2, 3)]
    return sizes, within + [symmetry(sizes, (0, 3), (1, 4), (2, 5))] * rng.randint(0, 1)


SHAPES = (mirror, rotations, alike_values, blocks, balls_and_hands, two_teams)


# Images under a symmetry.


def map_state(p, state):
    return tuple(x for _, x in sorted(p[fact] for fact in enumerate(state)))


def map_condition(p, condition):
    images = {p[v, 0][0]: frozenset(p[v, x][1] for x in xs) for v, xs in condition.items()}
    return dict(sorted(images.items()))


def map_action(p, action):
    return action._replace(
        pre=map_condition(p, action.pre),
        effects=dict(sorted(p[fact] for fact in action.effects.items())),
        conditional=tuple(
            ConditionalEffect(map_condition(p, when), *p[v, x]) for when, v, x in action.conditional
        ),
    )


def orbit(item, image, generators):
    found = [item]
    for known in found:
        for p in generators:
            if (new := image(p, known)) not in found:
                found.append(new)
    return found


# Tasks.


def planted(rng, shape, features=(), keeps_start=True):
    """Steps exclude costs and conditional effects. The goal is 3 or more actions away."""
    sizes, generators = shape(rng)
    steps = "steps" in features
    seeds = [draw_action(rng, sizes, () if steps else features) for _ in range(rng.randint(4, 6))]
    pits = [draw_condition(rng, sizes, 2)] if "forbidden" in features else []
    start = tuple(0 if keeps_start else rng.randrange(size) for size in sizes)
    at_rest = {}
    if steps:
        phase = len(sizes)
        sizes, start, at_rest = [*sizes, 2], (*start, 0), {phase: frozenset([0])}
        generators = [p | {(phase, x): (phase, x) for x in (0, 1)} for p in generators]
        seeds = [as_step(seed, phase, i % 2, rng.choice([0, 0, 1])) for i, seed in enumerate(seeds)]
        seeds[0].effects[phase] = 1
    actions = [action for seed in seeds for action in orbit(seed, map_action, generators)]
    rng.shuffle(actions)
    task = Task(
        variables(sizes),
        tuple(action._replace(name=f"a{a}") for a, action in enumerate(actions)),
        start,
        at_rest,
        tuple(image for pit in pits for image in orbit(pit, map_condition, generators)),
        at_rest,
    )
    distance, goals = draw_goals(rng, task, generators, "alternatives" in features)
    if distance < 3:
        return planted(rng, shape, features, keeps_start)
    return Planted(replace(task, goal=any_of(goals)), generators, keeps_start)


def draw_condition(rng, sizes, count):
    chosen = sorted(rng.sample(range(len(sizes)), count))
    return {v: frozenset(rng.sample(range(sizes[v]), rng.randint(1, sizes[v] - 1))) for v in chosen}


def draw_action(rng, sizes, features):
    pre = draw_condition(rng, sizes, rng.randint(1, 2))
    v = rng.choice(list(pre))
    effects = {v: rng.choice([x for x in range(sizes[v]) if x not in pre[v]])}
    target = rng.choice([u for u in range(len(sizes)) if u not in pre])
    conditional = []
    if "conditional" in features and rng.random() < 0.4:
        source = rng.randrange(len(sizes))
        conditional = copy(source, target, [y % sizes[target] for y in range(sizes[source])])
    elif "conditional" in features and rng.random() < 0.4:
        when = draw_condition(rng, sizes, rng.randint(1, 2))
        conditional = [ConditionalEffect(when, target, rng.randrange(sizes[target]))]
    elif rng.random() < 0.3:
        effects[target] = rng.randrange(sizes[target])
    cost = rng.choice([0, 1, 2, 3, 7]) if "costs" in features else 1
    return Action("", pre, effects, cost, tuple(conditional))


def as_step(action, phase, before, after):
    pre = action.pre | {phase: frozenset([before])}
    return Action("", pre, action.effects | {phase: after}, cost=1 - before)


def draw_goals(rng, task, generators, alternatives):
    """The farthest of some symmetric goals, each built round a reachable state, and its depth."""
    depth_of = depths(task)
    ends = [state for state in depth_of if task.is_at_rest(state)]

    def around(state):
        chosen = rng.sample(range(len(state)), rng.randint(2, len(state)))
        if alternatives:
            wanted = {v: frozenset([state[v]]) for v in sorted(chosen[:3])} | task.at_rest
            return orbit(wanted, map_condition, generators)
        chosen = {u for v in chosen for u, _ in orbit((v, 0), dict.get, generators)}
        facts = {fact for v in chosen for fact in orbit((v, state[v]), dict.get, generators)}
        return [{v: frozenset(x for u, x in facts if u == v) for v in chosen} | task.at_rest]

    def distance(goals):
        return next(depth_of[state] for state in ends if any(holds(g, state) for g in goals))

    goals = max((around(rng.choice(ends)) for _ in range(12)), key=distance)
    return distance(goals), goals


def planted_tasks(seed, count):
    """Every shape in turn, with and without a symmetric start, and with random features."""
    rng = random.Random(seed)
    kinds = list(product([True, False], SHAPES))
    drawn = []
    for number in range(count):
        keeps_start, shape = kinds[number % len(kinds)]
        features = [name for name in FEATURES if rng.random() < (0.2 if name == "steps" else 0.4)]
        drawn.append(planted(rng, shape, features, keeps_start))
    return drawn


def near_symmetric(rng, original, flaw):
    """The Task with one cost, goal fact, forbidden state or start value changed.

    What changes is something that a planted symmetry moves. None if there is no such thing.
    """
    task, generators, _ = original
    v, x = rng.choice([fact for p in generators for fact in p if p[fact] != fact])
    if flaw == "start":
        x = x if x != task.start[v] else (x + 1) % len(task.domain(v))
        return replace(task, start=(*task.start[:v], x, *task.start[v + 1 :]))
    if flaw == "goal":
        first, *others = task.goals
        allowed = first.get(v, frozenset(task.domain(v))) ^ {x}
        changed = {**first, v: allowed or frozenset(task.domain(v))}
        return replace(task, goal=any_of([changed, *others]))
    if flaw == "forbidden":
        moved = [s for s in depths(task) if any(map_state(p, s) != s for p in generators)]
        if not moved:
            return None
        pit = {v: frozenset([x]) for v, x in enumerate(rng.choice(moved))}
        return replace(task, forbidden=(*task.forbidden, pit))
    moved = [a for a in task.actions if any(map_action(p, a) != a for p in generators)]
    if task.moves_in_steps or not moved:
        return None
    odd = rng.choice(moved)
    odd_cost = odd._replace(cost=odd.cost - 1 if odd.cost else 1)
    return replace(task, actions=tuple(odd_cost if a is odd else a for a in task.actions))


def near_symmetric_tasks(seed, count):
    """About `count` Tasks, with each flaw in turn."""
    rng = random.Random(seed)
    drawn = (
        near_symmetric(rng, original, FLAWS[(number + number // 12) % len(FLAWS)])
        for number, original in enumerate(planted_tasks(seed, count))
    )
    return [task for task in drawn if task is not None]


def renumbered(rng, task):
    """The same Task with its variables, and each one's values, in a random order."""
    places = rng.sample(range(len(task.variables)), len(task.variables))
    p = {}
    for v, place in enumerate(places):
        values = rng.sample(task.domain(v), len(task.domain(v)))
        p |= {(v, x): (place, y) for x, y in enumerate(values)}
    return Task(
        variables(len(task.domain(places.index(place))) for place in sorted(places)),
        tuple(map_action(p, action) for action in task.actions),
        map_state(p, task.start),
        any_of([map_condition(p, goal) for goal in task.goals]),
        tuple(map_condition(p, pit) for pit in task.forbidden),
        map_condition(p, task.at_rest),
    )
