"""Build a Hanoi puzzle from its parts."""

from saitan.models.families.hanoi.encoding import ByDisc, ByPlace
from saitan.models.families.hanoi.keys import read_rules
from saitan.models.families.hanoi.notation import HanoiNotation
from saitan.models.families.hanoi.rules import Stacks
from saitan.models.families.hanoi.view import HanoiView
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys) -> Puzzle[Stacks]:
    rules = read_rules(keys)
    encoding = ByDisc(rules) if rules.sizes_fix_the_order() else ByPlace(rules)
    return Puzzle(keys, rules, encoding, HanoiNotation(rules), HanoiView(rules))
