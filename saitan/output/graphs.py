"""The classic tower's search tree and state graph, as text and as SVG."""

from collections.abc import Iterable, Iterator

from saitan.models.catalog import load
from saitan.models.drawing import svg
from saitan.models.drawing.look import Text

MAX_DISCS = 5
PEGS = "ABC"
TOP = 70  # where the picture's first row is
ROW_HEIGHT = 48

Edge = tuple[str, str]
Spots = dict[str, tuple[float, float]]  # where each state is drawn


class Space:
    """Breadth-first search on the plain rules. A state is each disc's peg, smallest first."""

    def __init__(self, discs: int) -> None:
        puzzle = load(f"hanoi:{discs}")
        self.discs = discs
        self.root = "A" * discs
        self.children: dict[str, list[str]] = {self.root: []}
        self.edges: set[Edge] = set()
        paths = {self.root: [self.root]}
        queue = [(self.root, puzzle.plain.start)]
        for state, position in queue:  # it grows as it is read
            for _, after in puzzle.plain.moves(position):
                other = "".join(PEGS[peg] for peg in puzzle.encoding.encode(after))
                self.edges.add((min(state, other), max(state, other)))
                if other not in paths:
                    paths[other] = [*paths[state], other]
                    self.children[state].append(other)
                    self.children[other] = []
                    queue.append((other, after))
        self.path = paths["C" * discs]

    def place(self, state: str) -> tuple[int, int]:
        """A state's coordinates in Sierpinski's triangle. Each subtriangle is a mirror image."""
        corners = {"A": (0, 0), "B": (-1, 1), "C": (1, 1)}
        across = 2**self.discs - 1
        down = 0
        for disc in reversed(range(self.discs)):
            peg = state[disc]
            sideways, downwards = corners[peg]
            across += sideways * 2**disc
            down += downwards * 2**disc
            one, other = set(PEGS) - {peg}
            corners[one], corners[other] = corners[other], corners[one]
        return across, down

    def marked(self, state: str) -> str:
        """A state's name, in brackets if it is on the shortest path."""
        return f"[{state}]" if state in self.path else state


def tree_text(space: Space) -> Iterator[str]:
    """The search tree, a state to a line."""
    yield space.marked(space.root)
    yield from _branches_text(space, space.root, "")


def _branches_text(space: Space, state: str, indent: str) -> Iterator[str]:
    children = space.children[state]
    for child in children:
        is_last = child == children[-1]
        fork = "└─" if is_last else "├─"
        stem = "  " if is_last else "│ "
        yield indent + fork + space.marked(child)
        yield from _branches_text(space, child, indent + stem)


def graph_text(space: Space) -> Iterator[str]:
    """The state graph, with states on the even lines and slanting edges on the odd ones."""
    unit = space.discs // 2 + 2  # the characters in one step across
    rows = 2**space.discs
    grid = [[" "] * (2 * unit * rows + 2) for _ in range(2 * rows - 1)]

    def in_grid(state: str) -> tuple[int, int]:
        across, down = space.place(state)
        return unit * (across + 1), 2 * down

    for edge in space.edges:
        (left, left_line), (right, right_line) = sorted(map(in_grid, edge))
        if left_line == right_line:
            grid[left_line][left:right] = "-" * (right - left)
        else:
            slant = "\\" if right_line > left_line else "/"
            grid[(left_line + right_line) // 2][(left + right) // 2] = slant
    for state in space.children:
        middle, line = in_grid(state)
        name = space.marked(state)
        begin = middle - len(name) // 2
        grid[line][begin : begin + len(name)] = name
    for characters in grid:
        yield "".join(characters).rstrip()


def picture(space: Space) -> str:
    """The tree and the graph side by side, as SVG."""
    spacing = 9 * space.discs + 22  # room for one state's name
    tree = _tree_spots(space, spacing)
    branches = []
    for state, children in space.children.items():
        branches += [(state, child) for child in children]

    left = max(x for x, _ in tree.values()) + spacing
    graph: Spots = {}
    for state in space.children:
        across, down = space.place(state)
        graph[state] = left + spacing * (1 + 0.6 * across), TOP + ROW_HEIGHT * down

    body = [
        *_drawing(space, "search tree", tree, branches, spacing),
        *_drawing(space, "state graph", graph, space.edges, spacing),
    ]
    width = max(x for x, _ in graph.values()) + spacing
    height = max(y for _, y in graph.values()) + 36
    return svg.on_paper(width, height, "".join(body))


def _tree_spots(space: Space, spacing: int) -> Spots:
    """The leaves are evenly spaced, and each parent is centred over its children."""
    spots: Spots = {}
    leaves = []

    def lay_out(state: str, depth: int) -> float:
        below = [lay_out(child, depth + 1) for child in space.children[state]]
        if below:
            x = sum(below) / len(below)
        else:
            leaves.append(state)
            x = spacing * len(leaves)
        spots[state] = x, TOP + ROW_HEIGHT * depth
        return x

    lay_out(space.root, 0)
    return spots


def _drawing(
    space: Space, title: str, spots: Spots, edges: Iterable[Edge], spacing: int
) -> Iterator[str]:
    """The SVG elements of one graph, with the shortest path in red."""
    root_x, _ = spots[space.root]
    yield svg.text(Text(title, root_x, 28, 18, "bold"))
    for one, other in sorted(edges):
        on_path = one in space.path and other in space.path
        style = 'stroke="#d1342a" stroke-width="4"' if on_path else 'stroke="#a59c8a"'
        x1, y1 = spots[one]
        x2, y2 = spots[other]
        yield f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" {style}/>'
    box_width = spacing - 10
    for state, (x, y) in spots.items():
        fill = "#ffd9cf" if state in space.path else "#fff"
        box = f'x="{x - box_width / 2:.0f}" y="{y - 11}" width="{box_width}" height="22" rx="6"'
        yield f'<rect {box} fill="{fill}" stroke="#6d6455"/>'
        yield svg.text(Text(state, x, y, 13))
