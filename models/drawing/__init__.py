"""Positions as shapes, and shapes as SVG. Nothing here knows a family."""
