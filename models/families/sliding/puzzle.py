"""Build a sliding puzzle from its parts."""

from saitan.models.families.sliding.encoding import SlidingEncoding
from saitan.models.families.sliding.keys import READERS
from saitan.models.families.sliding.notation import SlidingNotation
from saitan.models.families.sliding.rules import Layout
from saitan.models.families.sliding.view import SlidingView
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys) -> Puzzle[Layout]:
    rules = READERS[keys["kind"]](keys)
    return Puzzle(keys, rules, SlidingEncoding(rules), SlidingNotation(rules), SlidingView(rules))
