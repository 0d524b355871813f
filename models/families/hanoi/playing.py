"""A Hanoi puzzle's Task for the page."""

from saitan.models.families.hanoi.encoding import ByDisc, ByPlace
from saitan.models.families.hanoi.rules import Stacks
from saitan.models.families.hanoi.view import THICKNESS, HanoiView
from saitan.models.families.playing import Marks, ScenePlaying, Wording
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action


class HanoiPlaying(ScenePlaying):
    def __init__(self, puzzle: Puzzle[Stacks]) -> None:
        super().__init__(puzzle)
        assert isinstance(puzzle.view, HanoiView)
        self.view = puzzle.view
        if isinstance(puzzle.encoding, ByDisc):
            self.stacking = THICKNESS

    def marks(self) -> Marks:
        encoding, place = self.puzzle.encoding, self.view.placed_disc
        if isinstance(encoding, ByDisc):
            heaviest_first = reversed(encoding.index.items())
            return {
                v: {peg: [place(disc, peg, 0)] for peg in self.task.domain(v)}
                for disc, v in heaviest_first
            }
        assert isinstance(encoding, ByPlace)
        return {
            v: {x: [place(disc, *divmod(v, encoding.height))] for disc, x in encoding.value.items()}
            for v in range(len(self.task.variables))
        }

    def wording(self, action: Action) -> Wording:
        _, pegs = action.name.split(" ", 1)
        return Wording(pegs)

    def rules_in_japanese(self) -> str:
        rules = self.view.rules
        size = "大きい" if rules.reverse else "小さい"
        said = "1 手で、いちばん上の円盤を 1 枚、別の棒へ移します。"
        said += f"それより{size}円盤の上には置けません。"
        if not rules.any_move:
            arcs = "、".join(rules.name(*arc) for arc in rules.arcs)
            said += f"移せる向き：{arcs or 'なし'}。"
        if not rules.goal_places_all:
            said += "ゴールの図で「?」の付いた棒には、どの円盤があってもかまいません。"
        return said
