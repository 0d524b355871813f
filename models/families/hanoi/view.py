"""Towers as a text diagram, and as shapes."""

from saitan.models.drawing.scene import ANYTHING, Placed, Scene, Shape, box, label
from saitan.models.families.hanoi.rules import Disc, HanoiRules, Stack, Stacks
from saitan.models.parts.view import View

HUES = {"r": 2, "o": 28, "y": 50, "g": 135, "c": 185, "b": 218, "p": 285, "m": 320}
SLOT = 3.4  # the width that each peg has
THICKNESS = 0.5  # of a disc


class HanoiView(View[Stacks]):
    def __init__(self, rules: HanoiRules) -> None:
        self.rules = rules
        discs = sum(rules.goal.values(), rules.discs)  # a goal that cannot be met may have others
        self.sizes = sorted({disc.size for disc in discs})
        self.colours = sorted({disc.colour for disc in discs})
        self.floor = THICKNESS * max(len(rules.discs), 3) + 0.7

    def diagram(self, position: Stacks) -> str:
        return _lines(self.rules, [_listed(stack) for stack in position])

    def goal_diagram(self) -> str:
        rules = self.rules
        unnamed = "" if rules.goal_places_all else "?"
        pegs = range(len(rules.pegs))
        return _lines(rules, [_listed(rules.goal[p]) if p in rules.goal else unnamed for p in pegs])

    def scene(self, position: Stacks) -> Scene:
        floor, width = self.floor, SLOT * len(position)
        ground = [Placed(Shape("dark", box(width, 0.25)), 0.1, floor)]
        pieces = []
        for i, (peg, stack) in enumerate(zip(self.rules.pegs, position, strict=True)):
            ground.append(Placed(Shape("dark", box(0.16, floor - 0.2)), _middle(i) - 0.08, 0.2))
            ground.append(label(peg, _middle(i), floor + 0.6))
            pieces += [self.placed_disc(disc, i, level) for level, disc in enumerate(stack)]
        return Scene(width + 0.2, floor + 1, tuple(ground), tuple(pieces))

    def goal_scene(self) -> Scene:
        rules = self.rules
        pegs = range(len(rules.pegs))
        scene = self.scene(tuple(rules.goal.get(peg, ()) for peg in pegs))
        free = [peg for peg in pegs if peg not in rules.goal and not rules.goal_places_all]
        marks = (Placed(ANYTHING, _middle(peg), self.floor - 1) for peg in free)
        return scene._replace(pieces=(*scene.pieces, *marks))

    def placed_disc(self, disc: Disc, peg: int, level: int) -> Placed:
        width = 0.8 + 2.4 * (self.sizes.index(disc.size) + 1) / len(self.sizes)
        centre = (width / 2, THICKNESS / 2)
        hue = _hue(disc, self.sizes, self.colours)
        shape = Shape("piece", box(width, THICKNESS, 0.03), str(disc), centre, hue)
        return Placed(shape, _middle(peg) - width / 2, self.floor - THICKNESS * (level + 1))


def _middle(peg: int) -> float:
    return 0.1 + SLOT * (peg + 0.5)


def _listed(stack: Stack) -> str:
    return " ".join(map(str, stack))


def _lines(rules: HanoiRules, contents: list[str]) -> str:
    rows = zip(rules.pegs, contents, strict=True)
    return "\n".join(f"{peg} | {content}".rstrip() for peg, content in rows)


def _hue(disc: Disc, sizes: list[int], colours: list[str]) -> int:
    """The colour that a disc's name suggests, or else one by its size."""
    if not disc.colour:
        return 300 * sizes.index(disc.size) // len(sizes)
    return HUES.get(disc.colour[0], 97 * colours.index(disc.colour) % 360)
