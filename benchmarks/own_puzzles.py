"""Well-known puzzles as a user would write them: for a plain search, and for `define`.

A `plain_` function returns the start, the moves and the test for the goal.
"""

import runpy
from functools import partial
from itertools import combinations, product

from measure import ROOT

import saitan

WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))["puzzle"]


# Pieces that slide until something stops them.


def rays_of(cells, is_walled=lambda cell, way: False):
    """For each cell and way, the cells that a lone piece would pass."""
    rays = {}
    for cell, way in product(cells, WAYS):
        rays[cell, way] = ray = []
        here = cell
        while not is_walled(here, way) and (here := ahead(here, way)) in cells:
            ray.append(here)
    return rays


def ahead(cell, way):
    return cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]


def ricochet_board():
    right = {1, 9, 19, 29, 33, 42, 54, 98, 109, 118, 120, 122, 134, 136, 147, 161, 167, 172, 186}
    right |= {205, 213, 226, 233, 243, 251}
    below = {4, 14, 17, 43, 54, 63, 80, 99, 103, 104, 106, 109, 135, 136, 143, 145, 148, 152, 157}
    below |= {176, 186, 198, 206, 217, 226}

    def is_walled(cell, way):
        row, column = min(cell, ahead(cell, way))
        return 16 * row + column in (right if way in ("left", "right") else below)

    start = {"r": (0, 0), "b": (15, 0), "g": (0, 15), "y": (15, 15)}
    return rays_of(set(product(range(16), repeat=2)), is_walled), start, [{"y": (7, 10)}]


def atomix_board():
    """Level 2 of the game. The molecule may be built anywhere."""
    picture = """
        #####
        #...#
        #...##########
        #.#.#.#......#
        #.#.#3#..2#..#
        #.1#..#####..#
        #.......#....#
        #.......#....#
        #.#####.5....#
        #..4#..#######
        ########
    """
    grid = {(r, c): x for r, row in enumerate(picture.split()) for c, x in enumerate(row)}
    cells = {cell for cell in grid if grid[cell] != "#"}
    molecule = {"2": (-1, 0), "1": (0, -1), "3": (0, 0), "5": (0, 1), "4": (1, 0)}
    goals = [{x: (r + dr, c + dc) for x, (dr, dc) in molecule.items()} for r, c in sorted(cells)]
    start = {x: cell for cell, x in grid.items() if x.isdigit()}
    return rays_of(cells), start, [goal for goal in goals if cells.issuperset(goal.values())]


def plain_ricochet():
    rays, start, (goal,) = ricochet_board()

    def moves(robots):
        for i, origin in enumerate(robots):
            for way in WAYS:
                end = origin
                for cell in rays[origin, way]:
                    if cell in robots:
                        break
                    end = cell
                if end != origin:
                    yield "rbgy"[i] + way, (*robots[:i], end, *robots[i + 1 :])

    return tuple(start.values()), moves, lambda robots: robots[3] == goal["y"]


def label(cell):
    return "{},{}".format(*cell)


def by_cells(board):
    """A variable for each cell, which holds a piece."""
    rays, start, goals = board()

    def slide(origin, ray, s):
        if s.has(origin, "."):
            return None
        end = origin
        for cell in ray:
            if not s.has(cell, "."):
                break
            end = cell
        return {origin: ".", end: saitan.Copy(origin)} if end != origin else None

    cells = sorted({cell for cell, _ in rays})
    return saitan.define(
        "slides",
        variables={label(cell): [".", *start] for cell in cells},
        actions={
            f"{label(cell)} {way}": partial(slide, label(cell), list(map(label, rays[cell, way])))
            for cell, way in sorted(rays)
            if rays[cell, way]
        },
        start=dict.fromkeys(map(label, cells), ".") | {label(c): x for x, c in start.items()},
        goal=[{label(cell): piece for piece, cell in goal.items()} for goal in goals],
    )


def by_pieces(board):
    """A variable for each piece, which holds a cell."""
    rays, start, goals = board()
    labelled = {(label(cell), way): list(map(label, ray)) for (cell, way), ray in rays.items()}

    def slide(piece, way, s):
        origin = end = s[piece]
        for cell in labelled[origin, way]:
            if any(s.has(other, cell) for other in start if other != piece):
                break
            end = cell
        return {piece: end} if end != origin else None

    return saitan.define(
        "slides",
        variables=dict.fromkeys(start, sorted({cell for cell, _ in labelled})),
        actions={f"{piece} {way}": partial(slide, piece, way) for piece in start for way in WAYS},
        start={piece: label(cell) for piece, cell in start.items()},
        goal=[{piece: label(cell) for piece, cell in goal.items()} for goal in goals],
    )


def plain_lift():
    """Its author has seen that the pairs are interchangeable, and keeps them sorted."""

    def moves(position):
        lift, pairs = position
        floors = [floor for pair in pairs for floor in pair]
        here = [i for i, floor in enumerate(floors) if floor == lift]
        for load in (*combinations(here, 1), *combinations(here, 2)):
            for to in (lift - 1, lift + 1):
                after = [to if i in load else floor for i, floor in enumerate(floors)]
                generators = after[::2]
                moved = sorted(zip(generators, after[1::2], strict=True))
                if 0 <= to < 4 and all(g == chip or chip not in generators for g, chip in moved):
                    yield f"{load} to {to}", (to, tuple(moved))

    return (0, ((0, 0),) * 5 + ((0, 1),) * 2), moves, lambda p: min(map(min, p[1])) == 3


# Panex: exchange two towers on three tracks. A tile of rank r goes no deeper than level r.

RANKS = 4
SLOTS = list(product(range(3), range(RANKS + 1)))
TOWERS = {(track, level): (1 - track) * level for track, level in SLOTS}


def panex_routes():
    """Each pair of slots, with the slots that must be empty between them."""
    for (track, level), (other, depth) in product(SLOTS, repeat=2):
        if track != other:
            over = [(1, 0)] if abs(track - other) == 2 else []
            passed = [(track, i) for i in range(level)] + over + [(other, i) for i in range(depth)]
        else:
            passed = [(track, i) for i in range(min(level, depth) + 1, max(level, depth))]
        if (track, level) != (other, depth):
            yield (track, level), (other, depth), [*passed, (other, depth)]


def plain_panex():
    routes = [[] for _ in SLOTS]
    for origin, end, passed in panex_routes():
        routes[SLOTS.index(origin)].append((SLOTS.index(end), end[1], [*map(SLOTS.index, passed)]))

    def moves(slots):
        for origin, tile in enumerate(slots):
            for end, level, passed in routes[origin] if tile else ():
                if level <= abs(tile) and not any(slots[i] for i in passed):
                    after = list(slots)
                    after[origin], after[end] = 0, tile
                    yield f"{origin}>{end}", tuple(after)

    goal = tuple(-tile for tile in TOWERS.values())
    return tuple(TOWERS.values()), moves, goal.__eq__


def panex():
    def slide(origin, end, passed, s):
        tile = s[label(origin)]
        if tile and end[1] <= abs(tile) and all(s.has(label(slot), 0) for slot in passed):
            return {label(origin): 0, label(end): tile}
        return None

    tiles = range(-RANKS, RANKS + 1)
    return saitan.define(
        "Panex",
        variables={label(s): [x for x in tiles if not x or abs(x) >= s[1]] for s in SLOTS},
        actions={f"{label(r[0])}>{label(r[1])}": partial(slide, *r) for r in panex_routes()},
        start={label(slot): tile for slot, tile in TOWERS.items()},
        goal={label(slot): -tile for slot, tile in TOWERS.items()},
    )


# Amphipods, from Advent of Code 2021, day 23: sort four rooms by way of a hallway.

ROOMS = {"A": "BDDA", "B": "CCBD", "C": "BBAC", "D": "DACA"}
ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOORS = {"A": 2, "B": 4, "C": 6, "D": 8}
STOPS = (0, 1, 3, 5, 7, 9, 10)
BETWEEN = {
    (room, stop): [i for i in STOPS if min(stop, door) < i < max(stop, door)]
    for (room, door), stop in product(DOORS.items(), STOPS)
}


def plain_amphipods():
    def moves(position):
        hall, rooms = position
        for r, (own, inside) in enumerate(zip(ROOMS, rooms, strict=True)):
            for stop in STOPS:
                if any(hall[i] != "." for i in BETWEEN[own, stop]):
                    continue
                steps = abs(stop - DOORS[own]) + 4 - len(inside)
                if hall[stop] == "." and inside.strip(own):
                    left, now, cost = inside[0], inside[1:], ENERGY[inside[0]] * (steps + 1)
                elif hall[stop] == own and not inside.strip(own):
                    left, now, cost = ".", own + inside, ENERGY[own] * steps
                else:
                    continue
                after = hall[:stop] + left + hall[stop + 1 :], (*rooms[:r], now, *rooms[r + 1 :])
                yield own, after, cost

    goal = tuple(own * 4 for own in ROOMS)
    return ("." * 11, tuple(ROOMS.values())), moves, lambda position: position[1] == goal


def amphipods():
    def leave(kind, room, depth, stop, s):
        clear = [f"hall {i}" for i in (*BETWEEN[room, stop], stop)]
        clear += [f"{room} {level}" for level in range(depth)]
        if not s.has(f"{room} {depth}", kind) or not all(s.has(place, ".") for place in clear):
            return None
        is_settled = all(s.has(f"{room} {level}", room) for level in range(depth, 4))
        return None if is_settled else {f"{room} {depth}": ".", f"hall {stop}": kind}

    def enter(room, depth, stop, s):
        wanted = {f"hall {i}": "." for i in BETWEEN[room, stop]} | {f"hall {stop}": room}
        wanted |= {f"{room} {level}": room if level > depth else "." for level in range(4)}
        if all(s.has(place, value) for place, value in wanted.items()):
            return {f"hall {stop}": ".", f"{room} {depth}": room}
        return None

    actions, costs = {}, {}
    for room, depth, stop in product(ROOMS, range(4), STOPS):
        steps = abs(stop - DOORS[room]) + depth + 1
        for kind in ENERGY:
            name = f"{kind} from {room} {depth} to {stop}"
            actions[name], costs[name] = (
                partial(leave, kind, room, depth, stop),
                ENERGY[kind] * steps,
            )
        name = f"{stop} to {room} {depth}"
        actions[name], costs[name] = partial(enter, room, depth, stop), ENERGY[room] * steps
    start = {f"hall {stop}": "." for stop in STOPS}
    start |= {f"{room} {level}": ROOMS[room][level] for room in ROOMS for level in range(4)}
    return saitan.define(
        "amphipods",
        variables={place: list(".ABCD") for place in start},
        actions=actions,
        start=start,
        goal={place: place[0] if place[0] in ROOMS else "." for place in start},
        costs=costs,
    )


def english_solitaire():
    """From the empty centre to one peg there. A run of jumps is one move."""

    def jump(origin, over, end, s):
        return {origin: 0, over: 0, end: 1} if s[origin] and s[over] and not s[end] else None

    holes = [cell for cell in product(range(7), repeat=2) if {2, 3, 4} & set(cell)]
    lines = [(a, ahead(a, way), ahead(ahead(a, way), way)) for a in holes for way in WAYS]
    jumps = {f"{label(a)}>{label(c)}": [*map(label, (a, b, c))] for a, b, c in lines if c in holes}
    return saitan.define(
        "English peg solitaire",
        variables={label(hole): (0, 1) for hole in holes},
        actions={name: partial(jump, *line) for name, line in jumps.items()},
        paths={name: (origin, end) for name, (origin, _, end) in jumps.items()},
        start={label(hole): int(hole != (3, 3)) for hole in holes},
        goal={label(hole): int(hole == (3, 3)) for hole in holes},
    )
