"""A result as a notebook shows it: its pictures, and a table of what it says."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from saitan.models.drawing import svg
from saitan.models.drawing.look import Text
from saitan.output.data import public_fields

MAX_ITEMS = 100  # of a list
CHART_WIDTH, CHART_HEIGHT = 480, 140
NO_MATH = "tex2jax_ignore mathjax_ignore"  # classes that stop a notebook typesetting a name's $...$


def card(result: Any, heading: str, pictures: str = "", drawn: Sequence[str] = ()) -> str:
    """The table has each field that has a value, apart from those that are `drawn`."""
    values = {name: getattr(result, name) for name in public_fields(result) if name not in drawn}
    rows = [
        f'<tr><th style="text-align: right">{name}</th>'
        f'<td style="text-align: left">{_cell(value)}</td></tr>'
        for name, value in values.items()
        if value not in (None, "", ())
    ]
    return (
        f'<div class="{NO_MATH}"><p><b>{escape(heading)}</b></p>'
        f"{pictures}<table>{''.join(rows)}</table></div>"
    )


def diagrams(captioned: Sequence[tuple[str, str]]) -> str:
    """Text pictures side by side."""
    blocks = "".join(f"<pre>{escape(caption)}\n{escape(text)}</pre>" for caption, text in captioned)
    return f'<div style="display: flex; flex-wrap: wrap; gap: 2em">{blocks}</div>'


def bars(counts: Mapping[int, int], axis: str) -> str:
    """An SVG bar chart of the positions at each distance. It does not need matplotlib."""
    if not counts:
        return ""
    step = CHART_WIDTH / (max(counts) + 1)
    scale = CHART_HEIGHT / max(counts.values())
    outline = "".join(
        f"M{distance * step:.2f} {CHART_HEIGHT}h{step:.2f}v-{count * scale:.2f}h-{step:.2f}z"
        for distance, count in counts.items()
    )
    label = f"0 to {max(counts):,} {axis}; at most {max(counts.values()):,} positions each"
    caption = svg.text(Text(label, CHART_WIDTH / 2, CHART_HEIGHT + 14, 13))
    return svg.on_paper(
        CHART_WIDTH, CHART_HEIGHT + 28, f'<path fill="#5b8db8" d="{outline}"/>{caption}'
    )


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        items = [_cell(item) for item in value[:MAX_ITEMS]] + ["..."] * (len(value) > MAX_ITEMS)
        return (", " if all(isinstance(item, str | int) for item in value) else "<br>").join(items)
    if isinstance(value, Mapping):
        return "<br>".join(f"{escape(key)}: {_cell(item)}" for key, item in value.items())
    if isinstance(value, float):
        return f"{value:.3g}"
    return f"{value:,}" if type(value) is int else escape(str(value))
