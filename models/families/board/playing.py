"""A board's Task for the page."""

from saitan.models.families.board import japanese
from saitan.models.families.board.encoding import BoardEncoding
from saitan.models.families.board.pieces import EMPTY, HOLE
from saitan.models.families.board.view import placed_piece
from saitan.models.families.paths import ONWARD
from saitan.models.families.playing import Marks, ScenePlaying, Wording
from saitan.models.puzzle import Puzzle
from saitan.models.task import Action


class BoardPlaying(ScenePlaying):
    def __init__(self, puzzle: Puzzle[str]) -> None:
        super().__init__(puzzle)
        assert isinstance(puzzle.encoding, BoardEncoding)
        self.game = puzzle.encoding.game
        self.symbols = puzzle.encoding.symbols
        self.own_pieces = puzzle.encoding.rules.own_pieces

    def marks(self) -> Marks:
        pieces = {x: each for x, each in enumerate(self.symbols) if each not in (EMPTY, HOLE)}
        return {
            square: {x: [placed_piece(self.game, symbol, square)] for x, symbol in pieces.items()}
            for square in range(self.game.width * self.game.height)
        }

    def places(self, action: Action) -> tuple[int, int] | None:
        if not self.game.counts_paths or self.is_stop(action):
            return None
        steps = self.game.named_steps(action.name)
        return steps[0].origin, steps[-1].target

    def wording(self, action: Action) -> Wording:
        if self.is_stop(action):
            return Wording("")
        game, name = self.game, action.name.removesuffix(ONWARD)
        steps = game.named_steps(name)
        origin = steps[0].origin
        (symbol,) = (self.symbols[x] for x in action.pre[origin])
        if not game.shogi:
            path = "".join(f"-{game.square_name(step.target)}" for step in steps)
            first = "" if self.continues(action) else symbol + game.square_name(origin)
            return Wording(first + path)
        sign = japanese.long_sign(game, symbol)
        path = "→".join(
            japanese.square_name(game, step.target) + sign + "成" * step.promotes for step in steps
        )
        if self.continues(action):
            return Wording(name.removeprefix(game.usi(origin)), f"→{path}")
        return Wording(name, path)

    def rules_in_japanese(self) -> str:
        game = self.game
        mover = (
            "動かすのは先手の駒だけです。"
            if game.shogi
            else "どちらの色の駒も、好きな順に動かせます。"
        )
        if game.takes_turns:
            mover = "白から始めて、白と黒を交互に動かします。パスはできません。"
        sentences = [mover, "1 手で駒を 1 つ、空いているマスへ動かします。駒は取れません。"]
        if game.counts_paths:
            sentences.append("同じ駒を続けて動かすと、まとめて 1 手と数えます。")
        if game.forbids_attacks:
            sentences.append("どちらかの駒が相手の駒を取れる形になる手は指せません。")
        if game.full_rules:
            sentences.append(
                "敵陣では成ることができ、行き所がなくなる場合は必ず成ります。"
                "王手を放置する手や、自玉に王手がかかる手は指せません。"
            )
        if self.own_pieces:
            sentences.append("この問題独自の駒は、選ぶと動ける先が表示されます。")
        return "".join(sentences)
