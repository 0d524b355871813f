"""Towers as a text diagram, and as shapes."""

from saitan.models.drawing.scene import Placed, Scene, Shape, box, label
from saitan.models.families.hanoi.rules import Disc, HanoiRules, Stack, Stacks
from saitan.models.parts.view import View

HUES = {"r": 2, "o": 28, "y": 50, "g": 135, "c": 185, "b": 218, "p": 285, "m": 320}
SLOT = 3.4  # the width that each peg has
THICKNESS = 0.5  # of a disc


class HanoiView(View[Stacks]):
    def __init__(self, rules: HanoiRules) -> None:
        self.rules = rules

    def diagram(self, position: Stacks) -> str:
        return _lines(self.rules, [_listed(stack) for stack in position])

    def goal_diagram(self) -> str:
        rules = self.rules
        unnamed = "" if rules.goal_places_all else "?"
        pegs = range(len(rules.pegs))
        return _lines(rules, [_listed(rules.goal[p]) if p in rules.goal else unnamed for p in pegs])

    def scene(self, position: Stacks) -> Scene:
        rules = self.rules
        sizes = sorted({disc.size for disc in rules.discs})
        colours = sorted({disc.colour for disc in rules.discs})
        floor = THICKNESS * max(len(rules.discs), 3) + 0.7
        ground = [Placed(Shape("dark", box(SLOT * len(position), 0.25)), 0.1, floor)]
        pieces = []
        for i, (peg, stack) in enumerate(zip(rules.pegs, position, strict=True)):
            middle = 0.1 + SLOT * (i + 0.5)
            ground.append(Placed(Shape("dark", box(0.16, floor - 0.2)), middle - 0.08, 0.2))
            ground.append(label(peg, middle, floor + 0.6))
            for level, disc in enumerate(stack, 1):
                width = 0.8 + 2.4 * (sizes.index(disc.size) + 1) / len(sizes)
                outline = box(width, THICKNESS, 0.03)
                centre = (width / 2, THICKNESS / 2)
                shape = Shape("piece", outline, str(disc), centre, _hue(disc, sizes, colours))
                pieces.append(Placed(shape, middle - width / 2, floor - THICKNESS * level))
        return Scene(SLOT * len(position) + 0.2, floor + 1, tuple(ground), tuple(pieces))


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
