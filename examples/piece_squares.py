"""An encoding for boards: a square for each piece at each time, all different.

saitan prove guarini --formulation examples/piece_squares.py:PieceSquares

For shogi-swap, put +order+shortcut+windows+potential after the name.
"""

import saitan


class PieceSquares(saitan.Formulation):
    only_for = ("shogi", "chess")

    def encode(self):
        model, board = self.model, self.outline
        promotes = any(move.becomes != move.kind for move in board.moves)
        if promotes or board.takes_turns or self.task.forbidden:
            raise saitan.InputError("PieceSquares knows nothing of promotion, turns or attacks")
        self.number = {place: n for n, place in enumerate(board.places)}
        self.square = [
            [model.new_int_var(0, len(board.places) - 1, f"{kind}@{t}") for kind, _ in board.pieces]
            for t in range(self.horizon + 1)
        ]
        self.step = [
            [model.new_bool_var("") for _ in range(self.idle + 1)] for _ in range(self.horizon)
        ]
        for squares in self.square:
            model.add_all_different(squares)
        for square, piece in zip(self.square[0], board.pieces, strict=True):
            model.add(square == self.number[piece.place])
        for t in range(self.horizon):
            model.add_exactly_one(self.step[t])
            self.one_piece_moves(t)
        self.goal()

    def takes(self, t, a):
        return self.step[t][a]

    def prune(self):
        """Idle only at the end. The pruning rules do little without this."""
        for t in range(self.horizon - 1):
            self.model.add_implication(self.takes(t, self.idle), self.takes(t + 1, self.idle))

    def one_piece_moves(self, t):
        """One piece of the action's kind moves, over empty squares. The other pieces stay."""
        model, pieces, number = self.model, self.outline.pieces, self.number
        before, after = self.square[t], self.square[t + 1]
        moved = [model.new_bool_var("") for _ in pieces]
        model.add_exactly_one([*moved, self.takes(t, self.idle)])
        for p, piece in enumerate(pieces):
            model.add(after[p] == before[p]).only_enforce_if(~moved[p])
            for a, move in enumerate(self.outline.moves):
                both = [self.takes(t, a), moved[p]]
                if move.kind == piece.kind:
                    model.add(before[p] == number[move.origin]).only_enforce_if(both)
                    model.add(after[p] == number[move.target]).only_enforce_if(both)
                else:
                    model.add_bool_or([~literal for literal in both])
                for place in set(move.clear) - {move.target}:
                    model.add(before[p] != number[place]).only_enforce_if(self.takes(t, a))

    def goal(self):
        """Each square of the goal holds a piece of the wanted kind, or none if none is wanted."""
        model = self.model
        for place, kinds in self.outline.goal.items():
            there = []
            for square, piece in zip(self.square[-1], self.outline.pieces, strict=True):
                if piece.kind in kinds:
                    there.append(model.new_bool_var(""))
                    model.add(square == self.number[place]).only_enforce_if(there[-1])
                else:
                    model.add(square != self.number[place])
            model.add(sum(there) == len(kinds))
