"""A page's pictures. Each is a list of marks, and each mark is stored once."""

from collections.abc import Iterable
from typing import Any

from saitan.models.drawing import svg
from saitan.models.drawing.look import UNIT
from saitan.models.drawing.scene import Placed, Shape
from saitan.models.families.playing import Ground, Mark


class Pictures:
    def __init__(self) -> None:
        self.marks: dict[Mark, int] = {}
        self.data: list[tuple[Any, float, float]] = []
        """For each mark: a text or a shape's number, and its place. Or a ground's number, which is
        negative, and its size."""
        self.shapes: dict[Shape, int] = {}
        self.grounds: list[Ground] = []

    def numbered(self, marks: Iterable[Mark]) -> list[int]:
        numbers = []
        for mark in marks:
            numbers.append(self.marks.setdefault(mark, len(self.marks)))
            if len(self.marks) > len(self.data):
                self.data.append(self._as_data(mark))
        return numbers

    def _as_data(self, mark: Mark) -> tuple[Any, float, float]:
        if isinstance(mark, Placed):
            number = self.shapes.setdefault(mark.shape, len(self.shapes))
        elif isinstance(mark, Ground):
            self.grounds.append(mark)
            number = -len(self.grounds)
        else:
            return mark
        return number, round(UNIT * mark[1], 1), round(UNIT * mark[2], 1)

    def board(self) -> str:
        """An empty board with every shape and ground defined. board.js fills it."""
        parts = {number: svg.shape(shape) for shape, number in self.shapes.items()}
        parts |= {-n: svg.placed(ground.items) for n, ground in enumerate(self.grounds, 1)}
        defined = "".join(f'<g id="s{number}">{part}</g>' for number, part in parts.items())
        body = f'<defs>{defined}</defs><use id="ground"/><g id="pieces"></g><g id="dots"></g>'
        return svg.document(1, 1, body, 'id="board" role="img"')
