"""Puzzles from `saitan.from_rules`: a start, a function for the moves and a test for the goal.

Such a puzzle has no Task, so nothing independent checks a search of it. Two common mistakes would
make that search prove something false, and both are refused: a position that changes after it was
given out (`mutation`, `tracing`), and pairs in the wrong order (`swapped_pairs`).
"""
