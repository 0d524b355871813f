"""A sliding puzzle's Task for the page."""

from collections.abc import Mapping

from saitan.models.drawing.scene import Placed
from saitan.models.families.playing import Marks, ScenePlaying, Wording
from saitan.models.families.sliding.encoding import SlidingEncoding
from saitan.models.families.sliding.rules import DIRECTIONS, Layout, abbreviated, cell_name
from saitan.models.families.sliding.view import placed_block
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action

METRICS_IN_JAPANESE = {
    "step": "1 手で、駒を 1 つ、1 マスだけ滑らせます。",
    "slide": "1 手で、駒を 1 つ、まっすぐに何マスでも滑らせます。",
    "path": "1 手で、駒を 1 つ、何マスでも滑らせます。途中で曲がってもかまいません。",
}


class SlidingPlaying(ScenePlaying):
    def __init__(self, puzzle: Puzzle[Layout]) -> None:
        super().__init__(puzzle)
        assert isinstance(puzzle.encoding, SlidingEncoding)
        self.encoding = puzzle.encoding
        self.rules = puzzle.encoding.rules
        self.cells = {cell_name(cell): cell for cell in self.encoding.index}
        self.blocks = {block.name: block for block in self.encoding.kinds.values()}

    def marks(self) -> Marks:
        """A block is drawn by the fact for its anchor."""
        first, kinds = self.encoding.first, self.encoding.kinds
        return {
            v: {first[kind]: [placed_block(self.rules, kinds[kind], cell)] for kind in kinds}
            for cell, v in self.encoding.index.items()
        }

    def named_pieces(self) -> Mapping[Placed, str]:
        pairs = zip(self.rules.blocks, self.rules.start.anchors, strict=True)
        return {placed_block(self.rules, block, anchor): block.name for block, anchor in pairs}

    def places(self, action: Action) -> tuple[str, str] | None:
        if self.rules.metric == "step" or self.is_stop(action):
            return None
        _, origin, target = action.name.split(" ")[:3]
        return origin, target

    def wording(self, action: Action) -> Wording:
        """The route is a shortest one over the cells that the action needs."""
        if self.is_stop(action):
            return Wording("")
        name, origin, target = action.name.split(" ")[:3]
        block, index = self.blocks[name], self.encoding.index
        routes = {self.cells[origin]: ""}
        queue = list(routes)
        for here in queue:  # it grows as it is read
            for way in block.ways:
                there = here[0] + DIRECTIONS[way][0], here[1] + DIRECTIONS[way][1]
                fits = all(index.get(cell) in action.pre for cell in block.cells(there))
                if fits and there not in routes:
                    routes[there] = routes[here] + way
                    queue.append(there)
        route = abbreviated(routes[self.cells[target]])
        if self.continues(action):
            return Wording(route)
        return Wording(f"@{origin}:{route}" if self.rules.names_repeat else f":{route}")

    def rules_in_japanese(self) -> str:
        said = METRICS_IN_JAPANESE[self.rules.metric]
        if self.rules.red_car:
            said += "車は前後にだけ動きます。"
            return f"{said}車 {self.rules.red_car} を右の出口まで進めます。"
        if len(self.blocks) < len(self.rules.blocks) and not self.rules.names_repeat:
            return f"{said}ゴールの図で指定されていない駒は、形が同じなら区別しません。"
        return said
