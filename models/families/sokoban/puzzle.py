"""Build a Sokoban puzzle from its keys."""

from saitan.models.errors import at
from saitan.models.families.sokoban.encoding import SokobanEncoding
from saitan.models.families.sokoban.level import Position, read_level, rows_of
from saitan.models.families.sokoban.notation import LurdNotation
from saitan.models.families.sokoban.rules import METRICS, SokobanRules
from saitan.models.families.sokoban.view import SokobanView
from saitan.models.formats import fields
from saitan.models.puzzle import Keys, Puzzle


def build(keys: Keys) -> Puzzle[Position]:
    fields.keys(keys, ("kind", "start"), ("metric",))
    with at("start"):
        level = read_level(rows_of(keys["start"]))
    with at("metric"):
        metric = fields.choice(keys.get("metric", "moves"), "metric", METRICS)
    rules = SokobanRules(level, metric)
    encoding = SokobanEncoding(level, walk_cost=0 if metric == "pushes" else 1)
    return Puzzle(keys, rules, encoding, LurdNotation(rules), SokobanView(level))


def keys_with_start(source: Keys, rules: SokobanRules, position: Position) -> Keys:
    return {**source, "start": SokobanView(rules.level).diagram(position).split("\n")}
