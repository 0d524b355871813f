"""From a layout back to the keys of a puzzle file."""

from collections.abc import Mapping

from saitan.models.families.sliding.keys import EMPTY, WALL, red_car, signs
from saitan.models.families.sliding.rules import Cell, Layout, Rules
from saitan.models.puzzle import Keys


def keys_from(source: Keys, rules: Rules, layout: Layout) -> Keys:
    """The goal and the red car are spelt out, so that nothing is guessed from the new start."""
    start = _grid(rules, dict(enumerate(layout.anchors)))
    if source["kind"] == "tiles":
        return {**source, "start": _numbers(start), "goal": _numbers(_grid(rules, rules.targets))}
    keys = {**source, "start": ["".join(row) for row in start]}
    if source["kind"] == "rush-hour":
        return {**keys, "car": red_car(source)}
    return {**keys, "goal": signs(source["goal"])}


def _grid(rules: Rules, anchors: Mapping[int, Cell]) -> list[list[str]]:
    names = dict.fromkeys(rules.floor, EMPTY) | rules.covering(anchors)
    return [[names.get((r, c), WALL) for c in range(rules.width)] for r in range(rules.height)]


def _numbers(grid: list[list[str]]) -> list[list[int]]:
    return [[0 if name == EMPTY else int(name) for name in row] for row in grid]
