"""A page's pictures. Each is a list of marks, and each mark is stored once."""

from collections.abc import Iterable
from typing import Any

from saitan.models.drawing import svg
from saitan.models.drawing.look import UNIT
from saitan.models.drawing.scene import Placed, Scene, Shape
from saitan.models.families.playing import Glyph, Mark


class Pictures:
    def __init__(self) -> None:
        self.shapes: dict[Shape, int] = {}
        self.marks: dict[Mark, int] = {}
        self.board: Scene | None = None
        """The first scene's ground, with room for every scene."""

    def of_marks(self, marks: Iterable[Mark]) -> list[int]:
        return [self.marks.setdefault(mark, len(self.marks)) for mark in marks]

    def of_scene(self, scene: Scene | str) -> list[int]:
        if isinstance(scene, Scene):
            board = self.board or scene
            width, height = max(board.width, scene.width), max(board.height, scene.height)
            self.board = board._replace(width=width, height=height)
        return self.of_marks(marks_in(scene))

    def data(self) -> list[list[Any]]:
        """Each mark as a shape's number or a text, and its place."""
        return [self._placed(mark) if isinstance(mark, Placed) else [*mark] for mark in self.marks]

    def _placed(self, mark: Placed) -> list[float]:
        shape = self.shapes.setdefault(mark.shape, len(self.shapes))
        return [shape, round(UNIT * mark.x, 1), round(UNIT * mark.y, 1)]

    def board_svg(self) -> str:
        """The ground, and the shapes that `data` has numbered. A script adds the pieces."""
        if self.board is None:
            return ""
        shapes = "".join(f'<g id="s{n}">{svg.shape(shape)}</g>' for shape, n in self.shapes.items())
        ground = svg.placed(self.board.ground)
        body = f'<defs>{shapes}</defs>{ground}<g id="pieces"></g><g id="dots"></g>'
        width, height = UNIT * self.board.width, UNIT * self.board.height
        return svg.document(width, height, body, 'id="board" role="img"')


def marks_in(scene: Scene | str) -> list[Mark]:
    if isinstance(scene, Scene):
        return list(scene.pieces)
    return [Glyph(line, 0, row) for row, line in enumerate(scene.split("\n"))]
