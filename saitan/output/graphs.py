"""The classic tower's search tree and state graph, as text and as SVG."""

from collections.abc import Iterator

from saitan.models.catalog import load
from saitan.models.drawing import svg

MAX_DISCS = 5


class Space:
    """Breadth-first search on the plain rules. A state is each disc's peg, smallest first."""

    def __init__(self, discs: int) -> None:
        puzzle = load(f"hanoi:{discs}")
        self.discs, self.root = discs, "A" * discs
        self.children: dict[str, list[str]] = {self.root: []}
        self.edges: set[tuple[str, str]] = set()
        paths, queue = {self.root: [self.root]}, [(self.root, puzzle.start)]
        for name, position in queue:
            for _, after in puzzle.moves(position):
                other = "".join("ABC"[peg] for peg in puzzle.encode(after))
                self.edges.add((min(name, other), max(name, other)))
                if other not in paths:
                    paths[other], self.children[other] = [*paths[name], other], []
                    self.children[name].append(other)
                    queue.append((other, after))
        self.path = paths["C" * discs]

    def place(self, state: str) -> tuple[int, int]:
        """Across and down in Sierpinski's triangle, where each third is mirrored in its corner."""
        corners, across, down = {"A": (0, 0), "B": (-1, 1), "C": (1, 1)}, 2**self.discs - 1, 0
        for disc, peg in reversed(list(enumerate(state))):
            across, down = across + (corners[peg][0] << disc), down + (corners[peg][1] << disc)
            one, other = (name for name in "ABC" if name != peg)
            corners[one], corners[other] = corners[other], corners[one]
        return across, down

    def marked(self, state: str) -> str:
        return f"[{state}]" if state in self.path else state


def tree_text(space: Space, state: str = "", lead: str = "", stem: str = "") -> Iterator[str]:
    yield lead + space.marked(state := state or space.root)
    for child in space.children[state]:
        last = child == space.children[state][-1]
        yield from tree_text(space, child, stem + "├└"[last] + "─", stem + "│ "[last] + " ")


def graph_text(space: Space) -> Iterator[str]:
    half = space.discs // 2 + 2
    grid = [[" "] * (2 * half * 2**space.discs + 2) for _ in range(2 ** (space.discs + 1) - 1)]
    for edge in space.edges:
        (x, y), (x2, y2) = sorted(map(space.place, edge))
        if y == y2:
            grid[2 * y][half * (x + 1) : half * (x2 + 1)] = "-" * half * (x2 - x)
        else:
            grid[y + y2][half * (x + x2 + 2) // 2] = "\\" if y2 > y else "/"
    for state in space.children:
        (x, y), name = space.place(state), space.marked(state)
        begin = half * (x + 1) - len(name) // 2
        grid[2 * y][begin : begin + len(name)] = name
    return ("".join(row).rstrip() for row in grid)


def picture(space: Space) -> str:
    step, leaves = 9 * space.discs + 22, list[str]()
    tree: dict[str, tuple[float, float]] = {}

    def lay(state: str, depth: int) -> float:
        below = [lay(child, depth + 1) for child in space.children[state]]
        leaves.extend([] if below else [state])
        tree[state] = sum(below) / len(below) if below else step * len(leaves), 70 + 48 * depth
        return tree[state][0]

    lay(space.root, 0)
    left = step * (len(leaves) + 1)
    places = {state: space.place(state) for state in space.children}
    graph = {s: (left + step * (1 + 0.6 * x), 70 + 48 * y) for s, (x, y) in places.items()}
    branches = {(state, child) for state, children in space.children.items() for child in children}
    body = []
    for title, spots, edges in (
        ("search tree", tree, branches),
        ("state graph", graph, space.edges),
    ):
        body.append(svg.text(title, spots[space.root][0], 28, 18, 'font-weight="600"'))
        for a, b in sorted(edges):
            on = a in space.path and b in space.path
            style = 'stroke="#d1342a" stroke-width="4"' if on else 'stroke="#a59c8a"'
            (x, y), (x2, y2) = spots[a], spots[b]
            body.append(f'<path d="M{x:.0f} {y:.0f}L{x2:.0f} {y2:.0f}" {style}/>')
        for state, (x, y) in spots.items():
            fill = "#ffd9cf" if state in space.path else "#fff"
            box = f'x="{x - step / 2 + 5:.0f}" y="{y - 11}" width="{step - 10}" height="22" rx="6"'
            body += [f'<rect {box} fill="{fill}" stroke="#6d6455"/>', svg.text(state, x, y, 13)]
    width = max(x for x, _ in graph.values()) + step
    return svg.on_paper(width, max(y for _, y in graph.values()) + 36, "".join(body))
