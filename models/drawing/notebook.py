"""A puzzle as a notebook shows it."""

from html import escape

from saitan.models.drawing import look, svg
from saitan.models.drawing.scene import Scene


def puzzle_html(name: str, title: str, start: Scene | str, goal: str, rules: str) -> str:
    """A heading, the start's picture beside the goal's diagram, and the rules."""
    picture = svg.of_scene(look.as_scene(start))
    return (
        f"<p><b>{escape(name)}</b> {escape(title)}</p>"
        '<div style="display: flex; flex-wrap: wrap; gap: 2em; align-items: center">'
        f"{picture}<pre>goal\n{escape(goal)}</pre></div><p>{escape(rules)}</p>"
    )
