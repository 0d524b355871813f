"""A level's Task for the page."""

from saitan.models.families.playing import Marks, ScenePlaying, Wording
from saitan.models.families.sokoban.encoding import BOX, PLAYER, SokobanEncoding
from saitan.models.families.sokoban.level import Position
from saitan.models.families.sokoban.view import placed_box, placed_player
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action

ARROWS = {"left": "←", "up": "↑", "right": "→", "down": "↓"}


class SokobanPlaying(ScenePlaying):
    between_moves = ""

    def __init__(self, puzzle: Puzzle[Position]) -> None:
        super().__init__(puzzle)
        assert isinstance(puzzle.encoding, SokobanEncoding)
        self.encoding = puzzle.encoding

    def marks(self) -> Marks:
        level, variables = self.encoding.level, self.encoding.variable
        player = {n: [placed_player(square)] for square, n in self.encoding.number.items()}
        boxes = {v: {BOX: [placed_box(level, square)]} for square, v in variables.items()}
        return {PLAYER: player, **boxes}

    def wording(self, action: Action) -> Wording:
        verb, _, way = action.name.split(" ")
        return Wording(way[0].upper() if verb == "push" else way[0], ARROWS[way])

    def rules_in_japanese(self) -> str:
        counted = (
            "箱を押した回数だけを数えます。" if self.puzzle.has_costs else "1 歩を 1 手と数えます。"
        )
        return f"箱を 1 つずつ押して、すべての箱を印の上に運びます。箱は引けません。{counted}"
