"""An encoding for Hanoi: each step has a from-peg and a to-peg, and the discs follow from them.

saitan prove hanoi:4 --formulation examples/from_peg_to_peg.py:FromPegToPeg
"""

from itertools import pairwise

import saitan


class FromPegToPeg(saitan.Formulation):
    only_for = "hanoi"

    def encode(self):
        model, tower = self.model, self.outline
        self.discs = self.lightest_first()
        self.number = {peg: n for n, peg in enumerate(tower.places)}
        self.peg = [
            {disc: self.new_peg(f"{disc}@{t}") for disc in self.discs}
            for t in range(self.horizon + 1)
        ]
        for disc, peg in tower.pieces:
            model.add(self.peg[0][disc] == self.number[peg])
        self.step = [self.one_step(t) for t in range(self.horizon)]
        for peg, wanted in tower.goal.items():
            for disc, last in self.peg[-1].items():
                model.add(last == self.number[peg] if disc in wanted else last != self.number[peg])

    def takes(self, t, a):
        return self.step[t][a]

    def prune(self):
        """Idle only at the end. The pruning rules do little without this."""
        for t in range(self.horizon - 1):
            self.model.add_implication(self.takes(t, self.idle), self.takes(t + 1, self.idle))

    def new_peg(self, name):
        return self.model.new_int_var(0, len(self.number) - 1, name)

    def one_step(self, t):
        """The disc that moves is the lightest on the two pegs. The others stay."""
        model, moves = self.model, self.outline.moves
        origin, target = self.new_peg(f"from@{t}"), self.new_peg(f"to@{t}")
        step = [model.new_bool_var("") for _ in range(self.idle + 1)]
        model.add_exactly_one(step)
        for a, move in enumerate(moves):
            model.add(origin == self.number[move.origin]).only_enforce_if(step[a])
            model.add(target == self.number[move.target]).only_enforce_if(step[a])
        model.add(origin + target == 0).only_enforce_if(step[self.idle])
        before, after = self.peg[t], self.peg[t + 1]
        for rank, disc in enumerate(self.discs):
            moved = model.new_bool_var("")
            model.add(moved == sum(step[a] for a, move in enumerate(moves) if move.kind == disc))
            model.add(before[disc] == origin).only_enforce_if(moved)
            model.add(after[disc] == target).only_enforce_if(moved)
            model.add(after[disc] == before[disc]).only_enforce_if(~moved)
            for lighter in self.discs[:rank]:
                model.add(before[lighter] != origin).only_enforce_if(moved)
                model.add(before[lighter] != target).only_enforce_if(moved)
        return step

    def lightest_first(self):
        """The discs. A peg for each disc is a whole state only if every stack is in size order."""
        tower = self.outline
        rank = {disc: -len(below) for disc, below in tower.rests_on.items()}
        start = [[disc for disc, at in tower.pieces if at == peg] for peg in tower.places]
        pairs = [pair for stack in (*start, *tower.goal.values()) for pair in pairwise(stack)]
        sizes_differ = len(set(rank.values())) == len(tower.pieces)
        if not sizes_differ or any(rank[upper] > rank[lower] for lower, upper in pairs):
            raise saitan.InputError("FromPegToPeg needs discs of different sizes, stacked in order")
        return sorted(rank, key=rank.get)
